import type { Protocol } from "devtools-protocol";
import type { Emitter } from "../../base/emitter.ts";
import type { HeaderMap, NetworkRequest, RequestDetail, StreamMessage, Timing } from "../capture.ts";
import type { PageEvents } from "../driver.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";
import { placeOf } from "./console.ts";

const REMEMBERED_WIRES = 1000;
const TEXT_FRAME = 1;

interface OpenRequest {
  request: NetworkRequest;
  detail: RequestDetail;
  /** As the page sees them. */
  headers: { sent: HeaderMap; received: HeaderMap };
  session: CdpSession;
  frameId?: string;
  loaderId?: string;
  hearPart?(part: Buffer): void;
}

/** What the network process says of a request and its redirects. It may come before or after the page's account. */
interface Wire {
  hops: number;
  sent: HeaderMap[];
  received: { headers: HeaderMap; status: number }[];
}

/** One for a whole page: a frame's or a worker's script is requested in one session and finishes in another. */
export class NetworkWatcher {
  readonly #mainFrameId: string;
  readonly #events: Emitter<PageEvents>;
  readonly #open = new Map<string, OpenRequest>();
  readonly #wires = new Map<string, Wire>();

  constructor(mainFrameId: string, events: Emitter<PageEvents>) {
    this.#mainFrameId = mainFrameId;
    this.#events = events;
  }

