// A tab's console messages, requests and other events, from its first byte, in bounded memory.
import { clip } from "../base/text.ts";
import type { ConsoleMessage, NetworkRequest, StreamMessage } from "../drivers/capture.ts";
import type { Dialog, PageDriver } from "../drivers/driver.ts";
import type { Access } from "./access/access.ts";
import { type Happening, hasFailed, outcomeOf, relativeUrl } from "./happenings.ts";
import { isIncidental } from "./other-sites.ts";

const KEPT_ENTRIES = 1000;
const KEPT_PAGES = 1000;
const MAX_MESSAGE_LENGTH = 4000;
const REPORTED_PER_KIND = 3;
const NAMED_TYPES = new Set(["image", "font", "script", "stylesheet"]);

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
  #dropped = new Map<number, number>();

  add(entry: Entry<Value>): void {
    this.entries.push(entry);
    const oldest = this.entries.length > KEPT_ENTRIES ? this.entries.shift() : undefined;
    if (oldest) this.#dropped.set(oldest.page, (this.#dropped.get(oldest.page) ?? 0) + oldest.times);
  }

  since(firstPage: number): { entries: Entry<Value>[]; dropped: number } {
    const dropped = [...this.#dropped].reduce((sum, [page, amount]) => (page >= firstPage ? sum + amount : sum), 0);
    return { entries: this.entries.filter(({ page }) => page >= firstPage), dropped };
  }

  filter(keeps: (entry: Entry<Value>) => boolean): Ring<Value> {
    const copy = new Ring<Value>();
    copy.entries = this.entries.filter(keeps);
    copy.#dropped = this.#dropped;
    return copy;
  }
}

/** The logs as one caller may see them. */
export type Logs = Pick<Journal, "console" | "network" | "streams" | "milestones" | "page">;

/** An error or a failed request that no answer has mentioned yet. */
interface Fault {
  page: number;
  from: string | undefined;
  what: ConsoleMessage | NetworkRequest;
  times: number;
}

const originOf = (url: string | undefined): string => URL.parse(url ?? "")?.origin ?? "";

export class Journal {
  readonly console = new Ring<ConsoleMessage>();
  readonly network = new Ring<NetworkRequest>();
  readonly streams = new Ring<Streamed>();
  readonly milestones = new Ring<Milestone>();
  page = 0;

  #lastId = 0;
  readonly #pageUrls = new Map<number, string>([[0, "about:blank"]]);
  readonly #frameOrigins = new Map<number, Set<string>>();
  readonly #faults = new Map<string | NetworkRequest, Fault>();
  /** How many faults came while too many were waiting to be told. */
  #overflow = { console: 0, network: 0 };
  readonly #counted = new WeakSet<NetworkRequest>();
  readonly #told = new WeakMap<NetworkRequest, { entry: Entry<NetworkRequest>; outcome: string }>();

