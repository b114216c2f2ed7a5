// Fields that a page splits into parts: a date's day, month and year, or a code's boxes.
import type { NodeId } from "../../contract/page/api.ts";
import { isDrawn } from "../geometry.ts";
import { elementOf, idOf } from "../nodes.ts";

const SEGMENT = '[role="spinbutton"][contenteditable]';
const MIN_BOXES = 4;
const MAX_BOX_WIDTH = 90;
const MAX_BOX_WRAPPERS = 3;

export const isSegment = (element: Element): boolean => element.matches(SEGMENT);

export function segmentsOf(id: NodeId): NodeId[] {
  const element = elementOf(id);
  if (isSegment(element)) return [id];
  return element.role === "group" ? [...element.querySelectorAll(SEGMENT)].map(idOf) : [];
}

export function codeBoxesFrom(id: NodeId): NodeId[] {
  const first = elementOf(id);
  if (!(first instanceof HTMLInputElement)) return [];
  let row = first.parentElement;
  for (let climbed = 0; row && climbed <= MAX_BOX_WRAPPERS; climbed++, row = row.parentElement) {
    const inputs = [...row.querySelectorAll("input")].filter(isDrawn);
    const boxes = inputs.filter(({ type, offsetWidth }) => type === first.type && offsetWidth <= MAX_BOX_WIDTH);
    if (boxes.length >= MIN_BOXES) return boxes[0] === first ? boxes.map(idOf) : [];
  }
  return [];
}
