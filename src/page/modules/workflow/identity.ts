// What an element is, and which row it is in, by its words alone: ids, classes and wrappers play no part.
import type { Locator } from "../../../contract/page/modules/workflow.ts";
import type { Core } from "../../core.ts";

export const ROWS = 'tr, li, [role="row"], [role="listitem"]';
const BOXES = 'article, dialog, [role="article"], [role$="dialog"]';
const SECTIONS = 'form, fieldset, section, nav, header, footer, aside, main, [role="group"], [role="region"]';
const TITLES = 'legend, h1, h2, h3, h4, h5, h6, [role="heading"]';
/** Text that changes while the row stays the same. */
const FLEETING = 'time, relative-time, [role="timer"], script, style, textarea, select, [contenteditable]';
/** These may change places within a row, or show only under the pointer. */
const MOVABLE = 'button, label, [role="button"]';
/** A row with no text of its own goes by its pictures and by what its fields hold. */
const HOLDERS = 'img[alt], input:is(:not([type]), [type="text"], [type="email"], [type="url"], [type="tel"])';
export const MAY_BE_CONTROL = "a, button, input, select, textarea, summary, [contenteditable], [role]";
const MAX_TEXTS = 30;
const MAX_TEXT_LENGTH = 200;

export const tidy = (text: string): string => text.replace(/\s+/g, " ").trim();

export function isShown(core: Core, element: Element): boolean {
  return [element, ...((element as HTMLInputElement).labels ?? [])].some(core.isDrawn);
}

/** Those of that role and name, hidden ones included. Of a wrapper and what it wraps, only the inner one counts. */
export function namesakes(core: Core, { role, name = "", tag }: Locator): Element[] {
  const word = /^[\p{L}\p{N}]*/u.exec(name.toLowerCase())?.[0] ?? "";
  const mayBeNamedSo = (element: Element): boolean =>
    core.isControl(element) ||
    element.matches("[aria-label], [aria-labelledby], [title], [alt]") ||
    core.shadowRootOf(element) !== undefined ||
    element.textContent.toLowerCase().includes(word);
  const all = core
    .selectAll(tag ? `${MAY_BE_CONTROL}, ${CSS.escape(tag)}` : MAY_BE_CONTROL)
    .filter((one) => (core.roleOf(one) || one.localName) === role && mayBeNamedSo(one))
    .filter((one) => core.shownName(one) === name);
  const wrappers = new Set(name ? all.flatMap((one) => ancestorsOf(core, one)) : []);
  return all.filter((one) => !wrappers.has(one));
}

export function ancestorsOf(core: Core, element: Element): Element[] {
  const ancestors: Element[] = [];
  for (let at = core.drawnParent(element); at && at !== document.body; at = core.drawnParent(at)) ancestors.push(at);
  return ancestors;
}

/** Gives for each of them the ancestors that hold none of the others, from the inside out. */
function ownAncestors(core: Core, rivals: Element[]): (element: Element) => Element[] {
  const held = new Map<Element, number>();
  for (const above of rivals.flatMap((one) => ancestorsOf(core, one))) held.set(above, (held.get(above) ?? 0) + 1);
  return (element) => ancestorsOf(core, element).filter((above) => (held.get(above) ?? 0) <= 1);
}

function textsAround(core: Core, element: Element, row: Element): string[] {
  const [fixed, movable, held]: [string[], string[], string[]] = [[], [], []];
  const visit = (parent: Element, isMovable: boolean): void => {
    for (const child of core.drawnChildren(parent)) {
      if (fixed.length >= MAX_TEXTS || movable.length >= MAX_TEXTS) return;
      const text = child instanceof Text ? tidy(child.data).slice(0, MAX_TEXT_LENGTH) : "";
      if (text) (isMovable ? movable : fixed).push(text);
      if (!(child instanceof Element) || child === element || child.matches(FLEETING)) continue;
      if (child.matches(HOLDERS) && held.length < MAX_TEXTS && !core.holdsSecret(child))
        held.push(tidy(child.getAttribute("alt") ?? (child as HTMLInputElement).value).slice(0, MAX_TEXT_LENGTH));
      const moves = isMovable || child.matches(MOVABLE);
      if (moves || child.checkVisibility() || getComputedStyle(child).display === "contents") visit(child, moves);
    }
  };
  visit(row, false);
  return [...(fixed.length > 0 ? fixed : held.filter(Boolean)), ...movable.sort()];
}

export function titleOf(section: Element): string | undefined {
  if (!section.matches(SECTIONS)) return undefined;
  return tidy(section.ariaLabel ?? section.querySelector(TITLES)?.textContent ?? "") || `<${section.localName}>`;
}

/** The part of the page that says which of its kind the element is. */
export function homeOf(
  core: Core,
  element: Element,
  rivals: Element[],
): (Pick<Locator, "row" | "section"> & { holder: Element }) | undefined {
  const ownOf = ownAncestors(core, rivals);
  const own = ownOf(element);
  const asRow = (holder: Element) => ({ holder, row: textsAround(core, element, holder) });
  const isTelling = (holder: Element): boolean => {
    if (!holder.matches(`${ROWS}, ${BOXES}`)) return false;
    const { length } = asRow(holder).row;
    return length > 0 && (length < MAX_TEXTS || !holder.matches("article"));
  };
  const marked = own.find(isTelling);
  if (marked) return asRow(marked);
  const outermost = own.at(-1);
  if (rivals.length < 2 || !outermost) return undefined;
  const titles = rivals.flatMap((one) => (one === element ? [] : ownOf(one).map(titleOf)));
  const section = own.find((above) => titleOf(above) !== undefined && !titles.includes(titleOf(above)));
  if (section) return { holder: section, section: titleOf(section) };
  const around = asRow(outermost);
  return around.row.length > 0 ? around : undefined;
}

/** Those of the rivals that are in the recorded row or section. */
export function atHome(core: Core, rivals: Element[], { row, section }: Locator): Element[] {
  if (!row && section === undefined) return rivals;
  const ownOf = ownAncestors(core, rivals);
  const isRow = (texts: string[]): boolean =>
    texts.length === row?.length && row.every((text, index) => text === "*" || text === texts[index]);
  return rivals.filter((element) => {
    if (!row) return ownOf(element).some((above) => titleOf(above) === section);
    // Two rows may hold the recorded texts between them, so the search ends at the first that has any.
    for (const above of ownOf(element)) {
      const texts = textsAround(core, element, above);
      if (isRow(texts)) return true;
      if (texts.length > 0 && above.matches(ROWS)) break;
    }
    return false;
  });
}
