import * as z from "zod";
import { newArtifact, showSize, writeOutput } from "../../artifacts/artifacts.ts";
import { tillerError } from "../../base/errors.ts";
import { clip, count, quote } from "../../base/text.ts";
import type { Spell } from "../../contract/catalogue/spelling.ts";
import { newest } from "../../debug/budget.ts";
import { matchesUrl } from "../../debug/conditions/pattern.ts";
import { type Exchange, exchangeOf, headerList, maskExchange } from "../../debug/logs/exchange.ts";
import { makeHar } from "../../debug/logs/har.ts";
import {
  isFault,
  isNotable,
  type RequestSummary,
  showRequest,
  showStreamed,
  summarize,
} from "../../debug/logs/requests.ts";
import { Sources, showPlace } from "../../debug/sources.ts";
import { showParts } from "../../debug/units.ts";
import type { HeaderMap } from "../../drivers/capture.ts";
import { maskingNote } from "../../policy/masking/masker.ts";
import { type SessionContext, sessionCommand, toRead } from "../define.ts";
import { flag } from "../inputs.ts";
import { Earlier, OutputPath, planOutput } from "./shared.ts";

const SHOWN_BODY = 2000;
const STREAM_BUDGET_TOKENS = 1000;
/** The browser sends or gets these on every request, and they seldom explain anything. */
const ROUTINE_HEADER =
  /^(:|sec-|(accept-(encoding|language)|connection|date|host|keep-alive|priority|user-agent|upgrade-insecure-requests)$)/i;

interface Listing {
  requests: RequestSummary[];
  hidden: number;
  dropped: number;
  all?: boolean;
}

interface Body {
  bytes: number;
  text?: string;
  /** Holds the whole of a body that is long or not text. */
  path?: string;
  /** How many places of that file are masked. */
  masked?: number;
}

interface Details extends Omit<Exchange, "requestBody" | "responseBody"> {
  request: RequestSummary;
  initiator?: string;
  fromCache?: boolean;
  requestBody?: Body;
  responseBody?: Body;
  all?: boolean;
}

export const network = sessionCommand({
  name: "network",
  summary: "List the page's requests with each failure's cause, or show one's headers, timing, bodies and messages.",
  input: z.strictObject({
    id: z.int().min(1).optional().describe("A request's number in the list."),
    failed: flag("Only those that failed."),
    filter: z.string().min(1).optional().describe("Part of a URL or a pattern with *, a method, a status or a type."),
    earlier: Earlier,
    all: flag("Include static files and routine headers, and lift the budget."),
  }),
  positionals: ["id"],
  examples: ["network", "network --failed", "network --filter /api/", "network 12"],
  readOnly: true,
  showsFaults: true,
  needs: toRead,
  async run({ id, failed, filter, earlier, all }, context): Promise<Listing | Details> {
    if (id !== undefined) return { ...(await detailsOf(id, context)), all };
    const journal = context.tabs.requireCurrent().journal.visibleTo(context.access);
    const { entries, dropped } = journal.network.since(earlier ? 0 : journal.page);
    const wanted = entries.filter(({ value }) => !failed || isFault(value));
    const shown = wanted.filter((entry) => {
      if (filter === undefined) return all || isNotable(entry.value);
      // By the masked address, so that a filter cannot be used to guess a token.
      const { method, type, status, url } = summarize(entry);
      const isWord = [method.toLowerCase(), type, String(status)].includes(filter.toLowerCase());
      return isWord || (!/^[1-5]\d\d$/.test(filter) && matchesUrl(filter, context.secrets.mask(url)));
    });
    return { requests: shown.map(summarize), hidden: filter ? 0 : wanted.length - shown.length, dropped, all };
  },
  render: (data, spell) => ("requests" in data ? showListing(data, spell) : showDetails(data)),
});

function showListing({ requests, hidden, dropped, all }: Listing, spell: Spell): string {
  const lines = requests.map((request) => showRequest(request));
  const more = hidden > 0 ? [`… ${count(hidden, "static file")}: ${spell("network", { all: true })}`] : [];
  return [...newest(lines, dropped, all), ...more].join("\n") || "no requests";
}

