// From a target to the one element that it means.
import { hasCode, type TillerError, tillerError } from "../../base/errors.ts";
import { nearest } from "../../base/suggest.ts";
import { clip, count, quote } from "../../base/text.ts";
import type { Hit, Item, Point, Query } from "../../contract/page/api.ts";
import { type Turn, unlessGone } from "../turn.ts";
import type { Frame, Handle } from "./frame.ts";
import { itemsOf } from "./item-index.ts";
import { labelInContext, roleAndName } from "./lines.ts";
import { hasChanged } from "./refs.ts";
import { spellTarget, type Target } from "./target.ts";

export const ELEMENT_PATIENCE_MS = 5000;
const LISTED_MATCHES = 8;
const LOOK_AGAIN = { goal: "See what is there now", command: "snapshot" };

/** Waits for exactly one match. Among several, one that is visible beats those that are not. */
export async function locate(
  turn: Turn,
  target: Target,
  giveUpAt = turn.operation.patience(ELEMENT_PATIENCE_MS),
): Promise<Handle> {
  const found = await turn.poll(giveUpAt, (tries) => locateNow(turn, target, tries > 0));
  if (found) return found;
  throw notFound(turn, target);
}

export async function locateNow(turn: Turn, target: Target, refresh: boolean): Promise<Handle | undefined> {
  if (refresh) await turn.look(target.by === "ref" ? "changes" : "search");
  const matches = await matchesOf(turn, target);
  if (turn.onLocated && matches[0] && matches.length === 1) await turn.onLocated(target, matches[0]);
  if (matches.length <= 1) return matches[0];
  const listed = matches.slice(0, LISTED_MATCHES).map((match) => ` ${labelInContext(turn.refs, match)}`);
  if (matches.length > listed.length) listed.push(` … ${matches.length - listed.length} more`);
  const message = [`${spellTarget(target)} matches ${count(matches.length, "element")}:`, ...listed].join("\n");
  throw tillerError("ambiguous", message, { goal: "Use the ref of the one that you mean" });
}

/** What the target means after its element was replaced, if that is still one thing. */
export function locateAgain(turn: Turn, target: Target): Promise<Handle | undefined> {
  return locateNow(turn, target, true).catch((error: unknown) =>
    hasCode(error, "stale", "ambiguous") ? undefined : Promise.reject(error),
  );
}

export async function matchesOf(turn: Turn, target: Target, visibleOnly = false): Promise<Handle[]> {
  if (target.by === "ref") return [await followRef(turn, target.ref)];
  if (target.by === "point") return [await hitTest(turn, target.point)];
  if (target.by === "role") return byRole(turn, target.role, target.name);
  const all = (await turn.callAll("query", target)).flatMap(({ frame, result }) =>
    result.map((match) => ({ frame, ...match })),
  );
  const visible = all.filter((match) => match.visible);
  const pool = visible.length > 0 || visibleOnly ? visible : all;
  const exact = pool.filter((match) => match.exact);
  return (exact.length > 0 ? exact : pool).map(({ frame, item }) => asShown(frame, item));
}

/** Every match, hidden ones included. */
export async function allMatches(turn: Turn, target: Target): Promise<{ frame: Frame; ids: number[] }[]> {
  if (target.by === "ref" || target.by === "point" || target.by === "role") {
    return (await matchesOf(turn, target)).map(({ frame, item }) => ({ frame, ids: [item.id] }));
  }
  return (await turn.callAll("queryIds", target satisfies Query)).map(({ frame, result }) => ({ frame, ids: result }));
}

/** An element goes by what the snapshot calls it, if it is in the snapshot. */
export function asShown(frame: Frame, item: Item): Handle {
  return { frame, item: frame.placed(item.id)?.item ?? item };
}

function shownItems({ tab }: Turn): Handle[] {
  return tab.view.lines.flatMap(({ line, frame }) => itemsOf(line).map((item) => ({ frame, item })));
}

