// What a sighted person would call a control that has no accessible name.
import { iconHint } from "./icon-hint.ts";
import {
  claimsTextBefore,
  FIELD,
  holdsField,
  isNear,
  labelsAnother,
  labelText,
  lineBeside,
  type Side,
  TOGGLE,
} from "./nearby-text.ts";

const MAX_WRAPPERS = 5;
const BEYOND_A_FIELD = "body, form, main, dialog, tr";

/** The text that appears to label the control, or "" if none is convincing. */
export function inferredLabel(element: Element): string {
  if (!element.matches(FIELD)) return iconHint(element);
  const wrappers = wrappersOf(element);
  for (const wrapper of wrappers) {
    const label =
      wrapper instanceof HTMLTableCellElement
        ? labelInTable(wrapper, element)
        : (strayLabel(wrapper, element) ?? textBeside(wrapper, element));
    if (label !== undefined) return label || groupLabel(wrappers, element);
  }
  return groupLabel(wrappers, element);
}

/** The field and its ancestors that hold no other field, innermost first. */
function wrappersOf(field: Element): Element[] {
  const wrappers = [field];
  for (let inner = field; wrappers.length <= MAX_WRAPPERS && !sharesParentWithField(inner); ) {
    const outer = inner.parentNode instanceof ShadowRoot ? inner.parentNode.host : inner.parentElement;
    if (!outer || outer.matches(BEYOND_A_FIELD)) break;
    wrappers.push(outer);
    inner = outer;
  }
  return wrappers;
}

function sharesParentWithField(element: Element): boolean {
  for (const side of ["previousElementSibling", "nextElementSibling"] as const) {
    for (let sibling = element[side]; sibling; sibling = sibling[side]) {
      if (holdsField(sibling) && sibling.checkVisibility()) return true;
    }
  }
  return false;
}

/** A `<label>` that is tied to nothing, on either side of its parent's only field. It beats hints that are nearer. */
function strayLabel(wrapper: Element, field: Element): string | undefined {
  if (sharesParentWithField(wrapper)) return undefined;
  const labels = [...(wrapper.parentNode?.querySelectorAll(":scope > label") ?? [])];
  const label = labels.find((candidate) => !candidate.contains(field) && !labelsAnother(candidate));
  return (label && isNear([label], field) && labelText([label])) || undefined;
}

/** Undefined if there is nothing here and it is worth looking one wrapper further out. */
function textBeside(wrapper: Element, field: Element): string | undefined {
  const before = lineBeside(wrapper, "previousSibling");
  const textOf = (nodes: Node[]): string => (isNear(nodes, field) ? labelText(nodes) : "");
  const preceding = claimsTextBefore(before.touches, field) ? "" : textOf(before.nodes);
  if (field.matches(TOGGLE)) {
    const after = lineBeside(wrapper, "nextSibling");
    const leadsToTextField = after.touches !== undefined && !after.touches.matches(TOGGLE);
    const following = leadsToTextField && preceding ? "" : textOf(after.nodes);
    if (following) return following;
  }
  return preceding || (before.blocked ? "" : undefined);
}

/** The label or legend of a wrapper that holds only this field, however they are arranged inside it. */
function groupLabel(wrappers: Element[], field: Element): string {
  for (const wrapper of wrappers.slice(1)) {
    for (const label of wrapper.querySelectorAll("label, legend")) {
      const text = label.contains(field) || labelsAnother(label) ? "" : labelText([label]);
      if (text) return text;
    }
  }
  return "";
}

function labelInTable(cell: HTMLTableCellElement, field: Element): string {
  const header = cellText(columnHeader(cell));
  const previous = neighbourText(cell, "previousSibling");
  return header || previous || (field.matches(TOGGLE) ? neighbourText(cell, "nextSibling") : "");
}

function neighbourText(cell: Element, side: Side): string {
  const step = side === "previousSibling" ? "previousElementSibling" : "nextElementSibling";
  const neighbour = cell[step];
  const toggleBefore = side === "previousSibling" && neighbour?.[step]?.querySelector(TOGGLE);
  return toggleBefore && !neighbour?.textContent?.trim().endsWith(":") ? "" : cellText(neighbour);
}

function cellText(cell: Element | null | undefined): string {
  return cell && !holdsField(cell) && !labelsAnother(cell) ? labelText([cell]) : "";
}

function columnHeader(cell: HTMLTableCellElement): Element | undefined {
  const table = cell.closest("table");
  const headRows = table?.tHead?.rows;
  const row = headRows?.[headRows.length - 1] ?? table?.rows[0];
  if (!row || row === cell.parentElement) return undefined;
  let column = 0;
  for (let left = cell.previousElementSibling; left; left = left.previousElementSibling) {
    if (left instanceof HTMLTableCellElement) column += left.colSpan;
  }
  for (const header of row.cells) {
    column -= header.colSpan;
    // A header across several columns is a title, not the name of one of them.
    if (column < 0) return header.colSpan === 1 && (headRows || header.localName === "th") ? header : undefined;
  }
  return undefined;
}
