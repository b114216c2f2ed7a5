import { installedFile, mcpServer } from "../lib/clients.ts";
import type { Scratch } from "../lib/scratch.ts";
import type { Driver, Input, PeerCall, Purpose, Tool } from "./tool.ts";

const NO_TELEMETRY = ["--no-usage-statistics", "--no-performance-crux"];
const PAGELESS = ["list_pages", "new_page"];
const SAVINGS = ["--no-source-maps", "--no-category-performance"];

export const devtoolsScript = (expression: string): PeerCall => [
  "evaluate_script",
  { function: `() => ${expression}`, waitForStableDom: false },
];

async function start({ cwd, env, browser }: Scratch, purpose: Purpose): Promise<Driver<PeerCall>> {
  const launch = ["--headless", "--isolated", "--viewport=1280x720", `--executable-path=${browser}`];
  const savings = purpose === "jobs" ? [...SAVINGS, "--no-category-network"] : SAVINGS;
  const script = installedFile(".bin/chrome-devtools-mcp");
  const server = await mcpServer(
    [process.execPath, script, ...launch, `--workspace=${cwd}`, ...NO_TELEMETRY, ...savings],
    { cwd, env: { ...env, CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1", CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" } },
  );
  const call = (name: string, input?: Input) =>
    server.call(name, PAGELESS.includes(name) ? input : { pageId: 1, ...input });
  const send = ([name, input]: PeerCall) => call(name, input);
  const open = (url: string) => call("navigate_page", { type: "url", url });
  const textOf = (selector: string) =>
    call("evaluate_script", { function: `() => document.querySelector(${JSON.stringify(selector)}).innerText` });
  return {
    open,
    load: { "navigate_page, take_snapshot": async (url) => [await open(url), await call("take_snapshot")] },
    click: { "click with includeSnapshot": { run: (uid) => call("click", { uid, includeSnapshot: true }) } },
    clickAndRead: {
      "click, evaluate_script": async (uid, selector) => [await call("click", { uid }), await textOf(selector)],
    },
    screenshot: (filePath) => call("take_screenshot", { filePath }),
    send,
    evaluate: (expression) => send(devtoolsScript(expression)),
    stop: server.close,
  };
}

export const DEVTOOLS_TOOL: Tool = {
  name: "chrome-devtools-mcp",
  product: "chrome-devtools-mcp",
  via: "MCP",
  dialect: "devtools",
  refPattern: /uid=(\S+)/,
  start,
};
