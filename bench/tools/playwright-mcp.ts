import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { installedFile, mcpServer } from "../lib/clients.ts";
import type { Scratch } from "../lib/scratch.ts";
import type { Driver, Input, Jobs, PeerCall, Tool } from "./tool.ts";

// Each of these saves time or tokens over the default. The first drops a pause of 500 ms after every action.
const SAVINGS = ["--timeout-settle=0", "--codegen=none", "--image-responses=omit", "--no-webmcp"];

type Ways = Pick<Jobs, "load" | "click" | "clickAndRead">;

export const playwrightScript = (expression: string): PeerCall => ["evaluate", { function: `() => ${expression}` }];

/** The snapshot mode is fixed when the server starts. */
async function start(scratch: Scratch, snapshotMode: "full" | "none", ...flags: string[]): Promise<Driver<PeerCall>> {
  const browser = ["--headless", "--isolated", "--viewport-size=1280x720", `--executable-path=${scratch.browser}`];
  const script = installedFile("@playwright/mcp/cli.js");
  const server = await mcpServer(
    [process.execPath, script, ...browser, ...SAVINGS, `--snapshot-mode=${snapshotMode}`, ...flags],
    scratch,
  );
  const call = (name: string, input?: Input) => server.call(`browser_${name}`, input);
  const send = ([name, input]: PeerCall) => call(name, input);
  const open = (url: string) => call("navigate", { url });
  const click = (target: string) => call("click", { target });
  const textOf = (target: string) => call("evaluate", { target, function: "(element) => element.innerText" });

  // By default every action saves a snapshot to a file, and answers with its changed lines.
  const withSnapshots: Ways = {
    load: {
      "navigate, read the snapshot's file": async (url) => {
        const answer = await open(url);
        const file = /\]\((.+\.yml)\)/.exec(answer)?.[1];
        assert.ok(file, "The answer links to no snapshot.");
        return [answer, readFileSync(resolve(scratch.cwd, file), "utf8")];
      },
    },
    click: { click: { run: click } },
    clickAndRead: { click },
  };
  const onRequest: Ways = {
    load: { "navigate, snapshot": async (url) => [await open(url), await call("snapshot")] },
    click: { "click, snapshot": { run: async (ref) => [await click(ref), await call("snapshot")] } },
    clickAndRead: { "click, evaluate": async (ref, selector) => [await click(ref), await textOf(selector)] },
  };
  return {
    ...(snapshotMode === "full" ? withSnapshots : onRequest),
    open,
    screenshot: (filename) => call("take_screenshot", { filename, scale: "css" }),
    send,
    evaluate: (expression) => send(playwrightScript(expression)),
    stop: () => call("close").finally(server.close),
  };
}

const FACTS: Omit<Tool, "name" | "start"> = {
  product: "Playwright MCP",
  via: "MCP",
  dialect: "playwright",
  refPattern: /ref=(\w+)/,
  // On a large page, selectors save it many seconds.
  prefersSelectors: true,
};

export const PLAYWRIGHT_TOOLS: Tool[] = [
  {
    ...FACTS,
    name: "playwright-mcp",
    start: (scratch, purpose) =>
      purpose === "jobs" ? start(scratch, "full") : start(scratch, "none", "--caps=vision,pdf,network,storage"),
  },
  { ...FACTS, name: "playwright-mcp-quiet", only: "jobs", start: (scratch) => start(scratch, "none") },
];