function byRole(turn: Turn, role: string, name: string): Handle[] {
  const candidates = shownItems(turn).filter(
    ({ item }) => item.role === role || (role === "heading" && item.kind === "heading"),
  );
  const loosely = (text: string): string => text.toLowerCase().replace(/\s*[:*]$/, "");
  const tests = [
    (item: Item) => item.name === name,
    (item: Item) => loosely(item.name) === loosely(name),
    // A snapshot cuts long names short.
    (item: Item) => name.endsWith("…") && item.name.startsWith(name.slice(0, -1)),
  ];
  return tests.map((test) => candidates.filter(({ item }) => test(item))).find((found) => found.length > 0) ?? [];
}

async function followRef(turn: Turn, ref: string): Promise<Handle> {
  const { refs, tab } = turn;
  const stale = (message: string): TillerError => tillerError("stale", message, LOOK_AGAIN);
  const record = refs.recordOf(ref);
  if (!record && Number(ref.slice(2)) >= refs.next) {
    throw tillerError("not-found", `This session was never shown ${ref}.`, LOOK_AGAIN);
  }
  if (!record || record.frame.document.gone) throw stale(`${ref} was on a page that has since gone.`);
  const { frame, seen } = record;
  let top = frame;
  while (top.owner) top = top.owner.frame;
  if (top !== tab.view.main) {
    const remedy = { goal: "Switch to its tab first; to find it", command: "tabs" };
    throw tillerError("stale", `${ref} is in another tab, not in ${tab.id}.`, remedy);
  }

  await turn.wait(turn.access.requireDocument(frame.document));
  const shown = frame.placed(record.id)?.item;
  const item = shown ?? (await unlessGone(turn.call(frame, "describe", record.id)));
  if (!item) throw stale(`${roleAndName(seen, 80)} ${ref} is no longer on the page.`);
  // Out of the snapshot an element is described another way, and its text is not comparable.
  if ((shown || item.role === seen.role) && hasChanged(seen, item)) {
    const row = seen.name === item.name ? ` (${quote(clip(seen.context?.join(" ") ?? "", 80))})` : "";
    const message = `${ref} has changed since you saw it: it was ${roleAndName(seen, 80)}${row}, and is now ${labelInContext(refs, { frame, item })}.`;
    throw tillerError("stale", message, { goal: "If that is what you mean, repeat the command" });
  }
  return { frame, item };
}

export async function hitTest(turn: Turn, point: Point): Promise<Handle> {
  let frame = await turn.mainFrame();
  let hit: Hit | null = await turn.call(frame, "hitTest", point);
  if (!hit) {
    const { width, height } = await turn.call(frame, "viewport");
    const message = `${point.x},${point.y} is outside the ${width}×${height} viewport.`;
    throw tillerError("not-found", message, { goal: "Scroll, and give a point on the screen" });
  }
  for (let child = frame.children.get(hit.item.id); child && hit.inner; child = frame.children.get(hit.item.id)) {
    const inner: Hit | null = await turn.call(child, "hitTest", hit.inner);
    if (!inner) break;
    [frame, hit] = [child, inner];
  }
  return asShown(frame, hit.item);
}

export function notFound(turn: Turn, target: Target): TillerError {
  const wanted = target.by === "role" ? target.name : "value" in target ? target.value.replace(/^[#.]/, "") : "";
  const named = shownItems(turn).filter(({ item }) => item.name && item.kind !== "image");
  const close = nearest(
    wanted,
    named.map(({ item }) => item.name.slice(0, 200)),
    3,
  );
  const suggestions = close.flatMap((name) => named.filter(({ item }) => item.name.slice(0, 200) === name).slice(0, 2));
  const fallback = target.by === "role" ? named.filter(({ item }) => item.role === target.role).slice(0, 5) : [];
  const listed = (suggestions.length > 0 ? suggestions : fallback).map((handle) => turn.label(handle));
  const hint = listed.length > 0 ? ` Nearest: ${listed.join(", ")}.` : "";
  const remedy =
    target.by === "css" && /^[\w ]+$/.test(target.value)
      ? { goal: `For visible text, write text=${target.value}` }
      : LOOK_AGAIN;
  return tillerError("not-found", `Nothing matches ${spellTarget(target)}.${hint}`, remedy);
}
