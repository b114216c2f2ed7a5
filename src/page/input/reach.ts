// Finds a point where the pointer would really land on an element.

import type { Hit, NodeId, Point, Reach, ReachOptions } from "../../contract/page/api.ts";
import { closest, contains, drawnParent } from "../dom.ts";
import { boxesOf, frameMatrix, isDrawn, mapPoint, middle, overlap, viewportBox } from "../geometry.ts";
import { checkedOf, hasListener, isControl, isDisabled, labelsOf } from "../lines/controls.ts";
import { describe } from "../lines/item.ts";
import { elementIfPresent, elementOf, idOf } from "../nodes.ts";
import { elementAt } from "../roots.ts";
import { imageOf, isInArea, pointsAlong } from "../shapes.ts";
import { nextFrame } from "../watch/schedule.ts";
import { showsOrMoves } from "../watch/settle.ts";
import { isRestless } from "../watch/watch.ts";
import { coveredBy } from "./cover.ts";
import { codeEditorOf } from "./editors.ts";
import { boxesAround, isPartOfBox, thumbOf } from "./field-box.ts";

/** A gently bobbing button is still enough to hit. */
const STILL_PIXELS_PER_FRAME = 1.5;
const BORDERS = 6;
const SPOTS = [0.5, 0.25, 0.75, 0.05, 0.95];
const ALIGNMENTS = ["center", "end", "start"] as const;

type Aim = { point: Point } | { blocker: Element | undefined };

export async function reach(id: NodeId, options: ReachOptions): Promise<Reach> {
  const element = elementIfPresent(id);
  if (!element) return { problem: "gone" };
  const surfaces = surfacesOf(element);
  const [surface] = surfaces;
  if (!surface) return { problem: "hidden" };
  if (!options.allowDisabled && isDisabled(element)) return { problem: "disabled" };
  if (await isMoving(surface)) return { problem: "moving" };

  const reached = scrollUntil(element, surface, () => {
    const aims = surfaces.map((one) => aimAt(element, one, options));
    return aims.find((aim) => "point" in aim) ?? aims[0] ?? { blocker: undefined };
  });
  const control = closest(element, isControl);
  return control && "point" in reached ? { ...reached, control: idOf(control) } : reached;
}

export async function reachThrough(id: NodeId, inner: Point): Promise<Reach> {
  const frame = elementIfPresent(id);
  if (!(frame instanceof HTMLElement)) return { problem: "gone" };
  if (!isDrawn(frame)) return { problem: "hidden" };
  if (await isMoving(frame)) return { problem: "moving" };

  const pointNow = (): Point => mapPoint(frameMatrix(frame), inner);
  const aim = (): Aim => {
    const point = pointNow();
    const hit = elementAt(point.x, point.y);
    return hit === frame ? { point } : { blocker: hit ?? undefined };
  };
  // In a frame that is taller than the screen, the point may be far from any edge that can be aligned.
  const centrePoint = (): void => {
    for (let at = drawnParent(frame); at; at = drawnParent(at)) {
      const view = at === document.scrollingElement ? viewportBox() : at.getBoundingClientRect();
      const [point, centre] = [pointNow(), middle(view)];
      if (at.scrollHeight > at.clientHeight) at.scrollBy({ top: point.y - centre.y, behavior: "instant" });
    }
  };
  return scrollUntil(frame, frame, aim, centrePoint);
}

function scrollUntil(element: Element, surface: Element, aim: () => Aim, lastResort?: () => void): Reach {
  let attempt = aim();
  if ("point" in attempt) return { point: attempt.point, scrolled: false };
  const scrolled = (surface instanceof HTMLAreaElement && imageOf(surface)) || surface;
  const moves = ALIGNMENTS.map(
    (block) => () => scrolled.scrollIntoView({ block, inline: "center", behavior: "instant" }),
  );
  let blocker: Element | undefined;
  for (const move of [...moves, ...(lastResort ? [lastResort] : [])]) {
    move();
    attempt = aim();
    if ("point" in attempt) return { point: attempt.point, scrolled: true };
    blocker ??= attempt.blocker;
  }
  moves[0]?.();
  if (!blocker) return { problem: "off-screen" };
  if (!contains(blocker, element) || document.querySelector(":modal")) return coveredBy(blocker, element);
  const ignoresPointer =
    closest(element, (one) => one.hasAttribute("inert")) || getComputedStyle(element).pointerEvents === "none";
  return { problem: ignoresPointer ? "disabled" : "hidden" };
}