async function detailsOf(id: number, { tabs, access, fileMasker, home, settings }: SessionContext): Promise<Details> {
  const tab = tabs.requireCurrent();
  const entry = tab.journal.visibleTo(access).network.entries.find((one) => one.id === id);
  if (!entry) {
    const remedy = { goal: "List them", command: "network" };
    throw tillerError("not-found", `There is no request ${id} in ${tab.id}.`, remedy);
  }
  const { initiator, fromCache } = entry.value.detail ?? {};
  const [whole, masker, place] = await Promise.all([
    exchangeOf(tab, entry.value),
    fileMasker(),
    initiator && new Sources(tab).ofScript(initiator),
  ]);
  const exchange = masker.untilComplete(() => maskExchange(whole, masker));
  const placesIn = (part: "requestBody" | "responseBody"): number =>
    masker.count(() => maskExchange({ sent: {}, received: {}, messages: [], [part]: whole[part] }, masker));
  async function bounded(part: "requestBody" | "responseBody"): Promise<Body | undefined> {
    const body = exchange[part];
    if (body === undefined) return undefined;
    const text = typeof body === "string" ? clip(body, SHOWN_BODY) : undefined;
    const path =
      text === body ? undefined : await newArtifact({ home, settings }, "body", text === undefined ? "bin" : "txt");
    if (path) await writeOutput(path, body);
    return { bytes: Buffer.byteLength(body), text, path, masked: (path && placesIn(part)) || undefined };
  }
  return {
    ...exchange,
    request: summarize(entry),
    initiator: place && showPlace(place, tab.url),
    fromCache,
    requestBody: await bounded("requestBody"),
    responseBody: await bounded("responseBody"),
  };
}

function showDetails(details: Details): string {
  const { request, initiator, status, timing, messages, responseBody, all } = details;
  const headers = (map: HeaderMap): string[] =>
    headerList(map)
      .filter(({ name }) => all || !ROUTINE_HEADER.test(name))
      .map(({ name, value }) => ` ${name}: ${quote(all ? value : clip(value, 200))}`);
  const body = (one?: Body): string[] => [
    ...(one?.text ? [` body ${quote(one.text)}`] : []),
    ...(one?.path ? [` the whole body, ${showSize(one.bytes)}, is in ${one.path}`] : []),
    ...maskingNote(one?.masked),
  ];
  const isBodyLost = !responseBody && messages.length === 0 && request.type !== "websocket";
  const response = [
    `response ${status}${details.fromCache ? " from the cache" : ""}`,
    ...headers(details.received),
    ...(isBodyLost ? [" the browser holds no body for it"] : body(responseBody)),
  ];
  const phases = showParts({ ...timing });
  const streamed = messages.map((message) => showStreamed(message, all ? Number.POSITIVE_INFINITY : 300));
  return [
    showRequest(request, SHOWN_BODY),
    ...(phases ? [`timing ${phases}`] : []),
    `request${initiator ? ` from ${initiator}` : ""}`,
    ...headers(details.sent),
    ...body(details.requestBody),
    ...(status === undefined ? [] : response),
    ...newest(streamed, 0, all, STREAM_BUDGET_TOKENS),
  ].join("\n");
}

export const har = sessionCommand({
  name: "har",
  summary: "Save the page's requests as a HAR file, with credentials taken out.",
  input: z.strictObject({ path: OutputPath, earlier: Earlier, noBodies: flag("Leave out the bodies.") }),
  positionals: ["path"],
  examples: ["har", "har checkout.har --earlier"],
  limit: 60_000,
  needs: toRead,
  async run({ path: given, earlier, noBodies }, context) {
    const tab = context.tabs.requireCurrent();
    const claim = await planOutput(context, given, "HAR", "har");
    const { entries, dropped } = tab.journal.visibleTo(context.access).network.since(earlier ? 0 : tab.journal.page);
    const masker = await context.fileMasker();
    const archive = await makeHar(tab, entries, masker, !noBodies);
    const path = await claim();
    await writeOutput(path, JSON.stringify(archive, null, 1));
    return { path, requests: entries.length, dropped, masked: masker.places || undefined };
  },
  render: ({ path, requests, dropped, masked }) =>
    [
      path,
      `${count(requests, "request")}${dropped > 0 ? `; ${dropped} older were dropped from the buffer` : ""}`,
      ...maskingNote(masked),
    ].join("\n"),
});
