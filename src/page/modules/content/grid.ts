// Lays a table's cells out on a grid.
import type { Grid } from "../../../contract/page/modules/content.ts";
import type { Core } from "../../core.ts";
import { ifShown, type Shown } from "./visibility.ts";

export const TABLES =
  'table:not([role="presentation"], [role="none"]), [role="table"], [role="grid"], [role="treegrid"]';
const ROWS = 'tr, [role="row"]';
const CELLS = 'td, th, [role="cell"], [role="gridcell"], [role="columnheader"], [role="rowheader"]';
const MAX_COLUMNS = 1000;

interface Cell {
  element: Element;
  text: string;
}

/** A cell that spans several places is repeated in each, so that every row stands alone. */
export function gridOf(core: Core, table: Element, textOf: (cell: Shown) => string): Grid {
  const rank = (row: Element): number => ({ thead: -1, tfoot: 1 })[row.parentElement?.localName ?? ""] ?? 0;
  const shownRows = nearest(core, table, ROWS).map(({ element }) => element);
  const rows = mergeSplitRows(shownRows.sort((a, b) => rank(a) - rank(b)));
  const places: (Cell | undefined)[][] = rows.map(() => []);
  rows.forEach((parts, top) => {
    let column = 0;
    for (const shown of parts.flatMap((part) => nearest(core, part, CELLS))) {
      const { element } = shown;
      if (Number(element.ariaColIndex) >= 1) column = Number(element.ariaColIndex) - 1;
      else while (places[top]?.[column]) column++;
      const native = element instanceof HTMLTableCellElement ? element : undefined;
      const end = Math.min(column + (Number(element.ariaColSpan) || native?.colSpan || 1), MAX_COLUMNS);
      const height = Number(element.ariaRowSpan ?? native?.rowSpan ?? 1) || rows.length;
      const cell = { element, text: textOf(shown) };
      for (let at = top; at < top + height && rows[at]; at++) {
        if (native && rows[at]?.[0]?.parentElement !== parts[0]?.parentElement) break;
        for (let across = column; across < end; across++) (places[at] as Cell[])[across] = cell;
      }
      column = end;
    }
  });

  const filled = places.filter((cells) => cells.length > 0);
  const width = filled.reduce((most, cells) => Math.max(most, cells.length), 0);
  const columns = [...Array(width).keys()].filter((column) => filled.some((cells) => cells[column]));
  const firstData = filled.findIndex((cells, index) => !isHeaderRow(cells, index));
  const heads = filled.slice(0, firstData === -1 ? 1 : firstData);
  const headerOf = (column: number): string =>
    [...new Set(heads.map((cells) => cells[column]))].flatMap((cell) => cell?.text || []).join(" / ");
  const declared = Number(table.ariaRowCount);
  return {
    headers: heads.length > 0 ? columns.map(headerOf) : [],
    rows: filled.slice(heads.length).map((cells) => columns.map((column) => cells[column]?.text ?? "")),
    declaredRows: declared > filled.length ? declared - heads.length : undefined,
  };
}

function isHeaderRow(cells: (Cell | undefined)[], index: number): boolean {
  const present = cells.filter((cell) => cell !== undefined);
  if (present[0]?.element.parentElement?.parentElement?.localName === "thead") return true;
  const isHead = ({ element }: Cell): boolean =>
    element.matches('th:not([scope^="row"], [role="rowheader"]), [role="columnheader"]');
  // One heading across the whole table, below the header, names a group of rows.
  if (index > 0 && new Set(present).size === 1) return false;
  const isCorner = (cell: Cell, column: number): boolean => column === 0 && !cell.text;
  return present.some(isHead) && present.every((cell, column) => isHead(cell) || isCorner(cell, column));
}

/** A virtual grid recycles its rows out of order, and draws pinned columns as rows of their own. */
function mergeSplitRows(rows: Element[]): Element[][] {
  if (!rows.every((row) => row.ariaRowIndex)) return rows.map((row) => [row]);
  const byIndex = new Map<number, Element[]>();
  for (const row of rows)
    byIndex.set(Number(row.ariaRowIndex), [...(byIndex.get(Number(row.ariaRowIndex)) ?? []), row]);
  return [...byIndex].sort(([a], [b]) => a - b).map(([, parts]) => parts);
}

/** The shown matches below `parent` that are inside no other match. */
function nearest(core: Core, parent: Element, selector: string): Shown[] {
  return core.drawnChildren(parent).flatMap((child) => {
    if (!(child instanceof Element) || child.localName === "caption") return [];
    const shown = ifShown(child);
    if (!shown || (!shown.visible && shown.style.visibility === "collapse")) return [];
    return child.matches(selector) ? [shown] : nearest(core, child, selector);
  });
}
