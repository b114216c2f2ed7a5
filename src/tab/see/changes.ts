// The difference between what a session last saw and what is there now.
import { isDeepStrictEqual } from "node:util";
import { diffArrays } from "diff";
import { count, linesWithin } from "../../base/text.ts";
import type { Item } from "../../contract/page/api.ts";
import { itemsOf } from "./item-index.ts";
import { needsRef, showLine, spellLine, tokensOf } from "./lines.ts";
import type { Refs } from "./refs.ts";
import type { ViewLine } from "./view.ts";

/** A finer difference than this many edits would never be printed. */
const MAX_EDITS = 600;
const REMOVED_TOKENS = 120;

export interface Hunk<Line> {
  /** Where it starts in the old lines. */
  at: number;
  removed: Line[];
  added: Line[];
}

export function hunksBetween<Line>(before: Line[], after: Line[], same: (a: Line, b: Line) => boolean): Hunk<Line>[] {
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  let end = 0;
  while (start < shortest && same(before[start] as Line, after[start] as Line)) start++;
  while (end < shortest - start && same(before[before.length - 1 - end] as Line, after[after.length - 1 - end] as Line))
    end++;
  const [removed, added] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  if (removed.length + added.length === 0) return [];
  const pieces =
    removed.length * added.length > 0 && diffArrays(removed, added, { comparator: same, maxEditLength: MAX_EDITS });
  if (!pieces) return [{ at: start, removed, added }];

  const hunks: Hunk<Line>[] = [];
  let at = start;
  let open: Hunk<Line> | undefined;
  for (const piece of pieces) {
    if (piece.added || piece.removed) {
      open ??= { at, removed: [], added: [] };
      if (hunks.at(-1) !== open) hunks.push(open);
      open[piece.added ? "added" : "removed"].push(...piece.value);
    } else open = undefined;
    if (!piece.added) at += piece.count;
  }
  return hunks;
}

export interface Changes {
  /** Each starts with `+`, with `-`, or with a space for a control that now belongs to another row. */
  lines: string[];
  added: number;
  removed: number;
}

/** A select that has only had another option chosen need not list them all again. */
function withoutOldOptions(shown: ViewLine, removed: ViewLine[]): ViewLine {
  const [item] = shown.line.parts;
  if (typeof item !== "object" || !item.options) return shown;
  const earlier = removed
    .flatMap(({ line, frame }) => (frame === shown.frame ? itemsOf(line) : []))
    .find(({ id }) => id === item.id);
  if (!isDeepStrictEqual(earlier?.options, item.options)) return shown;
  return { ...shown, line: { ...shown.line, parts: [{ ...item, options: undefined }] } };
}

export class Difference {
  readonly before: ViewLine[];
  readonly after: ViewLine[];
  readonly #refs: Refs;
  readonly #hunks: Hunk<ViewLine>[];
  /** Lines that read the same, but whose refs would now be refused. */
  readonly #outdated: ViewLine[];

  constructor(refs: Refs, before: ViewLine[], after: ViewLine[]) {
    this.before = before;
    this.after = after;
    this.#refs = refs;
    const keys = new Map<ViewLine, string>();
    const keyOf = (line: ViewLine): string => {
      const key = keys.get(line) ?? spellLine(line.line, (item) => this.#knownRef(line, item), true);
      keys.set(line, key);
      return key;
    };
    let hasRewrites = false;
    const readAlike = (a: ViewLine, b: ViewLine): boolean => {
      if (a.line === b.line) return true;
      if (keyOf(a) !== keyOf(b)) return false;
      hasRewrites = true;
      return true;
    };
    this.#hunks = before === after ? [] : hunksBetween(before, after, readAlike);
    const accountedFor = new Set(hasRewrites ? [...before, ...this.#added].map(({ line }) => line) : []);
    this.#outdated = hasRewrites ? after.filter((line) => !accountedFor.has(line.line) && this.#isOutdated(line)) : [];
  }

  get isEmpty(): boolean {
    return this.#hunks.length === 0 && this.#outdated.length === 0;
  }

  get addedTokens(): number {
    return this.#added.reduce((sum, line) => sum + tokensOf(line), 0);
  }

  get #added(): ViewLine[] {
    return this.#hunks.flatMap(({ added }) => added);
  }

  /** Shows as many added lines as fit `budget`, and a few of the removed ones. */
  show(budget: number): Changes {
    const added = this.#added;
    // A control's new line has its ref, which says what it replaces.
    const updated = new Set(added.flatMap((line) => this.#soleControl(line) ?? []));
    const removed = this.#hunks
      .flatMap((hunk) => hunk.removed)
      .filter((line) => !updated.has(this.#soleControl(line) ?? ""));
    const shownAdded = new Set(added.slice(0, linesWithin(added, budget, tokensOf)));
    const shownRemoved = new Set(removed.slice(0, linesWithin(removed, Math.min(budget, REMOVED_TOKENS), tokensOf)));
    const lines = this.#hunks.flatMap((hunk) => {
      const base = hunk.added.reduce((least, { depth }) => Math.min(least, depth), Number.POSITIVE_INFINITY);
      const gone = hunk.removed.filter((line) => shownRemoved.has(line));
      const come = hunk.added.filter((line) => shownAdded.has(line));
      return [
        ...gone.map((line) => `- ${spellLine(line.line, (item) => this.#knownRef(line, item))}`),
        ...come.map(
          (line) =>
            `+ ${" ".repeat(Math.min(line.depth - base, 6))}${showLine(this.#refs, withoutOldOptions(line, hunk.removed))}`,
        ),
      ];
    });
    if (shownRemoved.size < removed.length) lines.push(`- … ${count(removed.length - shownRemoved.size, "more line")}`);
    if (shownAdded.size < added.length) lines.push(`+ … ${count(added.length - shownAdded.size, "more line")}`);
    // Shown without their rows they would pass for seen, so they come only after a whole report.
    else if (this.#outdated.length <= 20) lines.push(...this.#outdated.map((line) => `  ${this.#inContext(line)}`));
    return { lines, added: added.length, removed: this.#hunks.reduce((sum, hunk) => sum + hunk.removed.length, 0) };
  }

  #inContext(line: ViewLine): string {
    const [row] = itemsOf(line.line).flatMap(({ context, role }) => (role === "link" ? [] : (context ?? [])));
    return showLine(this.#refs, line) + (row ? ` in ${JSON.stringify(row.slice(0, 40))}` : "");
  }

  #knownRef({ frame }: ViewLine, item: Item): string | undefined {
    return needsRef(item) ? this.#refs.known(frame, item.id)?.ref : undefined;
  }

  /** Stands for the control that is alone on a line, whether or not it has a ref yet. */
  #soleControl(line: ViewLine): string | undefined {
    const [item, ...rest] = line.line.parts;
    if (typeof item !== "object" || rest.length > 0 || !needsRef(item)) return undefined;
    return this.#knownRef(line, item) ?? `${line.frame.owner?.id} ${item.id}`;
  }

  #isOutdated({ line, frame }: ViewLine): boolean {
    return itemsOf(line).some((item) => {
      const record = this.#refs.known(frame, item.id);
      return record !== undefined && item.name !== "" && this.#refs.isOutdated(record, item);
    });
  }
}
