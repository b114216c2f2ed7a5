// Finds any of thousands of known values in a text, in one pass whose time does not depend on how many they are.
import type { Span } from "./spans.ts";

export interface Known {
  value: string;
  /** Words or digits, which count only where they stand by themselves and are spaced as they were typed. */
  isPlain: boolean;
  /** Asked only once the value has been found, since the answer may need a dictionary. */
  isSecret(): boolean;
}

export interface Hit extends Span {
  known: Known;
}

interface Entry {
  /** The value's characters, without gaps and in lower case. */
  key: string;
  spelling: string;
  known: Known;
}

/** A trie that branches only where many keys begin alike, as JWTs do. */
interface Branch {
  entries: Entry[];
  children?: Map<number, Branch>;
}

const HEAD = 4;
const FILTER_BITS = 17;
const MAX_UNBRANCHED = 8;
const ELLIPSIS = 0x2026;
/** No text is cut shorter than this, so an ellipsis after less is the page's own, as in "Search…". */
const MIN_CUT_TEXT = 40;
const MIN_UNMARKED_CUT = 8;
/** This much of a secret before an ellipsis is no coincidence, whoever cut it. */
const SURE_CUT = 12;
/** What folding, wrapping, quoting and forms add to a value or take from it. */
const GAP = /[\s"+\\\u00ad\u200b-\u200d\ue000-\uf8ff]/;
const GAPS = new RegExp(GAP, "g");
const ASCII_GAPS = Uint8Array.from({ length: 128 }, (_, code) => Number(GAP.test(String.fromCharCode(code))));

const isGap = (code: number): boolean => (code < 128 ? ASCII_GAPS[code] === 1 : GAP.test(String.fromCharCode(code)));
const fold = (code: number): number =>
  code < 128 ? (code >= 65 && code <= 90 ? code + 32 : code) : String.fromCharCode(code).toLowerCase().charCodeAt(0);
/** The low byte of each of the last four characters. */
const roll = (head: number, code: number): number => (head << 8) | (code & 255);
const slotOf = (head: number): number => Math.imul(head, 0x9e3779b1) >>> (32 - FILTER_BITS);

export class KnownValues {
  readonly #root: Branch = { entries: [] };
  /** Marks how the keys begin, so that most places in a text are passed over with one look-up. */
  #filter: Uint8Array | undefined;

  add(spelling: string, known: Known): void {
    const key = spelling
      .replace(GAPS, "")
      .replace(/[A-Z]|[^ -~]/g, (one) => String.fromCharCode(fold(one.charCodeAt(0))));
    if (key.length < HEAD) return;
    let head = 0;
    for (let at = 0; at < HEAD; at++) head = roll(head, key.charCodeAt(at));
    this.#filter ??= new Uint8Array(2 ** FILTER_BITS);
    this.#filter[slotOf(head)] = 1;
    insert(this.#root, { key, spelling, known }, 0);
  }

  find(text: string): Hit[] {
    const hits: Hit[] = [];
    const filter = this.#filter;
    if (!filter) return hits;
    const starts = [0, 0, 0, 0];
    let [head, count] = [0, 0];
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (isGap(code)) continue;
      head = roll(head, fold(code));
      starts[count++ % HEAD] = at;
      if (count >= HEAD && filter[slotOf(head)] === 1) this.#matchAt(text, starts[count % HEAD] as number, hits);
    }
    return hits;
  }

  #matchAt(text: string, start: number, hits: Hit[]): void {
    let branch: Branch | undefined = this.#root;
    for (let [at, depth] = [start, 0]; branch; depth++) {
      for (const entry of branch.children && (text.charCodeAt(at) === ELLIPSIS || mayBeCut(text, at))
        ? [firstOf(branch)]
        : branch.entries) {
        const end = entry && endOf(entry.key, depth, text, at);
        if (entry && end && fits(entry, text, start, end)) hits.push(withEdges(entry.known, text, start, end));
      }
      while (at < text.length && isGap(text.charCodeAt(at))) at++;
      branch = at < text.length ? branch.children?.get(fold(text.charCodeAt(at++))) : undefined;
    }
  }
}

function insert(branch: Branch, entry: Entry, depth: number): void {
  if (branch.children && depth < entry.key.length) {
    const child = branch.children.getOrInsertComputed(entry.key.charCodeAt(depth), () => ({ entries: [] }));
    insert(child, entry, depth + 1);
  } else if (branch.entries.push(entry) > MAX_UNBRANCHED && !branch.children) {
    branch.children = new Map();
    for (const one of branch.entries.splice(0)) insert(branch, one, depth);
  }
}

function firstOf({ entries, children }: Branch): Entry | undefined {
  const child = children?.values().next().value;
  return entries[0] ?? (child && firstOf(child));
}

/** Where the rest of a key ends in the text, or where the text was cut in the middle of it. */
function endOf(key: string, from: number, text: string, start: number): number | undefined {
  let at = start;
  for (let index = from; index < key.length; index++, at++) {
    const stop = at;
    while (at < text.length && isGap(text.charCodeAt(at))) at++;
    if (at < text.length && fold(text.charCodeAt(at)) === key.charCodeAt(index)) continue;
    if (text.charCodeAt(at) === ELLIPSIS)
      return index >= SURE_CUT || (index >= HEAD && mayBeCut(text, at)) ? at : undefined;
    // With no ellipsis, a stop at a separator is more likely an id that the secret begins with.
    return index >= MIN_UNMARKED_CUT && /\w\w/.test(key.slice(index - 1, index + 1)) && mayBeCut(text, stop)
      ? stop
      : undefined;
  }
  return at;
}

/** Whether a long text stops there. */
function mayBeCut(text: string, at: number): boolean {
  const stops = at === text.length || text[at] === '"' || text.charCodeAt(at) === ELLIPSIS;
  const before = text.slice(Math.max(at - MIN_CUT_TEXT + 1, 0), at);
  // Among lines, the page's own ellipsis ends a short text in quotes. A text that we cut as a whole ends with ours.
  return stops && at >= MIN_CUT_TEXT && (at >= text.length - 1 || !/\n| "/.test(before));
}

function fits({ spelling, known: { value, isPlain } }: Entry, text: string, start: number, end: number): boolean {
  const found = text.slice(start, end).replace(/"?\n\s*"?/g, "");
  const spacesIn = (one: string): number => one.match(/\s+/g)?.length ?? 0;
  // A page may regroup digits, but "Shop Admin 2027" is not the password "ShopAdmin2027".
  if (spacesIn(found) > spacesIn(spelling) && !/^[\d -]+$/.test(value)) return false;
  if (!isPlain) return true;
  const isInsideWord =
    /[\p{L}\d]$|\d[.,]$/u.test(text.slice(Math.max(start - 2, 0), start)) ||
    /^[\p{L}\d]/u.test(text.slice(end, end + 1));
  const capitals = (one: string): string => one.replace(/\P{Lu}/gu, "");
  return !isInsideWord && (capitals(value).startsWith(capitals(found)) || found === found.toUpperCase());
}

/** A gap at either end of a value is part of it too, if the text has it there. */
function withEdges(known: Known, text: string, start: number, end: number): Hit {
  const [before = "", after = ""] = [/^\++/, /\++$/].map((edge) => edge.exec(known.value)?.[0]);
  return {
    known,
    start: text.endsWith(before, start) ? start - before.length : start,
    end: text.startsWith(after, end) ? end + after.length : end,
  };
}
