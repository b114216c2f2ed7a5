// Runs an action between two looks, and reports what it did.
import { type ErrorData, hasCode, TillerError } from "../../base/errors.ts";
import { showSights } from "../see/sights.ts";
import { fitsBudget, headingOf, takeSnapshot } from "../see/snapshot.ts";
import { findWall } from "../see/walls.ts";
import { isInterruption, type Turn } from "../turn.ts";
import { type Claims, Effects } from "./effects.ts";
import { follow } from "./follow.ts";
import { blockedByPrompt, openPrompt } from "./prompts.ts";
import { type Report, takeMessages } from "./report.ts";

/** Past this, the page as it is now says more than the change does. */
const LARGE_CHANGE_TOKENS = 1200;
const UNHEARD =
  "the page did not get this input: a list or prompt of the browser's own may be open, which Escape or a reload closes";

/** What an action has to say for itself. */
export interface Outcome extends Claims {
  notes?: string[];
  /** The address that the caller asked for. */
  asked?: string;
  /** Shown even when quiet. */
  warnings?: string[];
  /** The answer is the page, whatever changed; `screen` only if the page is too long to have been shown whole. */
  shows?: "page" | "screen";
}

export interface ObserveOptions {
  quiet?: boolean;
  until?: string;
}

export async function observe(turn: Turn, options: ObserveOptions, action: () => Promise<Outcome>): Promise<Report> {
  const { tab, operation } = turn;
  const effects = new Effects(turn);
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
    const hasEffect = (): boolean => effects.areShown(outcome);
    const settled = await follow(turn, outcome, failure ? { quiet: options.quiet } : options, hasEffect);
    failure ??= settled.failure;
    if (settled.warning) report.warnings.push(settled.warning);
    if (settled.unfinished.length > 0) report.unfinished = settled.unfinished;
    if (settled.answers) {
      const prompt = openPrompt(turn);
      const isLost = outcome.isInput && !outcome.expectsNoEffect && (prompt || !hasEffect()) && effects.isInputLost;
      const blocked = isLost ? await blockedByPrompt(turn) : undefined;
      if (isLost && !blocked) report.warnings.push(UNHEARD);
      if (blocked) failure = blocked;
      else report.prompt = prompt;
      await describeEffects(turn, report, effects, outcome, options);
    }
  } catch (error) {
    if (!hasCode(error, "dialog", "tab-closed")) throw error;
    if (options.until !== undefined) failure ??= error;
    tab.interruptedSince = turn.startedAt;
  }
  if (failure) report.error = { ...failure.toJSON(), inputSent: operation.inputSent } satisfies ErrorData;
  return report;
}

async function describeEffects(
  turn: Turn,
  report: Report,
  effects: Effects,
  outcome: Outcome,
  { quiet }: ObserveOptions,
): Promise<void> {
  const { tab } = turn;
  const isSamePage = tab.view.main === tab.seen.main;
  const sights = await effects.sights(outcome);
  const messages = takeMessages(turn, quiet);
  if (messages.length > 0) report.messages = messages;
  const isNoticed = effects.areShown(outcome) || sights.length + messages.length > 0 || report.prompt;
  if (isSamePage && !isNoticed) report.unchanged = true;
  if (!isSamePage || tab.url !== tab.seen.url)
    report.wall = findWall(tab, turn.startedAt, outcome.asked, outcome.target?.item.name);
  await describePage(turn, report, effects, outcome, quiet);
  if (quiet || report.snapshot) return;
  if (sights.length > 0) report.looks = showSights(turn.refs, sights);
  const focused = effects.strayFocus(outcome);
  if (focused && !outcome.sure) report.focused = turn.label(focused);
}

async function describePage(
  turn: Turn,
  report: Report,
  effects: Effects,
  { shows, target }: Outcome,
  quiet = false,
): Promise<void> {
  const { tab } = turn;
  const isNewPage = tab.view.main !== tab.seen.main || shows === "page";
  const hasMoved = tab.url !== tab.seen.url;
  if (isNewPage || hasMoved) report.page = headingOf(turn);
  if (tab.unreachable && isNewPage) report.warnings.push("the page could not be loaded");
  else if (!quiet) {
    const changes = isNewPage ? undefined : effects.difference();
    const hasJumped = hasMoved && tab.url.split("#")[0] === tab.seen.url.split("#")[0];
    const showsScreen = (hasJumped || shows === "screen") && !fitsBudget(tab.view.lines);
    if (!changes || showsScreen || changes.addedTokens > LARGE_CHANGE_TOKENS) {
      report.snapshot = await takeSnapshot(turn, { atFragment: isNewPage || hasJumped, withOutline: !showsScreen });
    } else if (!changes.isEmpty) report.changes = changes.show(LARGE_CHANGE_TOKENS, target?.item.name);
  }
  tab.markSeen();
}