  async watch(session: CdpSession): Promise<void> {
    session.on("Network.requestWillBeSent", (event) => this.#start(event, session));
    session.on("Network.responseReceived", ({ requestId, response }) => this.#respond(requestId, response, session));
    session.on("Network.dataReceived", ({ requestId }) => this.#update(requestId, {}));
    session.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => {
      this.#note(requestId, { transferred: encodedDataLength });
      this.#end(requestId, {});
    });
    session.on("Network.loadingFailed", (event) => {
      this.#note(event.requestId, { corsParameter: event.corsErrorStatus?.failedParameter || undefined });
      this.#end(event.requestId, outcomeOf(event));
    });
    session.on("Network.requestWillBeSentExtraInfo", ({ requestId, headers }) => {
      this.#wireOf(requestId).sent.push(headers);
      this.#events.emit("headers", headers);
    });
    session.on("Network.responseReceivedExtraInfo", ({ requestId, headers, statusCode }) => {
      this.#wireOf(requestId).received.push({ headers, status: statusCode });
      this.#events.emit("headers", headers);
    });
    session.on("Network.dataReceived", ({ requestId, data }) => {
      if (data) this.#open.get(requestId)?.hearPart?.(Buffer.from(data, "base64"));
    });
    this.#watchStreams(session);
    // Requests of a document that has gone get no last event.
    session.on("Page.frameNavigated", ({ frame }) =>
      this.#abandon((open) => (!frame.parentId || open.frameId === frame.id) && open.loaderId !== frame.loaderId),
    );
    session.on("Page.frameDetached", ({ frameId, reason }) => {
      if (reason === "remove") this.#abandon((open) => open.frameId === frameId);
    });
    session.on("detached", () => this.#abandon((open) => open.session === session));
    await session.send("Network.enable", {
      maxTotalBufferSize: 20_000_000,
      maxResourceBufferSize: 5_000_000,
      maxPostDataSize: 65_536,
      // A page may leave as soon as a response has given it a token, and the body has to outlast that to be masked.
      // `Network.configureDurableMessages` does that too, but then the start of a body that is still streaming is lost.
      enableDurableMessages: true,
    });
  }

  #watchStreams(session: CdpSession): void {
    const pass = (requestId: string, message: Omit<StreamMessage, "at">): void => {
      const request = this.#open.get(requestId)?.request;
      if (request) this.#events.emit("streamMessage", { request, message: { ...message, at: performance.now() } });
    };
    const passFrame =
      (direction: StreamMessage["direction"]) =>
      ({ requestId, response }: Protocol.Network.WebSocketFrameSentEvent): void =>
        pass(requestId, {
          direction,
          data: response.payloadData,
          kind: response.opcode === TEXT_FRAME ? undefined : "binary",
        });
    const noteHeaders = (requestId: string, side: "sent" | "received", headers: HeaderMap): void => {
      const open = this.#open.get(requestId);
      if (open) open.headers[side] = headers;
      this.#events.emit("headers", headers);
    };
    session.on("Network.webSocketCreated", ({ requestId, url, initiator }) =>
      this.#add(
        requestId,
        { method: "GET", url, type: "websocket", isMainDocument: false },
        { session },
        {},
        { initiator: placeOf(initiator?.stack?.callFrames[0]) },
      ),
    );
    session.on("Network.webSocketWillSendHandshakeRequest", ({ requestId, request }) =>
      noteHeaders(requestId, "sent", request.headers),
    );
    session.on("Network.webSocketHandshakeResponseReceived", ({ requestId, response }) => {
      noteHeaders(requestId, "received", response.headers);
      this.#update(requestId, { status: response.status });
    });
    session.on("Network.webSocketFrameSent", passFrame("sent"));
    session.on("Network.webSocketFrameReceived", passFrame("received"));
    session.on("Network.webSocketFrameError", ({ requestId, errorMessage }) =>
      this.#update(requestId, { failure: /ERR_\w+/.exec(errorMessage)?.[0] ?? "ERR_WEBSOCKET" }),
    );
    session.on("Network.webSocketClosed", ({ requestId }) => this.#end(requestId, {}));
    session.on("Network.eventSourceMessageReceived", ({ requestId, eventName, data }) =>
      pass(requestId, { direction: "received", data, kind: eventName === "message" ? undefined : eventName }),
    );
  }

  #start(event: Protocol.Network.RequestWillBeSentEvent, session: CdpSession): void {
    const { requestId, frameId, loaderId, redirectResponse, initiator, type = "Other" } = event;
    const { url, method, headers, hasPostData } = event.request;
    if (redirectResponse) {
      this.#respond(requestId, redirectResponse);
      this.#end(requestId, {});
    }
    if (url.startsWith("data:") || this.#open.has(requestId)) return;
    const isMainDocument = type === "Document" && frameId === this.#mainFrameId;
    // A short body comes with the event, and a form's could not be had once its page has gone.
    const { postData } = event.request;
    const requestBody = async (): Promise<string | undefined> =>
      postData ?? (await session.send("Network.getRequestPostData", { requestId }).catch(ignoreCdpError))?.postData;
    // A shared worker's script is fetched for a target that is not this page's, and its end is never reported here.
    const isWorker = type === "Script" && loaderId === "" && frameId !== undefined;
    this.#events.emit("headers", headers);
    this.#add(
      requestId,
      { method, url, type: isWorker ? "other" : type.toLowerCase(), isMainDocument, wallTime: event.wallTime * 1000 },
      { session, frameId, loaderId },
      headers,
      {
        initiator: placeOf(initiator.stack?.callFrames[0] ?? initiator),
        requestBody: hasPostData ? requestBody : undefined,
      },
    );
  }

  #add(
    requestId: string,
    basics: Omit<NetworkRequest, "startedAt">,
    owner: Pick<OpenRequest, "session" | "frameId" | "loaderId">,
    sent: HeaderMap,
    known: Partial<RequestDetail>,
  ): void {
    const wire = this.#wireOf(requestId);
    const hop = wire.hops++;
    const headers = { sent, received: {} };
    const detail: RequestDetail = {
      ...known,
      wire: () => ({
        sent: wire.sent[hop] ?? headers.sent,
        received: wire.received[hop]?.headers ?? headers.received,
        status: wire.received[hop]?.status,
      }),
    };
    const request: NetworkRequest = { ...basics, startedAt: performance.now(), detail };
    this.#open.set(requestId, { request, detail, headers, ...owner });
    this.#events.emit("request", request);
  }

