// What a person does in a tab, as steps. Many gestures make one step: each key of a word, both clicks of a double.
import type { Heard, Scene } from "../contract/page/modules/workflow.ts";
import type { Listener } from "../drivers/recorder.ts";
import type { Access } from "../tab/access/access.ts";
import { asksForSecret, concealReply, originOfDialog } from "../tab/act/sensitive.ts";
import type { Tab } from "../tab/tab.ts";
import type { Turn } from "../tab/turn.ts";
import { noteChoice, type Taken } from "./compose.ts";
import { BROWSERS_OWN, type Step } from "./format.ts";

export interface Entry extends Taken {
  tab: Tab;
  /** The address and the scene are those from before the step. */
  url: string;
  scene?: Scene;
  /** A person's gestures on one element are joined into one step. */
  element?: string;
  isConcluded?: boolean;
}

interface Recording {
  access: Access;
  entries: Entry[];
  turns: Map<Tab, Turn>;
  add(entry: Entry): void;
  changed(): void;
}

export function listenerFor(recording: Recording, tab: Tab, isPopup: boolean): Listener {
  // The tab forgets a dialog before its answer is heard.
  let dialog = tab.dialog;
  tab.driver.events.on("dialog", (opened) => {
    dialog = opened ?? dialog;
  });
  const isHeard = (place: string): boolean => {
    const { access } = recording;
    const isCommands = recording.turns.get(tab)?.operation.inputSent;
    return !isCommands && !access.excludes(place) && access.allowsTab(tab);
  };
  const add = (step: Step): void => recording.add({ step, tab, url: tab.url, origin: "" });
  return {
    message(json) {
      const heard = JSON.parse(json) as Heard;
      if (!BROWSERS_OWN.test(heard.origin) && isHeard(heard.origin)) hear(recording, tab, heard);
    },
    navigating(url, isReload) {
      // A popup's first page is the doing of the step that opened it.
      if (isPopup && tab.url === "about:blank") return;
      if (/^(https?|file):/.test(url) && isHeard(url)) add(isReload ? { do: "reload" } : { do: "open", url });
    },
    dialogAnswered(accepted, text) {
      if (!dialog || !isHeard(tab.url)) return;
      const reply = accepted && dialog.type === "prompt" ? text : undefined;
      const asks = dialog.type === "confirm" ? dialog.message : undefined;
      concealReply(tab, dialog, reply);
      const step = { do: "dialog", answer: accepted ? "accept" : "dismiss", text: reply, asks };
      recording.add({
        step,
        tab,
        url: tab.url,
        origin: originOfDialog(dialog, tab.url),
        isSecret: asksForSecret(dialog),
      });
    },
  };
}

function hear(recording: Recording, tab: Tab, { gesture, on, element, scene, origin }: Heard): void {
  const { entries } = recording;
  const lastIf = (command: string) => {
    const last = entries.at(-1);
    return last?.element === element && last.step.do === command && !last.step.submit ? last : undefined;
  };
  const key = gesture.do === "drag" ? "from" : gesture.do === "press" ? "focus" : "target";
  const { do: command, ...input } = gesture;
  const locator = gesture.do === "press" && !on?.isControl ? undefined : on?.locator;
  const step: Step = { do: command, [key]: locator, ...input };
  noteChoice(step, on);
  const [filling, scrolling, clicking] = [lastIf("fill"), lastIf("scroll"), lastIf("click")];

  if (filling && gesture.do === "fill") filling.step.text = gesture.text;
  else if (filling && gesture.do === "press" && gesture.key === "Enter") filling.step.submit = true;
  else if (scrolling && gesture.do === "scroll" && scrolling.step.direction === gesture.direction)
    scrolling.step.amount = Number(scrolling.step.amount) + gesture.amount;
  else if (clicking && gesture.do === "dblclick") {
    if (entries.at(-2)?.element === element && entries.at(-2)?.step.do === "click") entries.pop();
    const first = entries.at(-1) ?? clicking;
    Object.assign(first, { isConcluded: false, step: { ...first.step, do: "dblclick", expect: undefined } });
  } else if (clicking && (gesture.do === "upload" || (gesture.do === "fill" && on?.locator.role === "textbox"))) {
    Object.assign(clicking, { step, isSecret: on?.isSecret });
  } else recording.add({ step, tab, url: tab.url, scene, origin, element, isSecret: on?.isSecret });
  recording.changed();
}
