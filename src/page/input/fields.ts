import type { Field, FieldKind, Item, NodeId } from "../../contract/page/api.ts";
import { holdsSecret } from "../aria/secret.ts";
import { closest, contains } from "../dom.ts";
import { checkedOf, standsFor } from "../lines/controls.ts";
import { describe } from "../lines/item.ts";
import { elementOf, idOf } from "../nodes.ts";
import { focusedElement } from "../roots.ts";
import { RUNS_SCRIPTS } from "../watch/watch.ts";
import { codeEditorOf, richText, wholeCode } from "./editors.ts";
import { thumbOf } from "./field-box.ts";
import { muteKey } from "./keystroke.ts";
import { isSegment } from "./segments.ts";

const PICKERS = new Set(["date", "time", "datetime-local", "month", "week", "range", "color"]);
const NOT_FOR_TEXT = new Set(["checkbox", "radio", "button", "submit", "reset", "image", "file", "hidden"]);

type NativeField = HTMLInputElement | HTMLTextAreaElement;

const isNative = (element: Element): element is NativeField =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

function isEditable(element: Element): boolean {
  // Monaco keeps a second, hidden text area for input methods.
  if (isNative(element)) return !NOT_FOR_TEXT.has(element.type) && element.ariaHidden !== "true";
  if ("editContext" in element && element.editContext) return true;
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** The element that takes text for this one, which may be its label, its wrapper or a part of it. */
export function editableIn(element: Element): HTMLElement | undefined {
  const inEditor = element instanceof HTMLElement && element.isContentEditable;
  const start = inEditor
    ? closest(element, isEditable)
    : isEditable(element)
      ? element
      : (codeEditorOf(element) ?? element);
  const isShown = (one: Element): boolean => isEditable(one) && (one === start || one.checkVisibility());
  return (
    start &&
    (standsFor(start, 'input, textarea, [contenteditable], [role="textbox"]', isShown) as HTMLElement | undefined)
  );
}

export function isReadOnly(field: Element): boolean {
  return (isNative(field) && field.readOnly) || field.ariaReadOnly === "true";
}

const isAriaSlider = (element: Element): boolean => element.role === "slider" && !isNative(element);

function spanOf(slider: Element): Field["span"] {
  if (slider instanceof HTMLInputElement) return [Number(slider.min), Number(slider.max || 100)];
  const { ariaValueMin: least, ariaValueMax: most } = slider;
  return least && most ? [Number(least), Number(most)] : undefined;
}

function kindOf(field: Element): FieldKind {
  if (isAriaSlider(field) || thumbOf(field)) return "slider";
  if (isSegment(field)) return "segment";
  if (codeEditorOf(field)) return "code";
  if (!isNative(field)) return "rich";
  return PICKERS.has(field.type) ? "picker" : "text";
}

export function field(id: NodeId): Field | "not-a-field" | "read-only" {
  const element = editableIn(elementOf(id)) ?? standsFor(elementOf(id), '[role="slider"]', isAriaSlider);
  if (!element) return "not-a-field";
  if (isReadOnly(element)) return "read-only";
  const { type, maxLength } = isNative(element) ? element : { type: "editor", maxLength: -1 };
  const kind = kindOf(element);
  return {
    id: idOf(element),
    kind,
    type,
    secret: holdsSecret(element),
    maxLength: maxLength >= 0 ? maxLength : undefined,
    isScripted: RUNS_SCRIPTS,
    span: kind === "slider" ? spanOf(element) : undefined,
  };
}

export function fieldValue(field: HTMLElement): string {
  // Adding up its steps leaves a slider at values such as 0.30000000000000004.
  if (isAriaSlider(field)) return String(Number(Number(field.ariaValueNow).toPrecision(12)));
  const editor = codeEditorOf(field);
  if (editor) return wholeCode(field, editor);
  return isNative(field) ? field.value : richText(field);
}

let claim: AbortController | undefined;
let strayed = false;

export function claimField(id: NodeId, mutedKey?: string): boolean {
  const element = elementOf(id) as HTMLElement;
  const hasFocus = (): boolean => contains(element, focusedElement() ?? document);
  releaseField();
  element.focus({ preventScroll: true });
  if (!hasFocus()) return false;
  if (kindOf(element) === "text") (element as NativeField).select();
  claim = new AbortController();
  const swallowStrays = (event: Event): void => {
    if (hasFocus()) return;
    strayed = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  if (RUNS_SCRIPTS) addEventListener("beforeinput", swallowStrays, { capture: true, signal: claim.signal });
  if (mutedKey) muteKey(mutedKey, claim.signal);
  return true;
}

export function releaseField(): boolean {
  const hasStrayed = strayed;
  claim?.abort();
  strayed = false;
  return hasStrayed;
}

export function announceChange(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Pickers have no text to type into. False if the value is not one that this kind of input can hold. */
export function setPicker(id: NodeId, value: string): boolean {
  const input = elementOf(id) as HTMLInputElement;
  const trial = Object.assign(document.createElement("input"), { type: input.type, value });
  const isNumber = value.trim() !== "" && Number.isFinite(Number(value));
  const isColour = trial.value === value.toLowerCase();
  if (input.type === "range" ? !isNumber : input.type === "color" ? !isColour : value !== "" && !trial.value)
    return false;
  input.value = value;
  announceChange(input);
  return true;
}

export function focused(): { item: Item; editable: boolean; secret: boolean } | null {
  const element = focusedElement();
  if (!element) return null;
  return {
    item: describe(element),
    editable: isEditable(element) && !isReadOnly(element),
    secret: holdsSecret(element),
  };
}

export function checkedState(id: NodeId): { checked: boolean | "mixed"; radio: boolean } | null {
  const toggle = standsFor(elementOf(id), "input, [role]", (one) => checkedOf(one) !== undefined);
  if (!toggle) return null;
  return { checked: checkedOf(toggle) ?? false, radio: toggle.matches('[type="radio"], [role$="radio"]') };
}

export function fileInput(id: NodeId): { id: NodeId; multiple: boolean; disabled: boolean } | null {
  const input = standsFor(elementOf(id), "input", (one) => one.matches('input[type="file"]'));
  if (!(input instanceof HTMLInputElement)) return null;
  return { id: idOf(input), multiple: input.multiple, disabled: input.matches(":disabled") };
}
