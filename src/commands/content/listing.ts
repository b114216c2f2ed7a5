// What the commands that list a page's things share: their scope and their budget.
import { usageError } from "../../base/errors.ts";
import { count, pageStarts } from "../../base/text.ts";
import type { Spell } from "../../contract/catalogue/spelling.ts";
import type { NodeId } from "../../contract/page/api.ts";
import type { Frame, Handle } from "../../tab/see/frame.ts";
import { itemsOf } from "../../tab/see/item-index.ts";
import { BUDGET_TOKENS } from "../../tab/see/snapshot.ts";
import { type Turn, unlessGone } from "../../tab/turn.ts";
import { flag, PageNumber, Target } from "../inputs.ts";

export const ListingInput = { target: Target.optional(), page: PageNumber, all: flag("Lift the budget.") };

export interface Paged {
  page: number;
  pages: number;
  /** The ref of the scope. */
  target?: string;
}

export function onePage<Entry>(
  entries: Entry[],
  { page = 1, all }: { page?: number; all?: boolean },
  cost: (entry: Entry) => number,
): { shown: Entry[]; page: number; pages: number } {
  const starts = all ? [0] : pageStarts(entries, BUDGET_TOKENS, cost);
  if (page > starts.length) throw usageError(`The answer has only ${count(starts.length, "page")}.`);
  return { shown: entries.slice(starts[page - 1], starts[page]), page, pages: starts.length };
}

export function pageNote(command: string, { page, pages, target }: Paged, spell: Spell, input = {}): string[] {
  if (pages === 1) return [];
  return [
    `… page ${page} of ${pages}${page < pages ? `: ${spell(command, { target, ...input, page: page + 1 })}` : ""}`,
  ];
}

/** Asks the scope's frame about the scope, and each frame inside it about all that it holds. */
export async function gather<Entry>(
  turn: Turn,
  scope: Handle | undefined,
  ask: (frame: Frame, scope: NodeId | null) => Promise<Entry[]>,
): Promise<(Entry & { frame: Frame })[]> {
  const top = scope?.frame ?? (await turn.mainFrame());
  let inner = [...top.children];
  if (scope && inner.length > 0) {
    const inScope = await turn.call(top, "linesOf", scope.item.id);
    const ids = inScope.flatMap((index) => (top.lines[index] ? itemsOf(top.lines[index]) : []).map(({ id }) => id));
    inner = inner.filter(([id]) => ids.includes(id));
  }
  const answering = await turn.answeringFrames();
  const frames = inner.flatMap(([, child]) => child.family()).filter((frame) => answering.includes(frame));
  const from = async (frame: Frame, id: NodeId | null): Promise<(Entry & { frame: Frame })[]> =>
    (await turn.wait(ask(frame, id))).map((entry) => ({ ...entry, frame }));
  const answers = await Promise.all([
    from(top, scope?.item.id ?? null),
    ...frames.map((frame) => unlessGone(from(frame, null))),
  ]);
  return answers.flatMap((entries) => entries ?? []);
}
