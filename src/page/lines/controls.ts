// What counts as a control, and the state that any control can have.
import { roleOf } from "../aria/role.ts";
import { closest, shadowRootOf } from "../dom.ts";

export const CONTROL_ROLES = new Set([
  "button",
  "checkbox",
  "combobox",
  "link",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "option",
  "radio",
  "searchbox",
  "slider",
  "spinbutton",
  "switch",
  "tab",
  "textbox",
  "treeitem",
]);

const NATIVE_CONTROLS = 'a[href], button, input:not([type="hidden"]), select, textarea, summary, iframe';
export const CONTROLS = [
  NATIVE_CONTROLS,
  "[contenteditable]",
  ...[...CONTROL_ROLES].map((role) => `[role="${role}"]`),
].join();
const TABBABLE = `:is(${NATIVE_CONTROLS}):not([tabindex="-1"], :disabled)`;

const listeners = new WeakSet<Element>();
const aboveListeners = new WeakSet<Element>();

/** Only the protocol can see listeners, so the driver tells us of them. */
export function adoptListener(element: Element): void {
  listeners.add(element);
  for (let at = element.parentElement; at && !aboveListeners.has(at); at = at.parentElement) aboveListeners.add(at);
}

export const hasListener = (element: Element): boolean => listeners.has(element);

export const holdsListener = (element: Element): boolean => aboveListeners.has(element);

export function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element)) || element instanceof HTMLSelectElement;
}

export function holdsControls(element: Element): boolean {
  return element.firstElementChild !== null && element.querySelector(CONTROLS) !== null;
}

export function isDisabled(element: Element): boolean {
  const disables = (at: Element): boolean =>
    at.ariaDisabled === "true" || (at.localName !== "fieldset" && at.matches(":disabled"));
  return closest(element, disables) !== undefined;
}

function isNativeToggle(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

/** Undefined for something that cannot be checked. */
export function checkedOf(element: Element): boolean | "mixed" | undefined {
  if (isNativeToggle(element)) return element.indeterminate ? "mixed" : element.checked;
  const stated = element.ariaChecked;
  if (stated) return stated === "mixed" ? "mixed" : stated === "true";
  return /checkbox|radio$|switch/.test(element.role ?? "") ? false : undefined;
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  return [...((element as HTMLInputElement).labels ?? [])];
}

/** The one element that a label or a wrapper stands for, among those that pass `test`. */
export function standsFor(element: Element, selector: string, test: (one: Element) => boolean): Element | undefined {
  if (test(element)) return element;
  const labelled = element.closest("label")?.control;
  if (labelled && test(labelled)) return labelled;
  const inner = [element, shadowRootOf(element)]
    .flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])])
    .filter(test);
  return inner.length === 1 ? inner[0] : undefined;
}

/** Pages hide whole backgrounds from screen readers while a dialog is up; what can be operated still counts. */
export function isHiddenFromReaders(element: Element): boolean {
  return element.ariaHidden === "true" && !element.matches(TABBABLE) && !element.querySelector(TABBABLE);
}
