import { estimateTokens, linesWithin } from "../base/text.ts";
import { BUDGET_TOKENS } from "../tab/see/snapshot.ts";

/** The first blocks that fit the budget, above a line that says what is left out. */
export function first(blocks: string[], all = false, budget = BUDGET_TOKENS): string[] {
  const kept = all ? blocks.length : linesWithin(blocks, budget, estimateTokens);
  const rest = kept < blocks.length ? [`… ${blocks.length - kept} more not shown: ask for all`] : [];
  return [...blocks.slice(0, kept), ...rest];
}

/** The newest blocks that fit the budget, under a line that says what is left out. */
export function newest(blocks: string[], dropped: number, all = false, budget = BUDGET_TOKENS): string[] {
  const kept = all ? blocks.length : linesWithin(blocks.toReversed(), budget, estimateTokens);
  return [
    ...(dropped > 0 ? [`… ${dropped} older dropped from the buffer`] : []),
    ...(kept < blocks.length ? [`… ${blocks.length - kept} older not shown: ask for all`] : []),
    ...blocks.slice(blocks.length - kept),
  ];
}
