// Tiller through each of its interfaces. Whatever is not timed goes through the library, to the same session.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliPath } from "../../scripts/lib/project.ts";
import { startChrome, startDisplay } from "../../test/extension/chrome.ts";
import { invocationOf } from "../lib/catalogue.ts";
import { mcpServer, type Place } from "../lib/clients.ts";
import type { Scratch } from "../lib/scratch.ts";
import { tillerCli, tillerLibrary, tillerPlace } from "../lib/tiller.ts";
import { startPi } from "./pi.ts";
import type { Answer, Driver, Input, Tool, Words } from "./tool.ts";

const SLOW_ON_LARGE_PAGES = /^(open|eval|snapshot)$/;
/** Pi sends the whole conversation at each step, so a long one would charge a command for those before it. */
const MAX_CONVERSATION_LENGTH = 50_000;

function throughLibrary(place: Place): Driver<Words> {
  const { call, stop } = tillerLibrary(place);
  const open = (url: string) => call("open", { url, quiet: true });
  const click = (target: string) => call("click", { target });
  const send = (words: Words) => {
    const { name, args } = invocationOf(words);
    return call(name, args);
  };
  const aside = (words: Words) =>
    send(SLOW_ON_LARGE_PAGES.test(words[0] ?? "") ? [...words, "--timeout", "40000"] : words);
  return {
    open,
    load: { "open --quiet, snapshot --all": async (url) => [await open(url), await call("snapshot", { all: true })] },
    click: { click: { run: click } },
    clickAndRead: { click },
    screenshot: (path) => call("screenshot", { path }),
    sameWork: { connected: (text) => call("find", { text }), commandLine: (text) => tillerCli(place)("find", text) },
    send,
    aside,
    evaluate: (expression) => aside(["eval", expression, "--quiet"]),
    stop,
  };
}

/** MCP and Pi share the default tools. */
function throughTools(
  place: Place,
  call: (name: string, input: Input) => Promise<Answer>,
  close: () => Promise<void>,
): Driver<Words> {
  const { aside, evaluate, stop } = throughLibrary(place);
  const open = (url: string) => call("browser_open", { url, quiet: true });
  const click = (target: string) => call("browser_act", { steps: [{ do: "click", target }] });
  return {
    open,
    load: {
      "quiet open, whole snapshot": async (url) =>
        [await open(url), await call("browser_snapshot", { all: true })].flat(),
    },
    click: { click: { run: click } },
    clickAndRead: { click },
    screenshot: (path) => call("browser_screenshot", { path }),
    send: (words) => call("browser_command", invocationOf(words)),
    aside,
    evaluate,
    stop: () => close().finally(stop),
  };
}

async function onCommandLine(scratch: Scratch): Promise<Driver<Words>> {
  const place = tillerPlace(scratch);
  return { ...throughLibrary(place), send: (words) => tillerCli(place)(...words) };
}

async function overMcp(scratch: Scratch): Promise<Driver<Words>> {
  const place = tillerPlace(scratch);
  const { call, close } = await mcpServer([process.execPath, cliPath, "mcp"], place);
  return throughTools(place, call, close);
}

async function inPi(scratch: Scratch): Promise<Driver<Words>> {
  const place = tillerPlace(scratch);
  let pi = await startPi(place, scratch.home);
  return {
    ...throughTools(
      place,
      (name, input) => pi.call(name, input),
      () => pi.close(),
    ),
    async refresh() {
      if ((await pi.conversationLength()) < MAX_CONVERSATION_LENGTH) return;
      await pi.close();
      pi = await startPi(place, scratch.home);
    },
  };
}

/** Tiller works in a background tab of a headed browser, which needs Xvfb. */
async function throughExtension(scratch: Scratch): Promise<Driver<Words>> {
  const { env, home, browser } = scratch;
  const grants = [{ agent: "*", tier: "full", hosts: ["*"] }];
  writeFileSync(join(home, "grants.json"), JSON.stringify({ version: 1, grants }));
  const display = await startDisplay();
  const chrome = await startChrome({ ...env, TILLER_HOME: home, CHROME_PATH: browser }, display.name);
  const { stop, ...driver } = throughLibrary(tillerPlace(scratch, "existing"));
  return { ...driver, sameWork: undefined, stop: () => stop().finally(chrome.stop).finally(display.stop) };
}

const FACTS = { dialect: "tiller", refPattern: /(@e\d+)/ } as const;

export const TILLER_TOOLS: Tool[] = [
  { ...FACTS, name: "tiller-cli", product: "Tiller", via: "CLI", only: "commands", start: onCommandLine },
  { ...FACTS, name: "tiller-mcp", product: "Tiller over MCP", via: "MCP", start: overMcp },
  { ...FACTS, name: "tiller-pi", product: "Tiller in Pi", via: "Pi", start: inPi },
  {
    ...FACTS,
    name: "tiller",
    product: "Tiller",
    via: "Library",
    start: async (scratch, purpose) =>
      throughLibrary(tillerPlace(scratch, purpose === "jobs" ? "persistent" : "fresh")),
  },
  {
    ...FACTS,
    name: "tiller-extension",
    product: "Tiller through the extension",
    via: "Library",
    only: "jobs",
    start: throughExtension,
  },
];
