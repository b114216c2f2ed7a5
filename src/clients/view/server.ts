// Serves the page on loopback, and lets in only the one that brings the token.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import { builtFile } from "../../contract/catalogue/build.ts";
import type { ToPage } from "./messages.ts";

const ENTRY_WAIT_MS = 10_000;
const MAX_MESSAGE_BYTES = 2 ** 20;

interface ViewServer {
  port: number;
  /** The token is in the fragment, which no request, log or referrer carries. */
  link: string;
  /** After this, the server lets nobody else in. */
  shut(): void;
}

const newToken = (): string => randomBytes(24).toString("base64url");

export function tell(page: WebSocket, message: ToPage): void {
  page.send(JSON.stringify(message));
}

export async function serveView(onEnter: (page: WebSocket) => void): Promise<ViewServer> {
  const files = new Map([
    ["/", { body: readFileSync(builtFile("view-page.html")), type: "html" }],
    ["/page.js", { body: readFileSync(builtFile("view-page.js")), type: "javascript" }],
    ["/page.css", { body: readFileSync(builtFile("view-page.css")), type: "css" }],
  ]);
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const host = `127.0.0.1:${port}`;
  const headers = {
    "content-security-policy": `default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src ws://${host}; frame-ancestors 'none'; base-uri 'none'; form-action 'none'`,
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
  let token = newToken();

  // Another name for this address is how a site that rebinds its DNS would come.
  server.on("request", (request, response) => {
    const file = files.get(request.url ?? "");
    if (request.headers.host !== host) response.writeHead(403).end();
    else if (!file) response.writeHead(404).end();
    else response.writeHead(200, { ...headers, "content-type": `text/${file.type}; charset=utf-8` }).end(file.body);
  });

  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    if (request.headers.host !== host || request.headers.origin !== `http://${host}`) {
      socket.end("HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n");
      return;
    }
    sockets.handleUpgrade(request, socket, head, (page) => {
      const impatience = setTimeout(() => page.terminate(), ENTRY_WAIT_MS);
      page.on("error", () => page.terminate());
      page.once("message", (given: Buffer) => {
        clearTimeout(impatience);
        const wanted = Buffer.from(JSON.stringify({ type: "enter", token }));
        if (given.length !== wanted.length || !timingSafeEqual(given, wanted)) {
          tell(page, { type: "ended", reason: "This link has been used, or is not whole." });
          page.close();
          return;
        }
        token = newToken();
        tell(page, { type: "welcome", token });
        onEnter(page);
      });
    });
  });

  return {
    port,
    link: `http://${host}/#${token}`,
    shut() {
      token = newToken();
      server.close();
    },
  };
}
