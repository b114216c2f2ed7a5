// How lines and elements are spelled.
import { clip, estimateTokens, quote } from "../../base/text.ts";
import type { Item, Line } from "../../contract/page/api.ts";
import type { Handle } from "./frame.ts";
import type { Refs } from "./refs.ts";
import type { ViewLine } from "./view.ts";

const MAX_INDENT = 12;
const SHOWN_VALUE = 200;
const SHOWN_NAME = 300;
const SHOWN_OPTIONS = 10;
/** There is one of each, so the role alone is a target. */
const REFLESS_REGIONS = new Set(["main", "banner", "contentinfo"]);

export function needsRef({ kind, role }: Item): boolean {
  return kind === "control" || kind === "frame" || (kind === "region" && !REFLESS_REGIONS.has(role));
}

export function roleAndName({ role, name }: Pick<Item, "role" | "name">, limit = SHOWN_NAME): string {
  return name ? `${role} ${quote(clip(name, limit))}` : role;
}

/** An element as messages name it. */
export function label(refs: Refs, handle: Handle): string {
  return `${roleAndName(handle.item, 80)} ${refs.show(handle)}`;
}

/** The same, with what tells it from others of its name. */
export function labelInContext(refs: Refs, handle: Handle): string {
  const { context, role } = handle.item;
  const where = context
    ? ` ${role === "link" && context.length === 1 ? "to" : "in"} ${quote(clip(context.join(" "), 80))}`
    : "";
  return label(refs, handle) + where;
}

function spellItem(item: Item, ref: string | undefined, whole: boolean): string {
  let text = roleAndName(item, whole ? Number.POSITIVE_INFINITY : SHOWN_NAME);
  if (ref) text += ` ${ref}`;
  if (item.states?.length) text += ` ${item.states.join(" ")}`;
  if (item.value) text += ` = ${quote(whole ? item.value : clip(item.value, SHOWN_VALUE))}`;
  if (item.options?.length) {
    const shown = whole ? item.options : item.options.slice(0, SHOWN_OPTIONS);
    text += ` of ${shown.map((option) => quote(whole ? option : clip(option, 60))).join(" ")}`;
    if (shown.length < item.options.length) text += ` +${item.options.length - shown.length} more`;
  }
  return text;
}

/** `whole` leaves long names, values and lists of options uncut. */
export function spellLine({ parts, tag }: Line, refOf: (item: Item) => string | undefined, whole = false): string {
  const [first, second] = parts;
  const startsWithRow = typeof first === "object" && first.role === "row";
  const words = parts.map((part) => {
    if (typeof part !== "object") return part === 0 ? "|" : quote(part);
    const repeatsLink = part.kind === "heading" && typeof second === "object" && second.name === part.name;
    return spellItem(repeatsLink ? { ...part, name: "" } : part, refOf(part), whole);
  });
  return tag && !startsWithRow ? `${tag} ${words.join(" ")}` : words.join(" ");
}

/** Spells a line for the session, which gives its elements their refs. */
export function showLine(
  refs: Refs,
  { line, frame }: ViewLine,
  options: { whole?: boolean; allRefs?: boolean } = {},
): string {
  const refOf = (item: Item): string | undefined =>
    options.allRefs || needsRef(item) ? refs.show({ frame, item }) : undefined;
  const [first] = line.parts;
  const isFrozen = typeof first === "object" && first.kind === "frame" && frame.stuckChildren.has(first.id);
  return spellLine(line, refOf, options.whole) + (isFrozen ? " not-responding" : "");
}

/** Indented from the shallowest of them. */
export function showLines(refs: Refs, lines: ViewLine[], whole = false): string[] {
  const base = lines.reduce((least, { depth }) => Math.min(least, depth), Number.POSITIVE_INFINITY);
  return lines.map((line) => " ".repeat(Math.min(line.depth - base, MAX_INDENT)) + showLine(refs, line, { whole }));
}

const costs = new WeakMap<Line, number>();

export function tokensOf({ line }: ViewLine): number {
  let cost = costs.get(line);
  if (cost === undefined) {
    cost = estimateTokens(spellLine(line, (item) => (needsRef(item) ? "@e1000" : undefined)));
    costs.set(line, cost);
  }
  return cost;
}

/** All that a line says, for searching. */
export function plainText({ parts }: Line): string {
  const texts = parts.flatMap((part) => (typeof part === "object" ? [part.name, part.value ?? ""] : part || []));
  return texts.filter(Boolean).join(" ");
}
