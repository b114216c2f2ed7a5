import { within } from "../../../base/time.ts";
import type { Box, Point } from "../../../contract/page/api.ts";
import type { StageApi, Subject } from "../../../contract/page/modules/picture.ts";
import type { Core } from "../../core.ts";
import { middle, overlap, viewportBox } from "../../geometry.ts";

const IMAGE_PATIENCE_MS = 2000;
/** A frame that is off screen draws nothing, and so announces no frame. */
const FRAME_PATIENCE_MS = 250;
/** A scroller that covers less of the viewport is a list or a menu. */
const PANE_SHARE = 1 / 3;
/** An application's page may scroll by a margin's worth. */
const STILL_PAGE_SHARE = 0.1;

const page = (): Element => document.scrollingElement ?? document.documentElement;
const areaOf = (box: Box | undefined): number => (box ? box.width * box.height : 0);
const onScreen = (element: Element): Box | undefined => overlap(element.getBoundingClientRect(), viewportBox());
const plain = ({ x, y, width, height }: Box): Box => ({ x, y, width, height });

/** Gives the part of a scroller in which its content shows. */
function portOf(scroller: Element): Box {
  if (scroller === page()) return { x: 0, y: 0, width: scroller.clientWidth, height: scroller.clientHeight };
  const { x, y } = scroller.getBoundingClientRect();
  const { clientLeft, clientTop, clientWidth, clientHeight } = scroller;
  return { x: x + clientLeft, y: y + clientTop, width: clientWidth, height: clientHeight };
}

/** The browser reports this after the next frame, in the same task as it tells the page's own observers. */
function unclipped(element: Element): Promise<Box | undefined> {
  const reported = new Promise<Box>((resolve) => {
    const observer = new IntersectionObserver(([entry]) => {
      observer.disconnect();
      if (entry) resolve(plain(entry.intersectionRect));
    });
    observer.observe(element);
  });
  return within(FRAME_PATIENCE_MS * 8, reported);
}

const nextFrame = (): Promise<unknown> =>
  within(FRAME_PATIENCE_MS, new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));

