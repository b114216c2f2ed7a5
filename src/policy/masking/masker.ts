// Masks the parts of one answer or one file, and counts the places.

import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { mapStrings } from "../../base/strings.ts";
import { count } from "../../base/text.ts";
import type { HeaderMap } from "../../drivers/capture.ts";
import { matchesOf } from "./members.ts";
import type { Reading, Secrets } from "./secrets.ts";
import { OPAQUE_CANDIDATE, shapeOf } from "./shape.ts";
import { hide, MASK, type Span } from "./spans.ts";

/** What a command's data holds under these keys is in Tiller's own words. */
const OUR_KEYS = new Set(
  "lines outline controls notes warnings unfinished focused under kind state cause goal error.message error.code".split(
    " ",
  ),
);

export class Masker {
  places = 0;
  readonly #secrets: Secrets;
  readonly #isComplete: boolean;

  /** Unless the secrets are `complete`, as when a response cannot be read, whatever looks like a token is hidden. */
  constructor(secrets: Secrets, isComplete = true) {
    this.#secrets = secrets;
    this.#isComplete = isComplete;
  }

  text(text: string, reading?: Reading): string {
    return this.#hide(text, this.#spansIn(text, reading));
  }

  /** Each secret is overwritten with as many bytes, since a binary format may state its length. */
  bytes(bytes: Buffer): Buffer {
    const text = bytes.toString("latin1");
    const spans = this.#spansIn(text);
    this.places += hide(text, spans).places;
    return spans.reduce((copy, { start, end }) => copy.fill("*", start, end), Buffer.from(bytes));
  }

  /** For lines of Tiller's own, which may name a file. */
  ours(text: string): string {
    const spans = this.#spansIn(text, { isOurs: true });
    return this.#hide(
      text,
      spans.filter((span) => !isInPath(text, span)),
    );
  }

  headers(headers: HeaderMap): HeaderMap {
    const masked = Object.entries(headers).map(([name, text]) => [
      name,
      this.#hide(text, this.#secrets.spansInHeader(name, text)),
    ]);
    return Object.fromEntries(masked);
  }

  /** For a command's data, whose keys are Tiller's. Texts that Tiller has `rendered` are in its own words. */
  data<Data>(data: Data, rendered?: ReadonlySet<string>): Data {
    const copy = (item: unknown, key: string): unknown => {
      if (typeof item === "string")
        return OUR_KEYS.has(key) || rendered?.has(item) ? this.ours(item) : this.#unlessFile(item);
      if (Array.isArray(item)) return (key === "lines" && this.#lines(item)) || item.map((one) => copy(one, key));
      if (typeof item !== "object" || item === null) return item;
      const entries = Object.entries(item).map(([name, one]) => [
        /^[a-z]+$/i.test(name) ? name : this.text(name),
        copy(one, key === "error" ? `error.${name}` : name),
      ]);
      return Object.fromEntries(entries);
    };
    return this.untilComplete(() => copy(data, "") as Data);
  }

  /** For a value that the page made, whose keys are names like any other. */
  value<Value>(value: Value): Value {
    if (value && typeof value === "object") this.#secrets.addFromText(JSON.stringify(value), "page");
    const maskOne = (text: string, key: string): string =>
      key && this.#secrets.isSecretUnder(key, text)
        ? this.#hide(text, [{ start: 0, end: text.length }])
        : this.text(text);
    return this.untilComplete(() => mapStrings(value, maskOne, (key) => this.text(key)) as Value);
  }

  /** How many places that work masks. */
  count(mask: () => unknown): number {
    const before = this.places;
    mask();
    return this.places - before;
  }

  /** Masks again if a later part named a token, which an earlier one may have shown. */
  untilComplete<Result>(mask: () => Result): Result {
    const [{ version }, { places }] = [this.#secrets, this];
    const result = mask();
    if (this.#secrets.version === version) return result;
    this.places = places;
    return mask();
  }

  /** A long text is wrapped over lines, and a secret in it may be too. */
  #lines(lines: unknown[]): string[] | undefined {
    if (!lines.every((line) => typeof line === "string" && !line.includes("\n"))) return undefined;
    const masked = this.ours(lines.join("\n")).split("\n");
    return masked.length === lines.length ? masked : undefined;
  }

  #unlessFile(text: string): string {
    const spans = this.#spansIn(text);
    return spans.length > 0 && !isFile(text) ? this.#hide(text, spans) : text;
  }

  #spansIn(text: string, reading?: Reading): Span[] {
    const spans = this.#secrets.spansIn(text, reading);
    if (this.#isComplete) return spans;
    const suspects = matchesOf(OPAQUE_CANDIDATE, text).filter(([word]) => shapeOf(word) === "random");
    // The letter after a backslash belongs to that escape.
    return [
      ...spans,
      ...suspects.map(({ 0: word, index }) => ({
        start: index + Number(text[index - 1] === "\\"),
        end: index + word.length,
      })),
    ];
  }

  #hide(text: string, spans: Span[]): string {
    const needed = spans.filter(({ start, end }) => text.slice(start, end) !== MASK);
    if (needed.length === 0) return text;
    const hidden = hide(text, needed);
    this.places += hidden.places;
    return hidden.text;
  }
}

/** The line that tells what masking did to a file. */
export function maskingNote(places = 0): string[] {
  return places > 0 ? [`! secrets are masked in ${count(places, "place")} of the file`] : [];
}

/** A file's path is of no use unless it is whole. Names that a page chooses are masked before a file gets them. */
const isFile = (text: string): boolean => isAbsolute(text) && existsSync(text);

function isInPath(text: string, { start, end }: Span): boolean {
  const before = /[^\s"]*$/.exec(text.slice(Math.max(start - 1000, 0), start))?.[0];
  const after = /^[^\s"]*/.exec(text.slice(end, end + 1000))?.[0].replace(/[.,:;)]$/, "");
  return isFile(`${before}${text.slice(start, end)}${after}`);
}
