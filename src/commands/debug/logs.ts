import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { estimateTokens, linesWithin } from "../../base/text.ts";
import { newest } from "../../debug/budget.ts";
import { eventsOf } from "../../debug/logs/events.ts";
import { fold, mapMessages, showMessage } from "../../debug/logs/messages.ts";
import { BUDGET_TOKENS } from "../../tab/see/snapshot.ts";
import { sessionCommand, toRead } from "../define.ts";
import { flag } from "../inputs.ts";
import { Earlier } from "./shared.ts";

export const consoleLog = sessionCommand({
  name: "console",
  summary: "Show the page's console messages, uncaught errors and the browser's reports, with stacks mapped to source.",
  input: z.strictObject({
    errors: flag("Only errors."),
    earlier: Earlier,
    all: flag("Lift the budget, and show whole stacks."),
  }),
  examples: ["console", "console --errors"],
  readOnly: true,
  showsFaults: true,
  needs: toRead,
  async run({ errors, earlier, all }, { tabs, access }) {
    const tab = tabs.requireCurrent();
    const { entries, dropped } = tab.journal.visibleTo(access).console.since(earlier ? 0 : tab.journal.page);
    const wanted = fold(entries.filter(({ value }) => !errors || value.level === "error"));
    return { url: tab.url, messages: await mapMessages(tab, wanted), dropped, all };
  },
  render({ url, messages, dropped, all }) {
    const blocks = messages.map((message) => showMessage(message, url, all));
    return newest(blocks, dropped, all).join("\n") || "no messages";
  },
});

export const events = sessionCommand({
  name: "events",
  summary: "Show navigations, requests, console and socket messages, dialogs and downloads as one numbered stream.",
  input: z.strictObject({
    since: z.int().min(0).optional().describe("Only those after this number, on any of the tab's pages."),
    earlier: Earlier,
    all: flag("Include static files, and lift the budget."),
  }),
  examples: ["events", "events --since 42"],
  readOnly: true,
  showsFaults: true,
  needs: toRead,
  async run({ since, earlier, all = false }, { tabs, access, fileMasker }) {
    const tab = tabs.requireCurrent();
    const journal = tab.journal.visibleTo(access);
    const { lastId } = tab.journal;
    if (since !== undefined && since > lastId) {
      const message = `The last event in ${tab.id} is ${lastId}; each tab has its own numbers.`;
      throw usageError(message, { goal: "See them", command: "events" });
    }
    const firstPage = earlier || since !== undefined ? 0 : journal.page;
    const hasGap = [journal.console, journal.network, journal.streams].some(
      (ring) => ring.since(firstPage).dropped > 0 && (ring.entries[0]?.id ?? 0) > (since ?? 0) + 1,
    );
    const found = await eventsOf(tab, journal, firstPage, since ?? 0, all, await fileMasker());
    const shown = found.slice(
      0,
      all ? undefined : linesWithin(found, BUDGET_TOKENS, ({ text }) => estimateTokens(text) + 3),
    );
    const remaining = found.length - shown.length;
    return { events: shown, remaining, hasGap, next: remaining > 0 ? (shown.at(-1)?.number ?? 0) : lastId };
  },
  render: ({ events, remaining, hasGap, next }, spell) =>
    [
      ...(hasGap ? ["… older ones were dropped from the buffer"] : []),
      ...events.map(({ number, kind, text }) => `${number} ${kind} ${text}`),
      `${remaining > 0 ? `… ${remaining} more` : events.length > 0 ? "next" : "no events; next"}: ${spell("events", { since: next })}`,
    ].join("\n"),
});
