// Judges from the page's lines how far an action has come, which decides how long its timers are worth waiting for.
import type { Line, NodeId } from "../../contract/page/api.ts";
import type { Work } from "../../contract/page/work.ts";
import { type Hunk, hunksBetween } from "../see/changes.ts";
import type { Frame } from "../see/frame.ts";
import { itemsOf } from "../see/item-index.ts";
import { spellLine } from "../see/lines.ts";
import type { ViewLine } from "../see/view.ts";
import type { Turn } from "../turn.ts";

/** As in "Saving…". A long text that ends so has only been cut. */
const SAYS_WAIT = /^.{1,40}(…|\.\.\.)$|^(loading|please wait)\b.{0,30}$/i;
/** As in "Sending your order". A heading may read so too, so it counts only among a very few new lines. */
const MAY_SAY_WAIT = /^\p{L}{2,}ing\b.{0,30}$/iu;
const FEW_LINES = 3;
/** So much new content is an outcome, whatever some line of it says. */
export const MANY_LINES = 50;

/** What an action says of itself that bears on the waiting. */
export interface Acted {
  target?: { frame: Frame; item: { id: NodeId } };
  /** It often has no effect, so one is waited for only if the page has set something going. */
  expectsNoEffect?: boolean;
}

export interface Progress {
  /**
   * - `blank`: a new page shows nothing.
   * - `promised`: the page shows that more is to come.
   * - `untouched`: nothing but the target has changed, or the target has disabled itself.
   * - `shown`: the page shows what may be the whole outcome.
   */
  stage: "blank" | "promised" | "untouched" | "shown";
  isNewPage: boolean;
  isTargetDisabled: boolean;
  /** The lines that have come since the action began. */
  added: ViewLine[];
}

export function progressOf({ tab, linesWhenReached }: Turn, acted: Acted, works: Work[]): Progress {
  const { view, seen } = tab;
  const isNewPage = view.main !== seen.main;
  const target = acted.target ?? view.focused;
  const targetIn = ({ frame, line }: ViewLine) =>
    frame === target?.frame ? itemsOf(line).find(({ id }) => id === target.item.id) : undefined;
  const isTicking = works.some((work) => work.isTicking);
  const { added, removed } = changesBetween(isNewPage ? [] : (linesWhenReached ?? seen.lines), view.lines, isTicking);

  const isTargetDisabled = !isNewPage && added.some((line) => targetIn(line)?.states?.includes("disabled"));
  const patterns = added.length <= FEW_LINES && !isNewPage ? [SAYS_WAIT, MAY_SAY_WAIT] : [SAYS_WAIT];
  const saysWait = (line: ViewLine): boolean =>
    statementsOf(line.line, !isNewPage && targetIn(line) !== undefined).some((text) =>
      patterns.some((pattern) => pattern.test(text)),
    );

  const stageOf = (): Progress["stage"] => {
    if (isNewPage && view.main?.isRead && added.length === 0 && tab.url !== "about:blank") return "blank";
    if (works.some((work) => work.isSpinning) || (added.length <= MANY_LINES && added.some(saysWait)))
      return "promised";
    if (isNewPage || tab.url !== seen.url) return "shown";
    return isTargetDisabled || (added.every(targetIn) && removed.every(targetIn)) ? "untouched" : "shown";
  };
  return { stage: stageOf(), isNewPage, isTargetDisabled, added };
}

function changesBetween(before: ViewLine[], after: ViewLine[], isTicking: boolean): Omit<Hunk<ViewLine>, "at"> {
  const hunks = hunksBetween(before, after, (a, b) => a.line === b.line);
  const [added, removed] = [hunks.flatMap((hunk) => hunk.added), hunks.flatMap((hunk) => hunk.removed)];
  if (added.length !== removed.length) return { added, removed };
  // A line may have been written again as it was, and a clock on the page is no effect of the action.
  const spell = ({ line }: ViewLine): string => {
    const text = spellLine(line, () => undefined, true);
    return isTicking ? text.replace(/\d+/g, "0") : text;
  };
  const differs = added.map((line, at) => spell(line) !== spell(removed[at] as ViewLine));
  return { added: added.filter((_, at) => differs[at]), removed: removed.filter((_, at) => differs[at]) };
}

/** A control's name, such as "Save as…", states nothing, unless it is the button that was just pressed. */
function statementsOf({ parts, tag }: Line, isTarget: boolean): string[] {
  if (tag === "code") return [];
  return parts.flatMap((part) => {
    if (typeof part !== "object") return part || [];
    return part.kind !== "control" || (isTarget && part.role === "button") ? part.name : [];
  });
}
