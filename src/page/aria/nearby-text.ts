// The text next to a field, as far as it cannot be taken for another field's.
import { collapseSpace } from "../dom.ts";
import { textOfContent } from "./content.ts";
import { withoutGlyphs } from "./glyphs.ts";
import { labelledBy, nativeLabels } from "./labels.ts";

export type Side = "previousSibling" | "nextSibling";

export const TOGGLE = "input:is([type=checkbox], [type=radio]), [role=checkbox], [role=radio], [role=switch]";
export const FIELD = `${TOGGLE}, select, textarea, [contenteditable]:not([contenteditable=false]),
  input:not([type=hidden], [type=submit], [type=reset], [type=button], [type=image]),
  [role=textbox], [role=searchbox], [role=combobox], [role=listbox], [role=slider], [role=spinbutton]`;

const NOT_A_LABEL = "button, [role=button], [role=alert], h1, h2, hr, nav, table, legend";
const MAX_LABEL_LENGTH = 100;
const MAX_SIBLINGS = 16;
const MAX_GAP_PIXELS = 48;

/** One line of text among a node's siblings. */
export interface Line {
  nodes: Node[];
  /** The field that the line ran into, with no break between them. */
  touches?: Element;
  /** Whether something stands in the way of looking further out. */
  blocked: boolean;
}

export function holdsField(node: Node): boolean {
  return holds(node, FIELD);
}

function holds(node: Node, selector: string): boolean {
  return node instanceof Element && (node.matches(selector) || node.querySelector(selector) !== null);
}

export function lineBeside(start: Node, side: Side): Line {
  const nodes: Node[] = [];
  let hasWords = false;
  let node = start[side];
  for (let count = 0; node && count < MAX_SIBLINGS; node = node[side], count++) {
    if (!isDrawn(node)) continue;
    const breaksLine = node instanceof Element && (node.localName === "br" || isBlock(node));
    if (breaksLine && hasWords) return { nodes, blocked: true };
    if (holdsField(node)) return { nodes, touches: node as Element, blocked: true };
    if (holds(node, NOT_A_LABEL) || labelsAnother(node)) return { nodes, blocked: true };
    if (side === "nextSibling") nodes.push(node);
    else nodes.unshift(node);
    hasWords ||= /[\p{L}\p{N}]/u.test(node.textContent ?? "");
    if (breaksLine && hasWords) return { nodes: [node], blocked: true };
  }
  return { nodes, blocked: hasWords || node !== null };
}

/** Whether `other` is an unlabelled checkbox or radio that needs the text between itself and `field`. */
export function claimsTextBefore(other: Element | undefined, field: Element): boolean {
  if (!other?.matches(TOGGLE) || nativeLabels(other).length > 0) return false;
  if (field.matches(TOGGLE)) return true;
  const before = lineBeside(other, "previousSibling");
  return before.touches?.matches(TOGGLE) === true || labelText(before.nodes) === "";
}

export function labelsAnother(node: Node): boolean {
  if (!(node instanceof Element)) return false;
  const parts = [node, ...node.querySelectorAll("label, [id]")];
  return parts.some((part) => labelledBy(part).some((labelled) => labelled.matches(FIELD)));
}

/** The nodes' visible text without its trailing colon or asterisk, if it is short and has words. */
export function labelText(nodes: Node[]): string {
  const pieces = nodes.filter(isDrawn).map((node) => {
    return node instanceof Element ? textOfContent(node, { subject: node }) : withoutGlyphs(node.textContent ?? "");
  });
  const text = collapseSpace(pieces.join(""));
  return text.length <= MAX_LABEL_LENGTH && /[\p{L}\p{N}]/u.test(text) ? text.replace(/^[* ]+|[:：* ]+$/g, "") : "";
}

export function isNear(nodes: Node[], field: Element): boolean {
  const first = nodes[0];
  const last = nodes.at(-1);
  if (!first || !last) return false;
  // A file input or checkbox is often hidden behind a styled stand-in, and then has no place to measure from.
  if (!field.checkVisibility()) return true;
  const range = new Range();
  range.setStartBefore(first);
  range.setEndAfter(last);
  const text = range.getBoundingClientRect();
  const box = field.getBoundingClientRect();
  return Math.max(text.top - box.bottom, box.top - text.bottom) <= MAX_GAP_PIXELS;
}

function isDrawn(node: Node): boolean {
  if (!(node instanceof Element)) return node instanceof Text;
  return node.checkVisibility({ visibilityProperty: true }) || getComputedStyle(node).display === "contents";
}

function isBlock(element: Element): boolean {
  return !getComputedStyle(element).display.startsWith("inline");
}