export function stage(core: Core): StageApi {
  /** Each scroller's position before it was moved, and at its content's corner, which is negative if it runs backwards. */
  const scrolled = new Map<Element, { before: ScrollToOptions; corner: Point }>();
  const overrides = new Map<Element, Animation>();
  /** An image that has kept one part waiting does not keep the next. */
  const awaited = new WeakSet<Element>();

  function cornerOf(scroller: Element): Point {
    const known = scrolled.get(scroller);
    if (known) return known.corner;
    const before = { left: scroller.scrollLeft, top: scroller.scrollTop, behavior: "instant" } as const;
    scroller.scrollTo({ left: -scroller.scrollWidth, top: -scroller.scrollHeight, behavior: "instant" });
    const corner = { x: scroller.scrollLeft, y: scroller.scrollTop };
    scroller.scrollTo(before);
    scrolled.set(scroller, { before, corner });
    return corner;
  }

  function elementOf(subject: Subject): Element {
    const id = "element" in subject ? subject.element : subject.scroller;
    return id === null ? page() : core.elementOf(id);
  }

  function boxOf(subject: Subject): Box {
    const element = elementOf(subject);
    if ("element" in subject) {
      const own = element.getBoundingClientRect();
      return plain(areaOf(own) > 0 ? own : (core.boxesOf(element)[0] ?? own));
    }
    const [port, corner] = [portOf(element), cornerOf(element)];
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight: height } = element;
    const y = port.y - scrollTop + corner.y;
    return element === page() ? { x: corner.x - scrollLeft, y, width: scrollWidth, height } : { ...port, y, height };
  }

  function scrollersOf(subject: Subject): Element[] {
    const element = elementOf(subject);
    if ("scroller" in subject) return [element];
    const around: Element[] = [];
    for (let at = core.drawnParent(element); at && at !== page(); at = core.drawnParent(at))
      if (at.scrollHeight > at.clientHeight || at.scrollWidth > at.clientWidth) around.push(at);
    return [...around, page()];
  }

  function scrollTo(subject: Subject, at: Point): Point {
    const point = (): Point => {
      const { x, y } = boxOf(subject);
      return { x: x + at.x, y: y + at.y };
    };
    for (const scroller of scrollersOf(subject)) {
      cornerOf(scroller);
      const [{ x, y }, port] = [point(), portOf(scroller)];
      scroller.scrollBy({ left: x - port.x, top: y - port.y, behavior: "instant" });
    }
    return point();
  }

  async function loadImages(isWanted: (image: Element) => unknown): Promise<void> {
    const images = (core.selectAll("img") as HTMLImageElement[]).filter(
      (image) => !image.complete && !awaited.has(image) && image.checkVisibility() && isWanted(image),
    );
    if (images.length === 0) return;
    for (const image of images) awaited.add(image);
    await within(IMAGE_PATIENCE_MS, Promise.allSettled(images.map((image) => image.decode())));
    await nextFrame();
  }

  const animations = (): Animation[] => core.allRoots().flatMap((root) => root.getAnimations());

  function finishAnimations(): void {
    for (const animation of animations()) {
      const end = Number(animation.effect?.getComputedTiming().endTime);
      const isTimed = animation.timeline === document.timeline && animation.playbackRate !== 0;
      if (animation.playState === "running" && isTimed && Number.isFinite(end)) animation.finish();
    }
  }

  /** An animation changes a style with no change to the DOM. */
  function override(element: Element, style: Keyframe): void {
    if (!overrides.has(element)) overrides.set(element, element.animate([style, style], { fill: "forwards" }));
  }

  function isOnTop(element: Element, over: Box | undefined): boolean {
    const covered = over && overlap(element.getBoundingClientRect(), over);
    const hit = covered && core.elementAt(middle(covered).x, middle(covered).y);
    return Boolean(hit && core.contains(element, hit));
  }

  return {
    scrollTo,
    mainPane() {
      if (page().scrollHeight - innerHeight > innerHeight * STILL_PAGE_SHARE) return null;
      const [largest] = core
        .selectAll("*")
        .filter((one) => one !== page() && one.scrollHeight > one.clientHeight + 1)
        .filter((one) => /auto|scroll/.test(getComputedStyle(one).overflowY) && core.isDrawn(one))
        .sort((a, b) => areaOf(onScreen(b)) - areaOf(onScreen(a)));
      return largest && areaOf(onScreen(largest)) >= areaOf(viewportBox()) * PANE_SHARE ? core.idOf(largest) : null;
    },
    async sweep(maxHeight) {
      const { scrollHeight, clientHeight } = page();
      const [subject, seen] = [{ scroller: null }, new Set<Element>()];
      let reacts = animations().some(({ timeline }) => timeline !== document.timeline);
      const notice = (): void => {
        reacts = true;
      };
      const observer = new MutationObserver(notice);
      const stop = new AbortController();
      for (const root of core.allRoots()) {
        observer.observe(root, { subtree: true, childList: true, attributes: true });
        root.addEventListener("contentvisibilityautostatechange", notice, { capture: true, signal: stop.signal });
      }
      const pending = (core.selectAll("img") as HTMLImageElement[]).filter(({ complete }) => !complete);
      for (let y = 0; y < Math.min(scrollHeight, maxHeight) && !reacts; y += Math.max(clientHeight, 100)) {
        scrollTo(subject, { x: 0, y });
        await nextFrame();
        for (const image of pending) if (onScreen(image)) seen.add(image);
      }
      observer.disconnect();
      stop.abort();
      await loadImages((image) => seen.has(image));
      return reacts || page().scrollHeight !== scrollHeight;
    },
    uncover(subject) {
      const element = elementOf(subject);
      const shown = "element" in subject ? onScreen(element) : portOf(element);
      for (const other of core.selectAll("*")) {
        const { position } = getComputedStyle(other);
        if ((position !== "fixed" && position !== "sticky") || core.contains(other, element)) continue;
        const isInside = core.contains(element, other);
        if (isInside && position === "sticky") override(other, { position: "relative", inset: "auto" });
        else if ((!isInside || "scroller" in subject) && isOnTop(other, shown)) override(other, { opacity: 0 });
      }
    },
    async measure(subject) {
      const element = elementOf(subject);
      await nextFrame();
      await loadImages(onScreen);
      finishAnimations();
      const drawn = (await unclipped(element)) ?? onScreen(element);
      const box = boxOf(subject);
      if ("element" in subject) return { box, shown: overlap(box, areaOf(drawn) > 0 ? (drawn as Box) : viewportBox()) };
      return { box, shown: overlap(box, overlap(portOf(element), viewportBox()) ?? box) };
    },
    restore() {
      for (const animation of overrides.values()) animation.cancel();
      for (const [scroller, { before }] of scrolled) scroller.scrollTo(before);
      overrides.clear();
      scrolled.clear();
    },
  };
}