  constructor({ events }: PageDriver) {
    events.on("console", (message) => this.#log({ ...message, text: keep(message.text) }));
    // The request for a page comes before that page does.
    events.on("request", (request) => {
      const entry = this.#add(this.network, request, this.page + Number(request.isMainDocument));
      this.#told.set(request, { entry, outcome: outcomeOf(request) });
      if (request.type === "document" && !request.isMainDocument)
        this.#frameOrigins.getOrInsert(this.page, new Set()).add(originOf(request.url));
    });
    events.on("requestChanged", (request) => {
      this.#renewIfDecided(request);
      this.#noteIfFailed(request);
    });
    events.on("streamMessage", ({ request, message }) =>
      this.#add(this.streams, { ...message, data: keep(message.data), request }),
    );
    events.on("navigated", ({ url, sameDocument }) => {
      if (!sameDocument) this.#pageUrls.set(++this.page, url);
      for (const known of [this.#pageUrls, this.#frameOrigins]) known.delete(this.page - KEPT_PAGES);
      this.#add(this.milestones, { kind: "navigation", url });
    });
    events.on("dialog", (dialog) => dialog && this.#add(this.milestones, { kind: "dialog", dialog }));
    events.on("download", ({ suggestedName }) => this.#add(this.milestones, { kind: "download", name: suggestedName }));
    events.on("crashed", () => this.#add(this.milestones, { kind: "crash" }));
  }

  get lastId(): number {
    return this.#lastId;
  }

  /** Gives the origins of the frames that the page has loaded, whether they are shown or not. */
  frameOrigins(): string[] {
    return [...(this.#frameOrigins.get(this.page) ?? [])];
  }

  /** Leaves out what came from pages and frames that the caller may not use. */
  visibleTo(access: Access): Logs {
    if (!access.scope) return this;
    return {
      page: this.page,
      console: this.console.filter(({ page, value }) => this.#shows(access, page, value.location?.url)),
      network: this.network.filter(({ page, value }) => this.#shows(access, page, value.url)),
      streams: this.streams.filter(({ page, value }) => this.#shows(access, page, value.request.url)),
      milestones: this.milestones.filter(({ page }) => this.#shows(access, page)),
    };
  }

  hasNews(access: Access): boolean {
    return this.#faults.values().some((fault) => this.#shows(access, fault.page, fault.from) && !this.#folds(fault));
  }

  /** Gives the errors and failed requests that no answer has mentioned yet. Those that this caller may not see wait. */
  takeNews(pageUrl: string, access: Access): Happening[] {
    const errors = new Map<string, number>();
    const failures: NetworkRequest[] = [];
    const omitted = access.scope ? { console: 0, network: 0 } : this.#overflow;
    if (!access.scope) this.#overflow = { console: 0, network: 0 };
    const [folded, faults] = this.#takeFaults(access);
    for (const { what, times } of faults) {
      if ("text" in what) {
        const { text } = what;
        if (errors.has(text) || errors.size < REPORTED_PER_KIND) errors.set(text, (errors.get(text) ?? 0) + times);
        else omitted.console += times;
      } else if (failures.length < REPORTED_PER_KIND) failures.push(what);
      else if (what.isMainDocument) failures.unshift(what);
      else omitted.network++;
    }
    const more = (command: "console" | "network"): Happening[] =>
      omitted[command] > 0 ? [{ kind: "more", command, omitted: omitted[command] }] : [];
    return [
      ...failures.map(
        (request): Happening => ({
          kind: "failed-request",
          method: request.method,
          url: relativeUrl(request.url, pageUrl),
          outcome: outcomeOf(request),
        }),
      ),
      ...more("network"),
      ...[...errors].map(([text, times]): Happening => ({ kind: "console-error", text, times })),
      ...more("console"),
      ...(folded.length > 0 ? [foldedLine(folded)] : []),
    ];
  }

  /** Gives the requests that fold into one line, and the faults that each get their own. */
  #takeFaults(access: Access): [folded: NetworkRequest[], others: Fault[]] {
    const shown = [...this.#faults].filter(([, { page, from }]) => this.#shows(access, page, from));
    for (const [key] of shown) this.#faults.delete(key);
    const faults = shown.map(([, fault]) => fault);
    const folded = faults.flatMap((fault) => ("text" in fault.what || !this.#folds(fault) ? [] : fault.what));
    // One line is one line, and the address of a library that the page lacks says more than a count.
    if (folded.length === 1 && !/image|font|ping|other/.test(folded[0]?.type ?? "")) return [[], faults];
    const isEcho = ({ source, text }: ConsoleMessage): boolean =>
      source !== "console" && folded.some(({ url }) => text.includes(url.slice(0, 200)));
    return [folded, faults.filter(({ what }) => ("text" in what ? !isEcho(what) : !folded.includes(what)))];
  }

  #folds({ page, what }: Fault): boolean {
    return !("text" in what) && isIncidental(what, this.#pageUrls.get(page) ?? what.url);
  }

  /** `from` is the address of what was requested, or of the script that logged. */
  #shows(access: Access, page: number, from?: string): boolean {
    if (!access.scope) return true;
    const origin = originOf(from);
    const isFromHiddenFrame = this.#frameOrigins.get(page)?.has(origin) && access.excludes(origin);
    return !isFromHiddenFrame && !access.excludes(this.#pageUrls.get(page) ?? from ?? "");
  }

  #noteFault(key: string | NetworkRequest, fault: Omit<Fault, "times">): void {
    if (this.#faults.size < KEPT_ENTRIES || this.#faults.has(key))
      this.#faults.getOrInsert(key, { ...fault, times: 0 }).times++;
    else this.#overflow[typeof key === "string" ? "console" : "network"]++;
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
    const { text, level, location } = message;
    const { page } = this;
    const last = this.console.entries.at(-1);
    const origin = originOf(location?.url);
    const isSame = last?.value.text === text && last.value.level === level;
    if (isSame && last.page === page && originOf(last.value.location?.url) === origin) {
      last.times++;
      last.latest = ++this.#lastId;
    } else this.#add(this.console, message);
    if (level === "error") this.#noteFault(`${page} ${origin} ${text}`, { page, from: location?.url, what: message });
  }

  #noteIfFailed(request: NetworkRequest): void {
    // The browser asks for an icon whether or not the page has one.
    if (!hasFailed(request) || this.#counted.has(request) || request.url.endsWith("/favicon.ico")) return;
    this.#counted.add(request);
    const page = this.#told.get(request)?.entry.page ?? this.page;
    this.#noteFault(request, { page, from: request.url, what: request });
  }
}

function foldedLine(requests: NetworkRequest[]): Happening {
  const byType = Map.groupBy(requests, ({ type }) => (NAMED_TYPES.has(type) ? type : "request"));
  return { kind: "other-sites", failed: Object.fromEntries([...byType].map(([type, { length }]) => [type, length])) };
}

/** A slice would keep the whole of a long text alive, so it is copied. */
function keep(text: string): string {
  return text.length > MAX_MESSAGE_LENGTH ? structuredClone(clip(text, MAX_MESSAGE_LENGTH)) : text;
}
