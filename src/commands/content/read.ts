import * as z from "zod";
import { asTillerError, TillerError, usageError } from "../../base/errors.ts";
import { excerpt } from "../../reading/excerpt.ts";
import { readAddress, readTab, type Source } from "../../reading/sources.ts";
import { locate } from "../../tab/see/locate.ts";
import { parseTarget } from "../../tab/see/target.ts";
import { toUrl } from "../address.ts";
import { onCurrentTab, sessionCommand } from "../define.ts";
import { flag, PageNumber } from "../inputs.ts";
import { MAX_URLS, type Reading, renderReading, renderUrlReading, type UrlReading } from "./readings.ts";
import { isAddress } from "./target-or-url.ts";

/** All the addresses of one answer share this budget. */
const SHARED_BUDGET_TOKENS = 8000;
const LONG_BLOCK = 500;

export const read = sessionCommand({
  name: "read",
  summary: "Show the main content as Markdown: of the page, an element, or URLs (pages, PDF, JSON, text).",
  input: z.strictObject({
    target: z.string().min(1).optional().describe("An element to read, or a URL."),
    urls: z
      .array(z.string().min(1))
      .optional()
      .describe(`Up to ${MAX_URLS}, read at once; the current tab is left alone.`),
    find: z.string().trim().min(1).optional().describe("Only the sections that have all of these words."),
    outline: flag("Only the headings, each with its page."),
    links: flag("Keep the addresses of links and images."),
    page: PageNumber,
    all: flag("The whole page, navigation included, with no budget."),
  }),
  positionals: ["target", "urls"],
  examples: ["read", "read --find 'rate limit'", "read @e12 --links", "read example.com/a example.com/b.pdf"],
  readOnly: true,
  limit: 60_000,
  uses: (input) => (addressesIn(input, ".").length > 0 ? "own tab" : "current tab"),
  needs(input, { cwd }) {
    const urls = addressesIn(input, cwd);
    return urls.length > 0 ? { tier: "act", urls } : { tier: "read" };
  },
  async run(input, context): Promise<Reading | { results: UrlReading[] }> {
    const { target, find, outline, links, all } = input;
    const reader = { tabs: context.tabs, operation: context.operation, links, findMain: !all };
    const urls = addressesIn(input, context.caller.cwd);
    const toReading = ({ blocks, ...source }: Source, again: Reading["again"], share?: number): Reading => {
      // A long block may be cut, and half of a secret would not be known for one.
      const whole = blocks.map((block) =>
        block.text.length > LONG_BLOCK ? { ...block, text: context.secrets.mask(block.text) } : block,
      );
      return { ...source, ...excerpt(whole, input, share), again };
    };
    if (urls.length === 0) {
      return onCurrentTab(context, async (turn) => {
        const scope = target === undefined ? undefined : await locate(turn, parseTarget(target));
        const again = { target: scope && turn.refs.show(scope), find, outline, links };
        return toReading(await readTab(turn, reader, scope), again);
      });
    }
    const readOne = async (url: string): Promise<Reading> =>
      toReading(
        await readAddress(url, reader),
        { urls: [url], find, outline, links },
        SHARED_BUDGET_TOKENS / urls.length,
      );
    const results = await Promise.all(
      urls.map((url) =>
        readOne(url).catch((error) => ({ url, error: { ...asTillerError(error).toJSON(), inputSent: false } })),
      ),
    );
    const [only] = results;
    if (results.length === 1 && only && "error" in only) throw new TillerError(only.error);
    return { results };
  },
  render: (data, spell) =>
    "results" in data
      ? data.results.map((one) => renderUrlReading(one, spell)).join("\n\n")
      : renderReading(data, spell),
  failure: (data) =>
    "results" in data && data.results.every((one) => "error" in one)
      ? { code: "navigation", message: "None of the addresses could be read.", inputSent: false, remedy: null }
      : undefined,
});

function addressesIn({ target, urls = [] }: { target?: string; urls?: string[] }, cwd: string): string[] {
  const isElement = target !== undefined && !isAddress(target);
  if (isElement && urls.length > 0) {
    throw usageError("read takes one target, or addresses.", {
      goal: "Put a target with spaces in quotes, and start an address with http://",
    });
  }
  const given = target === undefined || isElement ? urls : [target, ...urls];
  if (given.length > MAX_URLS) {
    throw usageError(`read takes up to ${MAX_URLS} addresses, and was given ${given.length}.`, {
      goal: "Read them in several calls",
    });
  }
  return given.map((address) => toUrl(address, cwd));
}
