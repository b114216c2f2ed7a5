// The tools of the row `commands`. `dialect` is the key under which a command gives its call for that tool.
// `start` gives `send(call)`, which is timed; `evaluate(expression)`; `stop()`; and optionally `aside(call)`, for calls
// that are not timed, and `refresh()`, run between commands.
import { connect } from "../../dist/library.js";
import { cliPath } from "../../scripts/lib/project.ts";
import { agentBrowser, agentBrowserOptions, untilDaemonExits } from "../lib/agent-browser.mjs";
import { startDevtools } from "../lib/chrome-devtools-mcp.mjs";
import { commandLine, mcpServer } from "../lib/clients.mjs";
import { startPi } from "../lib/pi.mjs";
import { startPlaywright } from "../lib/playwright-mcp.mjs";
import { tillerEnv } from "../lib/tiller-tools.mjs";
import { invocationOf } from "./catalogue.mjs";

const SESSION = "bench";
const SLOW_ON_LARGE_PAGES = ["open", "eval", "snapshot"];
/** Pi sends the whole conversation at each step, so a long one would charge a command for those before it. */
const MAX_CONVERSATION_LENGTH = 50_000;

/** Whatever is not timed goes through the library, to the same session. */
function tiller(via, startInterface) {
  async function start(bare) {
    const scratch = { ...bare, env: { ...tillerEnv(bare), TILLER_SESSION: SESSION } };
    const client = connect({ session: SESSION, mode: "fresh", cwd: scratch.cwd, env: scratch.env });
    const call = async (words) => {
      const { name, args } = invocationOf(words);
      return (await client.call(name, args)).text;
    };
    const aside = (words) => call(SLOW_ON_LARGE_PAGES.includes(words[0]) ? [...words, "--timeout", "40000"] : words);
    const { send, refresh, close } = await startInterface(scratch, call);
    return {
      send,
      refresh,
      aside,
      evaluate: (expression) => aside(["eval", expression, "--quiet"]),
      async stop() {
        await close?.();
        await client.call("daemon stop").finally(() => client.disconnect());
      },
    };
  }
  return { product: "Tiller", dialect: "tiller", via, refPattern: /(@e\d+)/, start };
}

async function tillerOverMcp(scratch) {
  const { call, close } = await mcpServer([process.execPath, cliPath, "mcp", "--session", SESSION], scratch);
  return { send: (words) => call("browser_command", invocationOf(words)), close };
}

async function tillerInPi(scratch) {
  let pi = await startPi(scratch);
  return {
    send: (words) => pi.call("browser_command", invocationOf(words)),
    async refresh() {
      if ((await pi.conversationLength()) < MAX_CONVERSATION_LENGTH) return;
      await pi.close();
      pi = await startPi(scratch);
    },
    close: () => pi.close(),
  };
}

function tillerOnCommandLine(scratch) {
  const run = commandLine([process.execPath, cliPath], scratch);
  return { send: (words) => run(...words) };
}

/** A call is `[tool, input, words]`. Without `words`, the command line is the tool's name and the input's values. */
function agentBrowserBy(via) {
  async function start(scratch) {
    const options = agentBrowserOptions(scratch);
    const run = commandLine([agentBrowser], options);
    const server = via === "MCP" ? await mcpServer([agentBrowser, "mcp", "--tools", "all"], options) : undefined;
    const send = ([name, input = {}, words = [...name.split("_"), ...Object.values(input).flat()]]) =>
      server ? server.call(`agent_browser_${name}`, input) : run(...words.map(String));
    await run("set", "viewport", "1280", "720");
    return {
      send,
      evaluate: (expression) => run("eval", expression),
      stop: () =>
        run("close")
          .finally(server?.close)
          .then(() => untilDaemonExits(scratch)),
    };
  }
  // It is given selectors: they cost it one look-up by id, and a ref would need a snapshot of the whole page.
  return { product: "agent-browser", dialect: "agentBrowser", via, start };
}

export const playwrightScript = (expression) => ["evaluate", { function: `() => ${expression}` }];
export const devtoolsScript = (expression) => [
  "evaluate_script",
  { function: `() => ${expression}`, waitForStableDom: false },
];

async function playwright(scratch) {
  const { call, stop } = await startPlaywright(scratch, "none", "--caps=vision,pdf,network,storage");
  const send = ([name, input]) => call(`browser_${name}`, input);
  return { send, evaluate: (expression) => send(playwrightScript(expression)), stop };
}

async function devtools(scratch) {
  const { call, close } = await startDevtools(scratch);
  const send = ([name, input]) => call(name, input);
  return { send, evaluate: (expression) => send(devtoolsScript(expression)), stop: close };
}

export const TOOLS = {
  "tiller-cli": tiller("CLI", tillerOnCommandLine),
  "tiller-mcp": tiller("MCP", tillerOverMcp),
  "tiller-pi": tiller("Pi", tillerInPi),
  tiller: tiller("Library", (_, send) => ({ send })),
  "agent-browser-cli": agentBrowserBy("CLI"),
  "agent-browser-mcp": agentBrowserBy("MCP"),
  // Selectors are faster for it than refs, on a large page by many seconds.
  "playwright-mcp": {
    product: "Playwright MCP",
    dialect: "playwright",
    via: "MCP",
    start: playwright,
  },
  "chrome-devtools-mcp": {
    product: "chrome-devtools-mcp",
    dialect: "devtools",
    via: "MCP",
    refPattern: /uid=(\S+)/,
    start: devtools,
  },
};
