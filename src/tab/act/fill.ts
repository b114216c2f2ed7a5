// Replaces a field's text, and reads it back.
import { type Remedy, type TillerError, tillerError, usageError } from "../../base/errors.ts";
import { clip, count, quote } from "../../base/text.ts";
import type { Field, KeyHandling, NodeId } from "../../contract/page/api.ts";
import { ACCESS } from "../../contract/page/modules/access.ts";
import { placeOf } from "../access/access.ts";
import type { Handle } from "../see/frame.ts";
import { roleAndName } from "../see/lines.ts";
import { locate, locateAgain } from "../see/locate.ts";
import type { Target } from "../see/target.ts";
import type { Outcome } from "../settle/observe.ts";
import { type Turn, timeOf } from "../turn.ts";
import { aim } from "./aim.ts";
import { COMMAND_KEY, pressChord, strokeOf, typeText } from "./keyboard.ts";
import { click } from "./pointer.ts";
import { likeness } from "./read-back.ts";
import { fillBoxes, fillSegments } from "./segments.ts";
import { concealIfSecret } from "./sensitive.ts";
import { requireSliderValue, slide } from "./slide.ts";

const MAX_RETYPED = 100;
const THROTTLE_MS = 100;
/** Key handlers hear it, and it neither types nor gives the text away. */
const SILENT_KEY = "Shift";
const PICKER_FORMATS: Record<string, string> = {
  date: "2031-04-09",
  time: "14:30",
  "datetime-local": "2031-04-09T14:30",
  month: "2031-04",
  week: "2031-W15",
  color: "#33aa55",
  range: "50",
};

export async function fill(turn: Turn, target: Target, given: string, submit: boolean): Promise<Outcome> {
  const text = given.replaceAll("\r\n", "\n");
  const located = await locate(turn, target);
  // Before any waiting, so that a button given by mistake is refused at once.
  const early = await turn.call(located.frame, "field", located.item.id);
  const maySplit = early === "not-a-field" || (early !== "read-only" && early.kind === "segment");
  const segments = maySplit ? await turn.call(located.frame, "segmentsOf", located.item.id) : [];
  if (segments.length > 0) return fillSplit(turn, located, segments, text, submit);
  if (early === "not-a-field") throw takesNoText(turn, located, text);
  const { handle, warnings } = await aim(turn, target.by === "point" ? located : target);
  const isSame = handle.frame === located.frame && handle.item === located.item && early !== "read-only";
  const field = isSame ? early : await writableField(turn, handle, text);
  concealIfSecret(turn, text, handle.item, field.secret);
  if (field.kind === "slider") requireSliderValue(turn, handle, field, text);

  if ((field.kind === "code" || field.kind === "rich" || field.type === "textarea") && hasEscapesForBreaks(text))
    warnings.push("\\n went in as a backslash and an n; for a new line, give a real line break");

  // A comma or a space may be a command, as in a field of tags.
  const lastKey = isTypable(field, text) && field.isScripted ? text.match(/[\p{L}\p{N}]/gu)?.at(-1) : undefined;
  const filling = { target, handle, field, text, lastKey, warnings, submit };
  return replaceText(turn, filling, () => putText(turn, filling));
}

const isTaken = (handling?: KeyHandling): boolean => handling === "taken" || handling === "blocked";

/** Enters the text at once, and again key by key if the page turns out to need that. */
async function putText(turn: Turn, filling: Filling): Promise<string | undefined> {
  const { handle, field, text, lastKey } = filling;
  await enter(turn, filling);
  const { kept, keyHandling } = await readBack(turn, filling);
  if (kept === undefined) return undefined;
  const wasTaken = isTaken(keyHandling);
  if (text.length > 1 && (kept === text[0] || wasTaken)) {
    const boxes = await turn.call(handle.frame, "codeBoxesFrom", field.id);
    if (boxes.length === text.length) return fillBoxes(turn, handle.frame, boxes, text);
  }
  // Some masks take one key at a time, and make nonsense of anything else.
  const isMangled = isTypable(field, text) && kept !== text && likeness(text, kept) !== "reformatted";
  if (wasTaken || isMangled) {
    if (!(await turn.call(handle.frame, "describe", field.id))) return kept;
    await selectAll(turn, handle, field);
    await pressChord(turn, "Backspace");
    await typeText(turn, text);
    const typed = (await readBack(turn, filling)).kept;
    if (keyHandling !== "blocked" || typed !== kept || kept === text) return typed;
    // A field that ignores every key, as some date pickers do, may still take text that is pasted.
    await selectAll(turn, handle, field);
    await enter(turn, { ...filling, lastKey: undefined });
  } else if (keyHandling === "deferred" && lastKey && kept === text && text.endsWith(lastKey)) {
    // The page's timer may have run before the text came.
    if ((await turn.call(handle.frame, "focused"))?.item.id !== field.id) return kept;
    await pressChord(turn, "Backspace");
    await typeText(turn, lastKey);
  } else return kept;
  return (await readBack(turn, filling)).kept;
}

