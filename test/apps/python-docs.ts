import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { findPythonDocs } from "../../scripts/lib/python-docs.ts";
import { skipUnless } from "./availability.ts";

const MISSING = "The Python 3.11 documentation is not installed; `npm test` gets it with apt or from python.org";

export const skipWithoutPythonDocs = skipUnless(findPythonDocs(), MISSING);

/** Serves the Python 3.11 documentation. `edits` maps a path, such as /about.html, to a change of its HTML. */
export async function startPythonDocs(edits: Record<string, (html: string) => string> = {}) {
  const folder = findPythonDocs();
  if (!folder) throw new Error(MISSING);

  const edited = new Map(
    Object.entries(edits).map(([path, edit]) => [path, Buffer.from(edit(readFileSync(join(folder, path), "utf8")))]),
  );
  const serveFile = sirv(folder, { dev: true, etag: true });
  const server = createServer((request, response) => {
    const page = edited.get(request.url?.split("?")[0] ?? "");
    if (page) response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
    else serveFile(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
