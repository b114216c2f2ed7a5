// The recursive part of the name computation: the text of an element's subtree. It keeps its own stack, because
// pages nest deeper than the call stack allows.
import { closest, drawnChildren, drawnParent } from "../dom.ts";
import { isLigature, withoutGlyphs } from "./glyphs.ts";
import { attributeText, embeddedValue, hintText, nativeText } from "./host-text.ts";
import { nativeLabels, referencedLabels } from "./labels.ts";
import { generatedText } from "./pseudo.ts";
import { mayGenerateText } from "./pseudo-rules.ts";
import { roleOf } from "./role.ts";

/** The state of one name's computation. */
export interface Naming {
  readonly subject: Element;
  /** Labels that have had their turn, and are not repeated when they are met again as content. */
  used?: Set<Element>;
  /** The first icon ligature that was left out. */
  ligature?: string;
}

/** How the walk got here. `aria-labelledby` is followed only one step, and a hidden label is read whole. */
interface Route {
  readonly via: "content" | "label" | "labelledby";
  readonly readsHidden: boolean;
}

interface Frame {
  readonly element: Element;
  readonly style: CSSStyleDeclaration;
  readonly children: Node[];
  readonly shown: boolean;
  next: number;
  text: string;
  /** Tracked as the text grows, since searching it again at each level would be quadratic. */
  blank: boolean;
}

type Finished = Pick<Frame, "text" | "blank">;

const CONTENT: Route = { via: "content", readsHidden: false };
const HIDDEN_CONTENT: Route = { via: "content", readsHidden: true };
const NEVER_TEXT = new Set(["script", "style", "template", "noscript", "desc", "defs", "metadata", "datalist"]);
const FALLBACK_CONTENT = new Set(["iframe", "audio", "video", "textarea"]);

// Nested cells or tree items each ask for a subtree that their ancestor's name has already covered.
let subtrees = new WeakMap<Element, Finished>();

export function forgetSubtrees(): void {
  subtrees = new WeakMap();
}

export function textOfContent(element: Element, naming: Naming): string {
  const style = getComputedStyle(element);
  return walk(openFrame(element, style, true), naming, style.visibility === "visible" ? CONTENT : HIDDEN_CONTENT);
}

export function textOfLabels(labels: readonly Element[], naming: Naming, via: "label" | "labelledby"): string {
  let text = "";
  for (const label of labels) {
    naming.used ??= new Set();
    naming.used.add(label);
    const route = { via, readsHidden: isHidden(label) };
    const own = ownText(label, naming, route) ?? labelledText(label, naming, route);
    text += ` ${own ?? (walk(openFrame(label, getComputedStyle(label), true), naming, route).trim() || hintText(label))}`;
  }
  return text.trim();
}

/** A control that `aria-labelledby` points to speaks through its own label. */
function labelledText(element: Element, naming: Naming, route: Route): string | undefined {
  if (route.via !== "labelledby") return undefined;
  const labels = nativeLabels(element).filter((label) => !naming.used?.has(label));
  return textOfLabels(labels, naming, "labelledby") || undefined;
}

function isHidden(element: Element): boolean {
  if (getComputedStyle(element).visibility !== "visible" || element.closest("[aria-hidden=true]")) return true;
  if (element.checkVisibility()) return false;
  // `display: contents` has no box, yet hides nothing.
  return !closest(element, (ancestor) => getComputedStyle(ancestor).display !== "contents")?.checkVisibility();
}

function walk(root: Frame, naming: Naming, route: Route): string {
  const ancestors: Frame[] = [];
  let frame = root;
  for (;;) {
    const child = frame.children[frame.next++];
    if (child instanceof Text) {
      if (frame.shown) append(frame, readable(child.data, frame.style, naming));
    } else if (child instanceof Element) {
      const inner = enter(child, frame, naming, route);
      if (inner) {
        ancestors.push(frame);
        frame = inner;
      }
    } else if (!child) {
      addGeneratedText(frame, naming);
      const parent = ancestors.pop();
      if (!parent) return frame.text;
      if (frame.blank && frame.shown) append(frame, spaced(hintText(frame.element)));
      separateBlock(frame);
      if (isReusable(naming, route)) subtrees.set(frame.element, { text: frame.text, blank: frame.blank });
      absorb(parent, frame);
      frame = parent;
    }
  }
}

