// Goes through the drawn page and turns it into lines. It keeps its own stack, as pages nest deeper than calls can.

import type { Line } from "../../contract/page/api.ts";
import { withoutGlyphs } from "../aria/glyphs.ts";
import { childElements, drawnChildren, isUndrawn, shadowRootOf, tableInCanvas } from "../dom.ts";
import { formulaOf, powerOf } from "../formula.ts";
import { isDrawn } from "../geometry.ts";
import { Refused } from "../nodes.ts";
import { noteUndrawn } from "../watch/messages.ts";
import { type Damage, watch } from "../watch/watch.ts";
import { holdsListener, isControl, isHiddenFromReaders } from "./controls.ts";
import { type Drawn, type Scope, saysNothingWhenEmpty, writeElement } from "./element-lines.ts";
import { controlItem } from "./item.ts";
import { type DrawnLine, LineWriter } from "./line-writer.ts";
import { forgetLayout, isOffScreen, type OffScreenTest, offScreenTestIn } from "./off-screen.ts";

const MAX_ELEMENTS = 1_000_000;
const MAX_NESTING = 2500;
const MAX_REMEMBERED_LINES = 400;

const MORE_THAN_COLOUR =
  ":not(span, code, b, i, em, strong, br), [role], [aria-hidden], [draggable], [contenteditable]";

/** An element whose children are being walked, and the writer's state from before it. */
interface Open extends Drawn {
  isInline: boolean;
  inside: Scope | undefined;
  /** The children that are left: a list where they are not simply siblings. */
  rest: Node[] | Node | null;
  isChildOffScreen: OffScreenTest;
  firstLine: number;
  firstInnerLine: number;
  depth: number;
  hanging: boolean;
  tag: Line["tag"];
  clip: Element | undefined;
}

const remembered = new WeakMap<Element, { depth: number; lines: DrawnLine[] }>();

/** With `damage`, blocks that are off screen and untouched keep the lines that they had. */
export function walkPage(damage?: Damage): { lines: DrawnLine[]; elements: number } {
  const walker = new Walker(damage);
  const scope = {
    visible: true,
    keepSpace: false,
    cursor: "auto",
    muted: false,
    damaged: !damage || damage.everything,
  };
  if (document.documentElement) walker.walk(document.documentElement, scope);
  walker.out.endLine();
  return { lines: withoutRepeatedLabels(walker.out.lines), elements: walker.elements };
}

function withoutRepeatedLabels(lines: DrawnLine[]): DrawnLine[] {
  return lines.filter(({ text }, index) => {
    if (!text) return true;
    const label = text.replace(/\s*[:*]$/, "");
    const names = (line?: DrawnLine): boolean =>
      line?.name !== undefined && (line.name === label || line.name === text);
    return !label || !(names(lines[index + 1]) || names(lines[index - 1]));
  });
}

class Walker {
  readonly out = new LineWriter();
  elements = 0;
  readonly #damage: Damage | undefined;

  constructor(damage: Damage | undefined) {
    this.#damage = damage;
  }

  walk(root: Element, scope: Scope): void {
    const ancestors: Open[] = [];
    let open = this.#enter(root, scope);
    while (open) {
      const child = takeChild(open);
      if (!child || !open.inside) {
        this.#leave(open);
        open = ancestors.pop();
        continue;
      }
      const { nodeType } = child;
      if (nodeType === Node.TEXT_NODE) this.#text((child as Text).data, child, open.inside);
      if (nodeType !== Node.ELEMENT_NODE) continue;
      const isReused = !open.inside.damaged && this.#reuse(child as Element, open.isChildOffScreen);
      const inner = isReused ? undefined : this.#enter(child as Element, open.inside);
      if (!inner) continue;
      if (ancestors.push(open) > MAX_NESTING)
        throw new Refused("too-large", `The page nests over ${MAX_NESTING} levels deep.`);
      open = inner;
    }
  }

  #enter(element: Element, outer: Scope): Open | undefined {
    const { out } = this;
    const name = element.localName;
    if (isUndrawn(element, name)) return undefined;
    if (++this.elements > MAX_ELEMENTS) throw new Refused("too-large", `The page has over ${MAX_ELEMENTS} elements.`);
    const damaged = outer.damaged || this.#damage?.below.has(element) === true;

    if (name === "area") {
      // Browsers disagree on whether an area is displayed.
      if (outer.visible && isControl(element) && isDrawn(element)) out.inline(controlItem(element, "link"), element);
      return undefined;
    }
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") noteUndrawn(element);
    if (display === "none" || isHiddenFromReaders(element)) return undefined;
    if (name === "br") {
      if (outer.keepSpace) out.text("\n", element, true);
      else out.endLine();
      return undefined;
    }
    const isInline = display === "inline" || display === "contents";
    const isBlock =
      !isInline && !/^(inline|ruby|math)/.test(display) && !(element instanceof SVGElement && name !== "svg");
    const overflow = isInline ? "visible" : style.overflow;
    if (overflow !== "visible" && isCollapsed(element, overflow)) return undefined;
    if (isBlock && style.contentVisibility === "hidden") return undefined;

