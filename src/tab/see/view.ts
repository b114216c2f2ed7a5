// The lines of a whole tab, with each frame's lines in their place.

import { hasCode } from "../../base/errors.ts";
import { within } from "../../base/time.ts";
import type { Aftermath, Extent, Line, NodeId } from "../../contract/page/api.ts";
import { type DocumentDriver, DocumentGone, type PageDriver } from "../../drivers/driver.ts";
import type { Bounds } from "../access/bounds.ts";
import { Frame, frameIdOf, type Handle } from "./frame.ts";

/** A frozen advertisement must not hold up the page around it. */
const FRAME_LIMIT_MS = 2000;
const LARGE_PAGE_LINES = 400;
/** Less than a frame: what a page did within it could as well have come just after a new look. */
const A_MOMENT_MS = 10;

export interface ViewLine {
  line: Line;
  frame: Frame;
  /** Where it is among its frame's lines. */
  index: number;
  depth: number;
}

export interface Refresh {
  extent: Extent;
  /** Also look for closed shadow roots and click listeners: everywhere, as on a new document, or in what is `new`. */
  discover?: boolean | "new";
  /** Start watching for the effects of an action. */
  arms?: boolean;
  /** A look that armed the page a moment ago will do. */
  mayReuse?: boolean;
  /** Nobody is to be shown a new page, so a long one need not be gone through yet. */
  mayPutOff?: boolean;
}

export class View {
  main: Frame | undefined;
  lines: ViewLine[] = [];
  /** When the main document had its first look, which misses nothing; 0 once it has had input. */
  firstLookAt = 0;
  /** Where the frames are from that the last look left out, because the caller may not see them. */
  readonly hidden = new Set<string>();

  /** What `lines` was made of. */
  #sources: Line[][] = [];
  readonly #page: PageDriver;
  readonly #bounds: () => Bounds | undefined;
  readonly #onLook: (frame: Frame, changed: boolean) => void;

  constructor(page: PageDriver, bounds: () => Bounds | undefined, onLook: (frame: Frame, changed: boolean) => void) {
    this.#page = page;
    this.#bounds = bounds;
    this.#onLook = onLook;
  }

  /** Those that can be asked something now. */
  get frames(): Frame[] {
    return this.main?.family().filter(({ stuck, document }) => !stuck && !document.gone) ?? [];
  }

  /** Going through all of it again would take longer than most commands do. */
  get isLarge(): boolean {
    return this.lines.length > LARGE_PAGE_LINES;
  }

  get focused(): Handle | undefined {
    let frame = this.main;
    while (frame?.children.has(frame.latest?.focused ?? -1)) frame = frame.children.get(frame.latest?.focused ?? -1);
    const item = frame?.placed(frame.latest?.focused ?? -1)?.item;
    return frame && item && { frame, item };
  }

  async mainFrame(): Promise<Frame> {
    const document = await this.#page.mainDocument();
    if (this.main?.document !== document) this.main = new Frame(document);
    return this.main;
  }

