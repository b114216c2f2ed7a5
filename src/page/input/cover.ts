// Names what lies over a target, and the way to get rid of it.
import type { Obstacle } from "../../contract/page/api.ts";
import { closest, contains } from "../dom.ts";
import { isDrawn } from "../geometry.ts";
import { CONTROLS, hasListener } from "../lines/controls.ts";
import { describe } from "../lines/item.ts";
import { focusedElement, selectAll } from "../roots.ts";
import { rolelessPopupsOf } from "./popups.ts";

const DIALOGS = 'dialog[open], [role$="dialog"], [aria-modal="true"]';
const TRANSIENT = '[role="tooltip"], [role="menu"], [role="listbox"], [popover]';
const INPUTS = 'input:not([type="hidden"]), textarea, select, [contenteditable]';
const IN_OPTION = '[role="option"] *';
/** Least committing first. */
const CLOSERS = [
  /^[×✕✖x]$|\b(close|dismiss)\b/i,
  /\b(reject|decline|no,? thanks|not now|later|skip|cancel)\b/i,
  /\b(got it|ok|okay|accept|agree|continue|done)\b/i,
];

export function coveredBy(hit: Element, target: Element): Obstacle {
  const cover = coverAround(hit, target);
  const controls = [...cover.querySelectorAll("*")]
    .filter((one) => (one.matches(CONTROLS) || hasListener(one)) && isDrawn(one))
    .slice(0, 40)
    .map(describe);
  const closer = CLOSERS.map((words) => controls.find(({ name }) => words.test(name))).find(Boolean);
  const popups = rolelessPopupsOf(focusedElement() ?? target);
  const isInOverlay = closest(hit, (one) => one.matches(TRANSIENT) || popups.includes(one)) !== undefined;
  const isOverlay = isInOverlay || cover.matches(TRANSIENT) || cover.querySelector(TRANSIENT) !== null;
  const transient = isOverlay && !cover.matches(DIALOGS) && !cover.querySelector(`:is(${INPUTS}):not(${IN_OPTION})`);
  return { problem: "covered", cover: describe(cover), closer, transient };
}

function coverAround(hit: Element, target: Element): Element {
  const isApart = (one: Element): boolean => !contains(one, target);
  const floats = (one: Element): boolean => /fixed|sticky|absolute/.test(getComputedStyle(one).position);
  const dialog = closest(hit, (one) => isApart(one) && one.matches(DIALOGS));
  if (dialog) return dialog;
  const layer = closest(hit, (one) => isApart(one) && floats(one) && one.textContent.trim() !== "");
  // A bare backdrop is not what the person sees: the dialog or menu on it is.
  const onTop = selectAll(`${DIALOGS}, ${TRANSIENT}`).findLast(
    (one) => isApart(one) && isDrawn(one) && (!layer || layer.contains(one)),
  );
  return onTop ?? layer ?? hit;
}
