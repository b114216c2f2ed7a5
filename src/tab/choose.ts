// Choosing: options in native selects and custom dropdowns, and checkboxes.
import { TillerError } from "../protocol/errors.ts";
import type { Choice } from "../protocol/page.ts";
import { nearest } from "../protocol/suggest.ts";
import { clip, quote } from "../protocol/text.ts";
import { aim } from "./aim.ts";
import type { Handle } from "./frame.ts";
import { pressChord } from "./keyboard.ts";
import { ELEMENT_PATIENCE_MS, locate, locateAgain } from "./locate.ts";
import type { Outcome } from "./observe.ts";
import { click } from "./pointer.ts";
import { settle } from "./settle.ts";
import type { Target } from "./target.ts";
import type { Turn } from "./turn.ts";

const LISTED_CHOICES = 20;
const MAX_LISTED_LABEL = 120;
/** Once options are showing, more may still be on their way behind a timer. */
const MORE_OPTIONS_MS = 2000;
const TOGGLE_PATIENCE_MS = 1500;

const loosely = (text: string): string => text.replace(/\s+/g, " ").trim().toLowerCase();

/** By label before value: in a list of numbers, one option's value is often another's label. */
function matching(choices: Choice[], wanted: string): Choice[] {
  const tests = [
    ({ label }: Choice) => label === wanted,
    ({ label }: Choice) => loosely(label) === loosely(wanted),
    ({ value }: Choice) => value === wanted,
  ];
  const found = tests.map((test) => choices.filter(test)).find(({ length }) => length > 0);
  if (found || !wanted.endsWith("…")) return found ?? [];
  // A snapshot cuts long labels short.
  const begun = choices.filter(({ label }) => label.startsWith(wanted.slice(0, -1)));
  return begun.length === 1 ? begun : [];
}

const usable = (choices: Choice[], wanted: string): Choice | undefined =>
  matching(choices, wanted).find(({ disabled }) => !disabled);

/** A part of a label is never taken for it, as "Sudan" is not "South Sudan", but it tells which labels to list. */
function noSuchChoice(turn: Turn, handle: Handle, choices: Choice[], missing: string[]): TillerError {
  const [wanted = ""] = missing;
  const labels = choices.filter(({ disabled }) => !disabled).map(({ label }) => label);
  const holding = missing.map((part) =>
    labels.filter((label) => loosely(label).includes(loosely(part).replace(/…$/, ""))),
  );
  const near = labels.length > LISTED_CHOICES ? nearest(wanted, labels, 5) : [];
  const likely = holding.every(({ length }) => length > 0) ? holding.flat() : [...near, ...labels];
  const listed = [...new Set(likely)].slice(0, LISTED_CHOICES).map((label) => quote(clip(label, MAX_LISTED_LABEL)));
  if (labels.length > listed.length) listed.push(`and ${labels.length - listed.length} more`);
  const isDisabled = matching(choices, wanted).length > 0;
  const problem = isDisabled
    ? `The option ${quote(wanted)} of ${turn.label(handle)} is disabled`
    : `${turn.label(handle)} has no option ${quote(wanted)}`;
  return new TillerError({
    code: isDisabled ? "disabled" : "not-found",
    message: listed.length > 0 ? `${problem}. It offers ${listed.join(", ")}.` : `${problem}, and showed none at all.`,
    remedy: { goal: listed.length > 0 ? "Choose one of those" : "Click it to see what it opens" },
  });
}

