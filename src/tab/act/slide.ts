// Moves a slider that a page draws itself. Many tell their application of a value only after a key or a drag.
import { tillerError, usageError } from "../../base/errors.ts";
import type { Field } from "../../contract/page/api.ts";
import type { Handle } from "../see/frame.ts";
import type { Turn } from "../turn.ts";
import { parseChord } from "./keyboard.ts";

type Keys = [down: string, up: string];

const ARROWS: Keys = ["ArrowDown", "ArrowUp"];
const PAGES: Keys = ["PageDown", "PageUp"];
/** From this many steps on, the keys that take larger ones are tried. */
const FAR = 30;
/** React takes fifty updates with no rest between them for an endless loop. */
const PRESSES_AT_ONCE = 12;

export function requireSliderValue(turn: Turn, handle: Handle, { span }: Field, text: string): void {
  const [least = Number.NEGATIVE_INFINITY, most = Number.POSITIVE_INFINITY] = span ?? [];
  if (text.trim() !== "" && Number(text) >= least && Number(text) <= most) return;
  const limits = span ? ` from ${least} to ${most}` : "";
  throw usageError(`${turn.label(handle)} takes a number${limits}.`, { goal: "Give one, or press its arrow keys" });
}

/** The slider has the focus. */
export async function slide(turn: Turn, handle: Handle, { id }: Field, wanted: number): Promise<void> {
  const read = async (): Promise<number> => Number((await turn.call(handle.frame, "fieldValue", id)) ?? Number.NaN);
  let value = await read();

  /** Gives how far each press went. */
  const press = async (keys: Keys, times: number): Promise<number> => {
    const before = value;
    const strike = parseChord(keys[wanted > value ? 1 : 0]);
    await turn.send(() => turn.page.keys(Array.from({ length: times }, () => strike).flat()));
    await turn.afterInput(handle.frame);
    value = await read();
    return Math.abs(value - before) / times;
  };
  const hasTime = (): boolean => performance.now() < turn.operation.deadline;
  const stepsLeft = (stride: number): number => (stride > 0 ? Math.round(Math.abs(wanted - value) / stride) : 0);
  const approach = async (keys: Keys, firstStride: number): Promise<void> => {
    for (let stride = firstStride; stepsLeft(stride) > 0 && hasTime(); ) {
      const distance = Math.abs(wanted - value);
      stride = await press(keys, Math.min(stepsLeft(stride), PRESSES_AT_ONCE));
      if (Math.abs(wanted - value) >= distance) break;
    }
  };

  if (value === wanted) return;
  const step = await press(ARROWS, 1);
  if (stepsLeft(step) >= FAR) await approach(PAGES, await press(PAGES, 1));
  await approach(ARROWS, step);
  if (value === wanted) return;
  if (!hasTime()) {
    const message = `${turn.label(handle)} got as far as ${value} in the time.`;
    throw tillerError("timeout", message, { goal: "Repeat the command" });
  }
  throw tillerError("no-effect", `${turn.label(handle)} is at ${value}; its keys do not bring it to ${wanted}.`, {
    goal: "Give a value that is one of its steps, or drag it",
  });
}
