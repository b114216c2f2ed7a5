// Keeps the lines of the last look, and tells the engine only what is different.
import type { Box, Extent, Look, NodeId } from "../../contract/page/api.ts";
import { contains, drawnParent } from "../dom.ts";
import { overlap, viewportBox } from "../geometry.ts";
import { elementOf, idOf } from "../nodes.ts";
import { focusedElement } from "../roots.ts";
import { secrets } from "../watch/secret-fields.ts";
import { watchesControls } from "../watch/unannounced.ts";
import { damageEverything, hasDamage, markDamaged, markExplored, RUNS_SCRIPTS, takeDamage } from "../watch/watch.ts";
import type { DrawnLine } from "./line-writer.ts";
import { walkPage } from "./walk.ts";

/** Up to here a whole walk takes a few milliseconds, and misses no change that only CSS made off screen. */
const SMALL_PAGE_ELEMENTS = 500;
/** Up to here, searching the whole page for listeners costs no more than searching a few parts of it. */
const QUICKLY_SEARCHED_ELEMENTS = 2000;
/** Listing a part to find closed roots costs this many times as much as counting it along with the page. */
const PART_COST = 10;
const LONG_PAGE_SCREENS = 10;

let lines: DrawnLine[] = [];
let pageElements = 0;
let walkedWidth = -1;

export function look(extent: Extent): Look {
  if (innerWidth !== walkedWidth || !RUNS_SCRIPTS) damageEverything();
  let patch: string | undefined;
  if (extent !== "title" && (hasDamage() || extent !== "if-active")) {
    const damage = takeDamage();
    const isWhole = extent === "whole" || damage.everything || pageElements < SMALL_PAGE_ELEMENTS;
    walkedWidth = -1;
    const walked = walkPage(isWhole ? undefined : damage);
    walkedWidth = innerWidth;
    if (isWhole) pageElements = walked.elements;
    patch = patchBetween(lines, walked.lines);
    lines = walked.lines;
    lines.forEach((line, index) => {
      line.position = index;
    });
  }
  const focused = focusedElement();
  const held = secrets();
  return {
    patch,
    title: document.title,
    url: location.href,
    focused: focused ? idOf(focused) : undefined,
    secrets: held,
    mayRest: RUNS_SCRIPTS && !held.hasFields,
    hasControls: watchesControls(),
  };
}

export function isLong(): boolean {
  return (document.scrollingElement?.scrollHeight ?? 0) > innerHeight * LONG_PAGE_SCREENS;
}

export function distrust(id: NodeId): void {
  markDamaged(elementOf(id), true);
}

export function takeNewParts(): NodeId[] | null {
  const parts = markExplored()?.filter(({ isConnected }) => isConnected);
  if (!parts || (parts.length > 0 && pageElements < QUICKLY_SEARCHED_ELEMENTS)) return null;
  const size = parts.reduce((sum, part) => sum + part.querySelectorAll("*").length, 0);
  return size * PART_COST > pageElements ? null : parts.map(idOf);
}

function patchBetween(before: DrawnLine[], after: DrawnLine[]): string | undefined {
  let positions: Map<string, number> | undefined;
  const steps: (string | [number, number])[] = [];
  let cursor = 0;
  for (const line of after) {
    const { json } = line;
    if (before[cursor]?.json !== json) {
      positions ??= positionsOfRewritten(before, after);
      const position = before[line.position] === line ? line.position : positions.get(json);
      if (position === undefined) {
        steps.push(json);
        continue;
      }
      cursor = position;
    }
    const last = steps.at(-1);
    if (Array.isArray(last) && last[1] === cursor) last[1]++;
    else steps.push([cursor, cursor + 1]);
    cursor++;
  }
  const patch = `[${steps.map((step) => (typeof step === "string" ? step : `[${step}]`)).join()}]`;
  return patch === (before.length > 0 ? `[[0,${before.length}]]` : "[]") ? undefined : patch;
}

/** Where the lines were that the walk did not reuse as they are. */
function positionsOfRewritten(before: DrawnLine[], after: DrawnLine[]): Map<string, number> {
  const isReused = new Uint8Array(before.length);
  for (const line of after) if (before[line.position] === line) isReused[line.position] = 1;
  const positions = new Map<string, number>();
  before.forEach(({ json }, index) => {
    if (!isReused[index]) positions.set(json, index);
  });
  return positions;
}

function indexesWhere(test: (line: DrawnLine) => boolean): number[] {
  return lines.flatMap((line, index) => (test(line) ? index : []));
}

export function linesOnScreen(): number[] {
  const screen = viewportBox();
  const range = new Range();
  const boxOf = (node: Node): Box => {
    if (node instanceof Element) {
      const box = node.getBoundingClientRect();
      return box.height > 0 ? box : (node.closest("canvas")?.getBoundingClientRect() ?? box);
    }
    range.selectNodeContents(node);
    return range.getBoundingClientRect();
  };
  return indexesWhere(({ first, last, clip }) => {
    const start = boxOf(first);
    if (start.y >= screen.height) return false;
    const end = first === last ? start : boxOf(last);
    const x = Math.min(start.x, end.x);
    const width = Math.max(start.x + start.width, end.x + end.width) - x;
    const box = { x, y: start.y, width: width || 1, height: Math.max(end.y + end.height - start.y, start.height, 1) };
    const shown = overlap(box, screen);
    return shown !== undefined && (!clip || overlap(shown, clip.getBoundingClientRect()) !== undefined);
  });
}

export function linesOf(id: NodeId): number[] {
  const element = elementOf(id);
  const inside = indexesWhere(({ first, last }) => contains(element, first) || contains(element, last));
  if (inside.length > 0) return inside;
  // It is in the middle of one line.
  const spans = ({ first, last }: DrawnLine): boolean =>
    (first instanceof Element && contains(first, element)) || (comesAfter(element, first) && comesAfter(last, element));
  return indexesWhere(spans).slice(-1);
}

export function fragmentLine(): number | null {
  let target = document.querySelector(":target");
  while (target && target.getClientRects().length === 0) target = drawnParent(target);
  if (!target || target === document.body) return null;
  const anchor = target;
  const index = lines.findIndex(({ last }) => anchor.contains(last) || comesAfter(last, anchor));
  return index === -1 ? null : index;
}

function comesAfter(node: Node, other: Node): boolean {
  const position = other.compareDocumentPosition(node);
  return (position & Node.DOCUMENT_POSITION_FOLLOWING) !== 0 && (position & Node.DOCUMENT_POSITION_DISCONNECTED) === 0;
}
