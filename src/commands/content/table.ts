import { extname } from "node:path";
import * as z from "zod";
import { writeOutput } from "../../artifacts/artifacts.ts";
import { tillerError, usageError } from "../../base/errors.ts";
import { clip, count, estimateTokens, quote } from "../../base/text.ts";
import { CONTENT, type Grid, markdownTable } from "../../contract/page/modules/content.ts";
import { maskingNote } from "../../policy/masking/masker.ts";
import { toCsv } from "../../reading/csv.ts";
import type { Handle } from "../../tab/see/frame.ts";
import { locate } from "../../tab/see/locate.ts";
import type { Turn } from "../../tab/turn.ts";
import { pageCommand, toRead } from "../define.ts";
import { gather, ListingInput, onePage, pageNote } from "./listing.ts";

const Format = z.enum(["markdown", "csv", "json"]);
type Format = z.output<typeof Format>;

const EXTENSIONS: Record<string, Format> = { ".md": "markdown", ".csv": "csv", ".json": "json" };
const LISTED_TABLES = 30;

export const table = pageCommand({
  name: "table",
  summary: "Give a table or an ARIA grid as Markdown, CSV or JSON, with spans filled in.",
  input: z.strictObject({
    ...ListingInput,
    format: Format.optional().describe("By default the path's extension, else markdown."),
    path: z.string().min(1).optional().describe("Write the whole table to this .md, .csv or .json file."),
  }),
  positionals: ["target"],
  examples: ["table", "table @e7 --format json", "table '#prices' --path prices.csv"],
  printsValue: true,
  needs: toRead,
  async run({ target, format: asked, path: given, ...budget }, { turn, files, notify, spell, fileMasker }) {
    const format = given === undefined ? (asked ?? "markdown") : EXTENSIONS[extname(given).toLowerCase()];
    if (!format || (asked && asked !== format)) {
      throw usageError(`${quote(given ?? "")} is not the name of a ${asked ?? "markdown, csv or json"} file.`, {
        goal: "End it in .md, .csv or .json, to suit the format",
      });
    }
    const path = given && (await files.forWriting(given));
    const handle = await theTable(turn, target && (await locate(turn, target)));
    const { declaredRows, ...grid } = await gridOf(turn, handle);
    const masker = path ? await fileMasker() : undefined;
    const { headers, rows } = masker?.data(grid) ?? grid;
    if (declaredRows)
      notify(`! the page has drawn ${rows.length} of ${declaredRows} rows; scroll or page it for the rest`);
    const about = { format, headers, totalRows: rows.length };
    if (path) {
      await writeOutput(path, `${spellTable({ headers, rows }, format)}\n`);
      notify(...maskingNote(masker?.places));
      return { ...about, rows: [], path, masked: masker?.places || undefined };
    }
    const keys = format === "json" ? headers.join('":"') : "";
    const { shown, ...paged } = onePage(rows, budget, (row) => estimateTokens(keys + row.join(" | ")));
    notify(...pageNote("table", { ...paged, target: turn.refs.show(handle) }, spell, { format: asked }));
    return { ...about, ...paged, rows: shown, path: undefined };
  },
  render: ({ path, format, ...grid }) => path ?? spellTable(grid, format),
});

function gridOf(turn: Turn, { frame, item }: Handle): Promise<Grid> {
  return turn.wait(frame.document.module(CONTENT).grid(item.id));
}

async function theTable(turn: Turn, scope: Handle | undefined): Promise<Handle> {
  const tables = await gather(turn, scope, async (frame, id) =>
    (await frame.document.module(CONTENT).tables(id)).map((item) => ({ item: frame.placed(item.id)?.item ?? item })),
  );
  const [first, second] = tables;
  if (first && !second) return first;
  const where = scope ? turn.label(scope) : "The page";
  if (!first) {
    throw tillerError("not-found", `${where} has no table.`, { goal: "Read it as text", command: "read" });
  }
  const grids = await Promise.all(tables.slice(0, LISTED_TABLES).map((one) => gridOf(turn, one)));
  const lines = grids.map(({ headers, rows }, index) => {
    const top = (headers.length > 0 ? headers : (rows[0] ?? [])).join(" | ");
    return ` ${turn.refs.show(tables[index] as Handle)} ${count(rows.length, "row")} ${quote(clip(top, 80))}`;
  });
  const more = tables.length > lines.length ? [` … and ${tables.length - lines.length} more`] : [];
  throw tillerError("ambiguous", [`${where} has ${tables.length} tables:`, ...lines, ...more].join("\n"), {
    goal: "Name one",
    command: "table",
    input: { target: turn.refs.show(first) },
  });
}

function spellTable({ headers, rows }: Grid, format: Format): string {
  if (format === "markdown") return markdownTable({ headers, rows });
  if (format === "csv") return toCsv(headers.length > 0 ? [headers, ...rows] : rows);
  const keys = distinct(headers);
  const records = rows.map((row) =>
    keys.length > 0 ? Object.fromEntries(keys.map((key, column) => [key, row[column]])) : row,
  );
  return `[${records.map((record) => JSON.stringify(record)).join(",\n")}]`;
}

/** As keys, an empty or repeated header would lose a column. */
function distinct(headers: string[]): string[] {
  const keys = new Set<string>();
  headers.forEach((header, column) => {
    const name = header || `column ${column + 1}`;
    let key = name;
    for (let copy = 2; keys.has(key); copy++) key = `${name} ${copy}`;
    keys.add(key);
  });
  return [...keys];
}