  /** `bodyHolder` is absent for a redirect, which has no body to ask for. */
  #respond(requestId: string, response: Protocol.Network.Response, bodyHolder?: CdpSession): void {
    const open = this.#open.get(requestId);
    if (!open) return;
    const { status, statusText, mimeType, protocol, remoteIPAddress, fromDiskCache, timing } = response;
    open.headers.received = response.headers;
    this.#note(requestId, {
      statusText,
      mimeType,
      protocol,
      address: remoteIPAddress,
      fromCache: fromDiskCache,
      timing: timing && phasesOf(timing),
      responseBody: bodyHolder && (() => responseBody(bodyHolder, requestId)),
      async followBody(hear) {
        open.hearPart = hear;
        const start = await bodyHolder?.send("Network.streamResourceContent", { requestId }).catch(ignoreCdpError);
        if (start) hear(Buffer.from(start.bufferedData, "base64"));
      },
    });
    // The browser drains the body of any other response by itself.
    const endsOnlyIfRead = open.request.type === "fetch" && forbidsStoring(response.headers);
    this.#update(requestId, { status, endsOnlyIfRead });
  }

  #wireOf(requestId: string): Wire {
    const wire = this.#wires.get(requestId) ?? { hops: 0, sent: [], received: [] };
    this.#wires.set(requestId, wire);
    if (this.#wires.size > REMEMBERED_WIRES) this.#wires.delete(this.#wires.keys().next().value as string);
    return wire;
  }

  #note(requestId: string, more: Partial<RequestDetail>): void {
    Object.assign(this.#open.get(requestId)?.detail ?? {}, more);
  }

  #update(requestId: string, change: Partial<NetworkRequest>): void {
    const request = this.#open.get(requestId)?.request;
    if (request)
      this.#events.emit("requestChanged", Object.assign(request, change, { lastHeardAt: performance.now() }));
  }

  #end(requestId: string, change: Partial<NetworkRequest>): void {
    this.#update(requestId, { ...change, endedAt: performance.now() });
    this.#open.delete(requestId);
  }

  #abandon(isOrphan: (open: OpenRequest) => boolean): void {
    for (const [requestId, open] of this.#open) if (isOrphan(open)) this.#end(requestId, { cancelled: true });
  }
}

const forbidsStoring = (headers: HeaderMap): boolean =>
  Object.entries(headers).some(([name, value]) => /^cache-control$/i.test(name) && /no-store/i.test(value));

function outcomeOf(event: Protocol.Network.LoadingFailedEvent): Partial<NetworkRequest> {
  const { canceled, corsErrorStatus, blockedReason, errorText } = event;
  if (corsErrorStatus) return { failure: `CORS ${corsErrorStatus.corsError}` };
  if (blockedReason) return { failure: `blocked (${blockedReason})` };
  return canceled ? { cancelled: true } : { failure: errorText.replace(/^net::/, "") };
}

function phasesOf(timing: Protocol.Network.ResourceTiming): Timing {
  const { dnsStart, dnsEnd, connectStart, connectEnd, sslStart, sslEnd, sendStart, sendEnd } = timing;
  const span = (start: number, end: number): number | undefined => (start < 0 ? undefined : end - start);
  return {
    blocked: [dnsStart, connectStart, sendStart].find((start) => start >= 0) ?? 0,
    dns: span(dnsStart, dnsEnd),
    connect: span(connectStart, connectEnd),
    ssl: span(sslStart, sslEnd),
    send: span(sendStart, sendEnd) ?? 0,
    wait: Math.max(timing.receiveHeadersEnd - Math.max(sendEnd, 0), 0),
  };
}

async function responseBody(session: CdpSession, requestId: string): Promise<Buffer | undefined> {
  const kept = await session.send("Network.getResponseBody", { requestId }).catch(ignoreCdpError);
  return kept && Buffer.from(kept.body, kept.base64Encoded ? "base64" : "utf8");
}
