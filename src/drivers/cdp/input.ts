import type { Point } from "../../contract/page/api.ts";
import type { KeyInput, Modifier, MouseButton, MouseInput } from "../driver.ts";
import type { CdpSession } from "./connection.ts";

const MODIFIER_BITS: Record<Modifier, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTON_BITS: Record<MouseButton, number> = { left: 1, right: 2, middle: 4 };
const MOUSE_TYPES = { move: "mouseMoved", down: "mousePressed", up: "mouseReleased", wheel: "mouseWheel" } as const;
/** On macOS these shortcuts belong to the menu bar, which synthetic keys do not reach. */
const MAC_COMMANDS: Record<string, string> = {
  KeyA: "selectAll",
  KeyC: "copy",
  KeyV: "paste",
  KeyX: "cut",
  KeyZ: "undo",
};

const modifierBits = (modifiers: Modifier[] = []): number =>
  modifiers.reduce((bits, one) => bits | MODIFIER_BITS[one], 0);

export class CdpInput {
  readonly #session: CdpSession;
  readonly #held = new Set<MouseButton>();

  constructor(session: CdpSession) {
    this.#session = session;
  }

  async mouse(inputs: MouseInput[]): Promise<void> {
    await Promise.all(
      inputs.map((input) => {
        if (input.type === "down") this.#held.add(input.button);
        if (input.type === "up") this.#held.delete(input.button);
        const buttons = [...this.#held].reduce((bits, button) => bits | BUTTON_BITS[button], 0);
        return this.#session.send("Input.dispatchMouseEvent", {
          type: MOUSE_TYPES[input.type],
          ...input.point,
          modifiers: modifierBits(input.modifiers),
          button: "button" in input ? input.button : ([...this.#held][0] ?? "none"),
          buttons,
          force: buttons ? 0.5 : 0,
          clickCount: "clickCount" in input ? input.clickCount : undefined,
          ...(input.type === "wheel" && { deltaX: input.delta.x, deltaY: input.delta.y }),
        });
      }),
    );
  }

  async tap(point: Point): Promise<void> {
    await Promise.all([
      this.#session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [point] }),
      this.#session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] }),
    ]);
  }

  async keys(inputs: KeyInput[]): Promise<void> {
    await Promise.all(
      inputs.map(({ type, key: { key, code, keyCode, text }, modifiers }) => {
        const typed = type === "down" && modifiers.every((one) => one === "Shift") ? text : undefined;
        const command = process.platform === "darwin" && modifiers.join() === "Meta" ? MAC_COMMANDS[code] : undefined;
        return this.#session.send("Input.dispatchKeyEvent", {
          type: type === "up" ? "keyUp" : typed ? "keyDown" : "rawKeyDown",
          key,
          code,
          windowsVirtualKeyCode: keyCode,
          text: typed,
          unmodifiedText: typed,
          modifiers: modifierBits(modifiers),
          commands: command && type === "down" ? [command] : undefined,
        });
      }),
    );
  }
}
