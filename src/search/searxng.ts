// A client of SearXNG's JSON API.

import * as z from "zod";
import { type ErrorCode, TillerError, tillerError } from "../base/errors.ts";
import { directIfHere } from "../base/loopback.ts";
import { clip, quote, seconds } from "../base/text.ts";
import { type Address, addressOf } from "../browsers/endpoint-http.ts";

const REQUEST_LIMIT_MS = 20_000;
/** The API marks no last page, and some engines repeat themselves for ever. */
const MAX_PAGES = 15;

export const SAFE_SEARCH = ["off", "moderate", "strict"] as const;

export interface Query {
  query: string;
  count: number;
  time?: string;
  category?: string;
  language?: string;
  safeSearch?: (typeof SAFE_SEARCH)[number];
}

export interface Hit {
  title: string;
  url: string;
  snippet: string;
  published?: string;
  /** In a search for images, this is the address of the picture itself. */
  image?: string;
}

const Text = z.string().catch("");
const Reply = z.object({
  results: z.array(z.object({ url: Text, title: Text, content: Text, publishedDate: Text, img_src: Text })),
  unresponsive_engines: z.array(z.array(z.unknown())).catch([]),
});

/** `warn` hears why there are fewer results than there might be. */
export async function searchSearxng(
  address: string | undefined,
  query: Query,
  signal: AbortSignal,
  warn: (message: string) => void,
): Promise<Hit[]> {
  const instance = parseInstance(address);
  const hits = new Map<string, Hit>();
  for (let page = 1; page <= MAX_PAGES && hits.size < query.count; page++) {
    const before = hits.size;
    try {
      for (const hit of await fetchPage(instance, query, page, signal)) hits.getOrInsert(identityOf(hit), hit);
    } catch (error) {
      if (page === 1 || signal.aborted || !(error instanceof TillerError)) throw error;
      warn(`! stopped at ${hits.size} results: ${error.message}`);
    }
    if (hits.size === before) break;
  }
  return [...hits.values()].slice(0, query.count);
}

const identityOf = ({ url, image }: Hit): string => image ?? url.replace(/^https?:\/\/(www\.)?|\/$/g, "");

function problem(code: ErrorCode, message: string, goal: string): TillerError {
  return tillerError(code, message, { goal });
}

/** The credentials go into a header, so that the address can be shown. */
function parseInstance(address: string | undefined): Address {
  const goal = "Set SEARXNG_URL, or searxngUrl in config.json, to an instance such as http://localhost:8888";
  if (!address)
    throw problem("bad-config", "Web search is not set up.", `${goal}; docs/search.md shows how to run one`);
  if (!URL.parse(address)?.protocol.startsWith("http"))
    throw problem("bad-config", "The address of SearXNG is not an http or https URL.", goal);
  const { url, headers } = addressOf(address, { accept: "application/json" });
  const pathname = url.pathname.replace(/(\/search)?\/*$/, "/search");
  return { url: Object.assign(url, { pathname, password: "", search: "", hash: "" }), headers };
}

async function fetchPage(
  { url: endpoint, headers }: Address,
  query: Query,
  page: number,
  cancel: AbortSignal,
): Promise<Hit[]> {
  const parameters = {
    q: query.query,
    format: "json",
    pageno: page,
    time_range: query.time,
    categories: query.category,
    language: query.language,
    safesearch: query.safeSearch && SAFE_SEARCH.indexOf(query.safeSearch),
  };
  const url = new URL(endpoint);
  for (const [name, value] of Object.entries(parameters))
    if (value !== undefined) url.searchParams.set(name, String(value));
  const expiry = AbortSignal.timeout(REQUEST_LIMIT_MS);
  const unreachable = (error: Error): never => {
    cancel.throwIfAborted();
    const { code, message } = (error.cause ?? error) as NodeJS.ErrnoException;
    const why = expiry.aborted ? `no answer in ${seconds(REQUEST_LIMIT_MS)}` : (code ?? message);
    const kind = expiry.aborted ? "timeout" : "navigation";
    throw problem(kind, `Cannot reach SearXNG at ${endpoint}: ${why}.`, "Start it, or correct its address");
  };
  const signal = AbortSignal.any([cancel, expiry]);
  const dispatcher = await directIfHere(url);
  const response = await fetch(url, { headers, redirect: "manual", signal, dispatcher }).catch(unreachable);
  const body: unknown = await response
    .json()
    .catch((error: Error) => (error instanceof SyntaxError ? undefined : unreachable(error)));
  if (!response.ok) throw refusal(response, body, endpoint, query);

  const reply = Reply.safeParse(body).data;
  if (!reply) {
    const goal = "Check that the address is that of a SearXNG instance";
    throw problem("bad-config", `${endpoint} did not answer with search results.`, goal);
  }
  if (reply.results.length === 0 && reply.unresponsive_engines.length > 0 && page === 1) {
    const engines = quote(clip(reply.unresponsive_engines.map((pair) => pair.slice(0, 2).join(": ")).join(", "), 300));
    const goal = "Try again later, or enable other engines in its settings.yml";
    throw problem("navigation", `There are no results, and these of SearXNG's engines are down: ${engines}.`, goal);
  }
  const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
  return reply.results
    .filter((result) => result.url)
    .map(({ title, url: address, content, publishedDate, img_src }) => ({
      title: oneLine(title),
      url: address,
      snippet: oneLine(content),
      published: /^\d{4}-\d\d-\d\d/.exec(publishedDate)?.[0],
      image: (query.category === "images" && img_src) || undefined,
    }));
}

const REMEDIES: Record<number, string> = {
  401: "Put them in its address, as in https://USER:PASSWORD@host",
  403: "Add json to search.formats in its settings.yml, and restart it",
  404: "Check the address, and its path",
  429: "Wait, or set server.limiter to false in its settings.yml",
};

function refusal({ status, headers }: Response, body: unknown, endpoint: URL, { query }: Query): TillerError {
  if (status >= 300 && status < 400) {
    const to = quote(clip(headers.get("location")?.split("?")[0] ?? "", 200));
    const goal = /(^|\s)!!/.test(query)
      ? "Take the !! out of the query: it sends a search to another site"
      : "If the instance has moved, set its new address";
    return problem("bad-config", `SearXNG redirected to ${to}, and search follows no redirect.`, goal);
  }
  const goal = REMEDIES[status] ?? "Look at the instance's log";
  if (status === 401) return problem("bad-config", `${endpoint} wants a correct user name and password (401).`, goal);
  if (status === 403) return problem("bad-config", "SearXNG has JSON answers turned off (403).", goal);
  if (status === 429) return problem("navigation", "SearXNG is limiting the rate of requests (429).", goal);
  const reason = z.object({ error: z.string() }).safeParse(body).data?.error;
  if (status !== 400 || !reason) return problem("navigation", `${endpoint} answered ${status}.`, goal);
  const message = `SearXNG refused the search: ${quote(clip(reason, 200))}.`;
  return problem("usage", message, "Check the query and the options");
}
