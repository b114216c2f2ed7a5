// A tab's console messages, requests and other events, from its first byte, in bounded memory.

import { clip } from "../base/text.ts";
import type { ConsoleMessage, NetworkRequest, StreamMessage } from "../drivers/capture.ts";
import type { Dialog, PageDriver } from "../drivers/driver.ts";
import { type Happening, hasFailed, outcomeOf, relativeUrl } from "./happenings.ts";

const KEPT_ENTRIES = 1000;
const MAX_MESSAGE_LENGTH = 4000;
const REPORTED_PER_KIND = 3;

export interface Entry<Value> {
  /** In order of arrival, across all buffers. */
  id: number;
  /** From the same count, and renewed when a message repeats or a request gets its outcome. */
  latest: number;
  /** Which of the tab's documents it belongs to. */
  page: number;
  value: Value;
  times: number;
}

export type Milestone =
  | { kind: "navigation"; url: string }
  | { kind: "dialog"; dialog: Dialog }
  | { kind: "download"; name: string }
  | { kind: "crash" };

export interface Streamed extends StreamMessage {
  request: NetworkRequest;
}

class Ring<Value> {
  entries: Entry<Value>[] = [];
  readonly #dropped = new Map<number, number>();

  add(entry: Entry<Value>): void {
    this.entries.push(entry);
    const oldest = this.entries.length > KEPT_ENTRIES ? this.entries.shift() : undefined;
    if (oldest) this.#dropped.set(oldest.page, (this.#dropped.get(oldest.page) ?? 0) + oldest.times);
  }

  since(firstPage: number): { entries: Entry<Value>[]; dropped: number } {
    const dropped = [...this.#dropped].reduce((sum, [page, amount]) => (page >= firstPage ? sum + amount : sum), 0);
    return { entries: this.entries.filter(({ page }) => page >= firstPage), dropped };
  }
}

export class Journal {
  readonly console = new Ring<ConsoleMessage>();
  readonly network = new Ring<NetworkRequest>();
  readonly streams = new Ring<Streamed>();
  readonly milestones = new Ring<Milestone>();
  page = 0;

  #lastId = 0;
  #errors = new Map<string, number>();
  #omittedErrors = 0;
  #failures: NetworkRequest[] = [];
  #omittedFailures = 0;
  readonly #counted = new WeakSet<NetworkRequest>();
  readonly #told = new WeakMap<NetworkRequest, { entry: Entry<NetworkRequest>; outcome: string }>();

  constructor({ events }: PageDriver) {
    events.on("console", (message) => this.#log({ ...message, text: keep(message.text) }));
    // The request for a page comes before that page does.
    events.on("request", (request) => {
      const entry = this.#add(this.network, request, this.page + Number(request.isMainDocument));
      this.#told.set(request, { entry, outcome: outcomeOf(request) });
    });
    events.on("requestChanged", (request) => {
      this.#renewIfDecided(request);
      this.#noteIfFailed(request);
    });
    events.on("streamMessage", ({ request, message }) =>
      this.#add(this.streams, { ...message, data: keep(message.data), request }),
    );
    events.on("navigated", ({ url, sameDocument }) => {
      if (!sameDocument) this.page++;
      this.#add(this.milestones, { kind: "navigation", url });
    });
    events.on("dialog", (dialog) => dialog && this.#add(this.milestones, { kind: "dialog", dialog }));
    events.on("download", ({ suggestedName }) => this.#add(this.milestones, { kind: "download", name: suggestedName }));
    events.on("crashed", () => this.#add(this.milestones, { kind: "crash" }));
  }

  get lastId(): number {
    return this.#lastId;
  }

  get hasNews(): boolean {
    return this.#errors.size > 0 || this.#failures.length > 0;
  }

  /** The errors and failed requests that no answer has mentioned yet. */
  takeNews(pageUrl: string): Happening[] {
    const news: Happening[] = this.#failures.map((request) => ({
      kind: "failed-request",
      method: request.method,
      url: relativeUrl(request.url, pageUrl),
      outcome: outcomeOf(request),
    }));
    if (this.#omittedFailures > 0) news.push({ kind: "more", command: "network", omitted: this.#omittedFailures });
    for (const [text, times] of this.#errors) news.push({ kind: "console-error", text, times });
    if (this.#omittedErrors > 0) news.push({ kind: "more", command: "console", omitted: this.#omittedErrors });
    this.#errors = new Map();
    this.#failures = [];
    this.#omittedErrors = this.#omittedFailures = 0;
    return news;
  }

  #add<Value>(ring: Ring<Value>, value: Value, page = this.page): Entry<Value> {
    const id = ++this.#lastId;
    const entry = { id, latest: id, page, value, times: 1 };
    ring.add(entry);
    return entry;
  }

  #renewIfDecided(request: NetworkRequest): void {
    const told = this.#told.get(request);
    if (!told || told.outcome === outcomeOf(request)) return;
    told.outcome = outcomeOf(request);
    told.entry.latest = ++this.#lastId;
  }

  #log(message: ConsoleMessage): void {
    const last = this.console.entries.at(-1);
    if (last?.page === this.page && last.value.text === message.text && last.value.level === message.level) {
      last.times++;
      last.latest = ++this.#lastId;
    } else this.#add(this.console, message);
    if (message.level !== "error") return;
    const times = this.#errors.get(message.text) ?? 0;
    if (times > 0 || this.#errors.size < REPORTED_PER_KIND) this.#errors.set(message.text, times + 1);
    else this.#omittedErrors++;
  }

  #noteIfFailed(request: NetworkRequest): void {
    // The browser asks for an icon whether or not the page has one.
    if (!hasFailed(request) || this.#counted.has(request) || request.url.endsWith("/favicon.ico")) return;
    this.#counted.add(request);
    if (this.#failures.length < REPORTED_PER_KIND) this.#failures.push(request);
    else if (request.isMainDocument) this.#failures.unshift(request);
    else this.#omittedFailures++;
  }
}

/** A slice would keep the whole of a long text alive, so it is copied. */
function keep(text: string): string {
  return text.length > MAX_MESSAGE_LENGTH ? structuredClone(clip(text, MAX_MESSAGE_LENGTH)) : text;
}
