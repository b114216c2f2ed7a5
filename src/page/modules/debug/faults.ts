// Finds what is wrong with a page's layout, in one walk over what is drawn.
import type { Layout, LayoutFault } from "../../../contract/page/modules/layout.ts";
import type { Core } from "../../core.ts";
import { culpritOf } from "./culprit.ts";

const MAX_PER_KIND = 50;
/** Rounding and glyphs' overhang account for this much. */
const SLACK = 1;
const CLIP_SLACK = 3;
/** The share of the smaller control that another must cover. */
const OVERLAP_SHARE = 0.2;

/** What an element takes over from its ancestors. */
interface Surroundings {
  /** An ancestor clips or scrolls sideways, so nothing here widens the page. */
  contained: boolean;
  /** The same for what is positioned absolutely, which only positioned ancestors clip. */
  containedAbsolutely: boolean;
  /** How far the ancestors themselves stick out. */
  blamed: number;
  /** The nearest ancestor that cuts off part of its content and gives no sign of it. */
  clipper?: { element: Element; box: DOMRect; across: boolean; down: boolean };
  /** Controls in different layers, such as a dialog and the page, are meant to lie over each other. */
  layer?: Element;
  /** The boxes of the ancestors that clip or scroll. */
  windows: DOMRect[];
}

interface Control {
  element: Element;
  box: DOMRect;
  layer?: Element;
}

export function checkLayout(core: Core): Layout {
  const root = document.documentElement;
  const scroller = document.scrollingElement ?? root;
  const width = scroller.clientWidth;
  const rootOverflow = getComputedStyle(root).overflowX;
  // The viewport takes its overflow from the root, or else from the body.
  const viewportSource = rootOverflow === "visible" && document.body ? document.body : root;
  const canScroll = !/hidden|clip/.test(getComputedStyle(viewportSource).overflowX);
  const pageWidth = canScroll && scroller.scrollWidth > width + SLACK ? scroller.scrollWidth : width;
  const isRightToLeft = getComputedStyle(document.body ?? root).direction === "rtl";
  const excess = ({ left, right }: DOMRect): number => (isRightToLeft ? -(left + scrollX) : right + scrollX - width);

  const wide = new Map<Element, { by: number; byText: boolean }>();
  const clipped = new Map<Element, { element: Element; by: number }>();
  const controls: Control[] = [];
  const broken: HTMLImageElement[] = [];
  const range = new Range();

  function visitText(text: Node, parent: Element, { contained, blamed, clipper }: Surroundings): void {
    const mayWiden = pageWidth > width && !contained;
    if ((!mayWiden && !clipper) || !text.nodeValue?.trim()) return;
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    if (box.width === 0) return;
    if (mayWiden && excess(box) > blamed + SLACK) wide.set(parent, { by: excess(box), byText: true });
    // Text that is wholly out of sight is a slide or a folded panel.
    if (!clipper || clipped.has(clipper.element) || shared(box, clipper.box) === 0 || !isSeen(parent)) return;
    const across = clipper.across ? Math.max(box.right - clipper.box.right, clipper.box.left - box.left) : 0;
    // A line's box is taller than its letters.
    const leading = Number.parseFloat(getComputedStyle(parent).fontSize) / 4;
    const down = clipper.down ? box.bottom - clipper.box.bottom : 0;
    const by = Math.max(across, down - leading > CLIP_SLACK ? down : 0);
    if (by > CLIP_SLACK) clipped.set(clipper.element, { element: parent, by });
  }

  function visit(element: Element, outer: Surroundings): void {
    const style = getComputedStyle(element);
    if (style.display === "none" || (style.display !== "contents" && !element.checkVisibility())) return;
    const box = element.getBoundingClientRect();
    const here = enter(element, style, box, outer, element === root || element === viewportSource);
    const isContained =
      style.position === "fixed" || (style.position === "absolute" ? outer.containedAbsolutely : outer.contained);
    if (pageWidth > width && !isContained && box.width > 0 && excess(box) > outer.blamed + SLACK) {
      here.blamed = excess(box);
      wide.set(element, { by: here.blamed, byText: style.display === "inline" && element.textContent !== "" });
    }
    if (element instanceof HTMLImageElement && element.complete && element.naturalWidth === 0 && element.currentSrc)
      broken.push(element);
    const isInSight =
      box.width > 2 && box.height > 2 && outer.windows.every((window) => shared(box, window) > area(box) / 2);
    if (isInSight && core.isControl(element) && isSeen(element) && style.pointerEvents !== "none") {
      for (const line of element.getClientRects()) controls.push({ element, box: line, layer: here.layer });
    }
    if (element instanceof SVGElement) return;
    for (const child of core.drawnChildren(element)) {
      if (child instanceof Element) visit(child, here);
      else if (child.nodeType === Node.TEXT_NODE) visitText(child, element, here);
    }
  }
  visit(root, { contained: false, containedAbsolutely: false, blamed: 0, windows: [] });

  const name = culpritOf.bind(null, core);
  let omitted = 0;
  const some = <Found>(found: Found[], describe: (one: Found) => LayoutFault): LayoutFault[] => {
    omitted += Math.max(found.length - MAX_PER_KIND, 0);
    return found.slice(0, MAX_PER_KIND).map(describe);
  };
  const faults = [
    ...some(
      [...wide].sort(([, a], [, b]) => b.by - a.by),
      ([element, { by, byText }]) => ({
        kind: "overflow",
        element: name(element),
        by: Math.round(by),
        reason: reasonFor(element, byText),
      }),
    ),
    ...some([...clipped], ([clipper, { element, by }]) => ({
      kind: "clipped",
      element: name(element),
      by: Math.round(by),
      clipper: clipper === element ? undefined : name(clipper),
    })),
    ...some(overlaps(core, controls), ([one, other]) => ({ kind: "overlap", element: name(one), other: name(other) })),
    ...some(broken, (image) => ({ kind: "broken-image", element: name(image), url: image.currentSrc })),
  ];
  return { width, pageWidth, faults, omitted };
}

