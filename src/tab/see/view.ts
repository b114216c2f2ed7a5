// The lines of a whole tab, with each frame's lines in their place.
import { hasCode } from "../../base/errors.ts";
import { within } from "../../base/time.ts";
import type { Aftermath, Extent, Line, Look, NodeId } from "../../contract/page/api.ts";
import type { ActionTime } from "../../contract/page/work.ts";
import { type DocumentDriver, DocumentGone, type PageDriver } from "../../drivers/driver.ts";
import type { Access } from "../access/access.ts";
import { Frame, frameIdOf, type Handle } from "./frame.ts";
import { Freshness, type Intent, type LookPlan } from "./freshness.ts";

/** A frozen advertisement must not hold up the page around it. */
const FRAME_LIMIT_MS = 2000;
const LARGE_PAGE_LINES = 400;

export interface ViewLine {
  line: Line;
  frame: Frame;
  /** The index counts within the line's own frame. */
  index: number;
  depth: number;
}

export class View {
  main: Frame | undefined;
  lines: ViewLine[] = [];
  readonly freshness = new Freshness();
  /** Where the frames are from that the last look left out, because the caller may not see them. */
  readonly hidden = new Set<string>();

  /** `lines` is composed anew only when one of these frames' lines has changed. */
  #sources: Line[][] = [];
  readonly #page: PageDriver;
  /** The scope of the caller for whom the frames were last read. */
  #scope: string | undefined;
  #toldHidden = new WeakSet<DocumentDriver>();
  readonly #onLook: (frame: Frame, changed: boolean) => void;

  constructor(page: PageDriver, onLook: (frame: Frame, changed: boolean) => void) {
    this.#page = page;
    this.#onLook = onLook;
  }

  /** Gives the frames that can be asked something now. */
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

  /** Forgets the frames if they were read for another scope and this one is limited. Gives whether it did. */
  narrowTo(scope: string | undefined): boolean {
    const mustForget = scope !== undefined && scope !== this.#scope;
    this.#scope = scope;
    if (!mustForget) return false;
    this.main?.children.clear();
    this.lines = this.lines.filter(({ frame }) => !frame.owner);
    this.#sources = [];
    this.#toldHidden = new WeakSet();
    return true;
  }

  async refresh(intent: Intent, access: Access, isHurried = false): Promise<Frame> {
    const main = await this.mainFrame();
    const how = { ...this.freshness.plan(intent), isHurried };
    this.hidden.clear();
    const isFirst = !main.isRead;
    const putsOff = isFirst && how.mayPutOff && (await main.document.call("isLong"));
    await (putsOff ? this.#look(main, "title", how.arms) : this.#refreshFrame(main, how, access));
    if (isFirst && !putsOff) this.freshness.noteFirstLook();
    const sources = main.family().flatMap(({ lines }) => (lines.length > 0 ? [lines] : []));
    const isSame = sources.length === this.#sources.length && sources.every((lines, at) => lines === this.#sources[at]);
    if (!isSame) this.lines = compose(main, 0);
    this.#sources = sources;
    return main;
  }

  async #refreshFrame(frame: Frame, how: LookPlan, access: Access): Promise<void> {
    const extent = this.freshness.extentFor(frame, how);
    if (extent) {
      const { document, isRead } = frame;
      const parts =
        !isRead || how.discover === "everywhere" ? null : how.discover ? await document.call("takeNewParts") : [];
      if (parts?.length !== 0 && !how.isHurried) await document.discover(parts ?? undefined);
      await this.#look(frame, extent, how.arms);
    }
    const ids = frame.frameIds;
    for (const id of frame.children.keys()) if (!ids.includes(id)) frame.children.delete(id);
    await Promise.all(ids.map((id) => this.#refreshChild(frame, id, how, access)));
  }

  async afterInput(frame: Frame, looks: boolean, action: ActionTime): Promise<Aftermath> {
    const aftermath = await frame.afterInput(looks && frame.isRead, action);
    if (aftermath.look) this.#took(frame, aftermath.look, true);
    return aftermath;
  }

  async #look(frame: Frame, extent: Extent, arms = false): Promise<void> {
    this.#took(frame, await frame.look(extent, arms), arms);
  }

  #took(frame: Frame, { patch }: Look, isArmed: boolean): void {
    this.freshness.noteLook(frame, isArmed);
    this.#onLook(frame, patch !== undefined);
  }

  async #refreshChild(parent: Frame, id: NodeId, how: LookPlan, access: Access): Promise<void> {
    if (parent.stuckChildren.has(id)) return;
    const refreshing = (async (): Promise<void> => {
      try {
        const document = await parent.document.contentOf(id);
        const hiddenPlace = document && (await access.hiddenPlace(document));
        if (hiddenPlace) {
          parent.children.delete(id);
          this.hidden.add(hiddenPlace);
          if (!this.#toldHidden.has(document)) access.withhold("a frame", hiddenPlace);
          this.#toldHidden.add(document);
        } else if (document) await this.#refreshFrame(parent.show(id, document), how, access);
      } catch (error) {
        if (!(error instanceof DocumentGone) && !hasCode(error, "too-large")) throw error;
        parent.children.delete(id);
      }
    })();
    await unlessStuck({ frame: parent, id }, refreshing);
  }
}

/** Undefined if a frame does not answer in time, and then it is left alone until it has. */
export async function unlessStuck<Value>(owner: Frame["owner"], asking: Promise<Value>): Promise<Value | undefined> {
  if (!owner) return asking;
  const answer = await within(
    FRAME_LIMIT_MS,
    asking.then((value) => ({ value })),
  );
  if (answer) return answer.value;
  owner.frame.stuckChildren.add(owner.id);
  const recover = (): boolean => owner.frame.stuckChildren.delete(owner.id);
  asking.then(recover, recover);
  return undefined;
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
