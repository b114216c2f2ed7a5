// Sees input arrive and the page react, on behalf of those who report what lines do not show.
import type { Witnessed } from "../../contract/page/api.ts";
import {
  beginEpisode,
  hasTicked,
  isHovering,
  mayLookDifferent,
  noteAnimation,
  noteFocusHandling,
  noteMutation,
  noteResize,
  noteScroll,
  noteToggle,
} from "./looks/appearance.ts";
import { forgetPlainMessages, noteFirstMessages, noteForMessages, takeMessages } from "./messages.ts";
import { openPrompt } from "./prompts.ts";
import { onMutation, RUNS_SCRIPTS } from "./watch.ts";

const BEGINNINGS = ["pointerout", "pointerover", "pointermove", "pointerdown", "keydown", "wheel"];
const ENDINGS = ["pointerup", "keyup", "drop", "dragend"];
const FOLLOWERS = ["mousedown", "mousemove", "mouseup", "click", "dblclick", "input", "change"];

let inputs = 0;
let pointer = "";
let latestEvent: Event | undefined;
/** Each look may be the last of a command, so the next input begins another action. */
let isBetweenActions = true;
let isListening = false;

export function witnessed(): Witnessed {
  if (!RUNS_SCRIPTS) return {};
  isBetweenActions = true;
  return {
    inputs,
    mayLookDifferent: mayLookDifferent(),
    hasTicked: hasTicked(),
    messages: takeMessages(),
    prompt: openPrompt(),
  };
}

export function beginWitnessing(): void {
  if (isListening || !RUNS_SCRIPTS) return;
  isListening = true;
  const hear = (types: string[], handle: (event: Event) => void, capture = true): void => {
    for (const type of types) addEventListener(type, handle, { capture, passive: true });
  };
  // What a button changes as it is pressed again and again changes as often as a ticker does.
  onMutation((mutation) => noteMutation(latestEvent?.eventPhase ? { ...mutation, isTicker: false } : mutation));
  onMutation(noteForMessages);
  noteFirstMessages();
  hear([...BEGINNINGS, ...ENDINGS], noteInput);
  hear([...BEGINNINGS, ...ENDINGS, ...FOLLOWERS], (event) => {
    if (event.isTrusted) latestEvent = event;
  });
  hear(["focus", "blur"], ({ type, target }) => target !== window && noteFocusHandling(type as "focus" | "blur"));
  hear(["focusin", "focusout"], () => noteFocusHandling(undefined), false);
  hear(["animationstart"], ({ target }) => target instanceof Element && noteAnimation(target));
  hear(["resize"], noteResize);
  hear(
    ["change"],
    ({ target }) => target instanceof Element && target.matches(":checked, [type=checkbox]") && noteToggle(target),
  );
  hear(["scroll"], ({ target }) => {
    forgetPlainMessages();
    noteScroll(target instanceof Element ? target : (document.scrollingElement ?? document.documentElement));
  });
}

function noteInput(event: Event): void {
  if (!event.isTrusted) return;
  const { type } = event;
  const isMove = /^pointer(out|over|move)$/.test(type);
  if (event instanceof PointerEvent) {
    const place = `${event.clientX},${event.clientY}`;
    // The browser also says where the pointer is when the page has moved under it.
    if (isMove && type !== "pointermove" && place === pointer) return;
    pointer = place;
  }
  inputs++;
  if (!isMove) {
    noteFocusHandling(undefined);
    if (type !== "keyup") forgetPlainMessages();
  }
  if (ENDINGS.includes(type) || (isMove && (event as PointerEvent).buttons !== 0)) return;
  // What the page did as the pointer came to the element is no effect of the press.
  if (!isBetweenActions && (isMove || !isHovering())) return;
  const [target] = event.composedPath();
  beginEpisode(target instanceof Element ? target : undefined, isMove, !isBetweenActions);
  isBetweenActions = false;
}
