// Runs the role and name modules in Chromium, by themselves.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { findBrowser } from "../../src/browsers/find.ts";
import { inTemporaryPage } from "../../src/debug/quality/temporary-page.ts";
import { resolveSettings } from "../../src/settings/settings.ts";
import { LOOPBACK_ONLY } from "./loopback.ts";

export type Aria = typeof import("../../src/page/aria/role.ts") &
  typeof import("../../src/page/aria/name.ts") &
  typeof import("../../src/page/aria/infer.ts") &
  typeof import("../../src/page/aria/secret.ts");

/**
 * Loads each page in a frame of its own, and returns what its `probe` makes of it. A probe is sent as source text,
 * so it can use only the page's globals and its argument, which holds the modules' exports. If it throws,
 * its result is the stack.
 */
export async function probePages<Result>(pages: { html: string; probe: (aria: Aria) => Result }[]) {
  const bundle = await bundleModules();
  const frames = pages.map((_, index) => `<iframe src="/${index}" width="1000" height="600"></iframe>`).join("");
  const report = `fetch("/results", { method: "POST", body: JSON.stringify(results) })`;
  const results = Promise.withResolvers<(Result | string)[]>();
  const server = createServer((request, response) => {
    const index = Number(request.url?.slice(1));
    response.setHeader("content-type", "text/html; charset=utf-8");
    if (request.url === "/results") return results.resolve(json(request) as typeof results.promise);
    if (request.url === "/") return response.end(`<script>results = []; onload = () => ${report}</script>${frames}`);
    if (!pages[index]) return response.writeHead(404).end();
    const run = `${bundle}; parent.results[${index}] = (${pages[index].probe})(aria)`;
    response.end(
      `${pages[index].html}<script>try { ${run} } catch (e) { parent.results[${index}] = e.stack }</script>`,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const { settings } = resolveSettings({ files: [], env: { CHROME_PATH: process.env.CHROME_PATH ?? findBrowser() } });
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const loopbackOnly = { ...settings, chromeArgs: [LOOPBACK_ONLY] };
    return await inTemporaryPage(loopbackOnly, url, AbortSignal.timeout(120_000), () => results.promise);
  } finally {
    server.close();
  }
}

async function bundleModules() {
  const contents = ["role", "name", "infer", "secret"].map((name) => `export * from "./${name}.ts";`).join("");
  const resolveDir = fileURLToPath(new URL("../../src/page/aria", import.meta.url));
  const built = await build({ stdin: { contents, resolveDir }, bundle: true, globalName: "aria", write: false });
  return built.outputFiles[0]?.text;
}
