// Commands take turns at a tab.
import { TillerError } from "../base/errors.ts";
import { seconds } from "../base/text.ts";
import { unlessAborted, within } from "../base/time.ts";
import { Operation } from "./operation.ts";
import type { Tab } from "./tab.ts";
import { Turn } from "./turn.ts";

const QUEUE_LIMIT_MS = 30_000;

export async function whenFree<Result>(
  tab: Tab,
  signal: AbortSignal,
  work: () => Promise<Result>,
  patience = QUEUE_LIMIT_MS,
): Promise<Result> {
  const { ready, leave } = tab.enqueue();
  try {
    const isOurTurn = ready.then(() => true);
    if (await unlessAborted(signal, within(patience, isOurTurn))) return await work();
    throw new TillerError({
      code: "timeout",
      message: `Another command has kept ${tab.id} busy for ${seconds(patience)}.`,
      remedy: { goal: "Let it finish, or use another tab", command: "tab new" },
    });
  } finally {
    leave();
  }
}

/** For a session command that needs the page for part of its time. */
export function takingTurn<Result>(
  tab: Tab,
  operation: Operation,
  use: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  return whenFree(tab, operation.signal, () => use(new Turn(tab, operation)), operation.deadline - performance.now());
}

/** For a long command: the turn has a deadline of its own, which runs from when the tab is free. */
export function takingTimedTurn<Result>(
  tab: Tab,
  whole: Operation,
  use: (turn: Turn) => Promise<Result>,
  limit?: number,
): Promise<Result> {
  return whenFree(tab, whole.signal, async () => {
    const operation = new Operation(whole.signal, whole.timeout, limit);
    try {
      return await use(new Turn(tab, operation));
    } finally {
      whole.inputSent ||= operation.inputSent;
      operation.end();
    }
  });
}
