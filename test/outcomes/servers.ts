// Builds and serves the applications, on loopback.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { build } from "esbuild";
import { type Pages, serve } from "../support/site.ts";

const LATENCY_MS = 300;
const PORTS = ["Bergen", "Berwick", "Oslo", "Ostend"];

/** Gives the address under which each file of `apps` is a page. */
export async function serveApps(t: TestContext): Promise<string> {
  let [saves, tries] = [0, 0];
  const api =
    (answer: (query: URLSearchParams) => unknown) => async (request: IncomingMessage, response: ServerResponse) => {
      await sleep(LATENCY_MS);
      const body = answer(new URLSearchParams(request.url?.split("?")[1]));
      response
        .writeHead(body === undefined ? 503 : 200, { "content-type": "application/json" })
        .end(JSON.stringify(body));
    };
  const pages: Pages = {
    "/api/ports": api((query) => PORTS.filter((port) => port.startsWith(query.get("q") ?? ""))),
    "/api/crew": api((query) => [1, 0].map((back) => ({ name: `Deckhand ${Number(query.get("page")) * 2 - back}` }))),
    "/api/save": api(() => ++saves),
    "/api/saves": api(() => saves),
    "/api/tide": api(() => "High"),
    "/api/refused": api(() => undefined),
    "/api/flaky": api(() => (++tries > 1 ? "Fair winds" : undefined)),
  };
  for (const file of readdirSync(join(import.meta.dirname, "apps")).filter((name) => name.endsWith(".jsx"))) {
    const name = file.replace(".jsx", "");
    pages[`/${name}.js`] = await bundle(file);
    pages[`/${name}`] = (_, response) => {
      [saves, tries] = [0, 0];
      response
        .setHeader("content-type", "text/html")
        .end(`<!doctype html><div id="root"></div><script src="/${name}.js"></script>`);
    };
  }
  return (await serve(t, pages)).url;
}

async function bundle(file: string): Promise<string> {
  const contents = `import App from "./apps/${file}"; import { createRoot } from "react-dom/client";
    createRoot(document.getElementById("root")).render(<App />)`;
  const { outputFiles } = await build({
    stdin: { contents, loader: "jsx", resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    write: false,
    jsx: "automatic",
    logLevel: "error",
  });
  return outputFiles[0].text;
}

export async function serveNextApp(t: TestContext): Promise<string> {
  const next = join(import.meta.dirname, "node_modules/next/dist/bin/next");
  const options = { cwd: join(import.meta.dirname, "next-app"), env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" } };
  await promisify(execFile)(process.execPath, [next, "build"], options);
  const server = spawn(process.execPath, [next, "start", "--hostname", "127.0.0.1", "--port", "0"], options);
  const exited = once(server, "exit");
  t.after(() => server.kill("SIGKILL") && exited);
  let output = "";
  for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
    output += chunk;
    const url = /http:\/\/127\.0\.0\.1:\d+(?=\s)/.exec(output)?.[0];
    if (url && output.includes("Ready")) return url;
  }
  throw new Error(`Next.js did not start:\n${output}`);
}
