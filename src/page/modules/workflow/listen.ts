// Turns a person's input into gestures, before the page's own handlers change anything.
import type { Gesture, Heard, Sighting } from "../../../contract/page/modules/workflow.ts";
import type { Core } from "../../core.ts";
import { describe, focusedIn, originOf, scene } from "./describe.ts";

const DRAG_PIXELS = 8;
const MODIFIERS = ["Control", "Alt", "Meta", "Shift"];
const TOGGLES = 'input:is([type="checkbox"], [type="radio"])';
const FILES = 'input[type="file"]';
const FIELDS = `textarea, input:not(${TOGGLES}, ${FILES}, [type="button"], [type="submit"], [type="reset"], [type="image"])`;
/** What is done to these is heard as their new value. */
const VALUED = `select, option, ${TOGGLES}, ${FILES}, input:is([type="range"], [type="color"])`;
const PRESSABLE = 'button, a[href], summary, input:is([type="button"], [type="submit"]), [role="button"]';
const EDITING_KEY =
  /^(Shift\+)?(.|Backspace|Delete)$|(ArrowLeft|ArrowRight|Home|End|Backspace)$|^(Control|Meta)\+(Shift\+)?[acvxyz]$/iu;
/** The browser's own, unless the page takes them. What they bring about, such as a reload, is heard for itself. */
const BROWSER_KEY =
  /^((Control|Shift)\+)*(F(1|3|5|6|11|12)|Browser\w+)$|^Alt\+(ArrowLeft|ArrowRight|Home|d)$|^(Control|Meta)\+(Alt\+)?(Shift\+)?[defghjklnoprstw\d=+[\]-]$/i;
const NOT_A_KEY = /^(Control|Alt|AltGraph|Meta|Shift|CapsLock|NumLock|Dead|Process|Unidentified)$/;

interface Press {
  element: Element;
  on: Sighting;
  x: number;
  y: number;
  offset: string;
  scroller: Element;
  scrolled: [number, number];
  selected: string;
  /** For a press on the page's background: ends the watch for an effect, and says whether there was one. */
  hadEffect?: () => boolean;
}

const isField = (element: Element): boolean => element.matches(FIELDS) || (element as HTMLElement).isContentEditable;
const heldIn = (event: MouseEvent | KeyboardEvent): string[] => MODIFIERS.filter((key) => event.getModifierState(key));

/** A click on nothing mostly just wakes the window, but it may also close a menu or leave a field. */
function watchForEffect(focused: Element | null): () => boolean {
  let hasChanged = (focused !== null && isField(focused)) || document.querySelector(":popover-open") !== null;
  const observer = new MutationObserver(() => {
    hasChanged = true;
    observer.disconnect();
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true });
  return () => {
    observer.disconnect();
    return hasChanged;
  };
}

