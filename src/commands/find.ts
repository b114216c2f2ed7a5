import * as z from "zod";
import { usageError } from "../base/errors.ts";
import { count } from "../base/text.ts";
import { CONTENT } from "../contract/page/modules/content.ts";
import { hunt } from "../tab/act/scroll.ts";
import { type Found, matchingLines, showMatches } from "../tab/see/find.ts";
import { itemsOf } from "../tab/see/item-index.ts";
import type { ViewLine } from "../tab/see/view.ts";
import type { Turn } from "../tab/turn.ts";
import { pageCommand } from "./define.ts";
import { flag, Target } from "./inputs.ts";

const MAX_FOLDED = 10;

interface Findings {
  matches: Found[];
  total: number;
  /** How a hunt through a list ended, or that there is a list to hunt through. */
  scrolling?: "possible" | "reached-end" | "gave-up";
  text: string;
}

export const find = pageCommand({
  name: "find",
  summary: "Find text or controls anywhere on the page, with refs and a little context.",
  input: z.strictObject({
    text: z.string().min(1).describe("What to look for, in any case."),
    regex: flag("Take the text as a regular expression."),
    all: flag("Show every match."),
    scroll: flag("Scroll through a virtual list or a feed until there is a match."),
    within: Target.optional().describe("The list to scroll, if not the main one."),
  }),
  positionals: ["text"],
  examples: ["find 'Sign in'", "find --regex 'Linux >= [0-9.]+'", "find 'Ticket 1480' --scroll"],
  readOnly: true,
  needs: ({ scroll }) => ({ tier: scroll ? "act" : "read" }),
  async run({ text, regex, all = false, scroll, within }, { turn, secrets }): Promise<Findings> {
    const { view } = turn.tab;
    const pattern = toPattern(text, regex);
    let last: { lines: ViewLine[]; positions: number[] } | undefined;
    const search = (): number[] => {
      if (last?.lines !== view.lines) last = { lines: view.lines, positions: matchingLines(view.lines, pattern) };
      return last.positions;
    };
    await turn.look(view.isLarge ? "additions" : "search");
    if (view.isLarge && search().length === 0) await turn.look("search");
    const hasScroller = view.lines.some(
      ({ line: { parts } }) => typeof parts[0] === "object" && parts[0].states?.includes("more-below"),
    );
    const ending = scroll ? await hunt(turn, within, () => search().length > 0) : hasScroller ? "possible" : undefined;
    if (scroll) turn.tab.markSeen();
    const positions = search();
    const mask = (part: string): string => secrets.mask(part);
    const folded = await foldedMatches(turn, pattern, all, mask);
    const total = positions.length + folded.total;
    const scrolling = total > 0 || ending === "found" ? undefined : ending;
    const matches = [...showMatches(turn.refs, view.lines, positions, pattern, all, mask), ...folded.matches];
    return { matches, total, scrolling, text };
  },
  render({ matches, total, scrolling, text }, spell) {
    const lines = matches.flatMap(({ under, lines }) => [...(under ? [`under ${under}:`] : []), ...lines]);
    if (total > matches.length)
      lines.push(`… ${count(total - matches.length, "more match", "more matches")}: be more exact, or ask for all`);
    if (total > 0) return lines.join("\n");
    if (scrolling === "possible")
      return `no match; a list here may hold more: ${spell("find", { text, scroll: true })}`;
    if (scrolling === "gave-up") return "no match so far, and there is more to scroll: repeat this to go on";
    return scrolling ? "no match, from the top to the end" : "no match";
  },
});

/** A closed `details` element has only its summary in the snapshot. */
async function foldedMatches(
  turn: Turn,
  pattern: RegExp,
  all: boolean,
  mask: (text: string) => string,
): Promise<{ matches: Found[]; total: number }> {
  const isClosed = ({ line }: ViewLine): boolean => itemsOf(line).some(({ states }) => states?.includes("collapsed"));
  const frames = new Set(turn.tab.view.lines.filter(isClosed).map(({ frame }) => frame));
  const answers = await turn.inEachFrame(({ document }) => document.module(CONTENT).folded(), [...frames]);
  const sections = answers.flatMap(({ frame, result }) =>
    result.flatMap(({ summary, text }) => {
      const item = frame.placed(summary)?.item;
      const rows = text.split("\n").filter((row) => row !== item?.name);
      const lines = rows.map((row, index) => ({ frame, index, depth: 0, line: { depth: 0, parts: [row] } }));
      const positions = matchingLines(lines, pattern);
      return item && positions.length > 0 ? { handle: { frame, item }, lines, positions } : [];
    }),
  );
  const matches = sections.slice(0, all ? undefined : MAX_FOLDED).flatMap(({ handle, lines, positions }) =>
    showMatches(turn.refs, lines, all ? positions : positions.slice(0, 1), pattern, all, mask).map((found, index) => ({
      ...found,
      under: index === 0 ? `closed ${turn.label(handle)}` : undefined,
    })),
  );
  return { matches, total: sections.reduce((sum, { positions }) => sum + positions.length, 0) };
}

function toPattern(text: string, isRegex = false): RegExp {
  const literal = text.trim().split(/\s+/).map(RegExp.escape).join("\\s*");
  try {
    return new RegExp(isRegex ? text : literal, "i");
  } catch (error) {
    throw usageError(`${(error as Error).message}.`, { goal: "Correct it, or search for it as plain text" });
  }
}
