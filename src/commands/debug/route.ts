import { readFile, stat } from "node:fs/promises";
import { STATUS_CODES, validateHeaderName, validateHeaderValue } from "node:http";
import * as z from "zod";
import { tillerError, usageError } from "../../base/errors.ts";
import { count, quote } from "../../base/text.ts";
import type { Route, Rule } from "../../debug/conditions/routes.ts";
import type { HeaderMap } from "../../drivers/capture.ts";
import { showUrl } from "../../tab/happenings.ts";
import { type SessionContext, sessionCommand, toRead } from "../define.ts";
import { flag } from "../inputs.ts";

const MAX_BODY_BYTES = 50_000_000;
const DAY_SECONDS = 86_400;

const RouteInput = z.strictObject({
  pattern: z.string().min(1).describe("Part of a URL, or a whole URL or path with * for anything."),
  block: flag("Make the requests fail."),
  status: z.int().min(200).max(599).optional().describe("Answer with this status."),
  body: z.string().optional().describe("Answer with this text."),
  file: z.string().min(1).optional().describe("Answer with this file from the workspace."),
  redirect: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("Send them to this URL."),
  delay: z.int().min(1).max(600_000).optional().describe("Hold them for this many milliseconds first."),
  header: z
    .array(z.string())
    .optional()
    .describe("'Name: value' for the answer if the route gives one, else for the request. 'Name:' removes one."),
  responseHeader: z
    .array(z.string())
    .optional()
    .describe("'Name: value' for the server's response, as to try a CORS or CSP fix. 'Name:' removes one."),
  method: z
    .string()
    .regex(/^[a-z]+$/i, "Give one such as POST")
    .optional()
    .describe("Only requests with this method."),
  times: z.int().min(1).optional().describe("End after this many requests."),
  expires: z.int().min(1).max(DAY_SECONDS).default(600).describe("End after this many seconds."),
});

export const route = sessionCommand({
  name: "route",
  summary: "Block, mock, redirect or delay this tab's matching requests, or change their or their responses' headers.",
  input: RouteInput,
  positionals: ["pattern"],
  examples: [
    "route /api/cart --status 500",
    `route /api/user --body '{"name":"Ada"}'`,
    "route '*.png' --block",
    "route /api/ --delay 2000 --header 'X-Debug: 1'",
    "route /api/ --response-header 'Access-Control-Allow-Origin: *'",
  ],
  needs: ({ redirect }) => ({ tier: "full", reaches: "network rules", url: redirect }),
  async run(input, context) {
    const rule = await ruleOf(input, context);
    const tab = await context.tabs.currentOrNew();
    context.access.requireTab(tab);
    return summarize(await context.state.of(tab).routes.add(rule, context.access));
  },
  render: (added) => `route ${showRoute(added)}`,
});

export const routeList = sessionCommand({
  name: "route list",
  summary: "List this tab's routes, and how many requests each has met.",
  input: z.strictObject({}),
  examples: ["route list"],
  readOnly: true,
  needs: toRead,
  run: async (_, { tabs, state }) => state.of(tabs.requireCurrent()).routes.all.map(summarize),
  render: (routes) => routes.map((one) => `${showRoute(one)}, ${count(one.hits, "hit")}`).join("\n") || "no routes",
});

export const routeClear = sessionCommand({
  name: "route clear",
  summary: "Remove one of this tab's routes, or all of them.",
  input: z.strictObject({ id: z.int().min(1).optional().describe("Its number in the list.") }),
  positionals: ["id"],
  examples: ["route clear", "route clear 2"],
  needs: () => ({ tier: "act" }),
  async run({ id }, { tabs, state }) {
    const routes = state.of(tabs.requireCurrent()).routes;
    const chosen = routes.all.filter((one) => id === undefined || one.id === id);
    if (id !== undefined && chosen.length === 0) {
      const remedy = { goal: "List them", command: "route list" };
      throw tillerError("not-found", `This tab has no route ${id}; it may have ended.`, remedy);
    }
    await routes.remove(chosen);
    return { cleared: chosen.length };
  },
  render: ({ cleared }) => `cleared ${count(cleared, "route")}`,
});