export async function select(turn: Turn, target: Target, wanted: string[]): Promise<Outcome> {
  const located = await locate(turn, target);
  if (await turn.call(located.frame, "nativeChoices", located.item.id)) return selectNative(turn, located, wanted);
  if (/^(link|checkbox|radio|switch)$/.test(located.item.role)) {
    const remedy = { goal: "Click it", command: "click", input: { target: turn.refs.show(located) } };
    throw new TillerError({ code: "wrong-element", message: `${turn.label(located)} has no options.`, remedy });
  }
  const warnings: string[] = [];
  for (const label of wanted) warnings.push(...(await selectCustom(turn, located, label)));
  return { warnings, target: located };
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
  return new TillerError({
    code: "hidden",
    message: `${turn.label(option)} is in the browser's own list, which cannot be clicked in.`,
    remedy: { goal: "Choose it", command: "select", input },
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
    throw new TillerError({
      code: "usage",
      message: `${turn.label(handle)} takes only one option.`,
      remedy: { goal: "Give one, in quotes if it has spaces" },
    });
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

/** Opens the dropdown and searches in it as far as that takes. */
async function reveal(turn: Turn, handle: Handle, wanted: string): Promise<{ choice: Choice; warnings: string[] }> {
  const { frame, item } = handle;
  const warnings: string[] = [];
  let offered = await turn.call(frame, "shownChoices", item.id, false);
  let choice = usable(offered, wanted);
  const look = async (): Promise<Choice | undefined> => {
    const choices = await turn.call(frame, "shownChoices", item.id, true);
    // Filtering for something that is not there empties the list, and the error should name what is.
    if (choices.length >= offered.length || matching(choices, wanted).length > 0) offered = choices;
    return usable(choices, wanted);
  };

  if (!choice) {
    const wasOpen = offered.length > 0;
    await turn.call(frame, "beforeOpening");
    if (!wasOpen) warnings.push(...(await click(turn, handle)).warnings);
    await settle(turn, turn.startedAt);
    choice = await look();
    const typedInto = choice ? undefined : await typeToFilter(turn, handle, wanted);
    const patience = offered.length > 0 ? MORE_OPTIONS_MS : ELEMENT_PATIENCE_MS;
    choice ??= await turn.poll(turn.operation.patience(patience), look);
    if (!choice) {
      if (typedInto) await replaceText(turn, handle, typedInto.id, typedInto.before);
      if (!wasOpen && offered.length > 0) await pressChord(turn, "Escape");
      throw noSuchChoice(turn, handle, offered, [wanted]);
    }
  }
  return { choice, warnings };
}

async function selectCustom(turn: Turn, handle: Handle, wanted: string): Promise<string[]> {
  const { frame, item } = handle;
  const { choice, warnings } = await turn.leadUp("nothing was chosen", () => reveal(turn, handle, wanted));
  // In a list that takes several, a second click would undo the choice.
  if (choice.selected && item.role === "listbox") return warnings;
  const option: Handle = { frame, item: { id: choice.id, kind: "control", role: "option", name: choice.label } };
  warnings.push(...(await click(turn, option)).warnings);
  return [...warnings, ...(await confirmChoice(turn, handle, choice))];
}

async function confirmChoice(turn: Turn, handle: Handle, choice: Choice): Promise<string[]> {
  await settle(turn, turn.startedAt);
  const outcome = (): Promise<"shown" | "closed" | "offered"> =>
    turn.call(handle.frame, "choiceOutcome", handle.item.id, choice);
  const isTaken = async (): Promise<true | undefined> => (await outcome()) !== "offered" || undefined;
  if ((await outcome()) === "offered" && !(await turn.poll(turn.operation.soon(TOGGLE_PATIENCE_MS), isTaken))) {
    const message = `The option ${quote(choice.label)} was clicked, but ${turn.label(handle)} did not take it.`;
    throw new TillerError({
      code: "no-effect",
      message,
      remedy: { goal: "See whether the page says why", command: "snapshot" },
    });
  }
  return (await outcome()) === "closed" ? [`the list closed, but ${turn.label(handle)} does not show the choice`] : [];
}

/** A searchable dropdown shows most of its options only for some text. */
async function typeToFilter(
  turn: Turn,
  handle: Handle,
  text: string,
): Promise<{ id: number; before: string } | undefined> {
  const focused = await turn.call(handle.frame, "focused");
  if (!focused?.editable || focused.secret) return undefined;
  const { id } = focused.item;
  if (!(await turn.call(handle.frame, "filtersFor", handle.item.id, id))) return undefined;
  const before = (await turn.call(handle.frame, "fieldValue", id)) ?? "";
  await replaceText(turn, handle, id, text);
  return { id, before };
}

async function replaceText(turn: Turn, { frame }: Handle, id: number, text: string): Promise<void> {
  if (!(await turn.call(frame, "claimField", id))) return;
  await (text ? turn.send(() => turn.tab.page.insertText(text)) : pressChord(turn, "Backspace"));
  await turn.call(frame, "releaseField");
}

export async function setChecked(turn: Turn, target: Target, wanted: boolean): Promise<Outcome> {
  const handle = await locate(turn, target);
  const word = wanted ? "checked" : "unchecked";
  const state = await turn.call(handle.frame, "checkedState", handle.item.id);
  const clickIt = { command: "click", input: { target: turn.refs.show(handle) } };
  if (!state)
    throw new TillerError({
      code: "wrong-element",
      message: `${turn.label(handle)} cannot be checked.`,
      remedy: { goal: "Click it", ...clickIt },
    });
  if (state.checked === wanted) return { notes: [`already ${word}`], sure: true };
  if (state.radio && !wanted) {
    throw new TillerError({
      code: "wrong-element",
      message: `${turn.label(handle)} is a radio button, which cannot be unchecked.`,
      remedy: { goal: "Check another one in its group" },
    });
  }

  /** Undefined once it has gone, as a task does from a list of open ones. */
  const checkedNow = async (): Promise<boolean | "mixed" | undefined> => {
    const isThere = await turn.call(handle.frame, "describe", handle.item.id);
    const now = isThere ? handle : await locateAgain(turn, target);
    if (
      !now ||
      now.item.name !== handle.item.name ||
      (isThere && isThere.role === handle.item.role && isThere.name !== handle.item.name)
    )
      return undefined;
    return (await turn.call(now.frame, "checkedState", now.item.id))?.checked;
  };
  const { warnings } = await click(turn, target);
  // From the mixed state, the first click may go either way.
  if (state.checked === "mixed" && (await checkedNow()) === !wanted) await click(turn, target);
  const hasTaken = async (): Promise<true | undefined> =>
    [wanted, undefined].includes((await checkedNow()) as boolean) || undefined;
  if (await turn.poll(turn.operation.patience(TOGGLE_PATIENCE_MS), hasTaken))
    return { warnings, target: handle, sure: true };
  throw new TillerError({
    code: "no-effect",
    message: `${turn.label(handle)} was clicked, but the page did not let it be ${word}.`,
    remedy: { goal: "See whether the page says why", command: "snapshot" },
  });
}
