// One request in full.
import { isUtf8 } from "node:buffer";
import { wallTime, within } from "../../base/time.ts";
import type { HeaderMap, NetworkRequest, StreamMessage, Timing } from "../../drivers/capture.ts";
import type { Masker } from "../../policy/masking/masker.ts";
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

export async function exchangeOf(tab: Tab, request: NetworkRequest, withBodies = true): Promise<Exchange> {
  const { detail, startedAt, endedAt } = request;
  const { sent = {}, received = {}, status = request.status } = detail?.wire() ?? {};
  const fetched = async <Body>(get?: () => Promise<Body>): Promise<Body | undefined> =>
    get && withBodies ? within(BODY_PATIENCE_MS, get()) : undefined;
  const [requestBody, bytes] = await Promise.all([fetched(detail?.requestBody), fetched(detail?.responseBody)]);
  const timing = detail?.timing;
  const untilHeaders = timing
    ? timing.blocked + (timing.dns ?? 0) + (timing.connect ?? 0) + timing.send + timing.wait
    : 0;
  return {
    sent,
    received,
    status,
    timing: timing && {
      ...timing,
      receive: Math.max(Math.round((endedAt ?? startedAt) - startedAt) - untilHeaders, 0),
    },
    requestBody,
    responseBody: bytes && (textOf(bytes, received, detail?.mimeType) ?? bytes),
    messages: tab.journal.streams.entries
      .filter(({ value }) => value.request === request)
      .map(({ value: { direction, at, kind, data } }) => ({ direction, at: wallTime(at), kind, data })),
  };
}

function textOf(bytes: Buffer, headers: HeaderMap, mimeType = ""): string | undefined {
  if (isUtf8(bytes)) return bytes.toString();
  const charset = /charset="?([\w-]+)/i.exec(header(headers, "content-type"))?.[1];
  try {
    return charset || /^text\//.test(mimeType) ? new TextDecoder(charset ?? "windows-1252").decode(bytes) : undefined;
  } catch {
    // The server names an encoding that does not exist.
    return undefined;
  }
}

export function header(headers: HeaderMap, wanted: string): string {
  return Object.entries(headers).find(([name]) => name.toLowerCase() === wanted)?.[1] ?? "";
}

export function maskExchange(exchange: Exchange, masker: Masker): Exchange {
  const { sent, received, requestBody, responseBody: body, messages } = exchange;
  const isMedia = /^(image|font|audio|video)\//.test(header(received, "content-type"));
  return {
    ...exchange,
    sent: masker.headers(sent),
    received: masker.headers(received),
    requestBody: requestBody && masker.text(requestBody, { source: "request" }),
    responseBody:
      typeof body === "string"
        ? masker.text(body, { source: "response" })
        : body && !isMedia
          ? masker.bytes(body)
          : body,
    messages: messages.map((message) => maskMessage(message, masker)),
  };
}

export function maskMessage<Message extends StreamMessage>(message: Message, masker: Masker): Message {
  const { direction, kind, data } = message;
  if (kind !== "binary")
    return { ...message, data: masker.text(data, { source: direction === "sent" ? "request" : "response" }) };
  const bytes = Buffer.from(data, "base64");
  const masked = masker.bytes(bytes);
  return masked.equals(bytes) ? message : { ...message, data: masked.toString("base64") };
}

/** The browser joins a header that came several times with newlines. */
export function headerList(headers: HeaderMap): { name: string; value: string }[] {
  return Object.entries(headers).flatMap(([name, values]) => values.split("\n").map((value) => ({ name, value })));
}
