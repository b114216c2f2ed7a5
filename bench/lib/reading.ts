// Reading a loaded page beside agent-browser, and ten addresses at once against ten in turn.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { startPythonDocs } from "../../test/apps/python-docs.ts";
import { agentBrowserCli, agentBrowserMcp, stopAgentBrowser } from "../tools/agent-browser.ts";
import { type Options, rounds } from "./options.ts";
import { assertShows, PAGES, type PageName } from "./pages.ts";
import { table, whole } from "./report.ts";
import { startTool, stopTools } from "./running.ts";
import type { Scratch } from "./scratch.ts";
import { medians, rotated, type Sample } from "./statistics.ts";
import { tillerCli, tillerLibrary, tillerPlace } from "./tiller.ts";

export const READING_ROW = "reading";

const LANDMARKS: Record<PageName, [inTitle: string, nearEnd: string, toLookUp: string]> = {
  about: ["About these documents", "Thank You", "Docutils"],
  json: ["JSON encoder and decoder", "errata for RFC 7159", "parse_constant"],
  stdtypes: ["Built-in Types", "singleton tuple", "removeprefix"],
};
const TEN = "abc atexit base64 bisect copy glob heapq queue shlex uuid".split(" ");

type Work = () => Promise<string>;

interface Reader {
  name: string;
  open(url: string): Promise<string>;
  ways(word: string): [row: "Whole page" | "Default answer" | "Look up a word", way: string, work: Work][];
  stop(): Promise<unknown>;
}

function startTiller(scratch: Scratch): Reader & { read(urls: string[]): Promise<string> } {
  const place = tillerPlace(scratch);
  const library = tillerLibrary(place);
  const call = (name: string, input?: object) => library.call(name, input, { wanted: { text: true } });
  return {
    name: "Tiller",
    open: (url) => call("open", { url, quiet: true }),
    ways: (word) => [
      ["Whole page", "connected", () => call("read", { all: true })],
      ["Whole page", "command line", () => tillerCli(place)("read", "--all")],
      ["Default answer", "connected", () => call("read")],
      ["Look up a word", "connected", () => call("read", { find: word })],
    ],
    read: (urls) => call("read", { urls }),
    stop: library.stop,
  };
}

async function startPeer(scratch: Scratch): Promise<Reader> {
  const server = await agentBrowserMcp(scratch);
  const cli = agentBrowserCli(scratch);
  return {
    name: "agent-browser",
    open: (url) => cli("open", url),
    ways: (word) => [
      ["Whole page", "connected", () => server.call("read")],
      ["Whole page", "command line", () => cli("read")],
      ["Default answer", "connected", () => server.call("read")],
      ["Look up a word", "connected", () => server.call("read", { filter: word })],
    ],
    stop: () => stopAgentBrowser(scratch, server),
  };
}

/** Gives the results as Markdown. */
export async function readingReport({ pages, repeats }: Options): Promise<string> {
  const samples: Sample[] = [];
  const site = await startPythonDocs();
  try {
    const { driver: tiller } = await startTool(startTiller);
    const { driver: peer } = await startTool(startPeer);
    for (const round of rounds(READING_ROW, repeats)) {
      const measure = async (sample: Omit<Sample, "ms" | "tokens">, work: Work, expected: string[]) => {
        const started = performance.now();
        const text = await work();
        const ms = performance.now() - started;
        for (const words of expected) assertShows(text, words);
        if (round > 0) samples.push({ ...sample, ms, tokens: countTokens(text) });
      };
      for (const page of pages) {
        const [title, end, word] = LANDMARKS[page];
        const expected = { "Whole page": [title, end], "Default answer": [title], "Look up a word": [word] };
        for (const reader of rotated([tiller, peer], round)) {
          for (const [row, way, work] of reader.ways(word)) {
            // The page is loaded anew each time, so that every read is its first.
            await reader.open(site.url + PAGES[page]);
            await measure({ row, page, tool: reader.name, way }, work, expected[row]);
          }
        }
      }
      const urls = TEN.map((name) => `${site.url}/library/${name}.html`);
      const titles = TEN.map((name) => `# ${name} — `);
      const ways = {
        "at once": () => tiller.read(urls),
        "in turn": async () => (await Array.fromAsync(urls, (url) => tiller.read([url]))).join("\n"),
      };
      for (const [way, work] of rotated(Object.entries(ways), round))
        await measure({ row: "Ten addresses", tool: tiller.name, way }, work, titles);
    }
  } finally {
    await stopTools();
    await site.stop();
  }
  return toTable(medians(samples), pages);
}

function toTable(results: Sample[], pages: string[]): string {
  const groups = Map.groupBy(results, ({ row, way, tool }) => `${row}, ${way} | ${tool}`);
  const figures = (group: Sample[], unit: "ms" | "tokens") => group.map((result) => whole(result[unit])).join(" / ");
  const rows = [...groups].map(([label, group]) => [label, figures(group, "ms"), figures(group, "tokens")]);
  return table([`Reading (${pages.join(" / ")})`, "Tool", "ms", "Tokens"], rows.sort());
}
