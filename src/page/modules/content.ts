// Gets content out of a document: Markdown, tables, lists of what it holds, and files.

import type { NodeId } from "../../contract/page/api.ts";
import type { ContentApi } from "../../contract/page/modules/content.ts";
import type { Core } from "../core.ts";
import { html, startDownload } from "./content/files.ts";
import { gridOf, TABLES } from "./content/grid.ts";
import { addressOf, assetsIn, formsIn, shownFile } from "./content/inventory.ts";
import { walkDocument } from "./content/main-content.ts";
import { cellText } from "./content/markdown.ts";
import { ifShown } from "./content/visibility.ts";

export default function content(core: Core): ContentApi {
  const scopeOf = (id: NodeId | null): Element => (id === null ? document.documentElement : core.elementOf(id));
  return {
    walk: (scope, options) => walkDocument(core, scopeOf(scope), options),
    tables(id) {
      const scope = scopeOf(id);
      const all = core.selectAll(TABLES).filter((table) => core.isDrawn(table.closest("canvas") ?? table));
      const inside = all.includes(scope) ? [scope] : all.filter((table) => core.contains(scope, table));
      const around = core.closest(scope, (element) => all.includes(element));
      return (inside.length === 0 && around ? [around] : inside).map(core.describe);
    },
    grid: (id) => gridOf(core, core.elementOf(id), (cell) => cellText(core, cell, { plain: true })),
    addresses(id, links) {
      const scope = scopeOf(id);
      return links.map(core.elementOf).map((link) => (core.contains(scope, link) ? addressOf(link) : null));
    },
    assets: (scope) => assetsIn(core, scopeOf(scope)),
    forms: (scope, controls) => formsIn(core, scopeOf(scope), controls.map(core.elementOf)),
    shownFile: (id) => shownFile(core.elementOf(id)),
    folded: () =>
      core.selectAll("details:not([open]) > summary:first-of-type").flatMap((summary) => {
        const details = core.isDrawn(summary) && ifShown(summary.parentElement as Element);
        return details ? { summary: core.idOf(summary), text: cellText(core, details, { plain: true }) } : [];
      }),
    startDownload,
    html: () => html(core),
  };
}
