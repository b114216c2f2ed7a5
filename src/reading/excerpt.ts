// The part of some content that one answer shows.
import { usageError } from "../base/errors.ts";
import { count, estimateTokens, linesWithin, pageStarts } from "../base/text.ts";
import type { Block } from "../contract/page/modules/content.ts";
import { BUDGET_TOKENS } from "../tab/see/snapshot.ts";
import { type Piece, toMarkdown, toPieces } from "./pieces.ts";
import { matchingPieces } from "./sections.ts";

export interface Wish {
  all?: boolean;
  outline?: boolean;
  find?: string;
  page?: number;
}

export interface Excerpt {
  text: string;
  page: number;
  pages: number;
  /** It starts at the URL's fragment, and there is text before that. */
  atFragment?: boolean;
  /** Only the start of this page is shown. */
  cut?: boolean;
  /** How many words were left out for lying around the main content. */
  wordsAround?: number;
}

const costOf = ({ text }: Piece): number => estimateTokens(text);

/** `share` is the budget where several texts are in one answer. It does not move the page breaks. */
export function excerpt(
  blocks: Block[],
  { all, outline, find, page: asked }: Wish,
  share = Number.POSITIVE_INFINITY,
): Excerpt {
  const isWhole = all || blocks.some(({ anchor, aside }) => anchor && aside);
  let pieces = toPieces(isWhole ? blocks : blocks.filter(({ aside }) => !aside));
  let around = toPieces(isWhole ? [] : blocks.filter(({ aside }) => aside));
  if (find) {
    [pieces, around] = [matchingPieces(pieces, find), matchingPieces(around, find)];
    if (pieces.length === 0) [pieces, around] = [around, []];
  }
  const paging = (some: Piece[]): Paging => (all ? { starts: [0], first: 1 } : paginate(some, !find));
  if (outline) pieces = headingsOf(pieces, paging(pieces).starts);

  const { starts, first } = paging(pieces);
  const page = asked ?? first;
  if (page > starts.length) throw usageError(`The text has only ${count(starts.length, "page")}.`);
  const onPage = pieces.slice(starts[page - 1], starts[page]);
  const shown = all ? onPage : onPage.slice(0, linesWithin(onPage, share, costOf));
  return {
    text: toMarkdown(shown),
    page,
    pages: starts.length,
    atFragment: (page === first && first > 1) || undefined,
    cut: shown.length < onPage.length || undefined,
    wordsAround: around.reduce((sum, { text }) => sum + text.split(/\s+/).length, 0) || undefined,
  };
}

interface Paging {
  starts: number[];
  /** The page to show when none is asked for. */
  first: number;
}

function paginate(pieces: Piece[], fromAnchor: boolean): Paging {
  const anchor = fromAnchor ? pieces.findIndex(({ block }) => block.anchor) : -1;
  const startsOf = (from: number, to?: number): number[] =>
    pageStarts(pieces.slice(from, to), BUDGET_TOKENS, costOf).map((start, page) => {
      const before = pieces[from + start - 1]?.block.kind;
      // A title stays with what it introduces.
      return from + start - Number(page > 0 && start > 1 && (before === "heading" || before === "term"));
    });
  const earlier = anchor > 0 ? startsOf(0, anchor) : [];
  return { starts: [...earlier, ...startsOf(Math.max(anchor, 0))], first: earlier.length + 1 };
}

function headingsOf(pieces: Piece[], starts: number[]): Piece[] {
  const headings = pieces.flatMap(({ block: { level }, text, offset }, index): Block[] => {
    if (!level || offset > 0) return [];
    const page = starts.length > 1 ? ` (page ${starts.findLastIndex((start) => start <= index) + 1})` : "";
    return [{ kind: "item", text: `${"#".repeat(level)} ${text}${page}` }];
  });
  return toPieces(headings);
}