async function ruleOf(input: z.output<typeof RouteInput>, { files }: SessionContext): Promise<Rule> {
  const { pattern, block, status, body, file, redirect, delay, header = [], method, times, expires } = input;
  const responseHeaders: HeaderMap = Object.fromEntries((input.responseHeader ?? []).map(parseHeader));
  const isMock = status !== undefined || body !== undefined || file !== undefined;
  const outcomes = [block, isMock, redirect].filter(Boolean).length;
  if (outcomes > 1 || (body !== undefined && file !== undefined)) {
    throw usageError("A route blocks, redirects or answers with one body, not several of these.", {
      goal: "Leave one out",
    });
  }
  if (outcomes === 0 && !delay && header.length === 0 && !input.responseHeader?.length) {
    throw usageError("The route would change nothing.", {
      goal: "Give block, status, body, file, redirect, delay, header or response-header",
    });
  }
  if (status !== undefined && !STATUS_CODES[status]) {
    throw usageError(`${status} is not an HTTP status that the browser knows.`, {
      goal: "Give one such as 404 or 503",
    });
  }
  const headers: HeaderMap = Object.fromEntries(header.map(parseHeader));
  const rule = {
    pattern,
    method: method?.toUpperCase(),
    block,
    redirect,
    delay,
    times,
    headers,
    responseHeaders,
    expiresAt: performance.now() + expires * 1000,
  };
  if (!isMock) return rule;
  const answer = file === undefined ? textAnswer(body ?? "") : await fileAnswer(await files.forReading(file));
  return {
    ...rule,
    headers: { "content-type": answer.type, ...headers },
    mock: { status: status ?? 200, body: answer.body },
  };
}

function textAnswer(body: string): { type: string; body: string } {
  const type = /^\s*[[{]/.test(body) ? "application/json" : /^\s*</.test(body) ? "text/html" : "text/plain";
  return { type: `${type}; charset=utf-8`, body };
}

async function fileAnswer(path: string): Promise<{ type: string; body: Buffer }> {
  if ((await stat(path)).size > MAX_BODY_BYTES) {
    const remedy = { goal: "Serve it, and redirect to it" };
    throw tillerError("too-large", `${path} is over the 50 MB that a route can answer with.`, remedy);
  }
  const { default: mime } = await import("mime/lite");
  const type = mime.getType(path) ?? "application/octet-stream";
  return { type: type.startsWith("text/") ? `${type}; charset=utf-8` : type, body: await readFile(path) };
}

function parseHeader(line: string): [name: string, value: string] {
  const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(line) ?? [];
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    // The line is not repeated: it may hold a credential.
    throw usageError("A header is not a name, a colon and one line of text.", { goal: "Write it like 'X-Debug: 1'" });
  }
  return [name.toLowerCase(), value.trim()];
}

interface RouteSummary extends Pick<Route, "id" | "pattern" | "method" | "hits" | "times"> {
  effects: string[];
  secondsLeft: number;
}

function summarize(added: Route): RouteSummary {
  const { id, pattern, method, hits, times, block, mock, redirect, delay, headers, expiresAt } = added;
  const ofResponse = Object.keys(added.responseHeaders);
  const names = Object.keys(headers).filter((name) => !mock || name !== "content-type");
  const effects = [
    delay && `delays ${delay} ms`,
    block && "blocks",
    mock && `answers ${mock.status}`,
    redirect && `redirects to ${showUrl(redirect)}`,
    names.length > 0 && `sets ${names.join(", ")}`,
    ofResponse.length > 0 && `sets the response's ${ofResponse.join(", ")}`,
  ].filter((effect) => typeof effect === "string");
  return { id, pattern, method, hits, times, effects, secondsLeft: Math.round((expiresAt - performance.now()) / 1000) };
}

function showRoute({ id, method, pattern, effects, times, secondsLeft }: RouteSummary): string {
  const end = `for ${secondsLeft} s${times ? ` or ${count(times, "request")}` : ""}`;
  return [id, method, quote(pattern), effects.join(" and "), end].filter(Boolean).join(" ");
}
