// The difference between what a session last saw and what is there now.
import { isDeepStrictEqual } from "node:util";
import { diffArrays } from "diff";
import { count, linesWithin } from "../../base/text.ts";
import type { Item } from "../../contract/page/api.ts";
import { itemsOf } from "./item-index.ts";
import { needsRef, plainText, showLine, spellLine, tokensOf } from "./lines.ts";
import { asMoveOf, type Move, movesAmong, placeOf } from "./moves.ts";
import type { Refs } from "./refs.ts";
import type { ViewLine } from "./view.ts";

/** A finer difference than this many edits would never be printed. */
const MAX_EDITS = 600;
const REMOVED_TOKENS = 120;
/** More moves than this are a sorting, and then the new order says more. */
const MAX_MOVES = 2;
/** More new controls than this, with no other change beside them, are the old ones rendered again. */
const MAX_RENEWED = 12;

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
  /** Each starts with `+`, `-`, `~` for one that moved, or a space for a control that now belongs to another row. */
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
  readonly #keys = new Map<ViewLine, string>();

  constructor(refs: Refs, before: ViewLine[], after: ViewLine[]) {
    this.before = before;
    this.after = after;
    this.#refs = refs;
    let hasRewrites = false;
    const readAlike = (a: ViewLine, b: ViewLine): boolean => {
      if (a.line === b.line) return true;
      if (this.#keyOf(a) !== this.#keyOf(b)) return false;
      hasRewrites = true;
      return true;
    };
    const hunks = before === after ? [] : hunksBetween(before, after, readAlike);
    const renewed = hasRewrites ? this.#renewed(hunks) : new Set();
    this.#hunks = renewed.size > 0 ? hunksBetween(before, after, (a, b) => !renewed.has(b) && readAlike(a, b)) : hunks;
    const accountedFor = new Set(hasRewrites ? [...before, ...this.#added].map(({ line }) => line) : []);
    this.#outdated = hasRewrites ? after.filter((line) => !accountedFor.has(line.line) && this.#isOutdated(line)) : [];
  }

  get isEmpty(): boolean {
    return this.#hunks.length === 0 && this.#outdated.length === 0;
  }

  /** Whether the lines differ in nothing but their figures. */
  get isOnlyNumbers(): boolean {
    const masked = (lines: ViewLine[]): string => lines.map((line) => this.#keyOf(line).replace(/\d+/g, "0")).join();
    const isAlike = ({ removed, added }: Hunk<ViewLine>): boolean =>
      removed.length === added.length && masked(removed) === masked(added);
    return this.#hunks.every(isAlike);
  }

  get addedTokens(): number {
    return this.#added.reduce((sum, line) => sum + tokensOf(line), 0);
  }

  get #added(): ViewLine[] {
    return this.#hunks.flatMap(({ added }) => added);
  }

  /** Shows as many added lines as fit `budget`, and a few of the removed ones. `subject` names what was acted on. */
  show(budget: number, subject?: string): Changes {
    const moves = this.#moves();
    const isSorted = moves.length > MAX_MOVES;
    const hunks = isSorted ? [this.#span()] : this.#hunks;
    const moved = new Set(
      moves.flatMap(({ from, to, length }) => [
        ...this.before.slice(from, from + length),
        ...(isSorted ? [] : this.after.slice(to, to + length).filter((line) => !this.#isOutdated(line))),
      ]),
    );
    const added = hunks.flatMap((hunk) => hunk.added).filter((line) => !moved.has(line));
    // A control's new line has its ref, which says what it replaces.
    const updated = new Set(added.flatMap((line) => this.#soleControl(line) ?? []));
    const removed = this.#hunks
      .flatMap((hunk) => hunk.removed)
      .filter((line) => !moved.has(line) && !updated.has(this.#soleControl(line) ?? ""));
    const shownAdded = new Set(added.slice(0, linesWithin(added, budget, tokensOf)));
    const shownRemoved = new Set(removed.slice(0, linesWithin(removed, Math.min(budget, REMOVED_TOKENS), tokensOf)));
    const lines = hunks.flatMap((hunk) => {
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
    if (isSorted) lines.unshift("~ in a new order:");
    else lines.push(...moves.map((move) => this.#showMove(move, subject)));
    if (shownRemoved.size < removed.length) lines.push(`- … ${count(removed.length - shownRemoved.size, "more line")}`);
    if (shownAdded.size < added.length) lines.push(`+ … ${count(added.length - shownAdded.size, "more line")}`);
    // Shown without their rows they would pass for seen, so they come only after a whole report.
    else if (this.#outdated.length <= 20) lines.push(...this.#outdated.map((line) => `  ${this.#inContext(line)}`));
    return {
      lines,
      added: this.#added.length,
      removed: this.#hunks.reduce((sum, hunk) => sum + hunk.removed.length, 0),
    };
  }

  #keyOf(line: ViewLine): string {
    return this.#keys.getOrInsertComputed(line, () => spellLine(line.line, (item) => this.#knownRef(line, item), true));
  }

  /**
   * With neither a name nor a ref, a new control reads like the one that was in its place. It counts as new if the
   * lines beside it are, or if there are few such.
   */
  #renewed(hunks: Hunk<ViewLine>[]): Set<ViewLine> {
    const isRenewed = (old: ViewLine, now: ViewLine): boolean =>
      old.line !== now.line &&
      itemsOf(now.line).some(
        (item, at) =>
          item.kind === "control" && !item.name && item.id !== itemsOf(old.line)[at]?.id && !this.#knownRef(now, item),
      );
    const [all, beside] = [new Set<ViewLine>(), new Set<ViewLine>()];
    let [from, to] = [0, 0];
    for (const hunk of [...hunks, undefined]) {
      const kept = this.after.slice(to, to + (hunk?.at ?? this.before.length) - from);
      const flags = kept.map((line, at) => isRenewed(this.before[from + at] as ViewLine, line));
      const [firstOld, lastOld] = [flags.indexOf(false), flags.lastIndexOf(false)];
      for (const [at, line] of kept.entries()) {
        if (!flags[at]) continue;
        all.add(line);
        if ((hunk !== hunks[0] && at < firstOld) || (hunk && at > lastOld)) beside.add(line);
      }
      from += kept.length + (hunk?.removed.length ?? 0);
      to += kept.length + (hunk?.added.length ?? 0);
    }
    return all.size <= MAX_RENEWED ? all : beside;
  }

  #moves(): Move[] {
    const [gone, come] = [new Map<number, string>(), new Map<number, string>()];
    let shift = 0;
    for (const { at, removed, added } of this.#hunks) {
      for (const [index, line] of removed.entries()) gone.set(at + index, this.#keyOf(line));
      for (const [index, line] of added.entries()) come.set(at + shift + index, this.#keyOf(line));
      shift += added.length - removed.length;
    }
    // Where one view gives way to another, the words that they share have not moved.
    const moves = movesAmong(gone, come).filter(({ to }) => plainText((this.after[to] as ViewLine).line) !== "");
    const movedLines = moves.reduce((sum, { length }) => sum + length, 0);
    return come.size - movedLines <= Math.max(movedLines, 4) ? moves : [];
  }

  /** One hunk from the first change to the last. */
  #span(): Hunk<ViewLine> {
    const [first, last] = [this.#hunks[0], this.#hunks.at(-1)] as [Hunk<ViewLine>, Hunk<ViewLine>];
    const following = this.before.length - last.at - last.removed.length;
    const removed = this.#hunks.flatMap((hunk) => hunk.removed);
    return { at: first.at, removed, added: this.after.slice(first.at, this.after.length - following) };
  }

  #showMove(found: Move, subject: string | undefined): string {
    const isSwap =
      this.#hunks.length === 2 && this.#added.length === found.length && this.before.length === this.after.length;
    const move = subject && isSwap ? asMoveOf(subject, found, this.after) : found;
    return `~ ${showLine(this.#refs, this.after[move.to] as ViewLine)} moved ${placeOf(move, this.before, this.after)}`;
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
