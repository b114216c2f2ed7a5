// What one element has to say for itself, before its children do.
import type { Item, Line } from "../../contract/page/api.ts";
import { roleOf } from "../aria/role.ts";
import { tableInCanvas } from "../dom.ts";
import { idOf } from "../nodes.ts";
import { watchScroller } from "../watch/unannounced.ts";
import { type Affordance, affordanceItem, affordanceOf, isList, scrollStates } from "./affordance.ts";
import { CONTROL_ROLES, hasListener, holdsControls, isHiddenFromReaders } from "./controls.ts";
import { controlItem, nameFor, ownValue, shortText, statesOf } from "./item.ts";
import type { LineWriter } from "./line-writer.ts";

const MAX_ROW_TEXT = 1500;

const words = (list: string): Set<string> => new Set(list.split(" "));
const REGIONS = words(
  "main navigation banner contentinfo complementary search dialog alertdialog menu menubar tablist listbox tree table grid treegrid",
);
const NAMED_REGIONS = words("form region group radiogroup toolbar tabpanel application log feed");
const MEDIA = words("canvas video audio embed object");
const CELLS = words("cell gridcell columnheader rowheader");
const TAGS: Record<string, Line["tag"]> = { alert: "alert", status: "status" };

/** What an element passes down to its children. */
export interface Scope {
  visible: boolean;
  keepSpace: boolean;
  cursor: string;
  /** The text is already in a name. */
  muted: boolean;
  /** A list that listens for clicks does so for each of its items. */
  delegated?: Affordance;
  /** Nothing remembered from an earlier walk can be trusted here. */
  damaged: boolean;
}

export interface Drawn {
  element: Element;
  scope: Scope;
  outer: Scope;
  overflow: string;
  isBlock: boolean;
}

/** Returns the scope of the element's children, or nothing to skip them. */
export function writeElement(out: LineWriter, { element, scope, outer, overflow, isBlock }: Drawn): Scope | undefined {
  const tag = element.localName;
  const role = roleOf(element);
  if (CONTROL_ROLES.has(role) || tag === "select") return writeControl(out, element, role, scope);
  if (tag === "label" && (element as HTMLLabelElement).control)
    return writeLabel(out, element as HTMLLabelElement, scope);
  if (role === "iframe" || MEDIA.has(tag)) {
    const item = role === "iframe" ? structural(element, role, "frame") : structural(element, tag, "control");
    if (element.clientWidth <= 1 || element.clientHeight <= 1) return undefined;
    const hasTable = tableInCanvas(element) !== undefined;
    if (hasTable) out.beginGroup(item, element);
    else out.alone(item, element);
    return hasTable ? scope : undefined;
  }
  const isCell = out.inRow && CELLS.has(role);
  if (isCell) out.beginCell(element);

  // Parts of a drawing, such as the ports of a node, act on their own.
  const isPartOfName = outer.muted && !(element instanceof SVGElement && hasListener(element));
  const newCursor = scope.cursor === outer.cursor ? undefined : scope.cursor;
  // A data grid listens on every cell. Unless its cursor marks one out, the row's ref does for them all.
  const isPartOfRow = isCell && !newCursor && out.row !== undefined && hasListener(out.row);
  const affordance = isPartOfName || isPartOfRow ? undefined : (affordanceOf(element, newCursor) ?? outer.delegated);
  if (role === "row" && !out.inRow && isDataRow(element)) return beginRow(out, element, scope, affordance);
  const delegates = affordance === "clickable" && isList(element);
  const inside = delegates ? { ...scope, delegated: affordance } : scope;

  const scrolling = overflow === "visible" ? undefined : scrollStates(element, overflow);
  const isRegion = REGIONS.has(role) || NAMED_REGIONS.has(role);
  if (scrolling || REGIONS.has(role) || (isRegion && nameFor(element, role))) {
    out.beginGroup({ ...structural(element, isRegion ? role : "scroller", "region"), states: scrolling }, element);
    if (scrolling) {
      out.clip = element;
      watchScroller(element);
    }
  } else if (affordance && !delegates) {
    const { item, saysAll } = affordanceItem(element, role, affordance);
    if (item && isCell && saysAll && item.name) out.inline(item, element);
    else if (item) out.beginGroup(item, element);
    if (saysAll) return { ...scope, muted: true };
  } else if (role === "heading" && !out.inRow && !scope.muted) {
    return writeHeading(out, element, scope, isBlock);
  } else if (role === "img" || role === "progressbar" || role === "meter") {
    const image = { ...structural(element, role, "image"), value: ownValue(element) };
    if ((image.name || role !== "img") && !scope.muted) out.inline(image, element);
    return tag === "svg" ? { ...scope, muted: image.name !== "" } : undefined;
  } else if (role === "listitem" && !out.inRow && isBlock) {
    out.hanging = true;
  }

  const lineTag = tag === "pre" ? "code" : TAGS[role];
  if (lineTag && !out.inRow) {
    out.endLine();
    out.tag = lineTag;
  }
  return inside;
}

