import { isSecretLabel } from "../../contract/page/secret-label.ts";
import { nativeLabels } from "./labels.ts";

const SECRET_AUTOCOMPLETE = /(^|\s)(current-password|new-password|cc-number|cc-csc|one-time-code)(\s|$)/i;

/** Many forms say what a field is only in its name or id. */
const SECRET_NAME =
  /(^|[^a-z])(cv[cv]2?|csc|t?otp|card[-_]?(number|num|no)|cc[-_]?(number|num))($|[^a-z])|passw(or)?d\d?( |$)/i;
const TAKES_TEXT = /^(text|textarea|password|tel|number|search|hidden)$/;
const CODE_HINT = /(^|[^a-z])(code|digit|pin|t?otp|2fa|mfa)/i;
const MIN_BOXES = 4;
const MAX_BOXES = 12;
const MAX_BOX_WRAPPERS = 3;

// A "show password" button turns the field into a text input, and its value is no less secret for that.
const marked = new WeakSet<Element>();

/** By its name, since an element that another frame's script touched first is an instance of that frame's class. */
const isField = (element: Element): element is HTMLInputElement =>
  element.localName === "input" || element.localName === "textarea";

export function markSecret(element: Element): void {
  marked.add(element);
}

/** Whether the element is a field whose value must stay out of all output. `label` is its name, if that is at hand. */
export function holdsSecret(element: Element, label = ""): boolean {
  if (!isField(element)) return false;
  if (element.type === "password") markSecret(element);
  if (marked.has(element)) return true;
  if (!TAKES_TEXT.test(element.type)) return false;
  if (isSecretLabel(label)) markSecret(element);
  return marked.has(element) || saysSecret(element) || codeBoxesAround(element) !== undefined;
}

function saysSecret(field: HTMLInputElement): boolean {
  if (SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "")) return true;
  if (SECRET_NAME.test(`${field.name} ${field.id}`)) return true;
  const labels = field.value ? nativeLabels(field).map(({ textContent }) => textContent) : [];
  if ([field.ariaLabel, field.placeholder, ...labels].some((text) => text && isSecretLabel(text))) return true;
  const mask = getComputedStyle(field).getPropertyValue("-webkit-text-security");
  return mask !== "" && mask !== "none";
}

/** The row of boxes, one character each, that a field belongs to, if that row takes a code. */
export function codeBoxesAround(field: HTMLInputElement): HTMLInputElement[] | undefined {
  if (field.maxLength !== 1 && field.value.length !== 1) return undefined;
  let row = field.parentElement;
  for (let climbed = 0; row && climbed <= MAX_BOX_WRAPPERS; climbed++, row = row.parentElement) {
    const inputs = row.getElementsByTagName("input");
    if (inputs[MAX_BOXES * 2]) return undefined;
    const boxes = [...inputs].filter(
      ({ type, value, maxLength, offsetWidth }) =>
        type === field.type && value.length <= 1 && (maxLength === 1 || offsetWidth === field.offsetWidth),
    );
    if (boxes.length < MIN_BOXES) continue;
    const about = [row, ...boxes].map(
      (one) => `${one.id} ${one.className} ${one.getAttribute("name")} ${one.ariaLabel}`,
    );
    const isCode =
      boxes.some((box) => box.type === "password" || marked.has(box) || saysSecret(box)) ||
      (field.maxLength === 1 && (CODE_HINT.test(about.join(" ")) || /\bcode\b/i.test(textAbout(row))));
    return boxes.length <= MAX_BOXES && isCode ? boxes : undefined;
  }
  return undefined;
}

const textAbout = (row: Element): string => `${row.previousElementSibling?.textContent} ${row.textContent}`;