  async refresh(how: Refresh): Promise<Frame> {
    const main = await this.mainFrame();
    this.hidden.clear();
    const isFirst = !main.isRead;
    const putsOff = isFirst && how.mayPutOff && (await main.document.call("isLong"));
    await (putsOff ? this.#look(main, "title", how.arms) : this.#refreshFrame(main, how));
    if (isFirst && !putsOff) this.firstLookAt = performance.now();
    const sources = main.family().flatMap(({ lines }) => (lines.length > 0 ? [lines] : []));
    const isSame = sources.length === this.#sources.length && sources.every((lines, at) => lines === this.#sources[at]);
    if (!isSame) this.lines = compose(main, 0);
    this.#sources = sources;
    return main;
  }

  async #refreshFrame(frame: Frame, how: Refresh): Promise<void> {
    const extent = extentFor(frame, how);
    if (extent) {
      const { document, isRead } = frame;
      const parts = !isRead || how.discover === true ? null : how.discover ? await document.call("takeNewParts") : [];
      if (parts?.length !== 0) await document.discover(parts ?? undefined);
      await this.#look(frame, extent, how.arms);
    }
    const ids = frame.frameIds;
    for (const id of frame.children.keys()) if (!ids.includes(id)) frame.children.delete(id);
    await Promise.all(ids.map((id) => this.#refreshChild(frame, id, how)));
  }

  async afterInput(frame: Frame, looks: boolean): Promise<Aftermath> {
    const aftermath = await frame.afterInput(looks && frame.isRead);
    if (aftermath.look) this.#onLook(frame, aftermath.look.patch !== undefined);
    return aftermath;
  }

  /** No earlier look is to be reused. */
  expire(): void {
    for (const frame of this.main?.family() ?? []) frame.armedAt = 0;
  }

  async #look(frame: Frame, extent: Extent, arms?: boolean): Promise<void> {
    const { patch } = await frame.look(extent, arms);
    this.#onLook(frame, patch !== undefined);
  }

  async #refreshChild(parent: Frame, id: NodeId, how: Refresh): Promise<void> {
    if (stuckIn(parent).has(id)) return;
    const refreshing = (async (): Promise<void> => {
      try {
        const document = await parent.document.contentOf(id);
        const hiddenPlace = document && (await this.#bounds()?.hiddenPlace(document));
        if (hiddenPlace) {
          parent.children.delete(id);
          this.hidden.add(hiddenPlace);
        } else if (document) await this.#refreshFrame(childFrame(parent, id, document), how);
      } catch (error) {
        if (!(error instanceof DocumentGone) && !hasCode(error, "too-large")) throw error;
        parent.children.delete(id);
      }
    })();
    await unlessStuck({ frame: parent, id }, refreshing);
  }
}

/** Undefined if the frame need not be asked at all. */
function extentFor({ isRead, isResting, armedAt, owner, latest }: Frame, how: Refresh): Extent | undefined {
  if (!isRead) return "whole";
  if (how.extent === "whole" || how.discover === true) return how.extent;
  if (how.mayReuse && !how.discover && performance.now() - armedAt < A_MOMENT_MS) return undefined;
  if (!isResting || owner?.frame.latest?.focused === owner?.id) return how.extent;
  return latest?.hasControls && how.extent === "changes" ? "if-active" : undefined;
}

/** Undefined if a frame does not answer in time, and then it is left alone until it has. */
export async function unlessStuck<Value>(owner: Frame["owner"], asking: Promise<Value>): Promise<Value | undefined> {
  if (!owner) return asking;
  const answer = await within(
    FRAME_LIMIT_MS,
    asking.then((value) => ({ value })),
  );
  if (answer) return answer.value;
  setStuck(owner.frame, owner.id, true);
  const recover = (): void => setStuck(owner.frame, owner.id, false);
  asking.then(recover, recover);
  return undefined;
}

const stuckFrames = new WeakMap<Frame, Set<NodeId>>();
/** A frame that is hidden and shown again still holds the same document, whose patches must go on where they were. */
const framesByDocument = new WeakMap<DocumentDriver, Frame>();

function stuckIn(parent: Frame): Set<NodeId> {
  const ids = stuckFrames.get(parent) ?? new Set();
  stuckFrames.set(parent, ids);
  return ids;
}

function setStuck(parent: Frame, id: NodeId, stuck: boolean): void {
  if (stuck) stuckIn(parent).add(id);
  else stuckIn(parent).delete(id);
  const child = parent.children.get(id);
  if (child) child.stuck = stuck;
}

export function isStuck(parent: Frame, id: NodeId): boolean {
  return stuckFrames.get(parent)?.has(id) ?? false;
}

function childFrame(parent: Frame, id: NodeId, document: DocumentDriver): Frame {
  const frame = framesByDocument.get(document) ?? new Frame(document, { frame: parent, id });
  framesByDocument.set(document, frame);
  parent.children.set(id, frame);
  return frame;
}

function compose(frame: Frame, indent: number, lines: ViewLine[] = []): ViewLine[] {
  frame.lines.forEach((line, index) => {
    const depth = indent + line.depth;
    lines.push({ line, frame, index, depth });
    const child = frame.children.size > 0 ? frame.children.get(frameIdOf(line) ?? -1) : undefined;
    if (child) compose(child, depth + 1, lines);
  });
  return lines;
}