/** Adds the element to its parent's text if that takes no look at its children; otherwise opens a frame for it. */
function enter(element: Element, parent: Frame, naming: Naming, route: Route): Frame | undefined {
  const known = isReusable(naming, route) ? subtrees.get(element) : undefined;
  if (known) {
    absorb(parent, known);
    return undefined;
  }
  if (element === naming.subject || naming.used?.has(element) || NEVER_TEXT.has(element.localName)) return undefined;
  if (route.via === "content" && isSubmenu(element)) return undefined;
  const style = getComputedStyle(element);
  // What a hidden subject would be called once shown still leaves out the parts that would stay hidden.
  if (!route.readsHidden || route.via === "content") {
    if (element.getAttribute("aria-hidden") === "true") return undefined;
    if (style.display === "none" && !(element instanceof SVGTitleElement)) return undefined;
  }
  const shown = route.readsHidden || style.visibility === "visible";
  const own = shown ? ownText(element, naming, route) : undefined;
  if (own === undefined) return openFrame(element, style, shown);
  append(parent, ` ${own} `);
  return undefined;
}

function isReusable(naming: Naming, route: Route): boolean {
  return route === CONTENT && !naming.used && !naming.ligature;
}

function isSubmenu(element: Element): boolean {
  const role = element.getAttribute("role");
  return role === "menu" || (role === "group" && drawnParent(element)?.getAttribute("role") === "treeitem");
}

/** The text that takes the place of an element's content, if there is any. */
function ownText(element: Element, naming: Naming, route: Route): string | undefined {
  if (element instanceof HTMLSlotElement) return undefined;
  if (element.localName === "br") return "";
  if (route.via !== "labelledby") {
    const referenced = textOfLabels(referencedLabels(element), naming, "labelledby");
    if (referenced) return referenced;
  }
  const role = roleOf(element);
  if (element !== naming.subject) {
    const value = embeddedValue(element, role);
    if (value !== undefined) return typeof value === "string" ? value : textOfLabels(value, naming, "labelledby");
    if (role === "textbox" || role === "searchbox" || role === "combobox") return undefined;
  }
  const isDecoration = role === "" && element.localName === "img";
  return attributeText(element, "aria-label") || (isDecoration ? "" : nativeText(element)) || undefined;
}

function openFrame(element: Element, style: CSSStyleDeclaration, shown: boolean): Frame {
  return { element, style, children: readableChildren(element), shown, next: 0, text: "", blank: true };
}

function readableChildren(element: Element): Node[] {
  const tag = element.localName;
  if (FALLBACK_CONTENT.has(tag)) return [];
  const isFolded = tag === "details" && !element.hasAttribute("open");
  return isFolded ? [...element.querySelectorAll(":scope > summary")] : drawnChildren(element);
}

function addGeneratedText(frame: Frame, naming: Naming): void {
  if (!mayGenerateText(frame.element)) return;
  const before = pseudoText(frame.element, "::before", naming);
  if (before) {
    frame.text = before + frame.text;
    frame.blank &&= !/\S/.test(before);
  }
  append(frame, pseudoText(frame.element, "::after", naming));
}

function pseudoText(element: Element, pseudo: "::before" | "::after", naming: Naming): string {
  const generated = generatedText(element, pseudo);
  if (!generated) return "";
  const text = readable(generated.text, generated.style, naming);
  return generated.style.display === "inline" ? text : spaced(text);
}

function readable(text: string, style: CSSStyleDeclaration, naming: Naming): string {
  if (!isLigature(text, style)) return withoutGlyphs(text);
  naming.ligature ??= text;
  return " ";
}

function separateBlock(frame: Frame): void {
  const display = frame.style.display;
  if (display !== "inline" && display !== "contents") frame.text = ` ${frame.text} `;
}

function spaced(text: string): string {
  return text && ` ${text} `;
}

function append(frame: Frame, text: string): void {
  frame.text += text;
  frame.blank &&= !/\S/.test(text);
}

function absorb(parent: Frame, child: Finished): void {
  parent.text += child.text;
  parent.blank &&= child.blank;
}
