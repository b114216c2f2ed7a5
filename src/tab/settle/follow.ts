// Follows an action until it has had its effects, and leaves the tab's view up to date.
import { type TillerError, tillerError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { Turn } from "../turn.ts";
import type { ObserveOptions, Outcome } from "./observe.ts";
import { type Settled, settle } from "./settle.ts";

/** Nothing tells when a timer or a worker will be done, so an action with no effect yet gets this long to have one. */
const FIRST_EFFECT_MS = 400;

export interface Followed extends Settled {
  /** The text that the caller waited for did not appear. */
  failure?: TillerError;
}

/** `hasEffect` tells whether the latest look shows that the action did anything. */
export async function follow(
  turn: Turn,
  outcome: Outcome,
  options: ObserveOptions,
  hasEffect: () => boolean,
): Promise<Followed> {
  let mayYetCome = !outcome.expectsNoEffect;
  const settled = await awaitEffect(turn, options, ({ hasTimer = false }) => {
    mayYetCome ||= hasTimer;
    return !mayYetCome || hasEffect();
  });
  if (options.until === undefined) return settled;
  if (await awaitText(turn, options.until)) return awaitEffect(turn, options, () => true);
  return { ...settled, failure: neverCame(options.until) };
}

async function awaitEffect(
  turn: Turn,
  { quiet }: ObserveOptions,
  isDone: (settled: Settled) => boolean,
): Promise<Settled> {
  let giveUpAt: number | undefined;
  for (;;) {
    const settled = await settle(turn, turn.startedAt);
    if (!settled.answers) return settled;
    const startsBefore = turn.tab.activity.starts;
    await turn.look(quiet ? "after-quiet-action" : "after-action");
    giveUpAt ??= turn.operation.soon(FIRST_EFFECT_MS);
    if (turn.tab.activity.awaitsDocument(turn.startedAt) && turn.tab.activity.starts !== startsBefore) continue;
    if (isDone(settled) || performance.now() >= giveUpAt || settled.unfinished.length > 0) return settled;
    await turn.nextChange(giveUpAt - performance.now());
  }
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