async function fillSplit(turn: Turn, handle: Handle, ids: NodeId[], text: string, submit: boolean): Promise<Outcome> {
  const { warnings } = await aim(turn, handle);
  concealIfSecret(turn, text, handle.item, false);
  await turn.leadUp("it was not filled", () => fillSegments(turn, handle, ids, text));
  if (submit) await pressChord(turn, "Enter");
  return { warnings, target: handle, sure: !submit };
}

/** A snapshot spells a line break that way, but a shell does not read it so. */
const hasEscapesForBreaks = (text: string): boolean => text.includes("\\n") && !text.includes("\n");

interface Filling {
  target: Target;
  handle: Handle;
  field: Field;
  text: string;
  /** The key that is down while the text goes in. */
  lastKey?: string;
  warnings: string[];
  submit: boolean;
}

/** `put` enters the text over the selection, and gives what the field then holds. */
async function replaceText(turn: Turn, filling: Filling, put: () => Promise<string | undefined>): Promise<Outcome> {
  const { handle, field, text, lastKey, warnings, submit } = filling;
  await turn.leadUp("nothing was typed", () => selectAll(turn, handle, field, lastKey));
  const kept = await (submit ? turn.leadUp("the text was not submitted", put) : put());
  if (kept !== undefined && kept !== text) warnings.push(judge(turn, handle, field, text, kept));
  if (submit) await pressChord(turn, "Enter");
  else if (kept !== undefined && field.kind === "text") watchLeaving(turn, filling, kept);
  return { warnings, target: { frame: handle.frame, item: { id: field.id } }, sure: !submit };
}

/** The step that takes the focus away may be quiet, or may leave the page, and then no line would show the loss. */
function watchLeaving(turn: Turn, { handle, field, text }: Filling, kept: string): void {
  const { tab } = turn;
  const places = [tab.url, handle.frame.latest?.url ?? tab.url];
  handle.frame.document.call("changeOnLeaving", field.id).then(
    (change) => {
      if (!change || likeness(change.before === kept ? text : change.before, change.after) === "reformatted") return;
      const name = roleAndName(handle.item, 80);
      tab.tell({ kind: "field-changed", field: name, holds: showValue(field, change.after) }, places);
    },
    () => {},
  );
}

export interface StoredSecret {
  /** Throws unless a document from there may have it. */
  admit(place: string): void;
  text(): Promise<string>;
}

/** The text is put in from inside the field's own document, so a frame that takes the focus meanwhile gets nothing. */
export async function fillSecret(turn: Turn, target: Target, secret: StoredSecret, submit: boolean): Promise<Outcome> {
  const located = await locate(turn, target);
  const { document } = located.frame;
  secret.admit(await turn.wait(placeOf(document)));
  const { handle, warnings } = await aim(turn, located);
  const field = { ...(await writableField(turn, handle, "OPTION")), secret: true };
  const text = await turn.wait(secret.text());
  turn.tab.services.secrets.addValue(text);

  const filling = { target, handle, field, text, warnings, submit };
  return replaceText(turn, filling, async () => {
    const wasPut = await turn.send(() => document.module(ACCESS).insertInto(field.id, text));
    if ((await turn.call(handle.frame, "releaseField")) || !wasPut) throw lostFocus(turn, handle);
    await pressChord(turn, SILENT_KEY);
    return (await readBack(turn, filling)).kept;
  });
}

async function writableField(turn: Turn, handle: Handle, text: string): Promise<Field> {
  const field = await turn.call(handle.frame, "field", handle.item.id);
  if (field === "not-a-field") throw takesNoText(turn, handle, text);
  if (field !== "read-only") return field;
  throw tillerError("disabled", `${turn.label(handle)} is read-only.`, { goal: "If it opens a picker, click it" });
}

function takesNoText(turn: Turn, handle: Handle, text: string): TillerError {
  const target = turn.refs.show(handle);
  const { role } = handle.item;
  let remedy: Remedy = {
    goal: "Find the field",
    command: "snapshot",
    input: { interactive: true },
  };
  if (/combobox|listbox/.test(role))
    remedy = { goal: "Choose from it", command: "select", input: { target, options: [text] } };
  if (/checkbox|radio|switch/.test(role)) remedy = { goal: "Check it", command: "check", input: { target } };
  return tillerError("wrong-element", `${turn.label(handle)} does not take text.`, remedy);
}

