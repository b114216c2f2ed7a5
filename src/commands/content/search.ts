import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { clip, quote } from "../../base/text.ts";
import { Cage } from "../../policy/cage.ts";
import { type Hit, SAFE_SEARCH, searchSearxng } from "../../search/searxng.ts";
import { loadSettings } from "../../settings/settings.ts";
import { showUrl } from "../../tab/happenings.ts";
import { type LocalContext, localCommand } from "../define.ts";
import { MAX_URLS, renderUrlReading, type UrlReading } from "./readings.ts";

const DEFAULT_COUNT = 8;
const SHOWN_SNIPPET = 300;

type Result = Hit & { page?: UrlReading };

export const search = localCommand({
  name: "search",
  summary: "Search the web through SearXNG.",
  input: z.strictObject({
    query: z.string().trim().min(1).max(2000),
    count: z.int().min(1).max(100).optional().describe(`How many results; ${DEFAULT_COUNT} by default.`),
    time: z.enum(["day", "week", "month", "year"]).optional().describe("Only results this recent."),
    category: z.enum(["general", "news", "images", "videos"]).optional(),
    language: z.string().min(2).optional().describe("Such as en or pt-BR."),
    safeSearch: z.enum(SAFE_SEARCH).optional(),
    read: z.int().min(0).max(MAX_URLS).optional().describe("Also read this many of the top results."),
    find: z.string().trim().min(1).optional().describe("Of those, only the sections with these words."),
  }),
  positionals: ["query"],
  examples: ["search 'sqlite wal checkpoint'", "search 'node 24 release' --time month --read 3"],
  readOnly: true,
  async run({ read = 0, find, count = Math.max(DEFAULT_COUNT, read), ...query }, context): Promise<Result[]> {
    if (find && read === 0)
      throw usageError("find applies to the results that are read.", { goal: "Say how many to read" });
    const settings = loadSettings(context.home, context.env, context.caller.cwd);
    const { searxngUrl } = settings;
    if (searxngUrl) Cage.of(settings)?.require(searxngUrl);
    const hits = await searchSearxng(searxngUrl, { ...query, count }, context.signal, context.progress);
    // Results come from strangers, so one that names a local file is never opened.
    const top = hits.filter(({ url }) => /^https?:\/\//.test(url) && URL.canParse(url)).slice(0, read);
    const pages = await readAll(
      top.map(({ url }) => url),
      find,
      context,
    );
    return hits.map((hit) => ({ ...hit, page: pages[top.indexOf(hit)] }));
  },
  render(results, spell) {
    const listed = results.map(({ title, url, snippet, published, image }, index) =>
      [
        [`${index + 1}.`, quote(clip(title, 200)), showUrl(url, 2000), published].filter(Boolean).join(" "),
        ...(image ? [` image ${showUrl(image, 2000)}`] : []),
        ...(snippet ? [` ${quote(clip(snippet, SHOWN_SNIPPET))}`] : []),
      ].join("\n"),
    );
    const pages = results.flatMap(({ page }) => (page ? renderUrlReading(page, spell) : []));
    return [listed.join("\n") || "(no results)", ...pages].join("\n\n");
  },
});

/** The results are worth having even if none of them can be read. */
async function readAll(urls: string[], find: string | undefined, { step }: LocalContext): Promise<UrlReading[]> {
  if (urls.length === 0) return [];
  const answer = await step("read", { urls, find });
  const { results } = (answer.data ?? {}) as { results?: UrlReading[] };
  return results ?? (answer.ok ? [] : urls.map((url) => ({ url, error: answer.error })));
}
