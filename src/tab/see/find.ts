import { estimateTokens, linesWithin } from "../../base/text.ts";
import type { Line, Part } from "../../contract/page/api.ts";
import { itemsOf } from "./item-index.ts";
import { plainText, roleAndName, showLine } from "./lines.ts";
import type { Refs } from "./refs.ts";
import type { ViewLine } from "./view.ts";

const BUDGET_TOKENS = 1000;
const CONTEXT_CHARACTERS = 100;
const MAX_MATCHES = 60;
const MAX_ROW_CONTROLS = 5;
/** How a snapshot carries a text on to its next line, which masking sees through and keeps. */
const JOINT = '"\n"';

export interface Found {
  /** The matching line, shortened around the match, and what belongs with it. */
  lines: string[];
  /** The heading above it, with a ref for `snapshot`. */
  under?: string;
}

/** The positions of the lines that match. */
export function matchingLines(lines: ViewLine[], pattern: RegExp): number[] {
  return lines.flatMap(({ line }, position) => {
    // An anchored pattern is meant for one name, whatever else is on its line.
    const isMatch =
      pattern.test(plainText(line)) || (line.parts.length > 1 && itemsOf(line).some(({ name }) => pattern.test(name)));
    return isMatch ? position : [];
  });
}

export function showMatches(
  refs: Refs,
  lines: ViewLine[],
  positions: number[],
  pattern: RegExp,
  all: boolean,
  mask: (text: string) => string,
): Found[] {
  const isMatch = new Set(positions);
  const groups = (all ? positions : positions.slice(0, MAX_MATCHES)).map((position) => {
    const match = lines[position] as ViewLine;
    const companions = companionsOf(lines, position).filter((at) => !isMatch.has(at));
    const shorten = (at: number): ViewLine => ({
      ...(lines[at] as ViewLine),
      line: around(masked(lines, at, mask), pattern),
    });
    return { position, match, shown: [position, ...companions].map(shorten) };
  });
  const cost = ({ shown }: (typeof groups)[number]): number =>
    shown.reduce((sum, { line }) => sum + estimateTokens(plainText(line)) + 8, 0);

  let lastHeading: ViewLine | undefined;
  let heading: ViewLine | undefined;
  let scanned = 0;
  return groups
    .slice(0, all ? undefined : linesWithin(groups, BUDGET_TOKENS, cost))
    .map(({ position, match, shown }) => {
      for (; scanned <= position; scanned++) if (isHeading(lines[scanned] as ViewLine)) heading = lines[scanned];
      const [item] = heading && heading !== lastHeading && heading !== match ? itemsOf(heading.line) : [];
      lastHeading = heading;
      const under = item && heading && `${roleAndName(item, 60)} ${refs.show({ frame: heading.frame, item })}`;
      return {
        under,
        lines: shown.map((line, index) => (index > 0 ? " " : "") + showLine(refs, line, { allRefs: isHeading(line) })),
      };
    });
}

const isHeading = ({ line }: ViewLine): boolean => itemsOf(line)[0]?.kind === "heading";

/** The controls that follow a row's text or a label; else, for a term or a title, the line that explains it. */
function companionsOf(lines: ViewLine[], position: number): number[] {
  const { line } = lines[position] as ViewLine;
  const isLoneControl = (at: number): boolean => {
    const [first] = lines[at]?.line.parts ?? [];
    return typeof first === "object" && first.kind === "control" && first.role !== "link" && first.role !== "row";
  };
  if (isLoneControl(position)) return [];
  const controls: number[] = [];
  while (controls.length < MAX_ROW_CONTROLS && isLoneControl(position + controls.length + 1))
    controls.push(position + controls.length + 1);
  const next = lines[position + 1]?.line;
  const isTitle =
    line.tag !== "row" && typeof line.parts[0] === "string" && plainText(line).length < CONTEXT_CHARACTERS;
  return controls.length === 0 && isTitle && typeof next?.parts[0] === "string" ? [position + 1] : controls;
}

/** Half of a secret would not be known for one, so a line is masked before it is cut, and with the lines around it. */
function masked(lines: ViewLine[], at: number, mask: (text: string) => string): Line {
  const { line } = lines[at] as ViewLine;
  const [before, after] = [lines[at - 1], lines[at + 1]].map((one) =>
    one ? plainText(one.line).replaceAll(JOINT, "") : "",
  );
  const maskText = (text: string): string =>
    mask([before, text, after].join(JOINT)).split(JOINT).slice(1, -1).join(JOINT);
  return { ...line, parts: line.parts.map((part) => (typeof part === "string" ? maskText(part) : part)) };
}

/** Keeps what lies near the first match. A table row stays whole. */
function around(line: Line, pattern: RegExp): Line {
  const text = plainText(line);
  const match = pattern.exec(text);
  const from = (match?.index ?? 0) - CONTEXT_CHARACTERS;
  const to = (match ? match.index + Math.min(match[0].length, 500) : CONTEXT_CHARACTERS) + CONTEXT_CHARACTERS;
  if (line.tag === "row" || text.length <= CONTEXT_CHARACTERS * 2.5) return line;
  let end = -1;
  const parts = line.parts.flatMap((part): Part[] => {
    const start = end + 1;
    end = start + plainText({ depth: 0, parts: [part] }).length;
    if (end <= from || start >= to) return [];
    if (typeof part !== "string") return [part];
    return [`${start < from ? "…" : ""}${part.slice(Math.max(from - start, 0), to - start)}${end > to ? "…" : ""}`];
  });
  return { ...line, parts };
}