function enter(
  element: Element,
  style: CSSStyleDeclaration,
  box: DOMRect,
  outer: Surroundings,
  isViewport: boolean,
): Surroundings {
  const { position, overflowX, overflowY } = style;
  const isOutOfFlow = position === "fixed" || position === "absolute";
  const hasWindow =
    !isViewport && !/^(inline|contents)$/.test(style.display) && (overflowX !== "visible" || overflowY !== "visible");
  const contained =
    (hasWindow && overflowX !== "visible") ||
    position === "fixed" ||
    (isOutOfFlow ? outer.containedAbsolutely : outer.contained);
  // An absolute box that is itself a control is placed among the others; one that holds controls is a menu or a popup.
  const isLayer =
    position === "fixed" ||
    position === "sticky" ||
    (position === "absolute" && !element.matches("a, button, input, select, textarea, [role=button]"));
  const here: Surroundings = {
    ...outer,
    contained,
    containedAbsolutely: position !== "static" || style.transform !== "none" ? contained : outer.containedAbsolutely,
    layer: isLayer ? element : outer.layer,
    clipper: isOutOfFlow ? undefined : outer.clipper,
  };
  if (!hasWindow) return here;
  const hasSign = style.textOverflow !== "clip" || style.webkitLineClamp !== "none" || style.maskImage !== "none";
  const across = /hidden|clip/.test(overflowX) && element.scrollWidth > element.clientWidth + SLACK;
  const down = /hidden|clip/.test(overflowY) && element.scrollHeight > element.clientHeight + SLACK;
  const isCutting = (across || down) && !hasSign && box.width > 2 && box.height > 2;
  return { ...here, windows: [...outer.windows, box], clipper: isCutting ? { element, box, across, down } : undefined };
}

const isSeen = (element: Element): boolean =>
  element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

const area = ({ width, height }: DOMRect): number => width * height;

function shared(a: DOMRect, b: DOMRect): number {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return across > 0 && down > 0 ? across * down : 0;
}

function reasonFor(element: Element, byText: boolean): string {
  const { whiteSpace, minWidth } = getComputedStyle(element);
  if (byText) return /^(pre|nowrap)$/.test(whiteSpace) ? `white-space: ${whiteSpace}` : "text with no place to wrap";
  const { width, left } = element.getBoundingClientRect();
  if (Math.round(Number.parseFloat(minWidth)) === Math.round(width)) return `min-width: ${minWidth}`;
  const from = Math.round(left + scrollX);
  return `${Math.round(width)}px wide${from ? ` from x=${from}` : ""}`;
}

function overlaps(core: Core, controls: Control[]): [Element, Element][] {
  const pairs = new Map<Element, Element>();
  controls.sort((a, b) => a.box.top - b.box.top);
  controls.forEach((one, index) => {
    for (let next = index + 1; next < controls.length; next++) {
      const other = controls[next] as Control;
      if (other.box.top >= one.box.bottom) break;
      const common = shared(one.box, other.box);
      const [smaller = 0, larger = 0] = [area(one.box), area(other.box)].sort((a, b) => a - b);
      // A small control wholly on a large one is a field's clear button, or a card's menu.
      const isInset = common >= smaller - SLACK && smaller < larger / 2;
      if (one.layer !== other.layer || common <= smaller * OVERLAP_SHARE || isInset || one.element === other.element)
        continue;
      if (!core.contains(one.element, other.element) && !core.contains(other.element, one.element))
        pairs.set(one.element, other.element);
    }
  });
  return [...pairs];
}
