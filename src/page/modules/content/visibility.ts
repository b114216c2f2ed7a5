import { isUndrawn } from "../../dom.ts";

const WHOLLY = { opacityProperty: true, visibilityProperty: true };

/** Each reading of an element or its style is a call into the browser, so the common ones are made once. */
export interface Shown {
  element: Element;
  tag: string;
  style: CSSStyleDeclaration;
  display: string;
  /** By `visibility`, which its children can undo. */
  visible: boolean;
}

/** Undefined if a person could see nothing in the element. */
export function ifShown(element: Element): Shown | undefined {
  const tag = element.localName;
  if (isUndrawn(element, tag)) return undefined;
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === "none") return undefined;
  const isPlainlyVisible = element.checkVisibility(WHOLLY);
  if (!isPlainlyVisible && style.opacity === "0" && !awaitsScrolling(element, style)) return undefined;
  const hasBox = display !== "inline" && display !== "contents" && tag !== "html" && tag !== "body";
  if (hasBox && (style.contentVisibility === "hidden" || isOutOfSight(element, style))) return undefined;
  return { element, tag, style, display, visible: isPlainlyVisible || style.visibility === "visible" };
}

/** Many pages fade their sections in as the reader reaches them. */
function awaitsScrolling(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.getAnimations().length > 0) return true;
  const isPoised = style.transitionDuration !== "0s" || style.transform !== "none";
  return isPoised && !isLifted(style) && element.getBoundingClientRect().top >= innerHeight;
}

const isLifted = ({ position }: CSSStyleDeclaration): boolean => position === "absolute" || position === "fixed";

function isOutOfSight(element: Element, style: CSSStyleDeclaration): boolean {
  const clips = style.overflowY !== "visible";
  const lifted = isLifted(style);
  if (!clips && !lifted) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if (lifted && style.clip !== "auto" && /^rect\(([01]px,? ?){4}\)$/.test(style.clip)) return true;
  if (lifted && isBeforePage(element, style, right, bottom)) return true;
  if (!clips || (width > 1 && height > 1)) return false;
  // A dialog in an empty wrapper escapes the clipping.
  return ![...element.children].some((child) => isLifted(getComputedStyle(child)));
}

/** Above or to the left of where any scrolling reaches. */
function isBeforePage(element: Element, { direction }: CSSStyleDeclaration, right: number, bottom: number): boolean {
  for (let at = element.parentElement; at && (right < 0 || bottom < 0); at = at.parentElement) {
    right += at.scrollLeft;
    bottom += at.scrollTop;
  }
  return bottom < 0 || (right < 0 && direction === "ltr");
}
