import * as z from "zod";
import { usageError } from "../base/errors.ts";
import { count } from "../base/text.ts";
import { hunt } from "../tab/act/scroll.ts";
import { type Found, matchingLines, showMatches } from "../tab/see/find.ts";
import type { ViewLine } from "../tab/see/view.ts";
import { pageCommand } from "./define.ts";
import { flag, Target } from "./inputs.ts";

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
    const scrolling = positions.length > 0 || ending === "found" ? undefined : ending;
    return {
      matches: showMatches(turn.refs, view.lines, positions, pattern, all, (part) => secrets.mask(part)),
      total: positions.length,
      scrolling,
      text,
    };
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

function toPattern(text: string, isRegex = false): RegExp {
  const literal = text
    .trim()
    .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
    .replace(/\s+/g, "\\s*");
  try {
    return new RegExp(isRegex ? text : literal, "i");
  } catch (error) {
    throw usageError(`${(error as Error).message}.`, { goal: "Correct it, or search for it as plain text" });
  }
}
