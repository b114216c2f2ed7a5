// Reading a loaded page beside agent-browser, and ten addresses at once against ten in turn.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connect } from "../../dist/library.js";
import { cliPath } from "../../scripts/lib/project.ts";
import { startPythonDocs } from "../../test/apps/python-docs.ts";
import { agentBrowser, agentBrowserOptions, untilDaemonExits } from "./agent-browser.mjs";
import { commandLine, mcpServer } from "./clients.mjs";
import { assertShows, PAGES } from "./pages.mjs";
import { medians } from "./statistics.mjs";
import { startTool, stopTools } from "./tools.mjs";

export const READING_ROW = "reading";

/** For each page: words in its title, words near its end, and something to look up. */
const LANDMARKS = {
  about: ["About these documents", "Thank You", "Docutils"],
  json: ["JSON encoder and decoder", "errata for RFC 7159", "parse_constant"],
  stdtypes: ["Built-in Types", "singleton tuple", "removeprefix"],
};
const TEN = "abc atexit base64 bisect copy glob heapq queue shlex uuid".split(" ");

const tiller = {
  name: "Tiller",
  start({ cwd, env: baseEnv, home, browser }) {
    const env = { ...baseEnv, TILLER_HOME: home, CHROME_PATH: browser };
    const client = connect({ session: "reading", mode: "fresh", cwd, env });
    const call = async (name, input) => (await client.call(name, input, { wanted: { text: true } })).text;
    const cli = commandLine([process.execPath, cliPath, "--session", "reading", "--mode", "fresh"], { cwd, env });
    return {
      open: (url) => call("open", { url, quiet: true }),
      ways: (word) => [
        ["Whole page", "connected", () => call("read", { all: true })],
        ["Whole page", "command line", () => cli("read", "--all")],
        ["Default answer", "connected", () => call("read")],
        ["Look up a word", "connected", () => call("read", { find: word })],
      ],
      read: (urls) => call("read", { urls }),
      stop: () => call("daemon stop").finally(() => client.disconnect()),
    };
  },
};

const peer = {
  name: "agent-browser",
  async start(scratch) {
    const server = await mcpServer([agentBrowser, "mcp"], agentBrowserOptions(scratch));
    const cli = commandLine([agentBrowser], agentBrowserOptions(scratch));
    const read = (input) => server.call("agent_browser_read", input);
    return {
      open: (url) => cli("open", url),
      ways: (word) => [
        ["Whole page", "connected", () => read()],
        ["Whole page", "command line", () => cli("read")],
        ["Default answer", "connected", () => read()],
        ["Look up a word", "connected", () => read({ filter: word })],
      ],
      stop: () =>
        cli("close")
          .finally(server.close)
          .then(() => untilDaemonExits(scratch)),
    };
  },
};

/** The results as Markdown. */
export async function readingReport({ pages, repeats }) {
  const samples = [];
  const site = await startPythonDocs();
  try {
    const running = [await startTool(tiller), await startTool(peer)];
    // Round 0 warms up, and is not counted.
    for (let round = 0; round <= repeats; round++) {
      console.error(`${READING_ROW}: ${round === 0 ? "warming up" : `round ${round} of ${repeats}`}`);
      const inTurn = (pair) => (round % 2 ? pair.toReversed() : pair);
      const measure = async (sample, work, expected) => {
        const started = performance.now();
        const text = await work();
        const ms = performance.now() - started;
        for (const words of expected) assertShows(text, words);
        if (round > 0) samples.push({ ...sample, ms, tokens: countTokens(text) });
      };
      for (const page of pages) {
        const [title, end, word] = LANDMARKS[page];
        const expected = { "Whole page": [title, end], "Default answer": [title], "Look up a word": [word] };
        for (const { tool, driver } of inTurn(running)) {
          for (const [row, way, work] of driver.ways(word)) {
            // Loaded anew each time, so that every read is a page's first.
            await driver.open(site.url + PAGES[page]);
            await measure({ row, page, tool: tool.name, way }, work, expected[row]);
          }
        }
      }
      const urls = TEN.map((name) => `${site.url}/library/${name}.html`);
      const { read } = running[0].driver;
      const oneByOne = async () => (await Array.fromAsync(urls, (url) => read([url]))).join("\n");
      const titles = TEN.map((name) => `# ${name} — `);
      for (const [way, work] of inTurn([
        ["at once", () => read(urls)],
        ["in turn", oneByOne],
      ])) {
        await measure({ row: "Ten addresses", tool: tiller.name, way }, work, titles);
      }
    }
  } finally {
    await stopTools();
    await site.stop();
  }
  return toTable(medians(samples), pages);
}

function toTable(results, pages) {
  const groups = Map.groupBy(results, ({ row, way, tool }) => `${row}, ${way} | ${tool}`);
  const figures = (group, unit) => group.map((result) => Math.round(result[unit]).toLocaleString("en-US")).join(" / ");
  const rows = [...groups].map(
    ([label, group]) => `| ${label} | ${figures(group, "ms")} | ${figures(group, "tokens")} |`,
  );
  return [`| Reading (${pages.join(" / ")}) | Tool | ms | Tokens |`, "| --- | --- | --- | --- |", ...rows.sort()].join(
    "\n",
  );
}
