// The live picture, and the person's mouse and keyboard on it.
import type { Box, Point } from "../../../contract/page/api.ts";
import type { HeldKey, PersonInput } from "../../../contract/socket/watching.ts";
import { byId, make } from "./dom.ts";

export type Use = "watching" | "pointing" | "driving";

const BUTTONS = ["left", "middle", "right"] as const;
const HELD_KEYS: HeldKey[] = ["Alt", "Control", "Meta", "Shift"];
const PIXELS_A_LINE = 40;

interface Hands {
  input(input: PersonInput): void;
  /** `isFinal` is true for a click, and false for a move. */
  point(point: Point, isFinal: boolean): void;
}

const heldIn = (event: MouseEvent | KeyboardEvent): HeldKey[] => HELD_KEYS.filter((key) => event.getModifierState(key));

export class Screen {
  readonly #picture = byId<HTMLImageElement>("picture");
  readonly #keyboard = byId<HTMLTextAreaElement>("keyboard");
  readonly #hands: Hands;
  #size = { width: 1280, height: 720 };
  #use: Use = "watching";
  #isPressed = false;

  constructor(hands: Hands) {
    const [picture, keyboard] = [this.#picture, this.#keyboard];
    this.#hands = hands;
    picture.onmousedown = (event) => this.#onButton(event, "down");
    // A drag may leave the picture.
    addEventListener("mouseup", (event) => this.#isPressed && this.#onButton(event, "up"));
    addEventListener("mousemove", (event) => (this.#isPressed || event.target === picture) && this.#onMove(event));
    picture.oncontextmenu = () => this.#use !== "driving";
    picture.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    keyboard.onkeydown = keyboard.onkeyup = (event) => this.#onKey(event);
    // A paste, an accent or an input method's text arrives in the field, and not as a plain key.
    const flush = (): void => {
      if (keyboard.value && this.#use === "driving") hands.input({ kind: "text", text: keyboard.value });
      keyboard.value = "";
    };
    keyboard.addEventListener("input", (event) => (event as InputEvent).isComposing || flush());
    keyboard.addEventListener("compositionend", flush);
  }

  set use(use: Use) {
    if (use === this.#use) return;
    this.#use = use;
    byId("window").className = use;
    if (use === "driving") this.focus();
  }

  focus(): void {
    this.#keyboard.focus({ preventScroll: true });
  }

  clear(): void {
    this.#picture.removeAttribute("src");
    byId("pointer").hidden = true;
    this.outline(undefined);
  }

  draw({ jpeg, width, height }: { jpeg: string; width: number; height: number }): void {
    this.#size = { width, height };
    byId("stage").style.cssText = `--width: ${width}; --height: ${height}`;
    this.#picture.src = `data:image/jpeg;base64,${jpeg}`;
  }

  movePointer(point: Point, isPress: boolean): void {
    this.#place(byId("pointer"), point).hidden = false;
    if (!isPress) return;
    const ripple = this.#place(make("div", "ripple"), point);
    ripple.onanimationend = () => ripple.remove();
    byId("screen").append(ripple);
  }

  outline(box: Box | undefined): void {
    const element = byId("outline");
    element.hidden = !box;
    if (!box) return;
    this.#place(element, box).style.width = `${(box.width / this.#size.width) * 100}%`;
    element.style.height = `${(box.height / this.#size.height) * 100}%`;
  }

  #place(element: HTMLElement, { x, y }: Point): HTMLElement {
    element.style.left = `${(x / this.#size.width) * 100}%`;
    element.style.top = `${(y / this.#size.height) * 100}%`;
    return element;
  }

  #pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width, height } = this.#picture.getBoundingClientRect();
    return {
      x: Math.round(((clientX - left) / width) * this.#size.width),
      y: Math.round(((clientY - top) / height) * this.#size.height),
    };
  }

  #onMove(event: MouseEvent): void {
    const point = this.#pointOf(event);
    if (this.#use === "pointing") this.#hands.point(point, false);
    if (this.#use === "driving") this.#hands.input({ kind: "move", point, modifiers: heldIn(event) });
  }

  #onButton(event: MouseEvent, kind: "down" | "up"): void {
    const [point, button] = [this.#pointOf(event), BUTTONS[event.button]];
    this.#isPressed = kind === "down" && this.#use === "driving";
    if (this.#use === "watching" || !button) return;
    event.preventDefault();
    if (this.#use === "pointing") this.#hands.point(point, true);
    else {
      this.focus();
      this.#hands.input({ kind, point, button, clickCount: event.detail || 1, modifiers: heldIn(event) });
    }
  }

  #onWheel(event: WheelEvent): void {
    if (this.#use !== "driving") return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE;
    const delta = { x: event.deltaX * unit, y: event.deltaY * unit };
    this.#hands.input({ kind: "wheel", point: this.#pointOf(event), delta, modifiers: heldIn(event) });
  }

  #onKey(event: KeyboardEvent): void {
    const { key, code, keyCode } = event;
    const isPaste = code === "KeyV" && (event.ctrlKey || event.metaKey) && !event.altKey;
    const isComposed = event.isComposing || ["Dead", "Process", "Unidentified"].includes(key);
    if (this.#use !== "driving" || isPaste || isComposed) return;
    event.preventDefault();
    if (key === "Escape" && event.shiftKey) {
      byId("control").focus();
      return;
    }
    const isCharacter = [...key].length === 1;
    // AltGr, and Option on a Mac, choose a character and make no shortcut.
    const choosesCharacter = event.getModifierState("AltGraph") || (event.altKey && !/^[a-z\d ]$/i.test(key));
    const modifiers = isCharacter && choosesCharacter ? [] : heldIn(event);
    const isShortcut = modifiers.some((held) => held !== "Shift");
    const text = key === "Enter" ? "\r" : isCharacter && !isShortcut ? key : undefined;
    this.#hands.input({ kind: "key", isDown: event.type === "keydown", key, code, keyCode, text, modifiers });
  }
}
