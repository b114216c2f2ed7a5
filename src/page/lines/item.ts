// Describes one element the way its line shows it.
import type { Item } from "../../contract/page/api.ts";
import { isLigature } from "../aria/glyphs.ts";
import { inferredLabel } from "../aria/infer.ts";
import { beginNaming, nameOf } from "../aria/name.ts";
import { roleOf } from "../aria/role.ts";
import { holdsSecret } from "../aria/secret.ts";
import { collapseSpace } from "../dom.ts";
import { codeEditorOf, richText, shownCode } from "../input/editors.ts";
import { idOf } from "../nodes.ts";
import { watchControl } from "../watch/unannounced.ts";
import { checkedOf, holdsControls, isControl } from "./controls.ts";
import { beginRows, contextOf } from "./row.ts";

const MAX_VALUE_LENGTH = 10_000;
const MAX_LABEL_LENGTH = 80;
const VALUELESS_INPUTS = new Set(["checkbox", "radio", "button", "submit", "reset", "image"]);
const NAMED_INPUTS = new Set(["date", "time", "datetime-local", "month", "week", "color", "file", "password"]);
const ARIA_FLAGS = ["selected", "pressed", "required", "readonly", "disabled", "invalid", "current", "busy"];

/** Drops what was worked out for an earlier state of the page. */
export function beginDescribing(): void {
  beginNaming();
  beginRows();
}

/** No-break spaces become plain ones, which is what a caller will type. */
export function nameFor(element: Element, role: string): string {
  return nameOf(element, role).replaceAll("\u00a0", " ");
}

export function controlItem(element: Element, role: string, knownName?: string): Item {
  const item: Item = { id: idOf(element), kind: "control", role, name: knownName ?? nameFor(element, role) };
  const states = statesOf(element);
  if (!item.name) {
    item.name = inferredLabel(element);
    if (item.name) states.unshift("inferred");
  }
  if (element instanceof HTMLSelectElement) item.options = [...element.options].map(({ label }) => label);
  const value = shownValue(element, item);
  if (holdsSecret(element, item.name) && value) states.push("filled");
  else if (value) item.value = value.slice(0, MAX_VALUE_LENGTH);
  if (states.length > 0) item.states = states;
  item.context = contextOf(element);
  return item;
}

export function statesOf(element: Element): string[] {
  const states = new Set<string>();
  if (element.localName !== "a") addNativeStates(element, states);
  // Most elements have no ARIA attribute, and one list of names is cheaper than a dozen look-ups.
  if (!element.getAttributeNames().some((name) => name.startsWith("aria-"))) return [...states];
  addChecked(element, states);
  if (element.ariaExpanded) states.add(element.ariaExpanded === "true" ? "expanded" : "collapsed");
  for (const flag of ARIA_FLAGS) {
    const stated = element.getAttribute(`aria-${flag}`);
    if (stated && stated !== "false") states.add(flag);
  }
  return [...states];
}

function addChecked(element: Element, states: Set<string>): void {
  const checked = checkedOf(element);
  if (checked) states.add(checked === "mixed" ? "mixed" : "checked");
}

function addNativeStates(element: Element, states: Set<string>): void {
  if (element instanceof HTMLInputElement && NAMED_INPUTS.has(element.type)) states.add(element.type);
  if (element.matches("input, textarea, select")) {
    const { required, readOnly, multiple } = element as HTMLInputElement;
    watchControl(element);
    addChecked(element, states);
    if (multiple) states.add("multiple");
    if (required) states.add("required");
    if (readOnly) states.add("readonly");
    if (element.matches(":user-invalid")) states.add("invalid");
  }
  if (element.matches(":disabled")) states.add("disabled");
  if (element.localName === "summary")
    states.add(element.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
}

/** The value of a form control or an editor; undefined for anything else. */
export function ownValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLInputElement && element.files)
    return [...element.files].map(({ name }) => name).join(", ");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement)
    return element.position < 0 ? "" : `${Math.round(element.position * 100)}%`;
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLElement && element.isContentEditable) return richText(element);
  return element.ariaValueText ?? element.ariaValueNow ?? undefined;
}

function shownValue(element: Element, { role, name }: Item): string | undefined {
  if (element instanceof HTMLInputElement && VALUELESS_INPUTS.has(element.type)) return undefined;
  const editor = role === "textbox" ? codeEditorOf(element) : undefined;
  const value = editor ? shownCode(editor) : role === "link" ? undefined : ownValue(element);
  if (value !== undefined) return value;
  // A label can stand in front of what the control shows: a dropdown's choice, or a cart's count.
  const mayHideText = role === "combobox" || role === "textbox" || element.matches("[aria-label], [aria-labelledby]");
  if (!mayHideText || holdsControls(element)) return undefined;
  const addsToName = (text: string): boolean =>
    /[\p{L}\p{N}]/u.test(text) && !name.toLowerCase().includes(text.toLowerCase());
  const whole = shortText(element, MAX_VALUE_LENGTH);
  const text = addsToName(whole) ? withoutLigatures(element, whole) : "";
  return addsToName(text) ? text : undefined;
}

function withoutLigatures(element: Element, text: string): string {
  const icons = [element, ...element.querySelectorAll("*")].filter(
    (one) => !one.firstElementChild && isLigature(one.textContent, getComputedStyle(one)),
  );
  return collapseSpace(icons.reduce((rest, { textContent }) => rest.replace(textContent.trim(), ""), text));
}

export function shortText(element: Element, limit = MAX_LABEL_LENGTH): string {
  const whole = element instanceof HTMLElement ? element.innerText : (element.textContent ?? "");
  const text = collapseSpace(whole.slice(0, limit * 8));
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

/** The name that `describe` gives, for less. */
export function shownName(element: Element): string {
  const role = roleOf(element);
  return isControl(element) ? nameFor(element, role) || inferredLabel(element) : nameOrText(element, role);
}

function nameOrText(element: Element, role: string): string {
  return nameFor(element, role).slice(0, MAX_LABEL_LENGTH) || shortText(element);
}

/** For any element at all, such as a selector's match or a target's cover. */
export function describe(element: Element): Item {
  const role = roleOf(element);
  if (isControl(element)) return controlItem(element, role);
  const tag = /^[a-z][\w-]*$/.test(element.localName) ? element.localName : "element";
  return {
    id: idOf(element),
    kind: "control",
    role: role || tag,
    name: nameOrText(element, role),
    context: contextOf(element),
  };
}
