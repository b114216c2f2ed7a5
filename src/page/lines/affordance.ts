// Spots what a person can click, drag or scroll although no role says so.
import type { Item } from "../../contract/page/api.ts";
import { withoutGlyphs } from "../aria/glyphs.ts";
import { childElements, collapseSpace, drawnChildren, shadowRootOf } from "../dom.ts";
import { boxesOf } from "../geometry.ts";
import { overflowsIntoPage } from "../input/scroll.ts";
import { idOf } from "../nodes.ts";
import { CONTROLS, hasListener, holdsControls, holdsListener } from "./controls.ts";
import { controlItem, nameFor, shortText } from "./item.ts";

export type Affordance = "clickable" | "draggable";

const CURSORS: Record<string, Affordance> = {
  pointer: "clickable",
  grab: "draggable",
  move: "draggable",
  crosshair: "draggable",
  "all-scroll": "draggable",
};
const LISTS = new Set(["ul", "ol", "tbody"]);
/** A listener around more text than this is there for the things inside. */
const MAX_LISTENER_TEXT = 400;

/** By its tag, or by being three or more of the same thing. */
export function isList(element: Element): boolean {
  const first = element.firstElementChild;
  if (LISTS.has(element.localName)) return true;
  if (!first || element.childElementCount < 3 || element instanceof SVGElement) return false;
  return childElements(element).every(
    (child) =>
      child.localName === first.localName &&
      child.classList[0] === first.classList[0] &&
      child.textContent.trim() !== "",
  );
}

/** `newCursor` is the element's cursor if it did not just inherit it. */
export function affordanceOf(element: Element, newCursor: string | undefined): Affordance | undefined {
  if (element.getAttribute("draggable") === "true") return "draggable";
  const byCursor = newCursor && CURSORS[newCursor];
  if (!byCursor && !hasListener(element)) return undefined;
  if (element === document.body || element === document.documentElement) return undefined;
  if (byCursor) return byCursor;
  const isRow = element.localName === "tr" || element.role === "row";
  const delegates =
    (holdsControls(element) && !isRow) || (element.textContent.length > MAX_LISTENER_TEXT && !isList(element));
  return delegates ? undefined : "clickable";
}

const MAX_NAME = 120;

/** `saysAll` if the item's name is all the text inside. No item if the element only wraps controls that have their own. */
export function affordanceItem(
  element: Element,
  role: string,
  affordance: Affordance,
): { item?: Item; saysAll: boolean } {
  if (element instanceof SVGElement && element.localName !== "svg") return drawingItem(element, affordance);
  if (boxesOf(element).length === 0) return { saysAll: false };
  if (affordance === "clickable" && onlyWraps(element)) return { saysAll: false };
  const text = shortText(element, MAX_NAME);
  if (text.length <= MAX_NAME && !holdsControls(element) && !holdsListener(element) && !shadowRootOf(element)) {
    const name = withoutGlyphs(text).trim() || nameFor(element, role || "button");
    const isLink = element.localName === "a" && affordance === "clickable";
    return { item: controlItem(element, isLink ? "link" : affordance, name), saysAll: true };
  }
  return {
    item: { id: idOf(element), kind: "control", role: affordance, name: element.ariaLabel ?? "" },
    saysAll: false,
  };
}

/** Whether all that it shows is in controls, or beside one search box. A web component has those in its shadow root. */
function onlyWraps(element: Element): boolean {
  if (!element.firstElementChild && !shadowRootOf(element)) return false;
  const controls: Element[] = [];
  let hasOwnText = false;
  const pending = drawnChildren(element);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!hasOwnText && node instanceof Text && node.data.trim() !== "") {
      if (!element.querySelector('[role="combobox"]')) return false;
      hasOwnText = true;
    }
    if (!(node instanceof Element) || getComputedStyle(node).display === "none") continue;
    if (node.matches(CONTROLS)) controls.push(node);
    else for (const child of drawnChildren(node)) pending.push(child);
  }
  return hasOwnText ? controls.length === 1 && controls[0]?.role === "combobox" : controls.length > 0;
}

function drawingItem(shape: SVGElement, affordance: Affordance): { item: Item; saysAll: boolean } {
  const isLabel = (part: Element): boolean => !hasListener(part) && !holdsListener(part);
  const labels = shape.firstElementChild ? [...shape.children].filter(isLabel) : [shape];
  const text = collapseSpace(labels.map(({ textContent }) => textContent).join(" "));
  const name = shape.ariaLabel ?? (text.length <= MAX_NAME ? text : "");
  const item = controlItem(shape, affordance, name);
  const part = item.name ? "" : partName(shape);
  if (part) Object.assign(item, { name: part, states: ["inferred"] });
  return { item, saysAll: text !== "" && name === text && collapseSpace(shape.textContent).length <= text.length };
}

/** A shape has no text, and its class is all that tells an input port from an output. */
function partName(shape: Element): string {
  const own = shape.classList[0] ?? "";
  const group = [...(shape.parentElement?.classList ?? [])].find((name) => own !== "" && name.startsWith(own));
  return [...new Set((group ?? own).split(/[-_]+/))].slice(-2).join(" ");
}

const SLACK = 4;

/** Where a scroller has more to show; undefined if the element does not scroll. */
export function scrollStates(element: Element, overflow: string): string[] | undefined {
  if (!/auto|scroll/.test(overflow) || overflowsIntoPage(element)) return undefined;
  const { scrollTop, scrollHeight, clientHeight, scrollLeft, scrollWidth, clientWidth } = element;
  const states: string[] = [];
  const [across, down = across] = overflow.split(" ").map((axis) => /auto|scroll/.test(axis));
  if (down && scrollTop > SLACK) states.push("more-above");
  if (down && scrollHeight - clientHeight - scrollTop > SLACK) states.push("more-below");
  // Wide code is shown whole, so its sideways scrolling hides nothing.
  if (across && element.localName !== "pre") {
    if (scrollLeft > SLACK) states.push("more-left");
    if (scrollWidth - clientWidth - Math.abs(scrollLeft) > SLACK) states.push("more-right");
  }
  return states.length > 0 ? states : undefined;
}
