// What the script does itself for a browser whose protocol cannot.
import type { Point } from "../contract/page/api.ts";
import type { StandIns } from "../contract/page/stand-ins.ts";
import { adoptClosedRoot, shadowRootOf } from "./dom.ts";
import { adoptListener, hasListener } from "./lines/controls.ts";
import { allRoots, elementAt, focusedElement } from "./roots.ts";
import { markDamaged, markExplored, RUNS_SCRIPTS } from "./watch/watch.ts";

/** Besides custom elements, only these can have a shadow root. */
const PLAIN_HOST = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
/** The browser describes each element that it is asked about, which is slow. */
const MAX_PLAIN_HOSTS = 300;
const BUBBLING = { bubbles: true, cancelable: true, composed: true };

let drag: { source: EventTarget; data: DataTransfer; over?: Element; isWelcome?: boolean } | undefined;
let expecting: AbortController | undefined;

export const standIns: StandIns = {
  insertText(text) {
    const announced = new InputEvent("beforeinput", { ...BUBBLING, inputType: "insertText", data: text });
    if ((focusedElement() ?? document).dispatchEvent(announced)) document.execCommand("insertText", false, text);
  },

  expectDrag() {
    drag = undefined;
    expecting?.abort();
    expecting = new AbortController();
    if (RUNS_SCRIPTS) addEventListener("dragstart", takeOverDrag, { capture: true, signal: expecting.signal });
  },

  carryDrag(point, drop) {
    if (drop) expecting?.abort();
    if (!drag) return true;
    const { source, over: left, isWelcome } = drag;
    const over = elementAt(point.x, point.y) ?? undefined;
    if (drop) {
      fire(left, isWelcome ? "drop" : "dragleave", point);
      if (!isWelcome) drag.data.dropEffect = "none";
      fire(source, "dragend", point);
      drag = undefined;
      return isWelcome === true;
    }
    fire(source, "drag", point);
    if (over !== left) {
      fire(over, "dragenter", point);
      fire(left, "dragleave", point);
    }
    drag.over = over;
    drag.isWelcome = fire(over, "dragover", point);
    return true;
  },

  keepInside: (points) =>
    points.map(({ x, y }) => ({
      x: Math.max(0, Math.min(x, innerWidth - 1)),
      y: Math.max(0, Math.min(y, innerHeight - 1)),
    })),

  explore(...roots) {
    markExplored();
    for (const root of roots as ShadowRoot[]) {
      adoptClosedRoot(root);
      markDamaged(root.host, true);
    }
    const [custom, empty, others]: [Element[], Element[], Element[]] = [[], [], []];
    for (const root of allRoots()) {
      for (const element of root.querySelectorAll<HTMLElement>("*")) {
        if (handlesPress(element) && !hasListener(element)) {
          adoptListener(element);
          markDamaged(element, true);
        }
        const name = element.localName;
        if (name.includes("-")) custom.push(element);
        else if (PLAIN_HOST.test(name)) (element.firstChild ? others : empty).push(element);
      }
    }
    return [...custom, ...[...empty, ...others].slice(0, MAX_PLAIN_HOSTS)].filter((host) => !shadowRootOf(host));
  },
};

function handlesPress(element: HTMLElement): boolean {
  return Boolean(
    element.onclick ?? element.onmousedown ?? element.onpointerdown ?? element.ondblclick ?? element.onmouseup,
  );
}

/** The browser has found what is to be dragged; the page hears of it from us, with data that lasts to the drop. */
function takeOverDrag(event: DragEvent): void {
  if (!event.isTrusted || !event.dataTransfer) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (drag) return;
  const data = new DataTransfer();
  for (const type of event.dataTransfer.types) data.setData(type, event.dataTransfer.getData(type));
  const point = { x: event.clientX, y: event.clientY };
  const { target } = event;
  const source = (target instanceof Element && shadowRootOf(target) ? event.composedPath()[0] : target) ?? document;
  drag = { source, data };
  if (fire(source, "dragstart", point)) drag = undefined;
}

/** Whether the page cancelled it. */
function fire(target: EventTarget | undefined, type: string, { x, y }: Point): boolean {
  const event = new DragEvent(type, { ...BUBBLING, clientX: x, clientY: y, dataTransfer: drag?.data, view: window });
  return target?.dispatchEvent(event) === false;
}
