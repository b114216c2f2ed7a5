// What `read` answers with, and its text. `search` shows the same.
import type { ErrorData } from "../../base/errors.ts";
import { count, quote } from "../../base/text.ts";
import { type Spell, spellError } from "../../contract/catalogue/spelling.ts";
import type { Excerpt } from "../../reading/excerpt.ts";
import { showUrl } from "../../tab/happenings.ts";

export const MAX_URLS = 10;

export interface Reading extends Excerpt {
  url: string;
  title: string;
  type: string;
  file?: string;
  unfinished?: string[];
  /** The input that reads the same again. */
  again: { target?: string; urls?: string[]; find?: string; outline?: boolean; links?: boolean };
}

export type UrlReading = Reading | { url: string; error: ErrorData };

export function renderReading(reading: Reading, spell: Spell): string {
  const { text, page, pages, cut, atFragment, wordsAround, file, unfinished, again, url } = reading;
  if (file) return `a file with no text (${file}): ${spell("download", { target: url })}`;
  const nothing = again.find
    ? `(no section has all of ${quote(again.find)})`
    : again.outline
      ? "(no headings)"
      : "(no text)";
  const lines = [text || nothing];
  if (unfinished) lines.push(`! still loading: ${unfinished.slice(0, 3).join(", ")}`);
  const place = `page ${page} of ${pages}${atFragment ? ", from the URL's fragment" : ""}`;
  if (cut) lines.push(`… the start of ${place}: ${spell("read", { ...again, page: page > 1 ? page : undefined })}`);
  else if (page < pages) lines.push(`… ${place}: ${spell("read", { ...again, page: page + 1 })}`);
  else if (pages > 1) lines.push(`… ${place}${atFragment ? `: ${spell("read", { ...again, page: 1 })}` : ""}`);
  if (wordsAround && page === pages && !cut && !again.outline) {
    lines.push(
      `… ${count(wordsAround, "more word")} around the main content: ${spell("read", { ...again, all: true })}`,
    );
  }
  return lines.join("\n");
}

export function renderUrlReading(reading: UrlReading, spell: Spell): string {
  if ("error" in reading) return `=== ${showUrl(reading.url)}\n! failed: ${spellError(reading.error, spell)}`;
  return `=== ${reading.title ? `${quote(reading.title)} ` : ""}${showUrl(reading.url)}\n${renderReading(reading, spell)}`;
}
