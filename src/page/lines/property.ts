import { MAX_VALUE_CHARACTERS, type NodeId, type Property } from "../../contract/page/api.ts";
import { inferredLabel } from "../aria/infer.ts";
import { roleOf } from "../aria/role.ts";
import { holdsSecret } from "../aria/secret.ts";
import { isDrawn } from "../geometry.ts";
import { editableIn, fieldValue, isReadOnly } from "../input/fields.ts";
import { elementOf, Refused } from "../nodes.ts";
import { focusedElement } from "../roots.ts";
import { visibleText } from "../text.ts";
import { checkedOf, isControl, isDisabled } from "./controls.ts";
import { nameFor, ownValue, statesOf } from "./item.ts";

const HIDDEN = "***";

const READERS: Record<Property, (element: Element, attribute: string) => unknown> = {
  text: (element) =>
    (!element.firstElementChild && element.firstChild && plainText(element)) || visibleText(element, true),
  value,
  html,
  name: (element) => nameFor(element, roleOf(element)) || (isControl(element) ? inferredLabel(element) : ""),
  attr(element, attribute) {
    const text = element.getAttribute(attribute);
    return text && attribute.toLowerCase() === "value" && holdsSecret(element) ? HIDDEN : text;
  },
  box(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x, y, width, height };
  },
  state(element) {
    const field = editableIn(element);
    return {
      visible: isDrawn(element),
      enabled: !isDisabled(element),
      focused: element === focusedElement(),
      editable: field === element && !isReadOnly(field) && !isDisabled(field),
      checked: checkedOf(element),
      ...Object.fromEntries(statesOf(element).flatMap(flagsOf)),
    };
  },
};

export function property(ids: NodeId[], name: Property, attribute = ""): unknown[] {
  let size = 0;
  return ids.map((id) => {
    const read = READERS[name](elementOf(id), attribute);
    if (typeof read === "string") size += read.length;
    if (size <= MAX_VALUE_CHARACTERS) return read;
    throw new Refused("too-large", `The value is over the limit of ${MAX_VALUE_CHARACTERS / 1e6} MB.`);
  });
}

function plainText(element: Element): string {
  return (element instanceof HTMLElement ? element.innerText : element.textContent).trimEnd();
}

function flagsOf(state: string): [string, boolean][] {
  if (state === "collapsed") return [["expanded", false]];
  return /^(expanded|selected|pressed|required|readonly|invalid)$/.test(state) ? [[state, true]] : [];
}

function value(element: Element): string | string[] | null {
  if (element instanceof HTMLSelectElement) {
    return element.multiple ? [...element.selectedOptions].map((option) => option.value) : element.value;
  }
  const field = editableIn(element);
  const text = field ? fieldValue(field) : ownValue(element);
  return text && holdsSecret(field ?? element) ? HIDDEN : (text ?? null);
}

function html(element: Element): string {
  const fields = [element, ...element.querySelectorAll("input[value]")].filter((one) => holdsSecret(one));
  return fields.reduce((text, field) => {
    const { outerHTML } = field;
    return text.replaceAll(outerHTML, () => outerHTML.replace(/ value="[^"]+"/, ` value="${HIDDEN}"`));
  }, element.outerHTML);
}
