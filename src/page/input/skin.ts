// Finds the dropdown that a page shows in place of a native select. The page may listen to that one alone.
import { contains } from "../dom.ts";
import { isDrawn, middle, overlap } from "../geometry.ts";
import { hasListener } from "../lines/controls.ts";
import { elementAt } from "../roots.ts";
import { comparable } from "../text.ts";
import { isClippedAway } from "./field-box.ts";

const DROPDOWN = '[role="combobox"]:not(select)';
const OPENER = `${DROPDOWN}, [aria-haspopup], [aria-expanded]`;
const SAMPLED_OPTIONS = 20;

export function skinOf(select: Element): Element | undefined {
  if (!(select instanceof HTMLSelectElement) || !select.parentElement?.checkVisibility()) return undefined;
  const isHidden = isOutOfSight(select);
  const neighbours = [select.nextElementSibling, select.previousElementSibling].filter(
    (one): one is Element => one !== null && !one.matches("label, select") && !one.querySelector("select"),
  );
  // One that is only hidden for now stays in the tab order, and what follows it is another field.
  const stated = isHidden && select.tabIndex < 0 ? statedDropdown(select) : undefined;
  const face = stated ?? neighbours.find((one) => (isHidden ? mirrors(one, select) : liesOver(one, select)));
  return face && isDrawn(face) ? openerIn(face) : undefined;
}

function isOutOfSight(select: HTMLSelectElement): boolean {
  const { width, height, right } = select.getBoundingClientRect();
  const isSpeck = width < 3 || height < 3 || right < 0;
  return select.hidden === true || select.ariaHidden === "true" || isSpeck || !isDrawn(select) || isClippedAway(select);
}

function statedDropdown(select: HTMLSelectElement): Element | undefined {
  const next = select.nextElementSibling;
  const inNext = next?.querySelector("label, select") ? undefined : next?.querySelector(DROPDOWN);
  return select.closest(DROPDOWN) ?? (next?.matches(DROPDOWN) ? next : inNext) ?? undefined;
}

/** A skin shows the select's choice, or has its options beside it or in it. */
function mirrors(face: Element, select: HTMLSelectElement): boolean {
  // A dropdown with a role of its own is a skin only if the select has left the tab order to it.
  if (face.matches(DROPDOWN) || !isDrawn(face) || !isPressable(openerIn(face))) return false;
  const choice = comparable(select.selectedOptions[0]?.label ?? "");
  if (choice !== "" && face instanceof HTMLElement && comparable(face.innerText).startsWith(choice)) return true;
  const text = comparable(`${face.textContent} ${face.nextElementSibling?.textContent ?? ""}`);
  const labels = [...select.options].slice(0, SAMPLED_OPTIONS).flatMap(({ label }) => comparable(label) || []);
  return labels.filter((label) => text.includes(label)).length > labels.length / 2;
}

/** A face that lets the pointer through, or lies under a transparent select, leaves the select to be used. */
function liesOver(face: Element, select: HTMLSelectElement): boolean {
  const box = select.getBoundingClientRect();
  const shared = overlap(box, face.getBoundingClientRect());
  if (!shared || shared.width * shared.height < (box.width * box.height) / 2) return false;
  const { x, y } = middle(box);
  const hit = elementAt(x, y);
  const { position, pointerEvents } = getComputedStyle(face);
  const isOffScreen = !hit && position !== "fixed" && pointerEvents !== "none";
  const isOnTop = hit ? contains(face, hit) : isOffScreen && getComputedStyle(select).opacity !== "0";
  // A banner or a backdrop is much larger than the field that it covers.
  return isOnTop && face.getBoundingClientRect().height < box.height * 3;
}

function isPressable(element: Element): boolean {
  const listens = [element, element.parentElement].some((one) => one && hasListener(one));
  return listens || element.matches(`${OPENER}, button, [tabindex]`) || getComputedStyle(element).cursor === "pointer";
}

function openerIn(face: Element): Element {
  if (face.matches(OPENER)) return face;
  const inner = [...face.querySelectorAll(`${OPENER}, a, button`)].find(isDrawn);
  return inner && inner.textContent.trim() !== "" ? inner : face;
}
