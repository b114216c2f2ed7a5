import type { ErrorData } from "../../base/errors.ts";
import type { Spell } from "../../contract/catalogue/spelling.ts";
import type { Prompt } from "../../contract/page/prompts.ts";
import { describeHappening, type Happening } from "../happenings.ts";
import { type Changes, Difference } from "../see/changes.ts";
import { showMessages } from "../see/messages.ts";
import { type Heading, headingOf, renderHeading, renderSnapshot, type Snapshot } from "../see/snapshot.ts";
import type { Wall } from "../tab.ts";
import type { Turn } from "../turn.ts";
import { describePrompt } from "./prompts.ts";

const LATE_CHANGE_TOKENS = 400;

/** What an action did. */
export interface Report {
  notes: string[];
  warnings: string[];
  /** Set when the tab went to another page or address. */
  page?: Heading;
  snapshot?: Snapshot;
  changes?: Changes;
  /** Lines that say what only looks different. */
  looks?: string[];
  /** The texts that the page showed and took away again. */
  messages?: string[];
  /** The prompt of the browser's own that is open. */
  prompt?: Prompt;
  focused?: string;
  unchanged?: true;
  wall?: Wall;
  happenings: Happening[];
  /** What the action started that was still going at the cap. */
  unfinished?: string[];
  /** Set when the action failed after touching the page. */
  error?: ErrorData;
}

export function renderReport(report: Report, spell: Spell): string {
  const {
    notes,
    warnings,
    page,
    snapshot,
    changes,
    looks,
    messages,
    prompt,
    focused,
    unchanged,
    happenings,
    unfinished,
  } = report;
  const lines = [
    ...notes,
    ...(snapshot ? [renderSnapshot(snapshot, spell)] : page ? [renderHeading(page)] : []),
    ...(changes?.lines ?? []),
    ...(looks ?? []),
    ...showMessages(messages ?? []),
    ...(focused ? [`focus: ${focused}`] : []),
    ...warnings.map((warning) => `! ${warning}`),
    ...happenings.map((happening) => describeHappening(happening, spell)),
  ];
  if (prompt) {
    const { asks, remedy } = describePrompt(prompt);
    lines.push(`! ${asks}; to cancel: ${spell(remedy.command ?? "", remedy.input)}`);
  }
  if (unfinished) {
    const more = unfinished.length > 3 ? ` and ${unfinished.length - 3} more` : "";
    lines.push(`! still going: ${unfinished.slice(0, 3).join(", ")}${more}`);
  }
  if (unchanged && happenings.every(({ kind }) => kind === "other-sites") && !report.error)
    lines.push("no change on the page");
  return lines.join("\n");
}

export function takeMessages({ tab, access }: Turn, quiet = false): string[] {
  const { seen, view } = tab;
  const onlyAnnounced = quiet || view.main !== seen.main || tab.url !== seen.url;
  return tab.messages.take(access, { before: seen.lines, after: view.lines, onlyAnnounced });
}

/** Gives the lines for the messages that came and went between the last answer and the latest look. */
export function lateMessages(turn: Turn, quiet = false): string[] {
  return showMessages(takeMessages(turn, quiet)).map((line) => `earlier: ${line}`);
}

/** What the page did by itself since the last answer. Brings the view up to date and arms the page for an action. */
export async function lateChanges(turn: Turn, spell: Spell, quiet = false): Promise<string[]> {
  const { tab } = turn;
  await turn.look("before-action");
  const { seen, view } = tab;
  const lines = lateMessages(turn, quiet);
  if (view.main !== seen.main) {
    if (tab.url !== "about:blank") lines.push(`now at ${renderHeading(headingOf(turn))}: ${spell("snapshot")}`);
  } else {
    if (tab.url !== seen.url) lines.push(`now at ${renderHeading(headingOf(turn))}`);
    const difference = new Difference(turn.refs, seen.lines, quiet ? seen.lines : view.lines);
    const changes = turn.refs.showInPassing(() => difference.show(LATE_CHANGE_TOKENS).lines);
    lines.push(...changes.map((line) => `earlier: ${line}`));
  }
  tab.markSeen();
  return lines;
}
