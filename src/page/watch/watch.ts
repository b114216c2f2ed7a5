// Notes what changes in the document, so that a look can skip what did not and an action can wait for what did.
import { drawnParent } from "../dom.ts";
import { isTickerRunning } from "./scheduled.ts";
import { changedControls, forgetRemoved } from "./unannounced.ts";

/** A node that changed this often before an action is a clock or a ticker, not the action's effect. */
const TICKER_GAP_MS = 250;
/** In a sandbox without scripts, no timer or listener of ours runs either, and each try is logged as an error. */
export const RUNS_SCRIPTS = !matchMedia("(scripting: none)").matches;
const STYLE_SOURCES = "style, link";
const MAX_NEW_PARTS = 20;

export interface Damage {
  /** Elements with a change somewhere inside. */
  around: Set<Element>;
  /** Elements whose whole subtree may look different. */
  below: Set<Element>;
  /** Elements that gained or lost a child. */
  reordered: Set<Element>;
  everything: boolean;
}

export interface Mutation {
  record: MutationRecord;
  element: Element;
  isTicker: boolean;
}

const undamaged = (): Damage => ({ around: new Set(), below: new Set(), reordered: new Set(), everything: false });

let damage = undamaged();
let changes = 0;
let armedAt = 0;
let tickedAt = -1;
let restless = true;
/** What was added since the last search for closed roots and listeners; undefined if that is too much to list. */
let newParts: Set<Element> | undefined;
let hasLostElements = false;
const versions = { elements: 0, attributes: 0 };
const streaks = new WeakMap<Node, { since: number; last: number }>();
const watchedRoots = new WeakSet<Node>();
const waiters = new Set<() => void>();
const sleepers = new Set<() => void>();
const listeners: ((mutation: Mutation) => void)[] = [];
const observer = new MutationObserver((records) => noteAll(records, isTickerRunning(armedAt || performance.now())));

export function watch(root: Document | ShadowRoot): void {
  if (watchedRoots.has(root) || !RUNS_SCRIPTS) return;
  watchedRoots.add(root);
  observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
  root.addEventListener("load", ({ target }) => target instanceof HTMLLinkElement && damageEverything(), true);
  root.addEventListener("scroll", (event) => noteMotion(event.target as Node), { capture: true, passive: true });
}

function noteAll(records: MutationRecord[], byTicker = false): void {
  for (const record of records) {
    const { target } = record;
    const elementsBefore = versions.elements;
    const element =
      target instanceof Element ? target : target instanceof ShadowRoot ? target.host : drawnParent(target);
    if (!element || element.matches(STYLE_SOURCES)) damage.everything = true;
    else markDamaged(element, record.type === "attributes");
    if (record.type === "attributes") versions.attributes++;
    for (const added of record.addedNodes) {
      if (!(added instanceof Element)) continue;
      noteReorder(element);
      if (newParts && newParts.add(added).size > MAX_NEW_PARTS) newParts = undefined;
      if (!damage.everything) damage.below.add(added);
      if (added.matches(STYLE_SOURCES)) damage.everything = true;
    }
    for (const removed of record.removedNodes) {
      if (!(removed instanceof Element)) continue;
      noteReorder(element);
      hasLostElements = true;
      if (removed.matches(STYLE_SOURCES)) damage.everything = true;
    }
    // In a new document, too, a text or a style that never stops changing is a ticker. A list that grows is not.
    const hasStreak = armedAt === 0 && versions.elements === elementsBefore && isOnStreak(target, performance.now());
    const changesBefore = changes;
    noteMotion(target, byTicker || hasStreak);
    if (element) for (const hear of listeners) hear({ record, element, isTicker: changes === changesBefore });
  }
  // A page left alone for long must not pile up the elements that it has dropped.
  if (damage.around.size + damage.below.size > 20_000) damage = { ...undamaged(), everything: true };
}

function noteReorder(parent: Element | null): void {
  versions.elements++;
  if (parent && !damage.everything) damage.reordered.add(parent);
}

export function markDamaged(element: Element, wholeSubtree: boolean): void {
  wakeSleepers();
  if (damage.everything) return;
  if (wholeSubtree) damage.below.add(element);
  for (let at: Element | null = element; at && !damage.around.has(at); at = drawnParent(at)) damage.around.add(at);
}

function noteMotion(node: Node, byTicker = false): void {
  wakeSleepers();
  restless = true;
  const now = performance.now();
  const streak = streaks.get(node);
  const since = streak && now - streak.last < TICKER_GAP_MS ? streak.since : now;
  streaks.set(node, { since, last: now });
  const wasTicking = isOnStreak(node, armedAt);
  if (wasTicking || byTicker) tickedAt = now;
  else changes++;
  if (!wasTicking) for (const wake of waiters) wake();
}

/** Whether a node has been changing without a pause since well before that time. */
function isOnStreak(node: Node, time: number): boolean {
  const streak = streaks.get(node);
  return streak !== undefined && performance.now() - streak.last < TICKER_GAP_MS && streak.since < time - TICKER_GAP_MS;
}

function catchUp(): void {
  noteAll(observer.takeRecords());
}

export function hasDamage(): boolean {
  catchUp();
  if (hasLostElements) forgetRemoved();
  hasLostElements = false;
  for (const control of changedControls()) markDamaged(control, true);
  return damage.everything || damage.around.size > 0;
}

export function takeDamage(): Damage {
  const taken = damage;
  damage = undamaged();
  return taken;
}

export function damageEverything(): void {
  wakeSleepers();
  damage.everything = true;
}

export function markArmed(): void {
  armedAt = performance.now();
}

/** It is 0 until the document is first armed. */
export const lastArmedAt = (): number => armedAt;
export const hasTickedSince = (time: number): boolean => tickedAt >= time;

/** Goes up with every change that an action may have caused. */
export function changeCount(): number {
  catchUp();
  return changes;
}

export function onMutation(hear: (mutation: Mutation) => void): void {
  listeners.push(hear);
}

export function onChange(wake: () => void): () => void {
  waiters.add(wake);
  return () => waiters.delete(wake);
}

/** Whether anything has changed or scrolled since the document was last seen to be still. */
export const isRestless = (): boolean => restless;
export const hasGrown = (): boolean => newParts?.size !== 0;

export function markStill(): void {
  restless = false;
}

/** Gives what was added since the last call, if that can be listed. */
export function markExplored(): Element[] | undefined {
  catchUp();
  const parts = newParts;
  newParts = new Set();
  return parts && [...parts];
}

/** Goes up when an element is added or removed, and if asked also when an attribute changes. */
export function shapeVersion(withAttributes: boolean): number {
  catchUp();
  return RUNS_SCRIPTS ? versions.elements + (withAttributes ? versions.attributes : 0) : Number.NaN;
}

/** Selects from the document, and does so again only when the result may be another. */
export function standingSelection(selector: string): () => Element[] {
  let known: { version: number; elements: Element[] } | undefined;
  return () => {
    const version = shapeVersion(true);
    if (known?.version !== version) known = { version, elements: [...document.querySelectorAll(selector)] };
    return known.elements;
  };
}

/** Calls `wake` at the next damage, or the next change of a ticker or anything else. */
export function onAnyChange(wake: () => void): void {
  sleepers.add(wake);
}

function wakeSleepers(): void {
  if (sleepers.size === 0) return;
  for (const wake of sleepers) wake();
  sleepers.clear();
}
