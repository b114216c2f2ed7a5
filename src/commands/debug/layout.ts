import * as z from "zod";
import { hasCode, usageError } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { layoutModule } from "../../contract/page/modules/layout.ts";
import { first, newest } from "../../debug/budget.ts";
import { atWidths } from "../../debug/conditions/emulation.ts";
import { fold, mapMessages, showMessage } from "../../debug/logs/messages.ts";
import { isFault, showRequest, summarize } from "../../debug/logs/requests.ts";
import { checkLayout, hasFaults, showLayout } from "../../debug/looks/layout.ts";
import type { DocumentDriver } from "../../drivers/driver.ts";
import { showUrl } from "../../tab/happenings.ts";
import type { Frame } from "../../tab/see/frame.ts";
import { asShown } from "../../tab/see/locate.ts";
import { type Turn, unlessGone } from "../../tab/turn.ts";
import { pageCommand, sessionCommand, toRead } from "../define.ts";
import { All, splitCommas } from "./shared.ts";

const MAX_WIDTHS = 12;
const FRAME_PATIENCE_MS = 2000;
const SECTION_BUDGET_TOKENS = 800;

export const layout = pageCommand({
  name: "layout",
  summary: "Find sideways overflow and the element to blame, clipped text, overlapping controls and broken images.",
  input: z.strictObject({
    widths: z
      .array(z.union([z.int(), z.string()]))
      .optional()
      .describe("Check at each of these viewport widths."),
    all: All,
  }),
  examples: ["layout", "layout --widths 375,768,1280"],
  readOnly: true,
  limit: 30_000,
  needs: ({ widths }) => ({ tier: widths ? "act" : "read" }),
  async run({ widths, all }, { turn }) {
    const check = () => checkLayout(turn, all);
    return widths?.length ? atWidths(turn, parseWidths(widths), check) : [await check()];
  },
  render: (reports) => reports.flatMap(showLayout).join("\n"),
});

function parseWidths(given: (string | number)[]): number[] {
  const widths = splitCommas(given).map(Number);
  if (
    widths.length <= MAX_WIDTHS &&
    widths.every((width) => Number.isInteger(width) && width >= 100 && width <= 10_000)
  )
    return widths;
  throw usageError(`Widths are up to ${MAX_WIDTHS} whole numbers from 100 to 10000.`, {
    goal: "Write them like 375,768,1280",
  });
}

export const triage = sessionCommand({
  name: "triage",
  summary: "Show all that is wrong with the page: errors, failed requests and layout faults.",
  input: z.strictObject({ all: All }),
  examples: ["triage"],
  readOnly: true,
  showsFaults: true,
  needs: toRead,
  async run({ all }, { tabs, access, takeTurn }) {
    const tab = tabs.requireCurrent();
    const { console, network, page } = tab.journal.visibleTo(access);
    const [logged, requested] = [console.since(page), network.since(page)];
    const requests = requested.entries.filter(({ value }) => isFault(value));
    // The browser also logs a CORS failure, at length; its request says the same.
    const isEcho = (text: string): boolean =>
      text.includes("by CORS policy") && requests.some(({ value }) => text.includes(value.url));
    const errors = fold(logged.entries.filter(({ value }) => value.level === "error" && !isEcho(value.text)));
    // The logs are of most use when the page cannot answer, so that must not lose them.
    const checking = takeTurn((turn) => turn.waitTill(turn.operation.deadline, checkLayout(turn, all))).catch(
      (error: unknown) =>
        hasCode(error, "dialog", "browser-lost", "timeout", "too-large") ? undefined : Promise.reject(error),
    );
    const [messages, layout] = await Promise.all([mapMessages(tab, errors), checking]);
    const dropped = logged.dropped + requested.dropped;
    return { url: tab.url, errors: messages, requests: requests.map(summarize), layout, dropped, all };
  },
  render({ url, errors, requests, layout, dropped, all }) {
    const section = (noun: string, blocks: string[]): string[] =>
      blocks.length > 0 ? [`${count(blocks.length, noun)}:`, ...first(blocks, all, SECTION_BUDGET_TOKENS)] : [];
    const [heading, ...faults] = layout && hasFaults(layout) ? showLayout(layout) : [];
    const lines = [
      ...section(
        "error",
        errors.map((message) => showMessage(message, url, all)),
      ),
      ...section(
        "failed request",
        requests.map((request) => showRequest(request)),
      ),
      ...(heading ? [`layout ${heading}`, ...faults] : []),
      ...(layout ? [] : ["layout not checked: the page is blocked or not answering"]),
    ];
    return [...newest([], dropped), lines.join("\n") || "no errors, failed requests or layout faults"].join("\n");
  },
});

interface FrameLine {
  depth: number;
  name: string;
  url: string;
  notes: string[];
}

export const frames = pageCommand({
  name: "frames",
  summary: "List the page's frames as a tree, hidden ones too.",
  input: z.strictObject({ all: All }),
  examples: ["frames"],
  readOnly: true,
  needs: toRead,
  async run({ all }, { turn }) {
    const main = await turn.look("current");
    const top = { depth: 0, name: turn.tab.id, url: turn.tab.url, notes: [] };
    const found = await frameTree(turn, top, main.document, main);
    return { frames: found, all };
  },
  render({ frames, all }) {
    const lines = frames.map(
      ({ depth, name, url, notes }) => " ".repeat(depth) + [name, showUrl(url), ...notes].join(" "),
    );
    return first(lines, all).join("\n");
  },
});

/** `frame` is absent inside a hidden frame, whose elements have no refs. */
async function frameTree(
  turn: Turn,
  own: FrameLine,
  pending: DocumentDriver | Promise<DocumentDriver | undefined>,
  frame?: Frame,
): Promise<FrameLine[]> {
  const asking = async () => {
    const document = await pending;
    const place = document && (await turn.access.hiddenPlace(document));
    if (place) return { place };
    return document && { document, ...(await document.module(layoutModule).frames()) };
  };
  const answer = await turn.waitTill(
    own.depth > 0 ? turn.operation.soon(FRAME_PATIENCE_MS) : turn.operation.deadline,
    unlessGone(asking()),
  );
  if (!answer) return [{ ...own, notes: [...own.notes, "not-responding"] }];
  if ("place" in answer) return [{ ...own, url: answer.place ?? "", notes: [...own.notes, "not-granted"] }];
  const hasFailed = answer.url.startsWith("chrome-error:");
  const url = hasFailed ? own.url : answer.url;
  const isForeign = /^https?:/.test(url) && new URL(url).origin !== new URL(turn.tab.url).origin;
  const inner = answer.children.map(({ item, src, visible }) => {
    const name = frame ? turn.label(asShown(frame, item)) : item.role;
    const line = { depth: own.depth + 1, name, url: src || "about:blank", notes: visible ? [] : ["hidden"] };
    return frameTree(turn, line, answer.document.contentOf(item.id), frame?.children.get(item.id));
  });
  const notes = [...own.notes, ...(isForeign ? ["cross-origin"] : []), ...(hasFailed ? ["failed-to-load"] : [])];
  return [{ ...own, url, notes }, ...(await Promise.all(inner)).flat()];
}
