// A row tells one "Delete" button from the next, and shows when a recycled node has come to mean another thing.
import { collapseSpace, drawnParent } from "../dom.ts";

const ROWS = 'tr, li, article, dialog, [role$="row"], [role="listitem"], [role="article"], [role$="dialog"]';
/** Text that changes while the row stays the same. */
const FLEETING = 'time, relative-time, [role="timer"], script, style, textarea, select, [contenteditable]';
const MAX_CLIMB = 8;
const MAX_COMPARED = 20;
const MAX_TEXTS = 12;
const MAX_TEXT_LENGTH = 120;

let textsOfRows = new Map<Element, [Element, string][]>();

export function beginRows(): void {
  textsOfRows = new Map();
}

export function contextOf(control: Element): string[] | undefined {
  const href = control.localName === "a" ? control.getAttribute("href") : null;
  if (href && href !== "#" && !href.startsWith("javascript:")) return [href];
  let row = drawnParent(control);
  for (let climbed = 0; row && row !== document.body && climbed < MAX_CLIMB; climbed++, row = drawnParent(row)) {
    if (!row.matches(ROWS) && !repeats(row, control)) continue;
    const texts = textsOf(row).flatMap(([holder, text]) => (control.contains(holder) ? [] : text));
    if (texts.length > 0) return texts;
  }
  return undefined;
}

/** Whether a neighbour is built the same way and holds the same control. */
function repeats(row: Element, control: Element): boolean {
  return [row.previousElementSibling, row.nextElementSibling].some(
    (neighbour) =>
      neighbour?.localName === row.localName &&
      neighbour.classList[0] === row.classList[0] &&
      holdsAlike(neighbour, control),
  );
}

function holdsAlike(neighbour: Element, control: Element): boolean {
  const others = neighbour.getElementsByTagName(control.localName);
  // Not by its length, which would go through the whole of a large neighbour.
  for (let index = 0; index < MAX_COMPARED; index++) {
    const other = others.item(index);
    if (!other) return false;
    if (isAlike(other, control)) return true;
  }
  return false;
}

function isAlike(a: Element, b: Element): boolean {
  const same = (attribute: string): boolean => a.getAttribute(attribute) === b.getAttribute(attribute);
  const isLabelled = Boolean(b.id || b.getAttribute("name")) && b instanceof HTMLInputElement && b.type !== "checkbox";
  return same("type") && same("aria-label") && (!isLabelled || same("name")) && a.textContent === b.textContent;
}

function textsOf(row: Element): [Element, string][] {
  let texts = textsOfRows.get(row);
  if (texts) return texts;
  texts = [];
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (texts.length < MAX_TEXTS && walker.nextNode()) {
    const holder = walker.currentNode.parentElement;
    const text = collapseSpace(walker.currentNode.nodeValue?.slice(0, MAX_TEXT_LENGTH * 4) ?? "");
    if (text && holder && !row.contains(holder.closest(FLEETING)) && holder.checkVisibility()) {
      texts.push([holder, text.slice(0, MAX_TEXT_LENGTH)]);
    }
  }
  textsOfRows.set(row, texts);
  return texts;
}