/** Where a person would click for this element: a styled checkbox is operated through its label. */
function surfacesOf(element: Element): Element[] {
  const editor =
    isControl(element) && element.matches('textarea, [role="textbox"]') ? codeEditorOf(element) : undefined;
  // A dropdown may park its input beside the page for as long as it shows a choice.
  const isParked = element.getBoundingClientRect().right < 0;
  const own = editor ?? thumbOf(element) ?? (isParked ? boxesAround(element).find(isDrawn) : undefined) ?? element;
  const isSpeck = boxesOf(own).every(({ width, height }) => width < 3 && height < 3);
  const labels =
    element instanceof HTMLInputElement && (isSpeck || /checkbox|radio|file/.test(element.type))
      ? labelsOf(element)
      : [];
  const wrapper =
    isSpeck && element instanceof HTMLInputElement && element.checkVisibility() ? drawnParent(element) : null;
  // Through a label, a wrapper that handles the click itself would have the browser undo the input's state.
  if (wrapper && hasListener(wrapper) && isDrawn(wrapper) && checkedOf(element) !== undefined)
    return [wrapper, ...labels];
  return (isSpeck ? [...labels, own, ...(wrapper ? [wrapper] : [])] : [own, ...labels]).filter(isDrawn);
}

async function isMoving(element: Element): Promise<boolean> {
  const animations = document.getAnimations().filter(({ effect }) => {
    const target = effect instanceof KeyframeEffect ? effect.target : null;
    return target && contains(target, element);
  });
  if (animations.some(showsOrMoves)) return true;
  if (animations.length === 0 && !isRestless()) return false;
  const before = middle(element.getBoundingClientRect());
  await nextFrame();
  const after = middle(element.getBoundingClientRect());
  return Math.hypot(after.x - before.x, after.y - before.y) > STILL_PIXELS_PER_FRAME;
}

function aimAt(element: Element, surface: Element, { offset, allowCovered }: ReachOptions): Aim {
  let blocker: Element | undefined;
  let onInnerControl: Point | undefined;
  for (const point of offset ? [offsetPoint(surface, offset)] : pointsOn(surface)) {
    const hit = elementAt(point.x, point.y);
    if (!hit || (!offset && surface instanceof HTMLAreaElement && !isInArea(surface, point))) continue;
    if (allowCovered && !contains(hit, element)) return { point };
    if (!landsOn(element, hit, surface)) blocker ??= hit;
    // The middle of a card can be its Delete button, and the middle of a label a link to the terms.
    else if (!offset && innerControl(hit, surface, element)) onInnerControl ??= point;
    else return { point };
  }
  // Only a wrapper that is nothing but its control may be clicked through it.
  return onInnerControl && !blocker && isWhollyShown(surface) ? { point: onInnerControl } : { blocker };
}

function isWhollyShown(surface: Element): boolean {
  const box = surface.getBoundingClientRect();
  return (overlap(box, viewportBox())?.height ?? 0) >= Math.min(box.height, innerHeight) - 1;
}

function offsetPoint(surface: Element, offset: Point): Point {
  const { x, y } = surface.getBoundingClientRect();
  return { x: x + offset.x, y: y + offset.y };
}

function* pointsOn(surface: Element): Generator<Point> {
  const shown = boxesOf(surface)
    .slice(0, 5)
    .flatMap((box) => overlap(box, viewportBox()) ?? []);
  for (const across of SPOTS) {
    for (const down of SPOTS) {
      for (const { x, y, width, height } of shown) yield { x: x + width * across, y: y + height * down };
    }
  }
  yield* pointsAlong(surface);
}

/** A control that fills the surface, but for a border, is the way to work it and no rival. */
function innerControl(hit: Element, surface: Element, element: Element): boolean {
  const stop = closest(hit, (one) => one === surface || one === element || isControl(one));
  if (stop === undefined || stop === surface || stop === element || !contains(surface, stop)) return false;
  const [inner, outer] = [stop.getBoundingClientRect(), surface.getBoundingClientRect()];
  return outer.width - inner.width > BORDERS || outer.height - inner.height > BORDERS;
}

export function landsOn(element: Element, hit: Element, surface: Element = surfacesOf(element)[0] ?? element): boolean {
  if (contains(element, hit) || contains(surface, hit)) return true;
  if (closest(hit, (one) => one instanceof HTMLLabelElement && one.control === element)) return true;
  if (isPartOfBox(element, hit) || (element instanceof HTMLAreaElement && hit === imageOf(element))) return true;
  // The text or icon inside a button often lets the pointer through to the button.
  return (
    !isControl(element) &&
    contains(hit, element) &&
    getComputedStyle(element).pointerEvents === "none" &&
    isControl(hit)
  );
}

export function hitTest({ x, y }: Point): Hit | null {
  const hit = elementAt(x, y);
  if (!hit) return null;
  if (hit.matches("iframe, frame")) {
    return { item: describe(hit), inner: mapPoint(frameMatrix(hit as HTMLElement).inverse(), { x, y }) };
  }
  const isSmall = (one: Element): boolean => one.textContent.length < 200;
  return { item: describe(closest(hit, (one) => isControl(one) || (hasListener(one) && isSmall(one))) ?? hit) };
}

export function project(frame: NodeId, points: Point[]): Point[] {
  const matrix = frameMatrix(elementOf(frame) as HTMLElement);
  return points.map((point) => mapPoint(matrix, point));
}
