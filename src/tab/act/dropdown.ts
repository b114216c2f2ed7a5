// Chooses in a dropdown that a page has built itself, by clicking and typing as a person does.
import { tillerError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { Choice } from "../../contract/page/api.ts";
import type { Handle } from "../see/frame.ts";
import { ELEMENT_PATIENCE_MS } from "../see/locate.ts";
import type { Outcome } from "../settle/observe.ts";
import { settle } from "../settle/settle.ts";
import type { Turn } from "../turn.ts";
import { MORE_OPTIONS_MS, matching, noSuchChoice, usable } from "./choices.ts";
import { pressChord } from "./keyboard.ts";
import { click } from "./pointer.ts";

const TAKING_PATIENCE_MS = 1500;

export async function selectCustom(turn: Turn, handle: Handle, wanted: string[]): Promise<Outcome> {
  const warnings: string[] = [];
  let inSubmenu: Choice | undefined;
  for (const [index, label] of wanted.entries()) {
    const choice = inSubmenu ?? (await turn.leadUp("nothing was chosen", () => reveal(turn, handle, label, warnings)));
    inSubmenu = await choose(turn, handle, choice, wanted[index + 1], warnings);
  }
  return { warnings, target: handle };
}

/** Opens the dropdown and searches in it as far as that takes. */
async function reveal(turn: Turn, handle: Handle, wanted: string, warnings: string[]): Promise<Choice> {
  const { frame, item } = handle;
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
    const passed = new Map<string, Choice>();
    await turn.call(frame, "beforeOpening");
    if (!wasOpen) warnings.push(...(await click(turn, handle)).warnings);
    await settle(turn, turn.startedAt);
    choice = await look();
    const typedInto = choice ? undefined : await typeToFilter(turn, handle, wanted);
    const patience = offered.length > 0 ? MORE_OPTIONS_MS : ELEMENT_PATIENCE_MS;
    const lookFurther = async (): Promise<Choice | undefined> => {
      const found = await look();
      // Also after typing, as some inputs take text and filter nothing.
      const mayPage = !found && offered.length > 0 && passed.size === 0;
      return mayPage ? pageThrough(turn, handle, wanted, passed) : found;
    };
    choice ??= await turn.poll(turn.operation.patience(patience), lookFurther);
    if (!choice) {
      if (typedInto) await replaceText(turn, handle, typedInto.id, typedInto.before);
      if (!wasOpen && offered.length > 0) await pressChord(turn, "Escape");
      throw noSuchChoice(turn, handle, passed.size > offered.length ? [...passed.values()] : offered, [wanted]);
    }
  }
  return choice;
}

/** A virtual list has only the options that it is scrolled to. All that are seen on the way go into `passed`. */
async function pageThrough(
  turn: Turn,
  { frame, item }: Handle,
  wanted: string,
  passed: Map<string, Choice>,
): Promise<Choice | undefined> {
  const shown = async (): Promise<Choice[]> => {
    await turn.call(frame, "activity");
    return turn.call(frame, "shownChoices", item.id, true);
  };
  const giveUpAt = turn.operation.patience(ELEMENT_PATIENCE_MS);
  for (let isFirst = true; performance.now() < giveUpAt; isFirst = false) {
    const choices = await shown();
    if (!isFirst) for (const choice of choices) passed.set(choice.label, choice);
    const [found, last] = [usable(choices, wanted), choices.at(-1)];
    if (found && isFirst) return found;
    if (found) {
      // Scrolling to it may give its element to another option.
      await turn.call(frame, "bringIntoView", found.id);
      return usable(await shown(), wanted);
    }
    const hasMoved = last && (await turn.send(() => frame.document.call("scrollChoices", item.id, last.id, isFirst)));
    if (!hasMoved && !isFirst) break;
  }
  return undefined;
}

/** If the option only opens a submenu that has `next`, gives that one. */
async function choose(
  turn: Turn,
  handle: Handle,
  choice: Choice,
  next: string | undefined,
  warnings: string[],
): Promise<Choice | undefined> {
  const { frame, item } = handle;
  // In a list that takes several, a second click would undo the choice.
  if (choice.selected && item.role === "listbox") return undefined;
  const option: Handle = { frame, item: { id: choice.id, kind: "control", role: "option", name: choice.label } };
  const clickIt = async (): Promise<void> => {
    warnings.push(...(await click(turn, option)).warnings);
    await settle(turn, turn.startedAt);
  };
  const nextChoice = async (): Promise<Choice | undefined> =>
    next === undefined ? undefined : usable(await turn.call(frame, "shownChoices", item.id, true), next);
  const hadNext = await nextChoice();
  await clickIt();
  if ((await turn.call(frame, "choiceOutcome", item.id, choice)) === "offered") {
    // Only now is it known that "selected" meant chosen, not highlighted, and that the click has undone it.
    if (choice.selected) await clickIt();
    else if (next !== undefined && !hadNext) {
      const inSubmenu = await turn.poll(turn.operation.soon(TAKING_PATIENCE_MS), nextChoice);
      if (inSubmenu) return inSubmenu;
    }
  }
  if (choice.isAction && item.role !== "combobox") return undefined;
  warnings.push(...(await confirmChoice(turn, handle, choice)));
  return undefined;
}

async function confirmChoice(turn: Turn, handle: Handle, choice: Choice): Promise<string[]> {
  const outcome = (): Promise<"shown" | "closed" | "offered"> =>
    turn.call(handle.frame, "choiceOutcome", handle.item.id, choice);
  const isTaken = async (): Promise<true | undefined> => (await outcome()) !== "offered" || undefined;
  if ((await outcome()) === "offered" && !(await turn.poll(turn.operation.soon(TAKING_PATIENCE_MS), isTaken))) {
    const message = `The option ${quote(choice.label)} was clicked, but ${turn.label(handle)} did not take it.`;
    throw tillerError("no-effect", message, { goal: "See whether the page says why", command: "snapshot" });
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
  await (text ? turn.send(() => turn.page.insertText(text)) : pressChord(turn, "Backspace"));
  await turn.call(frame, "releaseField");
}