    const scope: Scope = {
      visible: style.visibility === "visible",
      keepSpace: isInline ? outer.keepSpace : style.whiteSpaceCollapse !== "collapse",
      cursor: style.cursor,
      muted: outer.muted,
      damaged,
    };
    if (outer.visible && !scope.visible) noteUndrawn(element);
    if (isBlock) out.endLine();
    else if (!isInline || name === "text") out.space();
    const { depth, hanging, tag, clip } = out;
    const firstLine = out.lines.length;
    const open: Open = {
      element,
      scope,
      outer,
      overflow,
      isBlock,
      isInline,
      inside: scope,
      rest: null,
      isChildOffScreen: isOffScreen,
      firstLine,
      firstInnerLine: 0,
      depth,
      hanging,
      tag,
      clip,
    };
    if (scope.visible) open.inside = writeElement(out, open);
    open.firstInnerLine = out.lines.length;
    if (open.inside) open.rest = this.#childrenOf(element, open.inside);
    if (open.rest && isBlock) {
      if (this.#damage && !damaged) open.isChildOffScreen = offScreenTestIn(element, this.#damage);
      else forgetLayout(element);
    }
    return open;
  }

  #leave({
    element,
    outer,
    isBlock,
    isInline,
    inside,
    firstLine,
    firstInnerLine,
    depth,
    hanging,
    tag,
    clip,
  }: Open): void {
    const { out } = this;
    if (out.row === element) out.endRow();
    else if (isBlock || out.depth !== depth || out.tag !== tag) out.endLine();
    else if (!isInline) out.space();
    const isEmpty = inside && firstInnerLine > firstLine && out.lines.length === firstInnerLine;
    if (isEmpty && out.lines.at(-1)?.name === "" && saysNothingWhenEmpty(element)) out.lines.pop();

    const wrote = out.lines.length > firstLine;
    out.depth = hanging && wrote ? depth + 1 : depth;
    out.hanging = hanging && !wrote;
    out.tag = tag;
    out.clip = clip;
    if (!isBlock) return;
    const standsAlone = !hanging && !out.inRow && !outer.muted && out.lines.length - firstLine <= MAX_REMEMBERED_LINES;
    if (standsAlone) remembered.set(element, { depth, lines: out.lines.slice(firstLine) });
    else remembered.delete(element);
  }

  #reuse(element: Element, isOutOfSight: OffScreenTest): boolean {
    const { out } = this;
    const earlier = remembered.get(element);
    if (!earlier || this.#damage?.around.has(element) || this.#damage?.below.has(element)) return false;
    if (out.inRow || !isOutOfSight(element)) return false;
    out.endLine();
    if (out.hanging || earlier.depth !== out.depth) return false;
    for (const line of earlier.lines) out.lines.push(line);
    return true;
  }

  /** Where the children are only text, it is written at once and none are left. */
  #childrenOf(element: Element, scope: Scope): Open["rest"] {
    const root = shadowRootOf(element);
    if (root) watch(root);
    const name = element.localName;
    if (root || name === "slot") return drawnChildren(element).reverse();
    if (name === "canvas") return [tableInCanvas(element) ?? []].flat();
    if (element instanceof HTMLDetailsElement && !element.open)
      return [...element.querySelectorAll(":scope > summary")];
    const formula = name === "math" ? formulaOf(element) : name === "sup" ? powerOf(element) : undefined;
    if (formula) this.#text(formula, element, scope);
    else if (!element.firstElementChild) this.#text(element.textContent, element, scope);
    else if (isPlainCode(element)) this.#text(element.innerText, element, scope);
    else return element.firstChild;
    return null;
  }

  #text(raw: string, node: Node, scope: Scope): void {
    if (!raw || !scope.visible || scope.muted) return;
    const data = withoutGlyphs(raw);
    const text = scope.keepSpace ? data : data.replace(/\s+/g, " ");
    if (text === " " && !scope.keepSpace) this.out.space();
    else this.out.text(text, node, scope.keepSpace);
  }
}

function takeChild(open: Open): Node | null | undefined {
  const { rest } = open;
  if (Array.isArray(rest)) return rest.pop();
  open.rest = rest?.nextSibling ?? null;
  return rest;
}

function isCollapsed(element: Element, overflow: string): boolean {
  if (overflow.includes("visible") || element.matches('html, body, input, textarea, select, [role="textbox"]'))
    return false;
  const { width, height } = element.getBoundingClientRect();
  if (width > 0 && height > 0) return false;
  // Fixed and absolute children, such as a dialog in an empty wrapper, escape the clipping.
  return !childElements(element).some((child) => /fixed|absolute/.test(getComputedStyle(child).position));
}

/** Highlighted code is thousands of spans that say nothing, and the browser can read them in one go. */
function isPlainCode(element: Element): element is HTMLElement {
  const tag = element.localName;
  return (tag === "pre" || tag === "code") && !holdsListener(element) && !element.querySelector(MORE_THAN_COLOUR);
}
