// Runs an action between two looks, and reports what it did.
import { type ErrorData, hasCode, TillerError } from "../../base/errors.ts";
import { Difference } from "../see/changes.ts";
import type { Frame } from "../see/frame.ts";
import { fitsBudget, headingOf, takeSnapshot } from "../see/snapshot.ts";
import { findWall } from "../see/walls.ts";
import { isInterruption, type Turn } from "../turn.ts";
import { follow } from "./follow.ts";
import type { Report } from "./report.ts";

/** Past this, the page as it is now says more than the change does. */
const LARGE_CHANGE_TOKENS = 1200;

/** What an action has to say for itself. */
export interface Outcome {
  notes?: string[];
  /** The address that the caller asked for. */
  asked?: string;
  /** Shown even when quiet. */
  warnings?: string[];
  /** It has seen its own effect, or needs none: there is nothing more to wait for, and no change is no surprise. */
  sure?: boolean;
  /** It often has no effect, so one is waited for only if the page has set a timer. */
  expectsNoEffect?: boolean;
  /** The element that it acted on, whose getting the focus is no news. */
  target?: { frame: Frame; item: { id: number; name?: string } };
  /** The answer is the page, whatever changed; `screen` only if the page is too long to have been shown whole. */
  shows?: "page" | "screen";
}

export interface ObserveOptions {
  quiet?: boolean;
  until?: string;
}

export async function observe(turn: Turn, options: ObserveOptions, action: () => Promise<Outcome>): Promise<Report> {
  const { tab, operation } = turn;
  const focusedBefore = tab.view.focused;
  let outcome: Outcome = {};
  let failure: TillerError | undefined;
  try {
    outcome = await action();
  } catch (error) {
    // Input that opens a dialog, closes the tab or leaves the page has worked, and the report says what it did.
    const isEffect = isInterruption(error);
    if (!operation.inputSent || operation.signal.aborted || !(isEffect || error instanceof TillerError)) throw error;
    if (!isEffect) failure = error as TillerError;
    outcome = { sure: true };
  }

  const report: Report = { notes: outcome.notes ?? [], warnings: outcome.warnings ?? [], happenings: [] };
  try {
    const movedFocus = (): boolean => {
      const { focused } = tab.view;
      return focused !== undefined && focused.item.id !== focusedBefore?.item.id;
    };
    const hasEffect = (): boolean => {
      if (tab.view.main !== tab.seen.main)
        return !tab.view.main?.isRead || tab.view.lines.length > 0 || tab.url === "about:blank";
      return (
        Boolean(outcome.sure) ||
        tab.url !== tab.seen.url ||
        tab.hasNews(turn.access) ||
        (movedFocus() && !isOnTarget(turn, outcome)) ||
        !difference(turn, turn.linesWhenReached).isEmpty
      );
    };
    const settled = await follow(turn, outcome, failure ? { quiet: options.quiet } : options, hasEffect);
    failure ??= settled.failure;
    if (settled.warning) report.warnings.push(settled.warning);
    if (settled.unfinished.length > 0) report.unfinished = settled.unfinished;
    if (settled.answers) {
      report.unchanged = !hasEffect() && tab.view.main === tab.seen.main ? true : undefined;
      if (tab.view.main !== tab.seen.main || tab.url !== tab.seen.url)
        report.wall = findWall(tab, turn.startedAt, outcome.asked, outcome.target?.item.name);
      await describePage(turn, report, outcome, options);
      const { focused } = tab.view;
      const isNews =
        focused && movedFocus() && !isOnTarget(turn, outcome) && !report.snapshot && !options.quiet && !outcome.sure;
      if (isNews) report.focused = turn.label(focused);
    }
  } catch (error) {
    if (!hasCode(error, "dialog", "tab-closed")) throw error;
    if (options.until !== undefined) failure ??= error;
    tab.interruptedSince = turn.startedAt;
  }
  if (failure) report.error = { ...failure.toJSON(), inputSent: operation.inputSent } satisfies ErrorData;
  return report;
}

function isOnTarget({ tab }: Turn, { target }: Outcome): boolean {
  const { focused } = tab.view;
  return focused?.frame === target?.frame && focused?.item.id === target?.item.id;
}

const differences = new WeakMap<Turn, Difference>();

function difference(turn: Turn, before = turn.tab.seen.lines): Difference {
  const { lines } = turn.tab.view;
  let known = differences.get(turn);
  if (known?.before !== before || known.after !== lines) known = new Difference(turn.refs, before, lines);
  differences.set(turn, known);
  return known;
}

async function describePage(turn: Turn, report: Report, { shows }: Outcome, { quiet }: ObserveOptions): Promise<void> {
  const { tab } = turn;
  const isNewPage = tab.view.main !== tab.seen.main || shows === "page";
  const hasMoved = tab.url !== tab.seen.url;
  if (isNewPage || hasMoved) report.page = headingOf(turn);
  if (tab.unreachable && isNewPage) report.warnings.push("the page could not be loaded");
  else if (!quiet) {
    const changes = isNewPage ? undefined : difference(turn);
    const hasJumped = hasMoved && tab.url.split("#")[0] === tab.seen.url.split("#")[0];
    const showsScreen = (hasJumped || shows === "screen") && !fitsBudget(tab.view.lines);
    if (!changes || showsScreen || changes.addedTokens > LARGE_CHANGE_TOKENS) {
      report.snapshot = await takeSnapshot(turn, { atFragment: isNewPage || hasJumped, withOutline: !showsScreen });
    } else if (!changes.isEmpty) report.changes = changes.show(LARGE_CHANGE_TOKENS);
  }
  tab.markSeen();
}