export function listen(getCore: () => Core, channel: string, signal: AbortSignal): void {
  const documentKey = Math.random().toString(36);
  let press: Press | undefined;
  let clicked: Press | undefined;
  /** A page's own button that has opened a file chooser. */
  let opener: Press | undefined;
  /** Typing and scrolling come as many events, and one description serves them all. */
  let repeated: { element: Element; on: Sighting } | undefined;

  function tell(gesture: Gesture, element: Element | undefined, known?: Sighting): void {
    const core = getCore();
    const on = known ?? (element && (repeated?.element === element ? repeated.on : describe(core, element)));
    repeated = element && on && (gesture.do === "fill" || gesture.do === "scroll") ? { element, on } : undefined;
    const key = `${documentKey} ${element && core.idOf(element)}`;
    const heard: Heard = { gesture, on, element: key, scene: on?.scene ?? scene(core), origin: originOf() };
    (Reflect.get(globalThis, channel) as ((json: string) => void) | undefined)?.(JSON.stringify(heard));
  }

  function on<Type extends keyof WindowEventMap>(
    type: Type,
    hear: (event: WindowEventMap[Type], element: Element) => void,
    alsoByScript = false,
  ): void {
    const listener = (event: WindowEventMap[Type]): void => {
      const [first] = event.composedPath();
      if (!(event.isTrusted || alsoByScript) || !(first instanceof Element)) return;
      const core = getCore();
      // An event does not say where it is inside a closed shadow root.
      const isPointed = event instanceof MouseEvent && (type !== "click" || event.detail > 0);
      const inner = core.shadowRootOf(first) && (isPointed ? core.elementAt(event.x, event.y) : focusedIn(core));
      hear(event, inner || first);
    };
    addEventListener(type, listener, { capture: true, passive: true, signal });
  }

  function scrollerOf(element: Element): Element {
    const scrolls = (one: Element): boolean =>
      one !== document.body &&
      (one.scrollHeight > one.clientHeight || one.scrollWidth > one.clientWidth) &&
      /auto|scroll/.test(getComputedStyle(one).overflow);
    return getCore().closest(element, scrolls) ?? document.documentElement;
  }

  function tellScroll(scroller: Element, across: number, down: number): void {
    const isSideways = Math.abs(across) > Math.abs(down);
    const direction = isSideways ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up";
    const amount = Math.round(Math.abs(isSideways ? across : down));
    const page = window === top ? undefined : document.body;
    if (amount > 0) tell({ do: "scroll", direction, amount }, scroller === document.documentElement ? page : scroller);
  }

  function tellDrag({ element, on: from, x, y, offset }: Press, { x: endX, y: endY }: MouseEvent): void {
    const core = getCore();
    const under = core.elementAt(endX, endY);
    const isElsewhere = under && !core.contains(element, under) && !core.contains(under, element);
    const end = isElsewhere
      ? { to: describe(core, under).locator }
      : { by: `${Math.round(endX - x)},${Math.round(endY - y)}`, fromOffset: offset };
    tell({ do: "drag", ...end }, element, from);
  }

  on("pointerdown", ({ x, y }, hit) => {
    const core = getCore();
    const element = core.closest(hit, core.isControl) ?? hit;
    const { left, top } = element.getBoundingClientRect();
    const scroller = scrollerOf(hit);
    const offset = `${Math.round(x - left)},${Math.round(y - top)}`;
    const scrolled: Press["scrolled"] = [scroller.scrollLeft, scroller.scrollTop];
    press = {
      element,
      on: describe(core, element),
      x,
      y,
      offset,
      scroller,
      scrolled,
      selected: String(getSelection()),
      hadEffect: element.matches("html, body") ? watchForEffect(focusedIn(core)) : undefined,
    };
  });
  on("pointerup", (event) => {
    const ended = press;
    press = clicked = opener = undefined;
    if (!ended || event.button > 2) return;
    const { element, scroller, scrolled, on: seen } = ended;
    const [across, down] = [scroller.scrollLeft - scrolled[0], scroller.scrollTop - scrolled[1]];
    if (element === scroller && (across || down)) return tellScroll(scroller, across, down);
    if (element.matches(VALUED) || element.closest("label")?.control?.matches(VALUED)) return;
    if (Math.hypot(event.x - ended.x, event.y - ended.y) > DRAG_PIXELS && !element.matches(PRESSABLE)) {
      const isSelecting = isField(element) || ![ended.selected, ""].includes(String(getSelection()));
      return isSelecting ? undefined : tellDrag(ended, event);
    }
    const modifiers = heldIn(event);
    const { hadEffect } = ended;
    const isSurface =
      hadEffect || element.matches('canvas, [role="slider"]') || (!seen.isControl && !seen.locator.name);
    const gesture: Gesture = {
      do: "click",
      button: ([undefined, "middle", "right"] as const)[event.button],
      modifiers: modifiers.length > 0 ? modifiers : undefined,
      offset: isSurface ? ended.offset : undefined,
    };
    clicked = ended;
    if (hadEffect) setTimeout(() => hadEffect() && tell(gesture, element, seen));
    else tell(gesture, element, seen);
  });
  on("dblclick", () => clicked && !isField(clicked.element) && tell({ do: "dblclick" }, clicked.element, clicked.on));
  on("drop", (event) => press && tellDrag(press, event));
  on("dragend", () => {
    press = undefined;
  });
  on("wheel", ({ deltaX, deltaY }, element) => tellScroll(scrollerOf(element), deltaX, deltaY));
  on(
    "click",
    ({ isTrusted }, element) => {
      if (!isTrusted && element.matches(FILES)) opener = clicked;
      if (isTrusted && element.matches(TOGGLES))
        tell({ do: (element as HTMLInputElement).checked ? "check" : "uncheck" }, element);
    },
    true,
  );
  on("input", (_, element) => {
    if (element instanceof HTMLSelectElement) {
      tell({ do: "select", options: [...element.selectedOptions].map(({ label }) => label) }, element);
    } else if (element instanceof HTMLInputElement && element.files) {
      const files = [...element.files].map(({ name }) => name);
      if (files.length > 0) tell({ do: "upload", files }, opener?.element ?? element, opener?.on);
    } else if (isField(element)) {
      const text = element.matches(FIELDS) ? (element as HTMLInputElement).value : (element as HTMLElement).innerText;
      tell({ do: "fill", text: element.matches(FIELDS) ? text : text.replace(/\n$/, "") }, element);
    }
  });
  on("keydown", (event, element) => {
    if (event.isComposing || NOT_A_KEY.test(event.key)) return;
    const key = [...heldIn(event), event.key].join("+");
    const isTab = event.key === "Tab";
    const gesture: Gesture = { do: "press", key: key.replace(/ $/, "Space") };
    const focused = element === document.body ? undefined : element;
    if (isField(element)) {
      const isNewLine = event.key === "Enter" && element.localName !== "input" && !event.ctrlKey && !event.metaKey;
      // With Option or AltGr held, a key may well be a character of a password.
      const isCharacter = [...event.key].length === 1 && (event.altKey || getCore().holdsSecret(element));
      if (EDITING_KEY.test(key) || isCharacter || (isNewLine && element.localName === "textarea")) return;
      if (isNewLine && event.shiftKey) return;
    } else if (isTab || (element.matches(VALUED) && key !== "Enter") || element.matches("select")) return;
    else if (element.matches(PRESSABLE) && (key === "Enter" || (key === " " && element.localName !== "a")))
      return tell({ do: "click" }, element);
    if (!BROWSER_KEY.test(key)) return tell(gesture, focused);
    const before = focused && describe(getCore(), focused);
    setTimeout(() => event.defaultPrevented && tell(gesture, focused, before));
  });
}
