// What a page draws in place of a field, or around it, and takes the pointer for it.
import { closest, contains, drawnParent } from "../dom.ts";
import { isDrawn } from "../geometry.ts";
import { isControl } from "../lines/controls.ts";

const MAX_BOX_WRAPPERS = 4;
const MAX_BOX_HEIGHT = 120;

/** What a page draws in place of a range input that it has clipped away. */
export function thumbOf(element: Element): Element | undefined {
  if (!(element instanceof HTMLInputElement) || element.type !== "range") return undefined;
  const clipped = [element, element.parentElement].find((one) => one && isClippedAway(one));
  return clipped?.parentElement ?? undefined;
}

export function isClippedAway(element: Element): boolean {
  const { clip, clipPath } = getComputedStyle(element);
  return clip !== "auto" || clipPath === "inset(50%)";
}

/** The wrappers that hold a dropdown's input and no other field, from the inside out. */
export function boxesAround(element: Element): Element[] {
  const boxes: Element[] = [];
  if (!(element instanceof HTMLInputElement) || element.role !== "combobox") return boxes;
  const isAnother = (field: Element): boolean => field !== element && field.ariaHidden !== "true" && isDrawn(field);
  for (let box = drawnParent(element); box && box !== document.body; box = drawnParent(box)) {
    const holdsAnother = [...box.querySelectorAll("input, textarea")].some(isAnother);
    if (boxes.length === MAX_BOX_WRAPPERS || box.clientHeight > MAX_BOX_HEIGHT || holdsAnother) break;
    boxes.push(box);
  }
  return boxes;
}

/** Such as the placeholder that lies over a dropdown's input. */
export function isPartOfBox(input: Element, hit: Element): boolean {
  const box = boxesAround(input).at(-1);
  if (!box || !contains(box, hit)) return false;
  const control = closest(hit, isControl);
  return !control || contains(control, input);
}
