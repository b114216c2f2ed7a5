// Finds the named values in a text: JSON, scripts, GraphQL, addresses, forms, XML and HTML, whole or cut short.
// It does not parse, because these come inside one another and in pieces, and their layout has to stay as it is.
import { unescaped } from "./escapes.ts";
import { type Meaning, meaningOf } from "./names.ts";
import type { Span } from "./spans.ts";

export interface Member extends Span {
  name: string;
  meaning: Meaning;
  /** That of the nearest name around it that suggests a secret. */
  within?: Meaning;
  value: string;
  /** The value with its escapes undone and, in a form, each "+" as a space. */
  asTyped?: string;
  /** A `parameter` is an address's or a form's, and a `bare` value has no quotes, as in a header or a sentence. */
  syntax: "quoted" | "parameter" | "bare";
}

/** Whether to give a member whose name suggests no secret. */
type Wants = (name: string) => boolean;

/** An object that holds a credential is small, and a search for the end of a larger one would be wasted. */
const MAX_CONTAINER = 20_000;
const MAX_NESTING = 8;
const NAME = /(?<![\w.$%[\]-])\[?([\w.$%[\]-]{1,80})(?:["']\]?[ \t]*(?::|=>?)\s*|[ \t]*:\s*|[ \t]+=>?[ \t]*|=)/g;
const QUOTED = /"((?:[^"\\\n]|\\.){0,16384})(?:"|$)|'((?:[^'\\\n]|\\.){0,16384})'|`([^`\n]{0,16384})`/dy;
const STRINGS = /"((?:[^"\\\n]|\\.){0,16384})"(?!\s*:)|"(?:[^"\\\n]|\\.){0,200}"/dg;
const PARAMETER = /[^\s&#"'<>\\?=;]+(?:[=?][^\s&#"'<>\\?=;]*){0,3}/y;
const BARE = /[\w.~+/|%-]+(?::[\w.~+/|%-]+){0,2}=*…?/y;
const ELEMENT =
  /<(?:[\w-]+:)?([\w.-]{1,80})(\s[^<>]{0,2000})?>(?:\s*<!\[CDATA\[([^\]]*)\]\]>|\s*([^<\s](?:[^<]*[^<\s])?)\s*(?=<\/))?/dg;
const ATTRIBUTE = /([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))/dg;
const SECRET_FIELD = /\stype=["']?password|\sautocomplete=["']?[\w -]*(-password|cc-number|cc-csc|one-time-code)/i;
/**
 * A name that is itself a value: a multipart field, `{ name, value }` in either order, a pair in a list or a call, or a
 * path's step. Each comes after a quicker search for a sign of it.
 */
const INDIRECT = [
  [/; name="/, /; name="([^"\r\n]{1,80})"\r?\n(?:[\w-]+: .*\r?\n)*\r?\n([^\r\n]+)/dg],
  [/alue"?:/, /\b(?:name|key)"?:\s*"([^"\n]{1,80})",\s*"?value"?:\s*"((?:[^"\\\n]|\\.)*)"/dgi],
  [/"value":/, /\{\s*"value":\s*"(?=[^"\n]*",\s*"(?:name|key)":\s*"([^"\n]{1,80})")([^"\n]*)/dg],
  [/["'],/, /[[(]\s*["']([\w.-]{1,80})["'],\s*["']([^"'\s]{10,})["']\s*[\])]/dg],
  [/(token|secret)\//, /\/((?:\w+[-_])?(?:token|secret))\/([\w.~-]{10,})/dg],
] as const;

const suggestsSecret = (meaning: Meaning): boolean =>
  meaning !== "other" && meaning !== "identifier" && meaning !== "wrapper";

export function membersOf(text: string, wants: Wants): Member[] {
  const members = [...assignmentsIn(text, wants), ...(text.includes("<") ? elementsIn(text, wants) : [])];
  for (const [sign, pattern] of INDIRECT) {
    if (!sign.test(text)) continue;
    for (const match of matchesOf(pattern, text)) {
      const name = match[1] as string;
      members.push({ name, meaning: meaningOf(name), syntax: "quoted", ...captured(match, 2) });
    }
  }
  return members;
}

/** The strings of JSON that are not names. */
export function stringsIn(text: string, offset = 0): (Span & { value: string })[] {
  return matchesOf(STRINGS, text).flatMap((match) => (match[1] ? captured(match, 1, offset) : []));
}

/** Unlike `matchAll`, this does not copy the pattern, which takes longer than searching a short text. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** The first group from `group` on that took part in the match. */
export function captured(match: RegExpExecArray, group: number, offset = 0): Span & { value: string } {
  const index = match.findIndex((text, at) => at >= group && text !== undefined);
  const [start = 0, end = 0] = match.indices?.[index] ?? [];
  return { start: start + offset, end: end + offset, value: match[index] ?? "" };
}

/** The objects, lists or elements that a search is inside, as far as their names suggest a secret. */
class Containers {
  readonly #open: { meaning: Meaning; end: number }[] = [];

  /** Each container is searched for its end, which text that only opens them would make slow. */
  get isFull(): boolean {
    return this.#open.length >= MAX_NESTING;
  }

  enter(meaning: Meaning, end: number): void {
    this.#open.push({ meaning, end });
  }

  around(at: number): Meaning | undefined {
    while ((this.#open.at(-1)?.end ?? at) < at) this.#open.pop();
    return this.#open.at(-1)?.meaning;
  }
}

function* assignmentsIn(text: string, wants: Wants): Generator<Member> {
  const containers = new Containers();
  for (const { 0: head, 1: name = "", index } of matchesOf(NAME, text)) {
    const [meaning, within, start] = [meaningOf(name), containers.around(index), index + head.length];
    const opener = text[start];
    if (opener === "{" || (opener === "[" && !head.endsWith("="))) {
      const inner = suggestsSecret(meaning) || (meaning === "identifier" && within) ? meaning : undefined;
      if (!inner || containers.isFull) continue;
      const end = endOfContainer(text, start);
      containers.enter(inner, end);
      const isFlatList = opener === "[" && !text.slice(start, end).includes("{");
      for (const item of isFlatList ? stringsIn(text.slice(start, end), start) : [])
        yield { name: "", meaning: "wrapper", within: inner, syntax: "quoted", ...item };
    } else if (suggestsSecret(meaning) || within || wants(name)) {
      const isParameter = head === `${name}=` && (index === 0 || "?&#;".includes(text[index - 1] as string));
      const value = valueAt(text, start, isParameter);
      if (value) yield { name, meaning, within, ...value };
    }
  }
}

function valueAt(text: string, start: number, isParameter: boolean): Omit<Member, "name" | "meaning"> | undefined {
  const [quoted, plain] = [QUOTED, isParameter ? PARAMETER : BARE].map((pattern) => {
    pattern.lastIndex = start;
    return pattern.exec(text);
  });
  const inQuotes = quoted && captured(quoted, 1);
  if (inQuotes) return { ...inQuotes, syntax: "quoted", asTyped: unescaped(inQuotes.value) };
  // What ends a sentence or a Markdown link is no part of the value.
  const written = plain?.[0].replace(isParameter ? /^([^(]*?)\)[.,:]?$|[,]$/ : /()[.:]$/, "$1");
  if (!written) return undefined;
  const [value, asTyped] = [unescaped(written), unescaped(written.replaceAll("+", " "))];
  return { syntax: isParameter ? "parameter" : "bare", start, end: start + written.length, value, asTyped };
}

function endOfContainer(text: string, start: number): number {
  const limit = Math.min(text.length, start + MAX_CONTAINER);
  let [depth, isInString] = [0, false];
  for (let at = start; at < limit; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at;
  }
  return limit;
}

function* elementsIn(text: string, wants: Wants): Generator<Member> {
  const containers = new Containers();
  for (const match of matchesOf(ELEMENT, text)) {
    const { 0: whole, 1: tag = "", 2: attributes = "", index } = match;
    const isNamed = /\s(name|key|id|property|http-equiv)\s*=/i.test(attributes) || tag === "input";
    const given = new Map(
      (isNamed ? matchesOf(ATTRIBUTE, attributes) : []).map((one) => [
        one[1]?.toLowerCase(),
        captured(one, 2, match.indices?.[2]?.[0]),
      ]),
    );
    const label = ["name", "key", "property", "http-equiv", "id"].find((one) => given.has(one));
    // HTML's own <code> holds a sample or a commit.
    const name = label ? (given.get(label)?.value ?? "") : tag === "code" ? "" : tag;
    const meaning = SECRET_FIELD.test(attributes) ? "password" : meaningOf(name);
    const within = containers.around(index);
    const held = given.get("value") ?? given.get("content") ?? ((match[3] ?? match[4]) && captured(match, 3));
    const isField =
      tag === "input" && meaning === "password" && !/\stype=["']?(checkbox|radio|submit|button)/.test(attributes);
    if (held && (suggestsSecret(meaning) || within || wants(name)))
      yield { name, meaning, within, syntax: isField ? "parameter" : "quoted", ...held };
    else if (!held && !label && suggestsSecret(meaning) && !whole.endsWith("/>") && !containers.isFull) {
      const length = text.slice(index, index + MAX_CONTAINER).indexOf(`${tag}>`, whole.length);
      if (length !== -1) containers.enter(meaning, index + length);
    }
  }
}
