// Blocks cut small enough to page and to quote, and put back together as Markdown.
import type { Block } from "../contract/page/modules/content.ts";

const PIECE_LENGTH = 1200;
/** Ends at a line if it can, else at a word, else anywhere. */
const PIECE = new RegExp(
  `[^]{1,${PIECE_LENGTH}}$|[^]{0,${PIECE_LENGTH}}\\n|[^]{1,${PIECE_LENGTH}} |[^]{1,${PIECE_LENGTH}}`,
  "gu",
);
const ROWS = new RegExp(`[^]{1,${PIECE_LENGTH}}$|[^]{1,${PIECE_LENGTH}}\\n|[^\\n]{1,${PIECE_LENGTH * 5}}\\n?`, "gu");

export interface Piece {
  block: Block;
  text: string;
  /** Where it starts in the block's text. */
  offset: number;
}

export function toPieces(blocks: Block[]): Piece[] {
  return blocks.flatMap((block) =>
    block.text.length <= PIECE_LENGTH
      ? { block, text: block.text, offset: 0 }
      : [...block.text.matchAll(block.kind === "table" ? ROWS : PIECE)].map(({ 0: text, index }) => ({
          block,
          text,
          offset: index,
        })),
  );
}

export function toMarkdown(pieces: Piece[]): string {
  const runs: Piece[] = [];
  for (const piece of pieces) {
    const last = runs.at(-1);
    if (last?.block === piece.block && last.offset + last.text.length === piece.offset) last.text += piece.text;
    else runs.push({ ...piece });
  }
  const gapBefore = ({ block }: Piece, { block: previous }: Piece): string => {
    const isTight = (block.kind === "item" && previous.kind === "item") || previous.kind === "term";
    return isTight ? "\n" : `\n${block.indent && block.indent === previous.indent ? block.indent.trimEnd() : ""}\n`;
  };
  return runs.map((run, index) => (index > 0 ? gapBefore(run, runs[index - 1] as Piece) : "") + spell(run)).join("");
}

/** A part of some code gets its own fence, and a part of a table its header. */
function spell({ block, text: raw, offset }: Piece): string {
  const { kind, level = 1, language = "", indent = "", lead = indent } = block;
  let text = raw.replace(/\n$/, "");
  if (kind === "heading") text = `${"#".repeat(level)} ${text}`;
  else if (kind === "table" && offset > 0) text = `${block.text.split("\n", 2).join("\n")}\n${text}`;
  else if (kind === "code") {
    const fence = "`".repeat((text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
    text = `${fence}${language}\n${text}\n${fence}`;
  }
  return lead + (indent ? text.replaceAll("\n", `\n${indent}`) : text);
}
