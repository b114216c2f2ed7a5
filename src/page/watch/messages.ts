// Catches short texts that a page shows for a moment, which may be gone before any look.
import type { Message } from "../../contract/page/api.ts";
import { closest, collapseSpace, drawnParent } from "../dom.ts";
import { overlap, viewportBox } from "../geometry.ts";
import { transitionEnds } from "./looks/sketch.ts";
import { after } from "./schedule.ts";
import type { Mutation } from "./watch.ts";

/** A new text is read after this long, when the page has had a frame to draw it. */
const READ_AFTER_MS = 80;
const MAX_LENGTH = 400;
const MAX_CANDIDATES = 60;
const MAX_KEPT = 30;
/** A tab that nobody asks about any more is left in peace. */
const WATCH_MS = 30 * 60_000;

const LIVE = '[role="alert"], [role="status"], [aria-live="polite"], [aria-live="assertive"], output';
const NAMED_AS_MESSAGE = /toast|snack|notif|notice|flash|alert|error|warning|success|feedback|status|message|msg/i;
const NO_MESSAGE =
  '[aria-hidden="true"], [contenteditable], textarea, select, style, script, head, svg, [role="tooltip"], [role="listbox"], [role="menu"], [role="timer"], [role="marquee"], [role="progressbar"], [aria-roledescription], [aria-busy="true"], [class*="spinner" i], [class*="skeleton" i]';
const FLASHES = '[role="alert"], [role="status"], .alert, .flash, .toast, .notice, .notification, .message';

interface Candidate {
  /** The text that the element held before. */
  earlier?: string;
  /** It was drawn before, though perhaps transparent. */
  isRestyled?: boolean;
}

interface Shown extends Message, Candidate {
  content: string;
  wasOpaque: boolean;
  parent: Element | null;
  isSent: boolean;
}

/** These elements may be showing something new. */
let candidates = new Map<Element, Candidate>();
const undrawn = new WeakSet<Element>();
const shown = new Map<Element, Shown>();
let gone: Message[] = [];
let timer: number | undefined;
let askedAt = performance.now();

const withoutNumbers = (text: string): string => text.replace(/\d+/g, "0");
const isVisible = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });
const isOpaque = (element: Element): boolean =>
  (transitionEnds().get(element) ?? getComputedStyle(element)).opacity !== "0";

export function noteForMessages({ record, element }: Mutation): void {
  const { attributeName, addedNodes, removedNodes, oldValue, type } = record;
  if (attributeName) {
    const mayShow = attributeName === "style" ? /opacity|none|hidden/.test(oldValue ?? "") : attributeName === "class";
    if (undrawn.has(element)) propose(element, {});
    else if (mayShow || attributeName.startsWith("data-")) propose(element, { isRestyled: true });
  }
  for (const node of type === "characterData" ? [record.target] : addedNodes) {
    if (node instanceof Element) propose(node, {});
    else propose(element, { earlier: oldValue ?? removedNodes[0]?.textContent ?? "" });
  }
  readSoon();
}

function propose(element: Element, candidate: Candidate): void {
  const known = candidates.get(element);
  if (known ? known.isRestyled : candidates.size < MAX_CANDIDATES || (!candidate.isRestyled && isMarked(element)))
    candidates.set(element, candidate);
}

function readSoon(): void {
  if (candidates.size + shown.size === 0) return;
  if (performance.now() - askedAt < WATCH_MS) timer ??= after(READ_AFTER_MS, read);
  else candidates.clear();
}

/** Nearly all changes of class are to things that were there all along, and this tells the others from those. */
export function noteUndrawn(element: Element): void {
  undrawn.add(element);
}

/** A page may come with a message in it, as after a form was sent. It is looked for once the page has had a moment. */
export function noteFirstMessages(): void {
  after(READ_AFTER_MS, () => {
    for (const element of [...document.querySelectorAll(FLASHES)].slice(0, MAX_KEPT)) propose(element, {});
    read();
  });
}

function isMarked(element: Element): boolean {
  return element.matches(LIVE) || NAMED_AS_MESSAGE.test(`${element.id} ${element.getAttribute("class")}`);
}

/** What more input puts away, such as an opened list or a dragged copy, did not go by itself. */
export function forgetPlainMessages(): void {
  for (const [element, { isAnnounced }] of shown) if (!isAnnounced) shown.delete(element);
}

