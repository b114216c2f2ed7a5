import type * as Bidi from "webdriver-bidi-protocol";
import type { NetworkRequest, RequestDetail } from "../capture.ts";
import { type BidiConnection, ignoreBidiError } from "./connection.ts";
import type { PageParts } from "./parts.ts";

/** Failures go by Chromium's names, so that an answer and its remedy are the same in every browser. */
const ERROR_NAMES: [pattern: RegExp, name: string][] = [
  [/PROXY_CONNECTION_REFUSED|UNKNOWN_PROXY_HOST/, "ERR_PROXY_CONNECTION_FAILED"],
  [/CONNECTION_REFUSED/, "ERR_CONNECTION_REFUSED"],
  [/UNKNOWN_HOST/, "ERR_NAME_NOT_RESOLVED"],
  [/NET_TIMEOUT/, "ERR_TIMED_OUT"],
  [/NET_RESET|NET_INTERRUPT/, "ERR_CONNECTION_RESET"],
  [/REDIRECT_LOOP/, "ERR_TOO_MANY_REDIRECTS"],
  [/FILE_NOT_FOUND/, "ERR_FILE_NOT_FOUND"],
  [/deniedPortAccess|PORT_ACCESS_NOT_ALLOWED/, "ERR_UNSAFE_PORT"],
  [/RX_RECORD_TOO_LONG|nssFailure/, "ERR_SSL_PROTOCOL_ERROR"],
  [/SEC_ERROR_|PKIX_ERROR_|BAD_CERT|nssBadCert/, "ERR_CERT_INVALID"],
  [/NS_ERROR_ABORT/, "ERR_BLOCKED_BY_CLIENT"],
  [/BINDING_ABORTED|canceled|rejected|interrupted/i, "ERR_ABORTED"],
  [/DOM_BAD_URI/, "CORS"],
];
const MAX_BODY_BYTES = 5_000_000;
const SWITCHING_PROTOCOLS = 101;
const TYPES: Record<string, string> = {
  iframe: "document",
  frame: "document",
  style: "stylesheet",
  audio: "media",
  video: "media",
  worker: "other",
  sharedworker: "other",
  serviceworker: "other",
  xmlhttprequest: "xhr",
  beacon: "ping",
};

export function errorName(text: string): string {
  return ERROR_NAMES.find(([pattern]) => pattern.test(text))?.[1] ?? text.replace(/^Error: /, "");
}

/** After any other failure of a navigation, the browser shows an error page. */
export const leavesPageInPlace = (errorText: string): boolean => /ABORT/.test(errorText);

export function typeOf({ navigation, request }: Bidi.Network.BaseParameters): string {
  const type = navigation ? "document" : request.destination || request.initiatorType || streamTypeOf(request);
  return TYPES[type] ?? type;
}

/** The browser gives no type for a stream, so its headers have to tell. */
function streamTypeOf({ headers }: Bidi.Network.RequestData): string {
  if (headers.some(({ name }) => /^sec-websocket-version$/i.test(name))) return "websocket";
  return headers.some(({ value }) => value.value === "text/event-stream") ? "eventsource" : "other";
}

export const bytesOf = ({ type, value }: Bidi.Network.BytesValue): Buffer =>
  Buffer.from(value, type === "base64" ? "base64" : "utf8");

export function headerMap(headers: Bidi.Network.Header[]): Record<string, string> {
  const map = new Map<string, string>();
  for (const { name, value } of headers) {
    const text = bytesOf(value).toString();
    map.set(name, map.has(name) ? `${map.get(name)}\n${text}` : text);
  }
  return Object.fromEntries(map);
}

/** Has the browser keep bodies, until it needs the room. */
export async function keepBodies(connection: BidiConnection): Promise<void> {
  const dataTypes = ["request", "response"] as [Bidi.Network.DataType, Bidi.Network.DataType];
  await connection
    .send("network.addDataCollector", { dataTypes, maxEncodedDataSize: MAX_BODY_BYTES })
    .catch(ignoreBidiError);
}

function detailOf(
  connection: BidiConnection,
  { request, response }: { request: Bidi.Network.RequestData; response?: Bidi.Network.ResponseData },
): RequestDetail {
  const body = async (dataType: string): Promise<Buffer | undefined> => {
    const asked = { request: request.request, dataType: dataType as Bidi.Network.DataType };
    const { bytes } = (await connection.send("network.getData", asked).catch(ignoreBidiError)) ?? {};
    return bytes && bytesOf(bytes);
  };
  const isRedirect = response?.headers.some(({ name }) => /^location$/i.test(name)) && response.status >= 300;
  return {
    wire: () => ({ sent: headerMap(request.headers), received: headerMap(response?.headers ?? []) }),
    requestBody: request.bodySize ? async () => (await body("request"))?.toString() : undefined,
    responseBody: response && !isRedirect ? () => body("response") : undefined,
    statusText: response?.statusText,
    mimeType: response?.mimeType.split(";")[0],
    protocol: response?.protocol,
    fromCache: response?.fromCache,
    transferred: response?.bytesReceived,
  };
}

export function watchNetwork({ connection, id, incoming, events }: PageParts): void {
  const open = new Map<string, { request: NetworkRequest; frame: string | null; navigation: string | null }>();
  const keyOf = ({ request, redirectCount }: Bidi.Network.BaseParameters): string =>
    `${request.request} ${redirectCount}`;
  const update = (key: string, change: Partial<NetworkRequest>): void => {
    const request = open.get(key)?.request;
    if (change.endedAt) open.delete(key);
    if (request) events.emit("requestChanged", Object.assign(request, change, { lastHeardAt: performance.now() }));
  };

  incoming.on("network.beforeRequestSent", (event) => {
    const { context: frame, navigation } = event;
    const { url, method, headers } = event.request;
    if (url.startsWith("data:") || open.has(keyOf(event))) return;
    const isMainDocument = navigation !== null && frame === id;
    const request: NetworkRequest = { method, url, type: typeOf(event), isMainDocument, startedAt: performance.now() };
    // The request's own timings are on another clock than the page's `Date`, and may come out before the call.
    request.wallTime = event.timestamp;
    request.detail = detailOf(connection, event);
    open.set(keyOf(event), { request, frame, navigation });
    events.emit("headers", headerMap(headers));
    events.emit("request", request);
  });
  incoming.on("network.responseStarted", (event) => {
    events.emit("headers", { ...headerMap(event.request.headers), ...headerMap(event.response.headers) });
    update(keyOf(event), { status: event.response.status, detail: detailOf(connection, event) });
  });
  incoming.on("network.responseCompleted", (event) =>
    update(keyOf(event), {
      status: event.response.status,
      detail: detailOf(connection, event),
      // A socket lives on after its handshake.
      endedAt: event.response.status === SWITCHING_PROTOCOLS ? undefined : performance.now(),
    }),
  );
  incoming.on("network.fetchError", (event) => {
    const failure = errorName(event.errorText);
    update(keyOf(event), {
      ...(failure === "ERR_ABORTED" ? { cancelled: true } : { failure }),
      endedAt: performance.now(),
    });
  });

  // Requests of a document that has gone may get no last event.
  const abandon = (context: string, navigation?: string | null): void => {
    for (const [key, one] of open) {
      if ((context === id || one.frame === context) && one.navigation !== navigation)
        update(key, { cancelled: true, endedAt: performance.now() });
    }
  };
  incoming.on("browsingContext.navigationCommitted", ({ context, navigation }) => abandon(context, navigation));
  incoming.on("browsingContext.contextDestroyed", ({ context }) => abandon(context));
}
