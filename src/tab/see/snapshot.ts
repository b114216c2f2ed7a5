// Chooses which lines of a page to show within the budget.
import { usageError } from "../../base/errors.ts";
import { clip, count, linesWithin, pageStarts, quote } from "../../base/text.ts";
import type { Spell } from "../../contract/catalogue/spelling.ts";
import type { Item } from "../../contract/page/api.ts";
import { showUrl } from "../happenings.ts";
import type { Turn } from "../turn.ts";
import { type Frame, frameIdOf, type Handle } from "./frame.ts";
import { itemsOf } from "./item-index.ts";
import { showLines, tokensOf } from "./lines.ts";
import { asShown, locate } from "./locate.ts";
import { outline } from "./outline.ts";
import type { Target } from "./target.ts";
import type { ViewLine } from "./view.ts";

export const BUDGET_TOKENS = 2500;
const OUTLINE_ENTRIES = 16;
/** Whoever asked for a fragment knew where they were going. */
const AIMED_OUTLINE_ENTRIES = 8;

export interface Heading {
  tab: string;
  title: string;
  url: string;
}

export interface Snapshot extends Heading {
  lines: string[];
  /** Set when the lines are not all that there is. */
  rest?: {
    /** There is no page number when the lines are the part on screen. */
    page?: number;
    pages: number;
    nextPage?: number;
    outline?: string[];
    /** What to pass again along with the page number. */
    options: { target?: string; interactive?: boolean };
  };
}

export interface SnapshotOptions {
  scope?: Handle;
  page?: number;
  interactive?: boolean;
  all?: boolean;
  atFragment?: boolean;
  withOutline?: boolean;
}

export function headingOf({ tab }: Turn): Heading {
  return { tab: tab.id, title: tab.view.main?.latest?.title ?? "", url: tab.url };
}

export function fitsBudget(lines: ViewLine[]): boolean {
  return linesWithin(lines, BUDGET_TOKENS, tokensOf) === lines.length;
}

/** Looks afresh at what the snapshot will show, which may be a small part of the page. Gives the target's element. */
export async function lookForSnapshot(
  turn: Turn,
  target: Target | undefined,
  { all, page, interactive }: SnapshotOptions,
): Promise<Handle | undefined> {
  const { view } = turn.tab;
  if (!target) {
    const shown = interactive && view.isLarge ? interactiveOnly(view.lines) : view.lines;
    await turn.lookThoroughly(view.isLarge && !all && !page && !fitsBudget(shown) ? "search" : "snapshot");
    return undefined;
  }
  await turn.look("current");
  const scope = await locate(turn, target);
  const { frame, item } = scope;
  // A heading's section and a frame's page lie outside the element.
  const holdsFrame = frame.children.size > 0 && (await linesUnder(turn, scope)).some((line) => line.frame !== frame);
  if (item.kind === "heading" || holdsFrame) await turn.lookThoroughly();
  else {
    await Promise.all([turn.wait(frame.document.discover([item.id])), turn.call(frame, "distrust", item.id)]);
    frame.isResting = false;
    await turn.look("current");
  }
  return asShown(frame, item);
}

/** Of the view as it is: the caller has just looked. */
export async function takeSnapshot(turn: Turn, options: SnapshotOptions = {}): Promise<Snapshot> {
  const { scope, page, interactive, all, withOutline = true } = options;
  const { refs } = turn;
  const scoped = scope ? await linesUnder(turn, scope) : turn.tab.view.lines;
  const lines = interactive ? interactiveOnly(scoped) : scoped;
  if (all || (!page && fitsBudget(lines))) return { ...headingOf(turn), lines: showLines(refs, lines, all) };

  const starts = pageStarts(lines, BUDGET_TOKENS, tokensOf);
  const pages = starts.length;
  const again = { target: scope && refs.show(scope), interactive };
  const onScreen = page || scope ? [] : await screenful(turn, lines, options.atFragment);
  if (onScreen.length === 0) {
    const number = page ?? 1;
    if (number > pages)
      throw usageError(`There ${pages === 1 ? "is" : "are"} only ${count(pages, "page")}.`, {
        goal: "See the last",
        command: "snapshot",
        input: { ...again, page: pages },
      });
    const rest = { page: number, pages, nextPage: number < pages ? number + 1 : undefined, options: again };
    return { ...headingOf(turn), lines: showLines(refs, lines.slice(starts[number - 1], starts[number])), rest };
  }

  const shown = onScreen.slice(0, linesWithin(onScreen, BUDGET_TOKENS * 0.85, tokensOf));
  const isShown = new Set(shown);
  const position = lines.indexOf(longestRun(lines, isShown).at(-1) as ViewLine) + 1;
  const nextPage = position < lines.length ? starts.findLastIndex((start) => start <= position) + 1 : undefined;
  const isAimed = options.atFragment && turn.tab.url.includes("#");
  const shownLines = showLines(refs, shown);
  const rest = {
    pages,
    nextPage,
    outline: withOutline
      ? outline(refs, lines, isShown, position, isAimed ? AIMED_OUTLINE_ENTRIES : OUTLINE_ENTRIES)
      : undefined,
    options: again,
  };
  return { ...headingOf(turn), lines: shownLines, rest };
}

