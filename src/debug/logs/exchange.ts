// One request in full, with its credentials taken out.
import { isUtf8 } from "node:buffer";
import { wallTime, within } from "../../base/time.ts";
import type { HeaderMap, NetworkRequest, StreamMessage, Timing } from "../../drivers/capture.ts";
import { redactBody, redactHeaders } from "../../policy/redact.ts";
import type { Tab } from "../../tab/tab.ts";

/** Bodies are kept by the page's process, which a dialog or a busy script holds up. */
const BODY_PATIENCE_MS = 4000;

export interface Exchange {
  sent: HeaderMap;
  received: HeaderMap;
  /** What the server answered, even if the page was not told. */
  status?: number;
  timing?: Timing & { receive: number };
  requestBody?: string;
  responseBody?: string | Buffer;
  messages: StreamMessage[];
}

export async function exchangeOf(
  tab: Tab,
  request: NetworkRequest,
  mask: (text: string) => string,
  withBodies = true,
): Promise<Exchange> {
  const { detail, startedAt, endedAt } = request;
  const { sent = {}, received = {}, status = request.status } = detail?.wire() ?? {};
  const safe = (text: string): string => mask(redactBody(text));
  const safeHeaders = (headers: HeaderMap): HeaderMap =>
    Object.fromEntries(Object.entries(redactHeaders(headers)).map(([name, value]) => [name, mask(value)]));
  const fetched = async <Body>(get?: () => Promise<Body>): Promise<Body | undefined> =>
    get && withBodies ? within(BODY_PATIENCE_MS, get()) : undefined;
  const [requestBody, bytes] = await Promise.all([fetched(detail?.requestBody), fetched(detail?.responseBody)]);
  const timing = detail?.timing;
  const untilHeaders = timing
    ? timing.blocked + (timing.dns ?? 0) + (timing.connect ?? 0) + timing.send + timing.wait
    : 0;
  return {
    sent: safeHeaders(sent),
    received: safeHeaders(received),
    status,
    timing: timing && {
      ...timing,
      receive: Math.max(Math.round((endedAt ?? startedAt) - startedAt) - untilHeaders, 0),
    },
    requestBody: requestBody && safe(requestBody),
    responseBody: bytes && (isUtf8(bytes) ? safe(bytes.toString()) : bytes),
    messages: tab.journal.streams.entries
      .filter(({ value }) => value.request === request)
      .map(({ value: { direction, at, kind, data } }) => ({ direction, at: wallTime(at), kind, data: safe(data) })),
  };
}

/** The browser joins a header that came several times with newlines. */
export function headerList(headers: HeaderMap): { name: string; value: string }[] {
  return Object.entries(headers).flatMap(([name, values]) => values.split("\n").map((value) => ({ name, value })));
}
