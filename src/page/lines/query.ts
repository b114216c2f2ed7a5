import type { Match, NodeId, Query } from "../../contract/page/api.ts";
import { inferredLabel } from "../aria/infer.ts";
import { roleOf } from "../aria/role.ts";
import { childElements, collapseSpace } from "../dom.ts";
import { isDrawn } from "../geometry.ts";
import { skinOf } from "../input/skin.ts";
import { idOf, Refused } from "../nodes.ts";
import { allRoots, selectAll } from "../roots.ts";
import { comparable } from "../text.ts";
import { isControl, labelsOf } from "./controls.ts";
import { describe, nameFor } from "./item.ts";

const LABELLED =
  'input:not([type="hidden"]), select, textarea, button, [contenteditable], [aria-label], [aria-labelledby], [role$="box"], [role="slider"], [role="switch"]';
const OFTEN_UNNAMED_ROLE =
  /^(main|navigation|banner|contentinfo|complementary|search|(alert)?dialog|(text|search|combo|check)box)$/;
const TEXTLESS = "script, style, head, noscript, template, textarea";
const TEST_ID_ATTRIBUTES = ["data-testid", "data-test-id", "data-test", "data-cy"];
/** Matches past this many are only counted, so they need no name. */
const MAX_DESCRIBED = 30;

type Found = [element: Element, exact: boolean];

export function query(wanted: Query): Match[] {
  let described = 0;
  return search(wanted).map(([element, exact]) => {
    const visible = isDrawn(element) || labelsOf(element).some(isDrawn);
    if (visible ? ++described <= MAX_DESCRIBED : described === 0) return { item: describe(element), visible, exact };
    return { item: { id: idOf(element), kind: "control", role: "element", name: "" }, visible, exact };
  });
}

export function queryIds(wanted: Query): NodeId[] {
  const found = search(wanted);
  const exact = found.filter(([, isExact]) => isExact);
  return (exact.length > 0 ? exact : found).map(([element]) => idOf(element));
}

function search({ by, value }: Query): Found[] {
  if (by === "text") return byText(value);
  if (by === "label") return byLabel(value);
  const testIds = TEST_ID_ATTRIBUTES.map((attribute) => `[${attribute}="${CSS.escape(value)}"]`).join();
  try {
    const elements = by === "xpath" ? byXPath(value) : selectAll(by === "css" ? value : testIds);
    return [...elements.map((element): Found => [element, true]), ...(by === "css" ? byBareRole(value) : [])];
  } catch {
    throw new Refused(
      "usage",
      `${JSON.stringify(value)} is not a valid ${by === "css" ? "CSS selector" : "XPath to elements"}.`,
    );
  }
}

/** A snapshot's `main` or `textbox` reads as a selector too. An element that has that tag comes first. */
function byBareRole(value: string): Found[] {
  if (!OFTEN_UNNAMED_ROLE.test(value)) return [];
  return selectAll(`:is([role], nav, header, footer, aside, input, textarea, select, [contenteditable]):not(${value})`)
    .filter((element) => roleOf(element) === value)
    .map((element) => [element, false]);
}

function byXPath(expression: string): Element[] {
  const result = document.evaluate(expression, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? [])));
}

/** A field comes before a column heading of the same name, and before its own copy that is there only for the form. */
function byLabel(wanted: string): Found[] {
  const found = matching(selectAll(LABELLED), labelOf, wanted);
  const exact = found.flatMap(([element, isExact]) => (isExact && element.ariaHidden !== "true" ? element : []));
  const controls = exact.filter((element) => isControl(element) && isDrawn(element) && !skinOf(element));
  const best = new Set(controls.length > 0 ? controls : exact);
  return best.size > 0 ? found.map(([element]) => [element, best.has(element)]) : found;
}

function labelOf(element: Element): string {
  return nameFor(element, roleOf(element)) || labelsOf(element)[0]?.textContent || inferredLabel(element);
}

function matching(elements: Element[], textOf: (element: Element) => string, wanted: string): Found[] {
  const needle = comparable(wanted);
  return elements.flatMap((element): Found[] => {
    const text = collapseSpace(textOf(element));
    const isExact = text.replace(/\s*[:*]$/, "") === collapseSpace(wanted) || text === collapseSpace(wanted);
    return text.toLowerCase().includes(needle) ? [[element, isExact]] : [];
  });
}

/** The smallest elements that hold the text. */
function byText(wanted: string): Found[] {
  const needle = comparable(wanted);
  const smallest: Element[] = [];
  const holdsText = (element: Element): boolean => comparable(element.textContent).includes(needle);
  const pending = allRoots()
    .flatMap((root) => [...root.children].filter(holdsText))
    .reverse();
  for (let element = pending.pop(); element; element = pending.pop()) {
    if (element.matches(TEXTLESS)) continue;
    const inner = childElements(element).filter(holdsText);
    if (inner.length === 0) smallest.push(element);
    for (const child of inner.reverse()) pending.push(child);
  }
  const buttons = selectAll('input[type="submit"], input[type="button"], input[type="reset"]');
  return [
    ...matching(smallest, (element) => element.textContent, wanted),
    ...matching(buttons, (button) => (button as HTMLInputElement).value, wanted),
  ];
}
