// HAR 1.2, with the extensions that Chrome's DevTools reads.
import type { Har, Entry as HarEntry } from "har-format";
import { wallTime } from "../../base/time.ts";
import { thisBuild } from "../../contract/catalogue/build.ts";
import type { NetworkRequest } from "../../drivers/capture.ts";
import type { Masker } from "../../policy/masking/masker.ts";
import type { Entry } from "../../tab/journal.ts";
import type { Tab } from "../../tab/tab.ts";
import { type Exchange, exchangeOf, header, headerList, maskExchange } from "./exchange.ts";

const NOT_APPLICABLE = -1;

export async function makeHar(
  tab: Tab,
  requests: Entry<NetworkRequest>[],
  masker: Masker,
  withBodies: boolean,
): Promise<Har> {
  const exchanges = await Promise.all(requests.map(({ value }) => exchangeOf(tab, value, withBodies)));
  return masker.untilComplete(() => archiveOf(requests, exchanges, masker));
}

function archiveOf(requests: Entry<NetworkRequest>[], exchanges: Exchange[], masker: Masker): Har {
  const seen = new Set<number>();
  const pages = requests
    .filter(({ page }) => !seen.has(page) && seen.add(page))
    .map(({ page, value }) => ({
      id: `page_${page}`,
      title: masker.text(value.url),
      startedDateTime: new Date(wallTime(value.startedAt)).toISOString(),
      pageTimings: {},
    }));
  const entries = requests.map(({ page, value }, index) => ({
    pageref: `page_${page}`,
    ...entryOf(value, masker.text(value.url), maskExchange(exchanges[index] as Exchange, masker)),
  }));
  return { log: { version: "1.2", creator: { name: "Tiller", version: thisBuild().version }, pages, entries } };
}

function entryOf(request: NetworkRequest, url: string, exchange: Exchange): HarEntry {
  const { method, type, failure, detail, startedAt, endedAt = startedAt } = request;
  const { sent, received, status = 0, requestBody, responseBody, messages, timing } = exchange;
  const {
    blocked = 0,
    dns,
    connect,
    ssl,
    send = 0,
    wait = Math.round(endedAt - startedAt),
    receive = 0,
  } = timing ?? {};
  const common = { httpVersion: detail?.protocol ?? "", cookies: [], headersSize: NOT_APPLICABLE };
  const isBinary = responseBody instanceof Buffer;
  const extensions = { _transferSize: detail?.transferred, _error: failure };
  return {
    startedDateTime: new Date(wallTime(startedAt)).toISOString(),
    time: blocked + (dns ?? 0) + (connect ?? 0) + send + wait + receive,
    request: {
      ...common,
      method,
      url,
      headers: headerList(sent),
      queryString: [...new URLSearchParams(/\?(.*)/.exec(url)?.[1])].map(([name, value]) => ({ name, value })),
      postData: requestBody === undefined ? undefined : { mimeType: header(sent, "content-type"), text: requestBody },
      bodySize: requestBody === undefined ? NOT_APPLICABLE : Buffer.byteLength(requestBody),
    },
    response: {
      ...common,
      ...extensions,
      status,
      statusText: detail?.statusText ?? "",
      headers: headerList(received),
      redirectURL: header(received, "location"),
      bodySize: NOT_APPLICABLE,
      content: {
        size: Buffer.byteLength(responseBody ?? ""),
        mimeType: detail?.mimeType ?? "x-unknown",
        text: isBinary ? responseBody.toString("base64") : (responseBody as string | undefined),
        encoding: isBinary ? "base64" : undefined,
      },
    },
    cache: {},
    timings: {
      blocked,
      dns: dns ?? NOT_APPLICABLE,
      connect: connect ?? NOT_APPLICABLE,
      ssl: ssl ?? NOT_APPLICABLE,
      send,
      wait,
      receive,
    },
    serverIPAddress: detail?.address || undefined,
    _resourceType: type as HarEntry["_resourceType"],
    _webSocketMessages:
      type === "websocket"
        ? messages.map(({ direction, at, kind, data }) => ({
            type: direction === "sent" ? "send" : "receive",
            time: at / 1000,
            opcode: kind === "binary" ? 2 : 1,
            data,
          }))
        : undefined,
  };
}