/** The lines in the viewport. From a fragment, those that follow it, without the sidebars that stay on screen. */
async function screenful(turn: Turn, lines: ViewLine[], atFragment = false): Promise<ViewLine[]> {
  const main = await turn.mainFrame();
  const [answers, fragment] = await Promise.all([
    turn.callAll("linesOnScreen"),
    atFragment ? turn.call(main, "fragmentLine") : null,
  ]);
  const indexes = new Map(answers.map(({ frame, result }) => [frame, new Set(result)]));
  const isFrameShown = ({ owner }: Frame): boolean =>
    !owner ||
    (isFrameShown(owner.frame) &&
      [...(indexes.get(owner.frame) ?? [])].some(
        (index) => owner.frame.lines[index] && frameIdOf(owner.frame.lines[index]) === owner.id,
      ));
  const shownFrames = new Set([...indexes.keys()].filter(isFrameShown));
  const shown = lines.filter(({ frame, index }) => shownFrames.has(frame) && indexes.get(frame)?.has(index));
  if (fragment === null) return shown;
  const isShown = new Set(shown);
  const start = lines.findIndex(({ frame, index }) => frame === main && index >= fragment);
  const end = lines.findIndex((line, index) => index > start && !isShown.has(line));
  return start === -1 ? shown : lines.slice(start, end === -1 ? undefined : end);
}

/** The stretch of shown lines with the most text is the content; others are bars and menus. */
function longestRun(lines: ViewLine[], shown: Set<ViewLine>): ViewLine[] {
  let best = { lines: [] as ViewLine[], weight: -1 };
  let run = { lines: [] as ViewLine[], weight: 0 };
  for (const line of lines) {
    if (!shown.has(line)) {
      if (run.lines.length > 0) run = { lines: [], weight: 0 };
      continue;
    }
    run.lines.push(line);
    run.weight += line.line.parts.some((part) => typeof part === "string") ? tokensOf(line) : 1;
    if (run.weight > best.weight) best = run;
  }
  return best.lines;
}

/** An element's lines; for a heading, its whole section. */
async function linesUnder(turn: Turn, { frame, item }: Handle): Promise<ViewLine[]> {
  const { lines } = turn.tab.view;
  const indexes = await turn.call(frame, "linesOf", item.id);
  const positionOf = (index: number | undefined): number =>
    lines.findIndex((line) => line.frame === frame && line.index === index);
  const start = positionOf(indexes[0]);
  if (start === -1) return [];
  const last = positionOf(indexes.at(-1));
  const depth = lines[start]?.depth ?? 0;
  const endsSection = (line: ViewLine): boolean =>
    line.depth < depth ||
    itemsOf(line.line).some(({ kind, role }) => line.frame === frame && kind === "heading" && role <= item.role);
  const isInnerFrame = (line: ViewLine): boolean => line.frame !== frame && frame.family().includes(line.frame);
  const end = lines.findIndex(
    (line, index) => index > last && !isInnerFrame(line) && (item.kind !== "heading" || endsSection(line)),
  );
  return lines.slice(start, end === -1 ? undefined : end);
}

function interactiveOnly(lines: ViewLine[]): ViewLine[] {
  const isOperable = ({ kind, role, states }: Item): boolean =>
    kind === "control" || kind === "frame" || role.endsWith("dialog") || (kind === "region" && states !== undefined);
  return lines.flatMap((one, index): ViewLine[] => {
    const { line } = one;
    const next = lines[index + 1]?.line.parts[0];
    const labelsNext =
      typeof next === "object" &&
      next.kind === "control" &&
      next.role !== "link" &&
      (!next.name || next.context !== undefined);
    if (line.tag === "alert" || line.tag === "status" || labelsNext) return [{ ...one, depth: 0 }];
    const parts = itemsOf(line).filter(isOperable);
    return parts.length > 0 ? [{ ...one, depth: 0, line: { depth: 0, parts } }] : [];
  });
}

export function renderHeading({ tab, title, url }: Heading): string {
  return `${tab} ${quote(clip(title, 150))} ${showUrl(url, 300)}`;
}

export function renderSnapshot(snapshot: Snapshot, spell: Spell): string {
  const { lines, rest } = snapshot;
  const text = [renderHeading(snapshot), lines.length > 0 ? lines.join("\n") : "(nothing to show)"];
  if (!rest) return text.join("\n");
  const next = spell("snapshot", { ...rest.options, page: rest.nextPage ?? 1 });
  if (rest.page) text.push(`… page ${rest.page} of ${rest.pages}${rest.nextPage ? `: ${next}` : ""}`);
  else {
    if (rest.outline?.length) text.push("off screen:", ...rest.outline);
    text.push(`… that was the part on screen. More: ${next} (of ${rest.pages}), snapshot REF, find TEXT`);
  }
  return text.join("\n");
}
