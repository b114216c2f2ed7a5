import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type CommandLine, commandLine, installedFile, type McpServer, mcpServer, type Place } from "../lib/clients.ts";
import type { Scratch } from "../lib/scratch.ts";
import type { Driver, Input, Jobs, PeerCall, Purpose, Tool } from "./tool.ts";

// This is the native program, without the Node wrapper that npm puts on PATH. Its install script would set this mode.
const PROGRAM = installedFile(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
chmodSync(PROGRAM, 0o755);

function placeIn({ cwd, env, home, browser }: Scratch): Place {
  return {
    cwd,
    env: {
      ...env,
      AGENT_BROWSER_EXECUTABLE_PATH: browser,
      AGENT_BROWSER_SOCKET_DIR: home,
      AGENT_BROWSER_NO_VERSION_CHECK: "1",
      AGENT_BROWSER_NO_WEBMCP: "1",
    },
  };
}

export const agentBrowserCli = (scratch: Scratch): CommandLine => commandLine([PROGRAM], placeIn(scratch));

export async function agentBrowserMcp(scratch: Scratch, ...flags: string[]): Promise<McpServer> {
  const { call, close } = await mcpServer([PROGRAM, "mcp", ...flags], placeIn(scratch));
  return { call: (name, input) => call(`agent_browser_${name}`, input), close };
}

/** `close` answers while the daemon is still at work in its home, which would slow the next tool's turn. */
export async function stopAgentBrowser(scratch: Scratch, server?: McpServer): Promise<void> {
  await agentBrowserCli(scratch)("close").finally(server?.close);
  const deadline = performance.now() + 5000;
  while (existsSync(join(scratch.home, "default.pid")) && performance.now() < deadline) await delay(20);
}

function jobsOnCommandLine(run: CommandLine): Jobs {
  const batch = (...commands: string[]) => run("batch", "--bail", ...commands);
  return {
    open: (url) => run("open", url),
    load: {
      "batch of open, snapshot --compact": (url) => batch(`open ${url}`, "snapshot --compact"),
      "batch of open, snapshot": (url) => batch(`open ${url}`, "snapshot"),
    },
    // `diff snapshot` is no rival: in this version it gives the whole page as added lines.
    click: {
      "batch of click, snapshot --delta": {
        prepare: () => run("snapshot", "--delta", "--full"),
        run: (ref) => batch(`click @${ref}`, "snapshot --delta"),
      },
      "batch of click, snapshot --delta --compact": {
        prepare: () => run("snapshot", "--delta", "--full", "--compact"),
        run: (ref) => batch(`click @${ref}`, "snapshot --delta --compact"),
      },
    },
    clickAndRead: {
      "batch of click, get text": (ref, selector) => batch(`click @${ref}`, `get text ${selector}`),
    },
    setViewport: (width, height) => run("set", "viewport", String(width), String(height)),
    screenshot: (path) => run("screenshot", path),
  };
}

function jobsOverMcp({ call }: McpServer): Jobs {
  const open = (url: string) => call("open", { url });
  const snapshot = (options?: Input) => call("snapshot", { interactive: false, ...options });
  const click = (ref: string) => call("click", { selector: `@${ref}` });
  return {
    open,
    load: {
      "open, compact snapshot": async (url) => [await open(url), await snapshot({ compact: true })],
      "open, snapshot": async (url) => [await open(url), await snapshot()],
    },
    click: {
      "click, delta snapshot": {
        prepare: () => snapshot({ delta: true, full: true }),
        run: async (ref) => [await click(ref), await snapshot({ delta: true })],
      },
    },
    clickAndRead: {
      "click, get_text": async (ref, selector) => [await click(ref), await call("get_text", { selector })],
    },
    setViewport: (width, height) => call("set_viewport", { width, height }),
    screenshot: (path) => call("screenshot", { path }),
  };
}

async function start(via: "CLI" | "MCP", scratch: Scratch, purpose: Purpose): Promise<Driver<PeerCall>> {
  const run = agentBrowserCli(scratch);
  const tools = purpose === "commands" ? "all" : "core,mobile";
  const server = via === "MCP" ? await agentBrowserMcp(scratch, "--tools", tools) : undefined;
  if (purpose === "commands") await run("set", "viewport", "1280", "720");
  return {
    ...(server ? jobsOverMcp(server) : jobsOnCommandLine(run)),
    send: ([name, input = {}, words = [...name.split("_"), ...Object.values(input).flat().map(String)]]) =>
      server ? server.call(name, input) : run(...words),
    evaluate: (expression) => run("eval", expression),
    stop: () => stopAgentBrowser(scratch, server),
  };
}

export const AGENT_BROWSER_TOOLS = (["CLI", "MCP"] as const).map(
  (via): Tool => ({
    name: `agent-browser-${via.toLowerCase()}`,
    product: "agent-browser",
    via,
    dialect: "agentBrowser",
    refPattern: /ref=(e\d+)/,
    // A selector costs it one look-up by id, and a ref would need a snapshot of the whole page.
    prefersSelectors: true,
    start: (scratch, purpose) => start(via, scratch, purpose),
  }),
);
