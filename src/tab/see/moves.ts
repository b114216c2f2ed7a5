// Finds the lines that have only changed their place, and says where they are now.
import { clip, quote } from "../../base/text.ts";
import { itemsOf } from "./item-index.ts";
import { plainText, roleAndName } from "./lines.ts";
import type { ViewLine } from "./view.ts";

/** The neighbours of an item are looked for this many lines away. */
const REACH = 60;
const SHOWN_NAME = 40;

/** Lines that went together from `from` in the old lines to `to` in the new. */
export interface Move {
  from: number;
  to: number;
  length: number;
}

/** `gone` and `come` give the key of each removed and each added line, by its position. */
export function movesAmong(gone: Map<number, string>, come: Map<number, string>): Move[] {
  const sources = Map.groupBy(gone.keys(), (at) => gone.get(at));
  const moves: Move[] = [];
  for (const [to, key] of come) {
    const last = moves.at(-1);
    const places = sources.get(key) ?? [];
    if (last && last.to + last.length === to && places.includes(last.from + last.length)) last.length++;
    // A line that many items have, such as a button's, does not tell which of them moved.
    else if (places.length === 1) moves.push({ from: places.pop() as number, to, length: 1 });
  }
  return moves;
}

/**
 * When two neighbours swap, either can be said to have moved. This gives the other way of saying it, if that is the
 * way in which `subject` moves.
 */
export function asMoveOf(subject: string, move: Move, after: ViewLine[]): Move {
  const { from, to, length } = move;
  const holds = (start: number, size: number): boolean =>
    after.slice(start, start + size).some(({ line }) => plainText(line).includes(subject));
  const passed = { from: Math.min(from + length, to), to: from < to ? from : to + length, length: Math.abs(to - from) };
  return passed.length <= length * 2 && !holds(to, length) && holds(passed.to, passed.length) ? passed : move;
}

function shapeOf({ depth, line }: ViewLine): string {
  const [first] = line.parts;
  return `${depth} ${line.tag} ${typeof first === "object" ? first.role : "text"}`;
}

function nameOf({ line }: ViewLine): string {
  const [item, ...rest] = line.parts;
  if (typeof item === "object" && rest.length === 0) return roleAndName(item, SHOWN_NAME);
  return quote(clip(plainText(line), SHOWN_NAME));
}

/** The heading or the region that a line is under. */
function holderOf(lines: ViewLine[], at: number): number {
  const own = lines[at] as ViewLine;
  for (let index = at - 1; index >= Math.max(at - REACH, 0); index--) {
    const above = lines[index] as ViewLine;
    const [item] = itemsOf(above.line);
    const isHeading = item?.kind === "heading" && shapeOf(above) !== shapeOf(own);
    if (isHeading || (item?.kind === "region" && above.depth < own.depth)) return index;
  }
  return -1;
}

export function placeOf({ from, to, length }: Move, before: ViewLine[], after: ViewLine[]): string {
  const shape = shapeOf(after[to] as ViewLine);
  const isAlike = (one: ViewLine): boolean => shapeOf(one) === shape;
  const holderAt = holderOf(after, to);
  const [holder, oldHolder] = [after[holderAt], before[holderOf(before, from)]];
  const hasNewHolder = holder && nameOf(holder) !== (oldHolder && nameOf(oldHolder));
  const preceding = after.slice(Math.max(holderAt + 1, to - REACH), to);
  // Items of a list are mostly of one length, and go by their first line.
  const previous = preceding.slice(-length).find(isAlike) ?? preceding.findLast(isAlike);
  if (hasNewHolder) return `to ${nameOf(holder)}, ${previous ? `after ${nameOf(previous)}` : "first"}`;
  const following = after.slice(to + length, to + length + REACH);
  const next = following.find(isAlike);
  const places = [previous && `after ${nameOf(previous)}`, next && `before ${nameOf(next)}`].filter(Boolean);
  if (places.length > 0) return places.join(", ");
  return to > 0 ? `after ${nameOf(after[to - 1] as ViewLine)}` : "to the top";
}
