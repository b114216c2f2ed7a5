import type { Item, NodeId, PageModule } from "../api.ts";

/** A paragraph, a list item, a piece of code or a table, as Markdown. */
export interface Block {
  text: string;
  kind?: "heading" | "term" | "code" | "table" | "item";
  /** A heading's. */
  level?: number;
  /** How many definitions it is inside. */
  depth?: number;
  language?: string;
  /** What comes before its first line, and before the others: list markers, quote marks and indentation. */
  lead?: string;
  indent?: string;
  /** It lies around the main content, not in it. */
  aside?: boolean;
  /** The URL's fragment points here. */
  anchor?: boolean;
  /** It stands for what this frame holds. */
  frame?: NodeId;
}

export interface Walked {
  /** It has a field for a password or the like, whose value the text may repeat. */
  hasSecrets: boolean;
  title: string;
  /** The document's media type. */
  type: string;
  /** JSON of `Block[]`, which crosses the protocol much faster as one string. */
  blocks: string;
  /** Each block's element, if the page has an article and it takes an extractor to find it. */
  owners?: NodeId[];
}

export interface Grid {
  /** One for each column; empty if the table has no header. */
  headers: string[];
  rows: string[][];
  /** How many rows the page says there are, if it has drawn fewer. */
  declaredRows?: number;
}

export interface Asset {
  item: Item;
  kind: "image" | "video" | "audio" | "embed" | "file";
  url: string;
  name: string;
  width?: number;
  height?: number;
}

export interface Form {
  /** Absent for the fields that are in no form. */
  item?: Item;
  method?: string;
  action?: string;
  controls: NodeId[];
}

/** A `scope` of null is the whole document. */
export interface ContentApi {
  walk(scope: NodeId | null, options: { links?: boolean; findMain?: boolean }): Walked;
  /** The tables in the scope, or else the one around it. */
  tables(scope: NodeId | null): Item[];
  grid(table: NodeId): Grid;
  /** The address of each link, or null if it is out of the scope. */
  addresses(scope: NodeId | null, links: NodeId[]): (string | null)[];
  assets(scope: NodeId | null): Asset[];
  forms(scope: NodeId | null, controls: NodeId[]): Form[];
  /** The file that an element shows, or that a click on it would show and not save. */
  shownFile(id: NodeId): string | null;
  /** Gives the text that each closed `details` element holds, with the control that opens it. */
  folded(): { summary: NodeId; text: string }[];
  startDownload(url: string): void;
  html(): string;
}

export interface ArticleApi {
  /** Whether each element belongs to the page's article. */
  holds(ids: NodeId[]): boolean[];
}

export interface PdfApi {
  /** The file is base64. A problem completes the sentence "The PDF …". */
  text(file: string): Promise<{ pages: string[] } | { problem: string }>;
}

export const PDF_READER: PageModule<PdfApi> = { name: "pdf" };
export const CONTENT: PageModule<ContentApi> = { name: "content" };
export const ARTICLE: PageModule<ArticleApi> = { name: "article" };

const MIN_SENTENCES_LENGTH = 100;

/** How much running text there is, as opposed to labels, menus and data. */
export function proseLength(blocks: Block[]): number {
  return blocks.reduce(
    (sum, { kind, text }) => (!kind && text.length >= MIN_SENTENCES_LENGTH ? sum + text.length : sum),
    0,
  );
}

export function markdownTable({ headers, rows }: Grid): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replace(/\|/g, "\\|").replace(/\n/g, " ")).join(" | ")} |`;
  const heads = headers.length > 0 ? headers : (rows[0] ?? []).map(() => "");
  return [line(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(line)].join("\n");
}
