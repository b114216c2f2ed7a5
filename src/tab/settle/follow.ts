// Follows an action until it has had its effects, and leaves the tab's view up to date.
import { type TillerError, tillerError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { NetworkRequest } from "../../drivers/capture.ts";
import type { Frame } from "../see/frame.ts";
import { type Turn, timeOf } from "../turn.ts";
import type { Situation } from "./leads.ts";
import { Patience } from "./patience.ts";
import type { Acted } from "./progress.ts";
import { progressOf } from "./progress.ts";
import { describeRequest } from "./requests.ts";
import { type Settled, settle, watchedFrames } from "./settle.ts";
import { awaitScripts, missingScripts, startupCause, startupWarning } from "./startup.ts";

interface FollowOptions {
  quiet?: boolean;
  until?: string;
}

export interface Followed extends Settled {
  warning?: string;
  /** The text that the caller waited for did not appear. */
  failure?: TillerError;
}

/** `hasEffect` tells whether the latest look shows that the action did anything. */
export async function follow(
  turn: Turn,
  acted: Acted,
  options: FollowOptions,
  hasEffect: () => boolean,
): Promise<Followed> {
  if (options.until === undefined) return awaitOutcome(turn, acted, options, hasEffect);
  // The caller has said what the outcome is. No timer is waited for, since one might take that text away again.
  const { settled } = await settleAndLook(turn, options);
  if (!(await awaitText(turn, options.until))) return { ...settled, failure: neverCame(options.until) };
  return (await settleAndLook(turn, options)).settled;
}

async function awaitOutcome(
  turn: Turn,
  acted: Acted,
  options: FollowOptions,
  hasEffect: () => boolean,
): Promise<Followed> {
  let waiting: { main: Frame; patience: Patience; scripts: NetworkRequest[] } | undefined;
  const warning = (otherCause?: string): string | undefined => {
    const [script] = waiting?.scripts ?? [];
    const cause = script ? describeRequest(script, turn.tab.url) : otherCause;
    return cause && startupWarning(cause);
  };
  for (;;) {
    const { settled, main } = await settleAndLook(turn, options);
    if (!main) return settled;
    const situation = await situationOf(turn, acted, main, settled, hasEffect);
    if (waiting?.main !== main) {
      const scripts = missingScripts(turn, acted, situation);
      // Some frameworks play back the input that they missed, and others put back what a field held.
      await awaitScripts(turn, scripts);
      waiting = { main, patience: new Patience(turn, acted), scripts };
      if (scripts.length > 0) continue;
    }
    const next = settled.unfinished.length > 0 ? settled : waiting.patience.next(situation);
    if ("unfinished" in next)
      return { ...settled, unfinished: next.unfinished, warning: warning(startupCause(turn, acted, situation)) };
    await turn.nextChange(next.until - performance.now());
  }
}

/** `main` is absent if the page does not answer. */
async function settleAndLook(turn: Turn, { quiet }: FollowOptions): Promise<{ settled: Settled; main?: Frame }> {
  const { activity } = turn.tab;
  for (;;) {
    const settled = await settle(turn, turn.startedAt);
    if (!settled.answers) return { settled };
    const startsBefore = activity.starts;
    const main = await turn.look(quiet ? "after-quiet-action" : "after-action");
    if (!activity.awaitsDocument(turn.startedAt) || activity.starts === startsBefore) return { settled, main };
  }
}

async function situationOf(
  turn: Turn,
  acted: Acted,
  main: Frame,
  { works = [] }: Settled,
  hasEffect: () => boolean,
): Promise<Situation> {
  const progress = progressOf(turn, acted, works);
  // A frame that had no input may have had a message. It is asked if it has changed, or if nothing else has.
  const watched = watchedFrames(turn, main);
  const others = turn.tab.view.frames.filter(
    (frame) =>
      !watched.has(frame) && (progress.stage !== "shown" || progress.added.some((line) => line.frame === frame)),
  );
  const answers = await turn.inEachFrame(({ document }) => document.call("work", timeOf(turn.startedAt)), others);
  return { ...progress, works: [...works, ...answers.map(({ result }) => result)], hasEffect: hasEffect() };
}

export async function showsText(turn: Turn, text: string): Promise<boolean> {
  await turn.look("recent");
  return (await turn.callAll("hasText", text)).some(({ result }) => result);
}

async function awaitText(turn: Turn, text: string): Promise<boolean> {
  return (await turn.poll(turn.operation.deadline, async () => (await showsText(turn, text)) || undefined)) ?? false;
}

function neverCame(text: string): TillerError {
  const remedy = { goal: "Wait longer", command: "wait", input: { text, timeout: 30_000 } };
  return tillerError("timeout", `The text ${quote(text)} did not appear in time.`, remedy);
}
