// A web site on loopback. `url` and `otherUrl` are different sites, so a frame from one in the other is cross-process.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { extname } from "node:path";

export type Pages = Record<string, string | ((request: IncomingMessage, response: ServerResponse) => unknown)>;

const TYPES: Record<string, string> = {
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
};

/** In a page, `{{site}}` and `{{other}}` stand for the two origins. */
export async function serve(t: { after(close: () => void): unknown }, pages: Pages) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const path = new URL(request.url ?? "/", url).pathname;
    const page = pages[path];
    if (typeof page === "function") return page(request, response);
    if (page === undefined) return response.writeHead(404, { "content-type": "text/html" }).end("<h1>Not here</h1>");
    const type = TYPES[extname(path)];
    const body = page.replaceAll("{{site}}", url).replaceAll("{{other}}", otherUrl);
    response
      .writeHead(200, { "content-type": `${type ?? "text/html"}; charset=utf-8` })
      .end(type ? body : `<!doctype html>${body}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as { port: number };
  const [url, otherUrl] = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
  t.after(() => server.close().closeAllConnections());
  return {
    url,
    otherUrl,
    port,
    requests,
    saw: (path: string) => requests.filter((request) => request.url?.startsWith(path)),
  };
}
