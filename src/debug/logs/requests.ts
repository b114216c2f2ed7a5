// Requests as they are listed.
import { clip, quote } from "../../base/text.ts";
import type { NetworkRequest } from "../../drivers/capture.ts";
import { hasFailed, outcomeOf, showUrl } from "../../tab/happenings.ts";
import type { Entry, Streamed } from "../../tab/journal.ts";
import { causeOf } from "./causes.ts";

const STATIC_TYPES = new Set(["script", "stylesheet", "image", "font", "media", "manifest", "other", "preflight"]);

export interface RequestSummary extends Pick<NetworkRequest, "method" | "url" | "type" | "status"> {
  id: number;
  outcome: string;
  cause?: string;
  milliseconds?: number;
}

/** The browser asks for an icon whether or not the page has one. */
export const isFault = (request: NetworkRequest): boolean =>
  hasFailed(request) && !request.url.endsWith("/favicon.ico");

export const isNotable = (request: NetworkRequest): boolean => !STATIC_TYPES.has(request.type) || isFault(request);

export function summarize({ id, value }: Entry<NetworkRequest>): RequestSummary {
  const { method, url, type, status, startedAt, endedAt } = value;
  const milliseconds = endedAt && Math.round(endedAt - startedAt);
  return {
    id,
    method,
    url,
    type,
    status,
    outcome: outcomeOf(value),
    cause: causeOf(value),
    milliseconds,
  };
}

export function showRequest({ id, method, url, outcome, type, cause }: RequestSummary, limit?: number): string {
  return `${id} ${method} ${showUrl(url, limit)} ${outcome} ${type}${cause ? `: ${cause}` : ""}`;
}

export function showStreamed({ direction, kind, data }: Omit<Streamed, "request">, limit: number): string {
  if (kind === "binary") return `${direction} binary ${quote(clip(data, 40))}`;
  return `${direction} ${kind ? `${quote(clip(kind, 40))} ` : ""}${quote(clip(data, limit))}`;
}