/** An empty dialog still blocks the page, and is worth its line. */
export function saysNothingWhenEmpty(element: Element): boolean {
  const role = roleOf(element);
  return REGIONS.has(role) && !role.endsWith("dialog");
}

function structural(element: Element, role: string, kind: Item["kind"]): Item {
  return { id: idOf(element), kind, role, name: nameFor(element, role === "scroller" ? "region" : role) };
}

function writeControl(out: LineWriter, element: Element, role: string, scope: Scope): Scope | undefined {
  const item = controlItem(element, role);
  const nests = element.localName !== "select" && !(element as HTMLElement).isContentEditable && holdsControls(element);
  if (nests) out.beginGroup(item, element);
  else if (role === "link") out.inline(item, element);
  else out.alone(item, element);
  const namedByContent = role !== "combobox" && role !== "textbox" && !element.hasAttribute("aria-label");
  return nests ? { ...scope, muted: namedByContent } : undefined;
}

function writeLabel(out: LineWriter, label: HTMLLabelElement, scope: Scope): Scope {
  const control = label.control as HTMLElement;
  if (!control.checkVisibility({ visibilityProperty: true }) || isHiddenFromReaders(control)) {
    // A styled checkbox or file button hides the real one, and works through its label.
    if (!control.matches('[type="checkbox"], [type="radio"], [type="file"]')) return scope;
    out.alone(controlItem(control, roleOf(control), shortText(label)), label);
    return { ...scope, muted: true };
  }
  const namesIt = !control.matches("[aria-label], [aria-labelledby], meter, progress, output");
  return namesIt ? { ...scope, muted: true } : scope;
}

function writeHeading(out: LineWriter, element: Element, scope: Scope, isBlock: boolean): Scope | undefined {
  const level = Number(element.ariaLevel) || Number(/^h(\d)$/.exec(element.localName)?.[1]) || 2;
  const heading = { ...structural(element, "heading", "heading"), role: `h${Math.min(Math.max(level | 0, 1), 6)}` };
  if (!heading.name) return scope;
  out.endLine();
  out.inline(heading, element);
  if (!isBlock) out.endLine();
  return element.firstElementChild ? { ...scope, muted: true } : undefined;
}

function beginRow(out: LineWriter, row: Element, scope: Scope, affordance: Affordance | undefined): Scope {
  out.beginRow(row);
  const states = statesOf(row);
  if (affordance || states.length > 0) {
    out.inline({ id: idOf(row), kind: "control", role: "row", name: "", states, context: [shortText(row)] }, row);
  }
  return scope;
}

/** A table that lays out a page holds too much for one line a row. */
function isDataRow(row: Element): boolean {
  return (
    !row.querySelector("table, h1, h2, h3, pre, form, p ~ p ~ p") &&
    row.textContent.replace(/\s+/g, " ").length < MAX_ROW_TEXT
  );
}