async function selectAll(turn: Turn, handle: Handle, { id, kind }: Field, mutedKey?: string): Promise<void> {
  const claim = (): Promise<boolean> => turn.send(() => handle.frame.document.call("claimField", id, mutedKey));
  if (!(await claim())) {
    // Some editors take the focus only from a real click.
    await click(turn, handle);
    if (!(await claim())) throw lostFocus(turn, handle);
  }
  if (kind !== "rich" && kind !== "code") return;
  // An editor that renders on getting the focus puts its own selection back as it does.
  await letEditorCatchUp(turn, handle);
  await pressChord(turn, `${COMMAND_KEY}+a`);
  await letEditorCatchUp(turn, handle);
}

/** An editor learns of a selection from an event that comes later, and may throttle that event. */
async function letEditorCatchUp(turn: Turn, { frame }: Handle): Promise<void> {
  const { work } = await turn.call(frame, "activity", false, timeOf(turn.startedAt));
  const throttles = work?.scheduled?.timers.filter(({ delay, round }) => delay <= THROTTLE_MS && round === 0) ?? [];
  if (throttles.length === 0) return;
  await turn.pause(Math.max(...throttles.map(({ dueIn }) => dueIn)));
  await turn.call(frame, "activity");
}

function isTypable({ kind, maxLength = Number.POSITIVE_INFINITY }: Field, text: string): boolean {
  const fits = [...text].length > 1 && text.length <= Math.min(maxLength, MAX_RETYPED);
  return kind === "text" && fits && !/\p{Cc}/u.test(text);
}

function lostFocus(turn: Turn, handle: Handle): TillerError {
  const message = `The page moves the focus away from ${turn.label(handle)}, so nothing was typed.`;
  return tillerError("no-effect", message, {
    goal: "Fill the field that it moves to",
    command: "snapshot",
    input: { interactive: true },
  });
}

async function enter(turn: Turn, { handle, field, text, lastKey }: Filling): Promise<void> {
  const { id, kind, type } = field;
  const { document } = handle.frame;
  if (kind === "slider") await slide(turn, handle, field, Number(text));
  else if (kind === "picker") {
    if (!(await turn.send(() => document.call("setPicker", id, text)))) {
      const message = `${quote(clip(text, 80))} is not a value for the ${type} field ${turn.label(handle)}.`;
      throw usageError(message, { goal: `Write it like ${PICKER_FORMATS[type]}` });
    }
  } else if (text === "") await pressChord(turn, "Backspace");
  else if (kind === "text" && /^[ -~]$/.test(text)) await typeText(turn, text);
  else if (lastKey) {
    const [down, up] = strokeOf(lastKey);
    await turn.leadUp("nothing was typed", () => turn.send(() => turn.page.keys([down])));
    await turn.send(() => turn.page.insertText(text));
    await turn.send(() => turn.page.keys([up]));
  } else if (kind === "text" || !(await turn.send(() => document.call("paste", id, text)))) {
    await turn.send(() => turn.page.insertText(text));
    await pressChord(turn, SILENT_KEY);
  }
}

async function readBack(turn: Turn, filling: Filling): Promise<{ kept?: string; keyHandling?: KeyHandling }> {
  // A page may put its own value back in a later task, or in the next frame.
  const { hasStrayed, keyHandling } = await turn.afterInput(filling.handle.frame);
  // The box of a code that takes a key for itself passes the focus on as well.
  if (hasStrayed && !isTaken(keyHandling)) throw lostFocus(turn, filling.handle);
  return { kept: await heldText(turn, filling), keyHandling };
}

/** Undefined if the field has gone, as a code box does when its last digit signs the person in. */
async function heldText(turn: Turn, { target, handle, field: { id } }: Filling): Promise<string | undefined> {
  const kept = await turn.call(handle.frame, "fieldValue", id);
  if (kept !== null) return kept;
  const twin = await locateAgain(turn, target);
  const field = twin && (await turn.call(twin.frame, "field", twin.item.id));
  return (twin && typeof field === "object" ? await turn.call(twin.frame, "fieldValue", field.id) : null) ?? undefined;
}

function showValue({ secret }: Field, value: string): string {
  return secret ? count([...value].length, "character") : quote(clip(value, 200));
}

/** A new format is a warning. Lost text is an error, so that a batch does not go on to submit it. */
function judge(turn: Turn, handle: Handle, field: Field, text: string, kept: string): string {
  const { secret, maxLength, kind } = field;
  const shown = showValue(field, kept);
  const verdict = likeness(text, kept);
  // In code and in passwords, every character counts.
  if (verdict === "reformatted" && kind !== "code" && (!secret || /^[\d -]+$/.test(text)))
    return `the page reformatted the text to ${shown}`;
  let problem =
    verdict === "rejected" ? "rejected the text and is empty" : `did not keep the text as given; it holds ${shown}`;
  if (verdict === "truncated")
    problem = `truncated the text to ${shown}${maxLength === undefined ? "" : ` (maxlength ${maxLength})`}`;
  const remedy = {
    goal: "Give a value that the field accepts",
  };
  throw tillerError("no-effect", `${turn.label(handle)} ${problem}.`, remedy);
}
