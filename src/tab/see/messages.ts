// The messages that a tab's documents have shown and taken away since the session last saw them.
import { clip, count, quote } from "../../base/text.ts";
import type { Message } from "../../contract/page/api.ts";
import type { Access } from "../access/access.ts";
import { hunksBetween } from "./changes.ts";
import type { Frame } from "./frame.ts";
import { plainText } from "./lines.ts";
import type { ViewLine } from "./view.ts";

const MAX_KEPT = 100;
const MAX_TOLD = 4;
const SHOWN_LENGTH = 200;
/** Such a text only stands in for the outcome that follows it. */
const PROGRESS =
  /^[^.!:]{1,40}(…|\.\.\.)[\s\d%]*$|^((up)?loading|saving|sending|fetching|searching|processing|checking|please wait)\b(?!.*(fail|error|not)).{0,30}$/i;

const essence = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

interface Comparison {
  before: ViewLine[];
  after: ViewLine[];
  /** Leaves out what was only text on the page, such as the placeholders of one that is loading. */
  onlyAnnounced: boolean;
}

export class Messages {
  #noted: (Message & { frame: Frame; url: string })[] = [];
  /** These were showing at an answer, so they do not count as missed when they go. */
  readonly #seen = new Set<string>();

  note(frame: Frame): void {
    if (!frame.latest?.messages) return;
    const { messages, url } = frame.latest;
    this.#noted = [...this.#noted, ...messages.map((message) => ({ ...message, frame, url }))].slice(-MAX_KEPT);
  }

  forget(): void {
    if (this.#seen.size > MAX_KEPT) this.#seen.clear();
    for (const { text, isShowing, frame } of this.#noted) {
      if (isShowing && !frame.document.gone) this.#seen.add(text);
      else this.#seen.delete(text);
    }
    this.#noted = [];
  }

  /** Gives the texts that neither the lines before nor those after hold. */
  take(access: Access, { before, after, onlyAnnounced }: Comparison): string[] {
    const seen = new Set(this.#seen);
    const missed = this.#noted.filter(({ text, isShowing }) => isShowing || !seen.delete(text));
    const gone = missed.filter(
      ({ text, isAnnounced, isShowing, frame, url }) =>
        (!isShowing || frame.document.gone) &&
        (isAnnounced || !onlyAnnounced) &&
        !PROGRESS.test(text) &&
        !access.excludes(url),
    );
    this.forget();
    if (gone.length === 0) return [];
    const changed = hunksBetween(before, after, (a, b) => a.line === b.line)
      .flatMap(({ removed, added }) => [...removed, ...added])
      .map(({ line }) => essence(plainText(line)))
      .join("");
    const isKnown = ({ text, hasFaded }: Message): boolean => {
      // Its other lines may be buttons, which go by other names there.
      const longest = text.split("\n").reduce((one, other) => (other.length > one.length ? other : one));
      const main = essence(longest);
      return changed.includes(main) || (!hasFaded && after.some(({ line }) => line.parts.includes(longest)));
    };
    const texts = gone.flatMap((one) => (isKnown(one) ? [] : one.text.replace(/\s*\n\s*/g, " ")));
    return [...new Set(texts)].filter((text, _, all) => !all.some((other) => other !== text && other.includes(text)));
  }
}

export function showMessages(texts: string[]): string[] {
  const lines = texts.slice(-MAX_TOLD).map((text) => `came and went: ${quote(clip(text, SHOWN_LENGTH))}`);
  const omitted = texts.length - lines.length;
  return omitted > 0 ? [`came and went: ${count(omitted, "earlier message")}`, ...lines] : lines;
}