export function takeMessages(): Message[] | undefined {
  askedAt = performance.now();
  read();
  const messages = gone;
  gone = [];
  // The page may be replaced before one of these goes, or an answer may tell of it while it shows.
  for (const one of shown.values()) {
    if (one.isAnnounced && !one.isSent) messages.push({ text: one.text, isAnnounced: true, isShowing: true });
    one.isSent = true;
  }
  return messages.length > 0 ? messages : undefined;
}

function read(): void {
  clearTimeout(timer);
  timer = undefined;
  for (const [element, one] of shown) {
    const isInPlace = isVisible(element) && element.textContent === one.content;
    const hasFaded = isInPlace && one.wasOpaque && !isOpaque(element);
    if (isInPlace && !hasFaded) continue;
    shown.delete(element);
    if (hasFaded || !hasSuccessor(element, one))
      gone = [...gone.slice(-MAX_KEPT), { text: one.text, isAnnounced: one.isAnnounced, hasFaded }];
  }
  const pending = candidates;
  candidates = new Map();
  for (const [element, candidate] of pending) {
    if (candidate.isRestyled && !isMarked(element) && getComputedStyle(element).position !== "fixed") continue;
    if (!element.isConnected || element.closest(NO_MESSAGE)) continue;
    const isLong = element.textContent.length > MAX_LENGTH * 4;
    const inner = isLong && !candidate.isRestyled ? [...element.querySelectorAll(LIVE)].slice(0, MAX_KEPT) : [];
    if (!isLong && !closest(drawnParent(element), (one) => shown.has(one))) noteShown(element, candidate);
    for (const region of inner) noteShown(region, {});
  }
}

function noteShown(element: Element, { earlier, isRestyled }: Candidate): void {
  if (shown.has(element) || !(element instanceof HTMLElement) || !isVisible(element)) return;
  const content = element.textContent;
  const isCounter = earlier !== undefined && withoutNumbers(earlier) === withoutNumbers(content);
  if (isCounter || !/\p{L}/u.test(content) || element.querySelector("input, select, textarea, table, li ~ li")) return;
  const box = element.getBoundingClientRect();
  // What is clipped to a dot is for screen readers alone. A toast's wrapper has no size at all.
  const isClipped = closest(element, (one) => one.clientWidth === 1 && one.clientHeight === 1) !== undefined;
  const text = element.innerText.trim();
  if (isClipped || !text || text.length > MAX_LENGTH) return;
  const wasOpaque = isOpaque(element);
  if (isRestyled && !wasOpaque) return;
  const isAnnounced = isAnnouncement(element);
  if (!isAnnounced && !overlap(box, viewportBox())) return;
  shown.set(element, { text, isAnnounced, content, earlier, wasOpaque, parent: drawnParent(element), isSent: false });
  if (shown.size > MAX_KEPT) shown.delete(shown.keys().next().value as Element);
}

/** It is marked up as a message, or is a small thing that floats over the page. */
function isAnnouncement(element: Element): boolean {
  if (element.querySelector(LIVE) || element.parentElement?.matches(LIVE)) return true;
  const stop = closest(
    element,
    (one) =>
      one === document.body || one.childElementCount > 8 || isMarked(one) || getComputedStyle(one).position === "fixed",
  );
  if (!stop || stop === document.body) return false;
  return stop.childElementCount <= 8 && stop.textContent.length < MAX_LENGTH * 4;
}

/** A slide, a row of a feed or a reading of a clock does not go, but gives way to the next. */
function hasSuccessor(element: Element, { content, earlier, parent, isAnnounced }: Shown): boolean {
  if (isVisible(element)) {
    const now = collapseSpace(element.textContent);
    if (now === "" || now === collapseSpace(earlier ?? "")) return false;
    const before = collapseSpace(content);
    return !isAnnounced || now.startsWith(before) || withoutNumbers(now) === withoutNumbers(before);
  }
  if (isAnnounced || !parent) return false;
  const kind = element.classList[0];
  if (!kind && !element.matches("li, tr")) return false;
  const isAlike = (one: Element): boolean => one.localName === element.localName && one.classList[0] === kind;
  return !parent.isConnected || [...parent.children].some((one) => isAlike(one) && isVisible(one));
}
