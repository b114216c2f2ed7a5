// The engine's copy of one document's lines.
import type { Aftermath, Extent, Item, Line, Look, NodeId, Patch } from "../../contract/page/api.ts";
import type { ActionTime } from "../../contract/page/work.ts";
import type { DocumentDriver } from "../../drivers/driver.ts";
import { ItemIndex, type Placed } from "./item-index.ts";

export interface Patched {
  lines: Line[];
  dropped: Line[];
  /** Positions in the new lines. A line that has moved up counts as dropped and added. */
  added: number[];
}

export function applyPatch(before: Line[], patch: Patch): Patched {
  const patched: Patched = { lines: [], dropped: [], added: [] };
  const { lines, dropped, added } = patched;
  let cursor = 0;
  const dropUpTo = (end: number): void => {
    while (cursor < end) dropped.push(before[cursor++] as Line);
  };
  for (const step of patch) {
    if (Array.isArray(step) && step[0] >= cursor) {
      dropUpTo(step[0]);
      while (cursor < step[1]) lines.push(before[cursor++] as Line);
    } else for (const line of Array.isArray(step) ? before.slice(...step) : [step]) added.push(lines.push(line) - 1);
  }
  dropUpTo(before.length);
  return patched;
}

export function frameIdOf({ parts }: Line): NodeId | undefined {
  const first = parts[0];
  return typeof first === "object" && first.kind === "frame" ? first.id : undefined;
}

export class Frame {
  readonly document: DocumentDriver;
  /** The frame around this one, and the element there that holds it. */
  readonly owner: { frame: Frame; id: NodeId } | undefined;
  readonly children = new Map<NodeId, Frame>();
  lines: Line[] = [];
  /** The frames among those lines. */
  frameIds: NodeId[] = [];
  latest: Look | undefined;
  /** Whether a look has gone through it yet. */
  isRead = false;
  /** The frames in this one that have left a look unanswered for too long. */
  readonly stuckChildren = new Set<NodeId>();
  /** Set while the document has promised to speak up as soon as anything happens in it. */
  isResting = false;

  #index: ItemIndex | undefined;
  /** A frame that is hidden and shown again still holds the same document, whose patches must go on where they were. */
  readonly #byDocument = new WeakMap<DocumentDriver, Frame>();

  constructor(document: DocumentDriver, owner?: { frame: Frame; id: NodeId }) {
    this.document = document;
    this.owner = owner;
  }

  get stuck(): boolean {
    return this.owner?.frame.stuckChildren.has(this.owner.id) ?? false;
  }

  /** Makes a document one of this frame's children. */
  show(id: NodeId, document: DocumentDriver): Frame {
    const child = this.#byDocument.get(document) ?? new Frame(document, { frame: this, id });
    this.#byDocument.set(document, child);
    this.children.set(id, child);
    return child;
  }

  /** Each patch builds on the last, so it is applied whenever it comes, even if nobody is waiting any more. */
  async look(extent: Extent, arms = false): Promise<Look> {
    const look = await this.document.call("look", extent, arms);
    this.isRead ||= extent !== "title";
    this.#take(look);
    return look;
  }

  async afterInput(looks: boolean, action: ActionTime): Promise<Aftermath> {
    const aftermath = await this.document.call("afterInput", looks, action);
    if (aftermath.look) this.#take(aftermath.look);
    return aftermath;
  }

  placed(id: NodeId): Placed | undefined {
    return this.#indexed().placed(id);
  }

  soleTwinOf(placed: Placed): Placed | undefined {
    return this.#indexed().soleTwinOf(placed);
  }

  /** This frame and all that are shown inside it. */
  family(): Frame[] {
    return [this, ...[...this.children.values()].flatMap((child) => child.family())];
  }

  #take(look: Look): void {
    if (look.patch) this.#apply(JSON.parse(look.patch) as Patch);
    this.latest = { ...look, patch: undefined };
    if (look.mayRest && this.owner && !this.isResting) this.#rest();
  }

  #apply(patch: Patch): void {
    const { lines, dropped, added } = applyPatch(this.lines, patch);
    this.lines = lines;
    if (!this.#index?.update(lines, dropped, added)) this.#index = undefined;
    const gone = new Set(dropped.map(frameIdOf));
    const come = added.flatMap((at) => frameIdOf(lines[at] as Line) ?? []);
    this.frameIds = [...this.frameIds.filter((id) => !gone.has(id)), ...come];
  }

  #rest(): void {
    const wake = (): void => {
      this.isResting = false;
    };
    this.isResting = true;
    this.document.call("rest").then(wake, wake);
  }

  #indexed(): ItemIndex {
    this.#index ??= new ItemIndex(this.lines);
    return this.#index;
  }
}

/** An element in a frame. */
export interface Handle {
  frame: Frame;
  item: Item;
}
