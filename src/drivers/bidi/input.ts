// The browser gives input to the frame that it is told, and not to one in another process, so we find that frame.
import type * as Bidi from "webdriver-bidi-protocol";
import { tillerError } from "../../base/errors.ts";
import type { Point } from "../../contract/page/api.ts";
import type { KeyInput, Modifier, MouseButton, MouseInput } from "../driver.ts";
import type { BidiConnection } from "./connection.ts";
import type { BidiDocument } from "./document.ts";
import type { Frames } from "./frames.ts";

const NUDGES = 1000;
const BUTTONS: Record<MouseButton, number> = { left: 0, middle: 1, right: 2 };

/** WebDriver names these keys by characters from U+E000 on. */
const KEY_OFFSETS: Record<string, number> = {
  Backspace: 0x03,
  Tab: 0x04,
  Enter: 0x06,
  Shift: 0x08,
  Control: 0x09,
  Alt: 0x0a,
  Pause: 0x0b,
  Escape: 0x0c,
  PageUp: 0x0e,
  PageDown: 0x0f,
  End: 0x10,
  Home: 0x11,
  ArrowLeft: 0x12,
  ArrowUp: 0x13,
  ArrowRight: 0x14,
  ArrowDown: 0x15,
  Insert: 0x16,
  Delete: 0x17,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 0x31 + index])),
  Meta: 0x3d,
};

/** A frame, and what to add to a point in the viewport to get the same point in it. */
interface Surface {
  document: BidiDocument;
  shift: Point;
}

export class BidiInput {
  readonly #connection: BidiConnection;
  readonly #frames: Frames;
  /** While a button is down, its frame gets everything. */
  #held: Surface | undefined;
  /** The browser drops a move to where the pointer last was, and then counts two clicks there as a double click. */
  #nudge = 0;

  constructor(connection: BidiConnection, frames: Frames) {
    this.#connection = connection;
    this.#frames = frames;
  }

  async mouse(inputs: MouseInput[]): Promise<void> {
    const [first] = inputs;
    if (!first) return;
    const held = this.#held?.document.gone ? undefined : this.#held;
    const surface = held ?? (await this.#surfaceAt(first.point));
    const { document, shift } = surface;
    const pressing = inputs.findLast(({ type }) => type === "down" || type === "up");
    if (pressing) this.#held = pressing.type === "down" ? surface : undefined;
    if (first.type === "move") this.#nudge = (this.#nudge + 1) % NUDGES;
    const inFrame = ({ x, y }: Point): Point => ({ x: x + shift.x + this.#nudge / 1e6, y: y + shift.y });

    // WebDriver starts a drag of the browser's own but never drops it, so the in-page script carries that one out.
    if (!held && this.#held) await document.standIns.expectDrag();
    let points = inputs.map(({ point }) => inFrame(point));
    if (held) points = await document.standIns.keepInside(points);
    await this.#perform(document, mouseActions(inputs, points, first.modifiers ?? []));
    if (!held || (await document.standIns.carryDrag(points.at(-1) as Point, this.#held === undefined))) return;
    throw tillerError(
      "no-effect",
      "Nothing there took the drop. In this browser HTML drag and drop is scripted, which a page may ignore.",
      { goal: "Check the place to drop, or use a Chromium browser" },
    );
  }

  async keys(inputs: KeyInput[]): Promise<void> {
    const down = new Set<string>(inputs.map(({ key }) => key.key));
    // A typed capital comes with Shift held, but with no stroke of that key.
    const implied = inputs[0]?.modifiers.filter((modifier) => !down.has(modifier)) ?? [];
    const strokes = inputs.map(({ type, key }) => stroke(type, key.key));
    const actions = [
      ...implied.map((key) => stroke("down", key)),
      ...strokes,
      ...implied.map((key) => stroke("up", key)),
    ];
    await this.#perform(await this.#focusedDocument(), [{ type: "key", id: "keys", actions }]);
  }

  async insertText(text: string): Promise<void> {
    await (await this.#focusedDocument()).standIns.insertText(text);
  }

  async #perform({ frameId }: BidiDocument, actions: Bidi.Input.SourceActions[]): Promise<void> {
    await this.#connection.send("input.performActions", { context: frameId, actions });
  }

  async #surfaceAt(point: Point): Promise<Surface> {
    let document = await this.#frames.documentOf(this.#frames.mainId);
    let inner = point;
    while (this.#frames.hasChildren(document.frameId)) {
      const hit = await document.call("hitTest", inner);
      const content = hit?.inner && (await document.contentOf(hit.item.id));
      if (!hit?.inner || !content) break;
      [document, inner] = [content, hit.inner];
    }
    return { document, shift: { x: inner.x - point.x, y: inner.y - point.y } };
  }

  async #focusedDocument(): Promise<BidiDocument> {
    let document = await this.#frames.documentOf(this.#frames.mainId);
    while (this.#frames.hasChildren(document.frameId)) {
      const focused = await document.call("focused");
      const content = focused && (await document.contentOf(focused.item.id));
      if (!content) break;
      document = content;
    }
    return document;
  }
}

function stroke(type: "down" | "up", key: string): Bidi.Input.KeySourceAction {
  const offset = KEY_OFFSETS[key];
  if (offset === undefined && [...key].length > 1) {
    const remedy = { goal: "Use a Chromium browser for that key" };
    throw tillerError("unsupported", `This browser does not support the key ${key}.`, remedy);
  }
  const value = offset === undefined ? key : String.fromCharCode(0xe000 + offset);
  return { type: type === "down" ? "keyDown" : "keyUp", value };
}

/** The sources act in step, one action each at a time, so each pauses while another acts. */
function mouseActions(inputs: MouseInput[], points: Point[], modifiers: Modifier[]): Bidi.Input.SourceActions[] {
  const pause = (): Bidi.Input.PauseAction => ({ type: "pause" });
  const pointer: Bidi.Input.PointerSourceAction[] = modifiers.map(pause);
  const wheel: Bidi.Input.WheelSourceAction[] = modifiers.map(pause);
  for (const [index, input] of inputs.entries()) {
    const { x, y } = points[index] as Point;
    if (input.type === "wheel") {
      const [deltaX, deltaY] = [Math.round(input.delta.x), Math.round(input.delta.y)];
      wheel.push({ type: "scroll", x: Math.round(x), y: Math.round(y), deltaX, deltaY });
      pointer.push(pause());
      continue;
    }
    if (input.type === "move" || index === 0) pointer.push({ type: "pointerMove", x, y });
    if (input.type !== "move")
      pointer.push({ type: input.type === "down" ? "pointerDown" : "pointerUp", button: BUTTONS[input.button] });
    while (wheel.length < pointer.length) wheel.push(pause());
  }
  const keys = [
    ...modifiers.map((key) => stroke("down", key)),
    ...pointer.slice(modifiers.length).map(pause),
    ...modifiers.map((key) => stroke("up", key)),
  ];
  return [
    { type: "pointer", id: "mouse", actions: pointer },
    { type: "wheel", id: "wheel", actions: wheel },
    { type: "key", id: "keys", actions: keys },
  ];
}
