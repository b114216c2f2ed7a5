import type { Box, Direction, Item, NodeId, ScrollPosition } from "../../contract/page/api.ts";
import { roleOf } from "../aria/role.ts";
import { closest } from "../dom.ts";
import { isDrawn, overlap, viewportBox } from "../geometry.ts";
import { nameFor } from "../lines/item.ts";
import { elementOf, idOf } from "../nodes.ts";
import { selectAll } from "../roots.ts";

/** A little of the last screenful stays, so that nothing under a sticky bar is skipped. */
const SCREENFUL = 0.85;

const page = (): Element => document.scrollingElement ?? document.documentElement;
const scrollerOf = (id: NodeId | null): Element => (id === null ? page() : elementOf(id));
const isSideways = (direction: Direction): boolean => direction === "left" || direction === "right";

/** The root's `overflow` applies to the viewport, and so does the body's when the root has none. */
export function overflowsIntoPage(element: Element): boolean {
  const root = document.documentElement;
  return element === root || (element === document.body && getComputedStyle(root).overflow === "visible");
}

function scrolls(element: Element, direction: Direction): boolean {
  const sideways = isSideways(direction);
  const room = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (room <= 1) return false;
  const style = getComputedStyle(element);
  const overflow = sideways ? style.overflowX : style.overflowY;
  if (element === page()) return overflow !== "hidden" && overflow !== "clip";
  return !overflowsIntoPage(element) && /auto|scroll/.test(overflow);
}

function largestScroller(candidates: Element[], direction: Direction): Element | undefined {
  const area = (element: Element): number => {
    const shown = overlap(element.getBoundingClientRect(), viewportBox());
    return shown ? shown.width * shown.height : 0;
  };
  return candidates.filter((one) => scrolls(one, direction) && isDrawn(one)).sort((a, b) => area(b) - area(a))[0];
}

export function scroller(id: NodeId | null, direction: Direction): Item | null {
  const element = id === null ? undefined : elementOf(id);
  let found: Element | undefined;
  if (!element) {
    // In an application the page itself often stands still, and its main pane scrolls.
    found = scrolls(page(), direction) ? page() : largestScroller(selectAll("*"), direction);
  } else if (scrolls(element, direction)) found = element;
  else {
    found =
      largestScroller([...element.querySelectorAll("*")], direction) ??
      closest(element, (one) => scrolls(one, direction));
  }
  if (!found || found === page()) return null;
  const role = roleOf(found);
  return { id: idOf(found), kind: "region", role: role || "scroller", name: nameFor(found, "region") };
}

export function scroll(id: NodeId | null, direction: Direction, amount?: number): void {
  const element = scrollerOf(id);
  const screenful = Math.round((isSideways(direction) ? element.clientWidth : element.clientHeight) * SCREENFUL);
  const distance = direction === "top" || direction === "bottom" ? element.scrollHeight : (amount ?? screenful);
  const signed = /up|left|top/.test(direction) ? -distance : distance;
  element.scrollBy({ [isSideways(direction) ? "left" : "top"]: signed, behavior: "instant" });
}

export function scrollPosition(id: NodeId | null): ScrollPosition {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = scrollerOf(id);
  return {
    x: Math.round(scrollLeft),
    y: Math.round(scrollTop),
    maxX: scrollWidth - clientWidth,
    maxY: scrollHeight - clientHeight,
  };
}

export function bringIntoView(id: NodeId): void {
  elementOf(id).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}

export function viewport(): Box & { pageWidth: number; pageHeight: number; pixelRatio: number } {
  const { scrollWidth: pageWidth, scrollHeight: pageHeight } = page();
  return { ...viewportBox(), x: scrollX, y: scrollY, pageWidth, pageHeight, pixelRatio: devicePixelRatio };
}
