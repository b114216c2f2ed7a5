// Fills a field that the page has split into parts, each of which takes only keys.
import { tillerError, usageError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { NodeId } from "../../contract/page/api.ts";
import type { Frame, Handle } from "../see/frame.ts";
import type { Turn } from "../turn.ts";
import { typeText } from "./keyboard.ts";

/** Null for one that has gone. */
const valuesOf = (turn: Turn, frame: Frame, ids: NodeId[]): Promise<(string | null)[]> =>
  Promise.all(ids.map((id) => turn.call(frame, "fieldValue", id)));

async function typeInto(turn: Turn, frame: Frame, id: NodeId, text: string): Promise<void> {
  const hasFocus = await turn.send(() => frame.document.call("claimField", id));
  if (hasFocus) await typeText(turn, text);
  await turn.afterInput(frame);
}

/** A date as native fields take it, put in the order of parts that are named for it. */
function isoPartsFor(names: string[], text: string): string[] | undefined {
  const date = /^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)$/.exec(text)?.groups;
  const parts = names.flatMap((name) => date?.[/^\w+/.exec(name.toLowerCase())?.[0] ?? ""] ?? []);
  return parts.length === 3 ? parts : undefined;
}

/** Such as a date's month, day and year, in the page's own order. */
export async function fillSegments(turn: Turn, handle: Handle, ids: NodeId[], text: string): Promise<void> {
  const { frame } = handle;
  const names = await Promise.all(ids.map(async (id) => (await turn.call(frame, "describe", id))?.name ?? ""));
  const pieces = isoPartsFor(names, text) ?? text.match(/\p{L}+|\p{N}+/gu) ?? [];
  if (pieces.length !== ids.length) {
    const message = `${turn.label(handle)} takes one value for each of ${names.map(quote).join(", ")}.`;
    throw usageError(message, { goal: "Give them in that order" });
  }
  for (const [index, id] of ids.entries()) await typeInto(turn, frame, id, pieces[index] ?? "");
  const kept = (await valuesOf(turn, frame, ids)).map((value) => value?.replace(/[^\p{L}\p{N}]/gu, "") ?? "");
  const plainly = (value = ""): string => value.replace(/^0+(?=\d)/, "").toLowerCase();
  if (pieces.every((piece, index) => plainly(piece) === plainly(kept[index]))) return;
  throw tillerError(
    "no-effect",
    `${turn.label(handle)} did not keep the text as given; it holds ${kept.map(quote).join(", ")}.`,
    { goal: "Give its parts in the page's order, each as the page writes it" },
  );
}

/** The first box has kept one character of a code. Gives what they all hold, or undefined once they have gone. */
export async function fillBoxes(turn: Turn, frame: Frame, ids: NodeId[], code: string): Promise<string | undefined> {
  // Some pages spread a whole code over the boxes themselves.
  const spread = await valuesOf(turn, frame, ids);
  for (const [index, id] of ids.entries()) {
    const character = code.charAt(index);
    if (spread[index] !== null && spread[index] !== character) await typeInto(turn, frame, id, character);
  }
  const kept = await valuesOf(turn, frame, ids);
  return kept.includes(null) ? undefined : kept.join("");
}
