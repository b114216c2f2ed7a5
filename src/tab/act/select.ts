// Chooses in a native select, and hands any other dropdown on.
import { type TillerError, tillerError, usageError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { Choice } from "../../contract/page/api.ts";
import type { Handle } from "../see/frame.ts";
import { asShown, locate, locateAgain } from "../see/locate.ts";
import type { Target } from "../see/target.ts";
import type { Outcome } from "../settle/observe.ts";
import type { Turn } from "../turn.ts";
import { aim } from "./aim.ts";
import { MORE_OPTIONS_MS, matching, noSuchChoice, usable } from "./choices.ts";
import { selectCustom } from "./dropdown.ts";

export async function select(turn: Turn, target: Target, wanted: string[]): Promise<Outcome> {
  const located = await locate(turn, target);
  if (await turn.call(located.frame, "nativeChoices", located.item.id)) return selectNative(turn, located, wanted);
  const replacement = await turn.call(located.frame, "dropdownFor", located.item.id);
  if (replacement) return selectCustom(turn, asShown(located.frame, replacement), wanted);
  if (/^(link|checkbox|radio|switch)$/.test(located.item.role)) {
    const remedy = { goal: "Click it", command: "click", input: { target: turn.refs.show(located) } };
    throw tillerError("wrong-element", `${turn.label(located)} has no options.`, remedy);
  }
  return selectCustom(turn, located, wanted);
}

/** The error for a click on an option that is hidden because it is in a native select. */
export async function unclickableOption(turn: Turn, target: Target): Promise<TillerError | undefined> {
  const option = await locateAgain(turn, target);
  if (option?.item.role !== "option") return undefined;
  const { frame, item } = option;
  const list = await turn.call(frame, "nativeChoices", item.id);
  const owner = list && frame.placed(list.id)?.item;
  if (!owner) return undefined;
  const input = { target: turn.refs.show({ frame, item: owner }), options: [item.name] };
  return tillerError("hidden", `${turn.label(option)} is in the browser's own list, which cannot be clicked in.`, {
    goal: "Choose it",
    command: "select",
    input,
  });
}

async function selectNative(turn: Turn, handle: Handle, wanted: string[]): Promise<Outcome> {
  const { frame, item } = handle;
  const { warnings } = await aim(turn, handle);
  let choices: Choice[] = [];
  const list = await turn.poll(turn.operation.patience(MORE_OPTIONS_MS), async () => {
    const now = await turn.call(frame, "nativeChoices", item.id);
    choices = now?.choices ?? [];
    return now && wanted.every((label) => usable(choices, label)) ? now : undefined;
  });
  if (!list)
    throw noSuchChoice(
      turn,
      handle,
      choices,
      wanted.filter((label) => !usable(choices, label)),
    );
  if (wanted.length > 1 && !list.multiple) {
    throw usageError(`${turn.label(handle)} takes only one option.`, { goal: "Give one, in quotes if it has spaces" });
  }
  const ids = wanted.flatMap((label) => usable(choices, label)?.id ?? []);
  await turn.send(() => frame.document.call("chooseNative", list.id, ids));
  await turn.afterInput(frame);
  const after = (await turn.call(frame, "describe", list.id)) && (await turn.call(frame, "nativeChoices", list.id));
  const chosen = after?.choices.filter(({ selected }) => selected);
  // A menu of actions goes back to its prompt after each choice, so this is no proof of failure.
  if (chosen && !wanted.every((label) => matching(chosen, label).length > 0)) {
    warnings.push(`the page changed the choice to ${chosen.map(({ label }) => quote(label)).join(", ") || "nothing"}`);
  }
  return { warnings, target: { frame, item: { id: list.id } }, sure: true };
}
