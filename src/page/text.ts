import { collapseSpace, drawnChildren, drawnParent } from "./dom.ts";
import { formulaOf, powerOf } from "./formula.ts";
import { allRoots } from "./roots.ts";

/**
 * `innerText` is right and fast, but stops at shadow roots: only the way down to those is walked by hand. `isExact`
 * also walks to formulas, and through what the browser has put off drawing.
 */
export function visibleText(
  start: Element | null = document.body ?? document.documentElement,
  isExact = false,
): string {
  if (!start) return "";
  const byHand = new Set<Element>();
  const walkTo = (end: Element): void => {
    for (let at: Element | null = end; at && !byHand.has(at); at = drawnParent(at)) byHand.add(at);
  };
  for (const root of allRoots())
    if (root instanceof ShadowRoot) [root.host, ...root.querySelectorAll("slot")].forEach(walkTo);
  if (isExact) [start, ...start.querySelectorAll("*")].filter(needsWalking).forEach(walkTo);
  const textInside = (element: Element): string => {
    if (element instanceof HTMLElement && !byHand.has(element)) return element.innerText;
    const tag = isExact && element.localName;
    const formula = tag === "math" ? formulaOf(element) : tag === "sup" ? powerOf(element) : undefined;
    if (formula) return formula;
    const { visibility, whiteSpaceCollapse } = getComputedStyle(element);
    const folded = (text: string): string => (whiteSpaceCollapse === "collapse" ? text.replace(/\s+/g, " ") : text);
    const pieces = drawnChildren(element).map((child) => {
      if (child instanceof Text) return visibility === "visible" ? folded(child.data) : "";
      if (!(child instanceof Element)) return "";
      const { display } = getComputedStyle(child);
      if (display !== "contents" && !child.checkVisibility()) return "";
      if (display === "table-cell") return `${child.previousElementSibling ? "\t" : ""}${textInside(child)}`;
      if (child.localName === "br") return "\n";
      return /^(inline|contents|math)/.test(display) ? textInside(child) : `\n${textInside(child)}\n`;
    });
    return pieces.join("").replace(/ ?\n\s*\n ?/g, "\n");
  };
  return textInside(start).replace(/^\s*\n|\s+$/g, "");
}

const needsWalking = (element: Element): boolean =>
  element.matches("sup, math") ||
  (!element.checkVisibility({ contentVisibilityAuto: true }) && element.checkVisibility());

export const comparable = (text: string): string => collapseSpace(text).toLowerCase();

export function hasText(text: string): boolean {
  return comparable(visibleText()).includes(comparable(text));
}
