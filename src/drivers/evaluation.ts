// What every driver does with a caller's script, and with the value that it gives.
import { Script } from "node:vm";
import { type TillerError, tillerError } from "../base/errors.ts";
import { MAX_VALUE_CHARACTERS } from "../contract/page/api.ts";

export const MAX_DEPTH = 20;
/** How many of a script's last lines and semicolons are tried as the start of its last statement. */
const MAX_CUTS = 50;
/** The page gives this in place of a value that is over the limit. */
const TOO_LARGE = "\0tiller: too large";

export const valueTooLarge = (): TillerError =>
  tillerError("too-large", `The value is over the limit of ${MAX_VALUE_CHARACTERS / 1e6} MB.`, {
    goal: "Ask for a part of it, such as a slice, or have the page save it as a download",
  });

export function unlessTooLarge(value: unknown): { value: unknown } {
  if (value === TOO_LARGE) throw valueTooLarge();
  return { value };
}

/** WebDriver BiDi's form of a value, which CDP calls deep serialization. */
export interface DeepValue {
  type: string;
  value?: unknown;
  /** Each protocol's name for the mark on an object that occurs more than once. */
  internalId?: string;
  weakLocalObjectReference?: number;
}

/** Braces around the whole script mean an object, as in a console. */
export const asExpression = (source: string): string =>
  /^\s*\{[\s\S]*\}\s*$/.test(source) && !source.includes(";") ? `(${source})` : source;

/** Other tools take a function to call, and agents send one out of habit. */
export const isFunctionSource = (source: string): boolean => /^\s*(async\b|function\b|\(.*?\)\s*=>)/s.test(source);

export const inFunction = (body: string): string => `(async () => {${body}\n})()`;

/** Only parses; nothing is run here. */
export function compiles(source: string): boolean {
  try {
    new Script(source);
    return true;
  } catch {
    return false;
  }
}

/** Splits off a script's last statement, if that is an expression. */
export function lastExpression(source: string): { before: string; last: string } | undefined {
  const body = source.replace(/(?<![\s;])[\s;]+$/, "");
  const cuts = [0, ...[...body.matchAll(/[;\n}]/g)].map(({ index }) => index + 1).slice(-MAX_CUTS)];
  for (const cut of cuts) {
    const [before, last] = [body.slice(0, cut), body.slice(cut)];
    const continues = cut > 0 && !/;\s*$/.test(before) && /^\s*[([`+\-/]/.test(last);
    const declares = /^(\s|\/\/.*\n|\/\*[\s\S]*?\*\/)*(\{|((async\s+)?function|class|let)\b)/.test(last);
    // With a declaration in between, what comes before cannot be the head of an `if` or a loop.
    if (continues || declares || !compiles(inFunction(`${before}\nconst $last = (${last}\n);`))) continue;
    // A stray character compiles only inside a comment.
    if (!compiles(inFunction(`${before}#`))) return { before, last };
  }
  return undefined;
}

/** A protocol sends a string as soon as a script gives it, so that has to be measured by the script itself. */
export const withinLimit = (expression: string): string =>
  `((value) => typeof value === "string" && value.length > ${MAX_VALUE_CHARACTERS} ? ${JSON.stringify(TOO_LARGE)} : value)((${expression}\n))`;

/**
 * Copies a value and measures it. Neither protocol looks into a proxy, and the state of Vue, MobX and their kind is
 * nothing else. This is sent as source, so it uses nothing from outside itself.
 */
function measuredCopy(root: unknown, maxDepth: number, limit: number, tooLarge: string): unknown {
  // The protocols wrap each value in about this many characters.
  const WRAPPING = 25;
  let size = -WRAPPING;
  const copy = (value: unknown, depth: number, copies: Map<unknown, { plain: object; size: number }>): unknown => {
    const start = size;
    size += WRAPPING + (typeof value === "string" ? value.length : (copies.get(value)?.size ?? 0));
    if (typeof value !== "object" || value === null || depth > maxDepth || size > limit) return value;
    if (copies.has(value)) return copies.get(value)?.plain;
    try {
      const isList = Array.isArray(value) || value instanceof Set;
      const isMap = value instanceof Map;
      if (!isList && !isMap && Object.prototype.toString.call(value) !== "[object Object]") return value;
      const entry = { plain: isList ? [] : Object.create(null), size: 0 };
      copies.set(value, entry);
      for (const item of isList || isMap ? value : Object.entries(value)) {
        if (size > limit) break;
        if (!isList) size += `${item[0]}`.length;
        entry.plain[isList ? entry.plain.length : item[0]] = copy(isList ? item : item[1], depth + 1, copies);
      }
      entry.size = size - start;
      return entry.plain;
    } catch {
      // A revoked proxy throws at any use, and so may a getter.
      return value;
    }
  };
  try {
    const copied = copy(root, 0, new Map());
    return size > limit ? tooLarge : copied;
  } catch {
    // The page has put something of its own in the place of `Map`.
    return root;
  }
}

/** The source of a function that takes a script's value, or calls it, and gives what is to cross the protocol. */
export const reader = (isCalled: boolean): string => `async (held) =>
  (${measuredCopy})(await held${isCalled ? "()" : ""}, ${MAX_DEPTH}, ${MAX_VALUE_CHARACTERS}, ${JSON.stringify(TOO_LARGE)})`;

/** Unlike the page's own `JSON.stringify`, this cannot be replaced by the page, and knows maps, sets and nodes. */
export function asJson(root: DeepValue): unknown {
  const finished = new Map<number | string, unknown>();
  const convert = (deep: DeepValue): unknown => {
    const reference = deep.weakLocalObjectReference ?? deep.internalId;
    if (reference !== undefined && deep.value === undefined) return finished.get(reference) ?? "[circular]";
    const json = convertOwn(deep);
    if (reference !== undefined) finished.set(reference, json);
    return json;
  };
  const convertOwn = ({ type, value }: DeepValue): unknown => {
    if (type === "undefined" || type === "null") return null;
    if (value === undefined) return `[${type}]`;
    const { localName, nodeValue, pattern, flags = "" } = value as Record<string, string | undefined>;
    if (type === "node") return localName ? `<${localName}>` : (nodeValue ?? "[node]");
    if (type === "regexp") return `/${pattern}/${flags}`;
    if (type === "object" || type === "map") {
      const entries = value as [string | DeepValue, DeepValue][];
      return Object.fromEntries(
        entries.map(([key, item]) => [typeof key === "string" ? key : convert(key), convert(item)]),
      );
    }
    if (Array.isArray(value)) return value.map(convert);
    return typeof value === "object" ? `[${type}]` : value;
  };
  return convert(root);
}
