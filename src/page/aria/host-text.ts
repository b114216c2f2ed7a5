// Text that HTML keeps in attributes and values rather than in child nodes.
import { holdsSecret } from "./secret.ts";

const DEFAULT_BUTTON_TEXT = new Map([
  ["button", ""],
  ["reset", "Reset"],
  ["submit", "Submit"],
]);

export function attributeText(element: Element, name: string): string {
  return element.getAttribute(name)?.trim() ?? "";
}

/** The name that an element gets from `alt`, `value` or `label`. */
export function nativeText(element: Element): string {
  switch (element.localName) {
    case "img":
    case "area":
      return attributeText(element, "alt");
    case "option":
    case "optgroup":
      return attributeText(element, "label");
    case "input":
      return element instanceof HTMLInputElement ? buttonText(element) : "";
    default:
      return "";
  }
}

function buttonText(input: HTMLInputElement): string {
  if (input.type === "image") return attributeText(input, "alt") || attributeText(input, "value");
  const byDefault = DEFAULT_BUTTON_TEXT.get(input.type);
  return byDefault === undefined ? "" : (input.getAttribute("value") ?? byDefault).trim();
}

/** What names an element when nothing else does. */
export function hintText(element: Element): string {
  return (
    attributeText(element, "title") ||
    attributeText(element, "placeholder") ||
    attributeText(element, "aria-placeholder")
  );
}

/**
 * What a control adds to a name that it is part of, as in "Repeat [3] times": its value, or the elements that show
 * its value. Undefined for anything but such a control.
 */
export function embeddedValue(element: Element, role: string): string | Element[] | undefined {
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, ({ label }) => label).join(" ");
  if (holdsSecret(element)) return "";
  if (element instanceof HTMLTextAreaElement) return element.value;
  const value = element instanceof HTMLInputElement ? element.value : undefined;
  switch (role) {
    case "textbox":
    case "searchbox":
    case "combobox":
      return value;
    case "listbox":
      return [...element.querySelectorAll("[role=option][aria-selected=true]")];
    case "meter":
    case "progressbar":
    case "scrollbar":
    case "slider":
    case "spinbutton":
      return (
        attributeText(element, "aria-valuetext") ||
        attributeText(element, "aria-valuenow") ||
        (value ?? element.getAttribute("value") ?? undefined)
      );
    default:
      return undefined;
  }
}
