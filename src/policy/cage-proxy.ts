// A caged browser sends everything through here: only a proxy also sees WebSockets, shared workers and prefetches.
import { once } from "node:events";
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { lookupAsBrowser } from "../base/loopback.ts";
import type { Cage } from "./cage.ts";

const TLS_HANDSHAKE = 0x16;
/** The browser's own limit, which a site's cookies can come close to. */
const MAX_HEADER_BYTES = 256 * 1024;

export interface CageProxy {
  address: string;
  close(): void;
}

export async function startCageProxy(cage: Cage): Promise<CageProxy> {
  const agent = new Agent({ keepAlive: true, lookup: lookupAsBrowser });
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0 }, (incoming, response) =>
    forward(cage, agent, incoming, response),
  );
  server.on("connect", ({ url = "" }, socket) => tunnel(cage, url, socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}

/** A refusal drops the connection: an error page would pass for the site's own answer. */
function forward(cage: Cage, agent: Agent, incoming: IncomingMessage, response: ServerResponse): void {
  const { url = "", method, rawHeaders } = incoming;
  const drop = (): void => void response.destroy();
  if (!url.startsWith("http://") || !cage.allows(url)) {
    drop();
    return;
  }
  const headers = rawHeaders.filter((_, index) => !/^proxy-/i.test(rawHeaders[index - (index % 2)] ?? ""));
  const options = { agent, method, headers: headers as never, maxHeaderSize: MAX_HEADER_BYTES };
  const outgoing = request(url, options, (answer) => {
    response.writeHead(answer.statusCode ?? 502, answer.statusMessage, answer.rawHeaders).flushHeaders();
    pipeline(answer, response, () => {});
  });
  outgoing.on("error", drop);
  response.on("close", () => response.writableFinished || outgoing.destroy());
  incoming.pipe(outgoing);
}

/** The first bytes tell TLS from a plain WebSocket, whose path can be checked, so nothing is dialled before them. */
function tunnel(cage: Cage, authority: string, socket: Duplex): void {
  socket.on("error", () => socket.destroy());
  socket.on("end", () => socket.end());
  socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
  socket.once("data", (first: Buffer) => {
    socket.pause();
    const target = URL.parse(`https://${authority}`);
    const path = /^GET (\/\S*) HTTP/.exec(first.toString("latin1"))?.[1];
    const isAllowed =
      first[0] === TLS_HANDSHAKE
        ? cage.allowsSomeOf(`wss://${authority}`)
        : path !== undefined && cage.allows(`ws://${authority}${path}`);
    if (!target || !isAllowed) return void socket.destroy();
    const host = target.hostname.replace(/^\[|\]$/g, "");
    const upstream = connect({ host, port: Number(target.port || 443), lookup: lookupAsBrowser, noDelay: true });
    upstream.write(first);
    pipeline(socket, upstream, socket, () => upstream.destroy());
  });
}
