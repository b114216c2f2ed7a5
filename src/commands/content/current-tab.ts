import { takingTimedTurn } from "../../tab/queue.ts";
import { lateChanges } from "../../tab/settle/report.ts";
import type { Turn } from "../../tab/turn.ts";
import type { SessionContext } from "../define.ts";

/** A turn at the current tab, for a command that needs one only for some of its inputs, or for part of its time. */
export function onCurrentTab<Result>(
  { tabs, operation, notify, spell, quiet }: SessionContext,
  work: (turn: Turn) => Promise<Result>,
  limit?: number,
): Promise<Result> {
  const afterNews = async (turn: Turn): Promise<Result> => {
    notify(...(await lateChanges(turn, spell, quiet)));
    return work(turn);
  };
  return takingTimedTurn(tabs.requireCurrent(), operation, afterNews, limit);
}
