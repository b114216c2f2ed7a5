// A table of contents for the part of a page that a snapshot leaves out.
import { count } from "../../base/text.ts";
import type { Item } from "../../contract/page/api.ts";
import { roleAndName } from "./lines.ts";
import type { Refs } from "./refs.ts";
import type { ViewLine } from "./view.ts";

const LANDMARKS = new Set([
  "main",
  "navigation",
  "complementary",
  "search",
  "form",
  "contentinfo",
  "region",
  "table",
  "grid",
]);

function rank({ kind, role }: Item): number | undefined {
  if (role.endsWith("dialog")) return 0;
  if (kind === "heading") return Math.max(Number(role.slice(1)), 2);
  if (kind === "frame") return 3;
  return kind === "region" && LANDMARKS.has(role) ? (role === "main" ? 2 : 2.5) : undefined;
}

/** The weightiest entries, and among equals those nearest to `position`. */
export function outline(
  refs: Refs,
  lines: ViewLine[],
  shown: Set<ViewLine>,
  position: number,
  limit: number,
): string[] {
  const entries = lines.flatMap((line, index) => {
    const [item] = line.line.parts;
    const weight = typeof item === "object" && !shown.has(line) ? rank(item) : undefined;
    return typeof item === "object" && weight !== undefined ? [{ frame: line.frame, item, weight, index }] : [];
  });
  const chosen = entries
    .toSorted((a, b) => a.weight - b.weight || Math.abs(a.index - position) - Math.abs(b.index - position))
    .slice(0, limit)
    .sort((a, b) => a.index - b.index)
    .map((entry) => ` ${roleAndName(entry.item, 50)} ${refs.show(entry)}`);
  return entries.length > chosen.length
    ? [...chosen, ` … ${count(entries.length - chosen.length, "smaller part")}`]
    : chosen;
}
