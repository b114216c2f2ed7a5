// A session's refs: which element each one means, and how that element looked when the session last saw it.
import type { Item, NodeId } from "../../contract/page/api.ts";
import type { Frame, Handle } from "./frame.ts";
import type { Placed } from "./item-index.ts";

/** Past this many in one document, refs whose elements are no longer shown are forgotten. */
const MAX_REFS_PER_FRAME = 50_000;

export interface RefRecord {
  readonly ref: string;
  readonly frame: Frame;
  id: NodeId;
  seen: Item;
  /** Set if nothing else on the page could have been taken for it, so that its twin can take its place. */
  seenAlone?: Placed;
}

export class Refs {
  #next: number;
  readonly #byRef = new Map<string, RefRecord>();
  readonly #byFrame = new Map<Frame, Map<NodeId, RefRecord>>();
  #shown = new Map<RefRecord, Pick<RefRecord, "seen" | "seenAlone">>();

  constructor(first: number) {
    this.#next = first;
  }

  get next(): number {
    return this.#next;
  }

  recordOf(ref: string): RefRecord | undefined {
    return this.#byRef.get(ref);
  }

  known(frame: Frame, id: NodeId): RefRecord | undefined {
    return this.#byFrame.get(frame)?.get(id);
  }

  /** The ref to print for an element. The session counts as having seen it once the answer is sent. */
  show({ frame, item }: Handle): string {
    const placed = frame.placed(item.id);
    const sight = { seen: item, seenAlone: placed && frame.soleTwinOf(placed) };
    let record = this.known(frame, item.id);
    if (record) this.#shown.set(record, sight);
    else {
      record = { ref: `@e${this.#next++}`, frame, id: item.id, ...sight };
      this.#byRef.set(record.ref, record);
      const records = this.#byFrame.get(frame) ?? new Map<NodeId, RefRecord>();
      this.#byFrame.set(frame, records.set(item.id, record));
    }
    return record.ref;
  }

  /** Whether the ref would be refused, even after what this answer shows so far. */
  isOutdated(record: RefRecord, now: Item): boolean {
    return hasChanged(this.#shown.get(record)?.seen ?? record.seen, now);
  }

  /** For lines that the caller did not ask for and may not read: an element that has changed is still refused once. */
  showInPassing<Result>(show: () => Result): Result {
    const shownBefore = this.#shown;
    this.#shown = new Map();
    const result = show();
    this.#shown = shownBefore;
    return result;
  }

  /** Not sooner: the later steps of a batch were written before its earlier ones answered. */
  answerSent(): void {
    for (const [record, sight] of this.#shown) Object.assign(record, sight);
    this.#shown.clear();
    for (const [frame, records] of this.#byFrame) {
      const isGone = frame.document.gone;
      if (!isGone && records.size <= MAX_REFS_PER_FRAME) continue;
      for (const [id, record] of records) {
        if (!isGone && frame.placed(id)) continue;
        records.delete(id);
        if (record.id === id) this.#byRef.delete(record.ref);
      }
      if (isGone) this.#byFrame.delete(frame);
    }
  }

  /** Moves each ref whose element was replaced on to its unmistakable twin. */
  followTwins(frame: Frame): void {
    const records = this.#byFrame.get(frame);
    for (const [id, record] of [...(records ?? [])]) {
      if (record.id !== id || !record.seenAlone || frame.placed(id)) continue;
      const twin = frame.soleTwinOf(record.seenAlone);
      if (!twin || twin.item.id < id || records?.has(twin.item.id)) continue;
      // The old id stays known, for the lines that the next change report compares with.
      record.id = twin.item.id;
      records?.set(record.id, record);
    }
  }
}

/** A drawn caret blinks, and some pages put a control's state in its name. Neither makes it another control. */
const PASSING = /\s*([▁▌▍▎▏█▋▊▉❙❚▮]|[_|]$|\((un|not )?(selected|current|active|checked|expanded|collapsed)\))/gi;
const lasting = (text: string): string => text.replace(PASSING, "").trim();

/** A row that has only gained text, such as an error under a field, is still the same row. */
export function hasChanged(seen: Item, now: Item): boolean {
  if (seen === now || seen.kind !== "control") return false;
  const after = now.context?.map(lasting);
  return (
    lasting(seen.name) !== lasting(now.name) ||
    (seen.context ?? []).some((text) => after && !after.includes(lasting(text)))
  );
}
