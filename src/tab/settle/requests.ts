// The requests that an action may have to wait for, told apart from the page's own polling.
import { CALL_LAG_MS, type RequestCall, type Scheduled } from "../../contract/page/work.ts";
import type { NetworkRequest } from "../../drivers/capture.ts";
import { relativeUrl, showUrl } from "../happenings.ts";

const AWAITED_TYPES = new Set(["document", "fetch", "xhr", "script", "stylesheet"]);
/** A page that has not begun to read a body by now is taken to want none of it. */
const UNREAD_MS = 400;
/** The page's clock counts whole milliseconds. */
const CLOCK_ERROR_MS = 2;
/** A long poll is held for at least this long, and is renewed at once. */
const HELD_MS = 250;
const RENEWAL_MS = 100;
const REMEMBERED = 200;

interface Tracked {
  /** The last request for the same path, if it has not failed. Only a request that repeats one can be a poll. */
  repeats?: NetworkRequest;
  /** The start of the action that it was found to be no part of. */
  apartFrom?: number;
  isRead?: boolean;
}

export class Requests {
  /** By the browser's wall clock. */
  latestWallTime = 0;

  readonly #open = new Map<NetworkRequest, Tracked>();
  readonly #pictures = new Set<NetworkRequest>();
  readonly #lastByPath = new Map<string, NetworkRequest>();
  #recent: NetworkRequest[] = [];
  #lastNewEndedAt = 0;
  #pageAskedAt = 0;

  /** False if it is of a kind that is never waited for. */
  add(request: NetworkRequest): boolean {
    this.latestWallTime = Math.max(this.latestWallTime, request.wallTime ?? 0);
    if (request.isMainDocument) {
      this.#pageAskedAt = request.startedAt;
      this.#lastByPath.clear();
    }
    if (request.type === "image") this.#pictures.add(request);
    if (!AWAITED_TYPES.has(request.type)) return false;
    if (this.#recent.push(request) > REMEMBERED) this.#recent.shift();
    const path = `${request.method} ${request.url.split("?")[0]}`;
    const last = this.#lastByPath.get(path);
    const hasFailed = last?.failure !== undefined || last?.cancelled || (last?.status ?? 0) >= 400;
    this.#open.set(request, { repeats: isCalled(request) && !hasFailed ? last : undefined });
    this.#lastByPath.delete(path);
    this.#lastByPath.set(path, request);
    if (this.#lastByPath.size > REMEMBERED) this.#lastByPath.delete(this.#lastByPath.keys().next().value as string);
    return true;
  }

  /** False if it was not being followed. */
  end(request: NetworkRequest): boolean {
    this.#pictures.delete(request);
    const tracked = this.#open.get(request);
    if (tracked && !tracked.repeats) this.#lastNewEndedAt = performance.now();
    return this.#open.delete(request);
  }

  /** Learns from a document which open requests it would have made without the action, and which it is reading. */
  trace(since: number, { calls, read }: Pick<Scheduled, "calls" | "read">): void {
    const callers = callersOf(this.#recent.filter(isCalled), calls);
    for (const [request, tracked] of this.#open) {
      tracked.isRead ||= request.status !== undefined && read.includes(request.url);
      const by = callers.get(request);
      if (!tracked.repeats || by === "action") continue;
      if (by === "page" || renews(request, tracked.repeats, since, this.#pageAskedAt >= since))
        tracked.apartFrom = since;
    }
  }

  unfinished(since: number): NetworkRequest[] {
    const now = performance.now();
    return [...this.#open].flatMap(([request, { apartFrom, isRead }]) => {
      const { startedAt, endsOnlyIfRead, lastHeardAt = now } = request;
      const isUnwanted = endsOnlyIfRead && !isRead && now - lastHeardAt > UNREAD_MS;
      return startedAt >= since && apartFrom !== since && !isUnwanted && !isOpaque(request) ? request : [];
    });
  }

  /** Whether a request is open whose content no script can use. Only its end can lead to anything. */
  hasOpaqueSince(since: number): boolean {
    const opaque = [...this.#pictures, ...this.#open.keys().filter(isOpaque)];
    return opaque.some(({ startedAt }) => startedAt >= since);
  }

  /** Whether any request has ended since then that cannot have been a poll. */
  hasEndedSince(time: number): boolean {
    return this.#lastNewEndedAt >= time;
  }

  /** The scripts that had been asked for by that time, and had not arrived. */
  scriptsLoadingAt(time: number): NetworkRequest[] {
    return this.#recent.filter(
      ({ type, startedAt, endedAt = Infinity }) => type === "script" && startedAt < time && endedAt > time,
    );
  }
}

const isCalled = ({ type }: NetworkRequest): boolean => type === "fetch" || type === "xhr";

/** Analytics go to other sites this way. */
function isOpaque({ type, detail }: NetworkRequest): boolean {
  if (type !== "fetch") return false;
  const headers = Object.entries(detail?.wire().sent ?? {}).map(([name, value]) => `${name.toLowerCase()}: ${value}`);
  return headers.includes("sec-fetch-mode: no-cors") && headers.includes("sec-fetch-site: cross-site");
}

/** Requests begin in the order of their calls, so each goes with the earliest call that has none yet. */
function callersOf(requests: NetworkRequest[], calls: RequestCall[]): Map<NetworkRequest, RequestCall["by"]> {
  const unmatched = calls.toSorted((a, b) => a.at - b.at);
  const callers = new Map<NetworkRequest, RequestCall["by"]>();
  for (const request of requests.toSorted((a, b) => (a.wallTime ?? 0) - (b.wallTime ?? 0))) {
    const { wallTime = 0 } = request;
    const index = unmatched.findIndex(({ at }) => at > wallTime - CALL_LAG_MS && at < wallTime + CLOCK_ERROR_MS);
    if (index >= 0) callers.set(request, unmatched.splice(index, 1)[0]?.by);
  }
  return callers;
}

/** Whether a request is the next round of a long poll. */
function renews(request: NetworkRequest, last: NetworkRequest, since: number, isLoad: boolean): boolean {
  const { startedAt, endedAt = -Infinity } = last;
  if (endedAt < since || request.startedAt - endedAt > RENEWAL_MS) return false;
  if (startedAt < since) return true;
  // A new page begins its own polling. What input asks for twice is the input's work both times.
  return isLoad && request.method === "GET" && request.url === last.url && endedAt - startedAt > HELD_MS;
}

export function describeRequest({ method, url }: NetworkRequest, pageUrl: string): string {
  return `${method} ${showUrl(relativeUrl(url, pageUrl), 100)}`;
}
