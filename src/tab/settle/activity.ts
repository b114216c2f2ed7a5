// What a tab is in the middle of: loading, requests, streams, popups and downloads.
import type { LoadPhase, PageDriver } from "../../drivers/driver.ts";
import { CallSites } from "./call-sites.ts";
import { describeRequest, Requests } from "./requests.ts";
import { Streams } from "./streams.ts";

/** A navigation that was asked for and has not begun by now never will: a `mailto:` link, say. */
const REQUEST_LIFE_MS = 500;

interface Load {
  phase: LoadPhase;
  since: number;
  changedAt: number;
}

export class Activity {
  /** Goes up whenever the tab starts something. */
  starts = 0;
  /** Goes up with each message that the page sends on a socket. */
  messages = 0;
  /** The address that the main frame is on its way to. */
  destination: string | undefined;
  /** When the timer that an answer last named as still going is due. */
  namedDueAt = 0;
  /** What has been learned of the present document's timers. */
  sites = new CallSites();
  readonly requests = new Requests();
  readonly streams = new Streams();

  readonly #frames = new Map<string, Load>();
  readonly #jobs = new Set<{ what: string; since: number }>();
  #main: Load | undefined;

  constructor({ events }: PageDriver, changed: () => void) {
    events.on("request", (request) => {
      if (request.isMainDocument) this.destination = request.url;
      this.streams.add(request);
      if (!this.requests.add(request)) return;
      this.starts++;
      changed();
    });
    events.on("requestChanged", (request) => {
      if (request.endedAt && (this.requests.end(request) || this.streams.end(request))) changed();
    });
    events.on("streamMessage", ({ request, message }) => {
      if (message.direction === "sent") this.messages++;
      this.streams.note(request, message);
    });
    events.on("loading", ({ frame, isMain, phase }) => {
      const now = performance.now();
      const earlier = isMain ? this.#main : this.#frames.get(frame);
      const isNew = phase === "requested" || phase === "started";
      if (isNew) this.starts++;
      const load =
        phase === "stopped" ? undefined : { phase, since: isNew ? now : (earlier?.since ?? now), changedAt: now };
      // A page has loaded only when its frames have.
      if (isMain && !load) this.#frames.clear();
      if (isMain) this.#main = load;
      else if (load) this.#frames.set(frame, load);
      else this.#frames.delete(frame);
      changed();
    });
    events.on("navigated", ({ sameDocument }) => {
      // A change of history in a page that is still loading starts a load that never stops by itself.
      if (sameDocument && this.#main && this.#main.phase !== "committed") this.#main.phase = "parsed";
      if (!sameDocument) Object.assign(this, { sites: new CallSites(), namedDueAt: 0 });
      changed();
    });
  }

  /** Until the new page commits, the old one takes no calls. */
  get isLeaving(): boolean {
    return this.#main?.phase === "started" || (this.#main?.phase === "requested" && isLive(this.#main));
  }

  /** Whether a page that began to load since then has no whole document yet. */
  awaitsDocument(since: number): boolean {
    return (
      this.#main !== undefined && this.#main.since >= since && (this.isLeaving || this.#main.phase === "committed")
    );
  }

  /** For a navigation of our own, which may answer before the browser's first event for it. */
  expectNavigation(): void {
    this.#main = { phase: "requested", since: performance.now(), changedAt: performance.now() };
  }

  /** Returns the function that ends it. */
  begin(what: string): () => void {
    const job = { what, since: performance.now() };
    this.starts++;
    this.#jobs.add(job);
    return () => this.#jobs.delete(job);
  }

  /** What was started since then and is not done. */
  unfinished(since: number, pageUrl: string): string[] {
    const isAwaited = (load?: Load): boolean => load !== undefined && load.since >= since && isLive(load);
    const requests = this.requests.unfinished(since).map((request) => describeRequest(request, pageUrl));
    const jobs = [...this.#jobs].filter((job) => job.since >= since).map(({ what }) => what);
    if (requests.length + jobs.length > 0) return [...requests, ...jobs];
    if (isAwaited(this.#main)) return ["the page"];
    return [...this.#frames.values()].some(isAwaited) ? ["a frame"] : [];
  }
}

function isLive({ phase, changedAt }: Load): boolean {
  return phase !== "requested" || performance.now() - changedAt < REQUEST_LIFE_MS;
}
