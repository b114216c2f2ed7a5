// Turns what is drawn into Markdown. It goes by computed style, which a converter of HTML cannot see.

import { markdownTable } from "../../../contract/page/modules/content.ts";
import type { Core } from "../../core.ts";
import { formulaOf, powerOf } from "../../formula.ts";
import { BlockWriter } from "./block-writer.ts";
import { gridOf, TABLES } from "./grid.ts";
import { ifShown, type Shown } from "./visibility.ts";

/** Bold and italics cost tokens and change no meaning, as striking out does. */
const STRUCK = new Set(["del", "s", "strike"]);
const CODE = new Set(["code", "kbd", "samp", "tt"]);
const OPAQUE = new Set(["canvas", "video", "audio", "object", "embed"]);
const STRUCTURE = /^(p|h[1-6]|li|ul|ol|dl|dt|dd|pre|blockquote|table|section|article|main|nav|aside|header|footer)$/;
const LAYOUT_SIGNS = "table, h1, h2, h3, pre, iframe";
const ICON_GLYPHS = /\p{Co}/gu;

const { ELEMENT_NODE, TEXT_NODE } = Node;

/** With what its text has needed to know so far. */
type Parent = Shown & { hasSize?: boolean; keepsSpace?: boolean };

interface Options {
  links?: boolean;
  /** No Markdown within a line. */
  plain?: boolean;
}

export function toBlocks(core: Core, start: Element, options: Options): BlockWriter {
  return new Walker(core, options, !options.plain).walk(ifShown(start), document.querySelector(":target"));
}

export function cellText(core: Core, cell: Shown, options: Options): string {
  const { blocks } = new Walker(core, options, false).walk(cell, null);
  return blocks.flatMap(({ text }) => text || []).join("\n");
}

class Walker {
  readonly #core: Core;
  readonly #links: boolean;
  readonly #out: BlockWriter;
  #plain: boolean;
  #target: Element | null = null;
  /** The address of the link that is being written, until some text has carried it. */
  #href: string | undefined;

  constructor(core: Core, { links = false, plain = false }: Options, escapes: boolean) {
    this.#core = core;
    this.#links = links;
    this.#plain = plain;
    this.#out = new BlockWriter(escapes);
  }

  walk(start: Shown | undefined, target: Element | null): BlockWriter {
    this.#target = target;
    if (start) this.#element(start.element, false, start);
    this.#out.endBlock();
    return this.#out;
  }

  #element(element: Element, inRow: boolean, shown = ifShown(element)): void {
    const out = this.#out;
    if (!shown || OPAQUE.has(shown.tag)) {
      out.anchor ||= element === this.#target;
      const table = shown?.visible && this.#core.tableInCanvas(element);
      if (table) this.#element(table, false);
      return;
    }
    const { tag, display } = shown;
    const isInline = display === "inline" || display === "contents";
    const sharesLine =
      isInline ||
      /^(inline|ruby|math)/.test(display) ||
      (inRow && !STRUCTURE.test(tag)) ||
      !(element instanceof HTMLElement);
    if (!sharesLine) out.endBlock();
    if (element === this.#target) out.anchor = true;
    const isSpaced = sharesLine && (!isInline || tag === "text");
    if (isSpaced) out.text(" ", element);
    const role = isInline && tag === "span" ? null : element.getAttribute("role");
    if (!this.#leaf(shown, role) && !this.#structure(shown, role)) this.#inline(shown);
    if (isSpaced) out.text(" ", element);
    if (!sharesLine) out.endBlock();
  }

  #children(parent: Shown): void {
    const { element, tag, display, style } = parent;
    if (tag !== "slot" && !element.firstElementChild && !this.#core.shadowRootOf(element)) {
      this.#text(element.textContent, parent);
      return;
    }
    const isRow = display.endsWith("flex") && style.flexDirection.startsWith("row");
    for (const child of this.#core.drawnChildren(element)) {
      const { nodeType } = child;
      if (nodeType === ELEMENT_NODE) this.#element(child as Element, isRow);
      else if (nodeType === TEXT_NODE) this.#text((child as Text).data, parent);
    }
  }

  #text(data: string, parent: Parent): void {
    const { element, style, visible } = parent;
    if (!data || !visible) return;
    if (/\S/.test(data)) parent.hasSize ??= style.fontSize !== "0px";
    if (parent.hasSize === false) return;
    const hasSpacing = /[^\S ]| {2}/.test(data);
    if (hasSpacing) parent.keepsSpace ??= style.whiteSpaceCollapse !== "collapse";
    const text = data.replace(ICON_GLYPHS, "");
    this.#out.text(hasSpacing && !parent.keepsSpace ? text.replace(/\s+/g, " ") : text, element, parent.keepsSpace);
  }

  /** Writes an element whose children are not walked, and says whether it is one. */
  #leaf(shown: Shown, role: string | null): boolean {
    const out = this.#out;
    const { element, tag, style, display } = shown;
    // KaTeX and MathJax draw loose glyphs, and keep the formula itself out of sight beside them.
    const isTypeset = tag === "mjx-container" || (tag === "span" && element.className === "katex");
    const math = isTypeset ? element.querySelector("math") : tag === "math" ? element : null;
    if (tag === "br") out.text("\n", element, true);
    else if (tag === "iframe" || tag === "frame") {
      out.endBlock();
      out.add({ text: "", frame: this.#core.idOf(element) }, element);
    } else if (tag === "img") {
      const { alt = "", currentSrc } = element as HTMLImageElement;
      const source = this.#links && /^https?:/.test(currentSrc) ? `(${inParentheses(currentSrc)})` : "";
      if (alt.trim()) this.#text(this.#plain ? alt : `![${inBrackets(alt)}]${source}`, shown);
    } else if (tag === "input" || tag === "textarea" || tag === "select") {
      if (!this.#core.holdsSecret(element)) this.#text(fieldText(element), shown);
    } else if (math) {
      this.#text(formulaOf(math), shown);
    } else if (
      tag === "pre" ||
      (display === "block" && tag !== "p" && style.whiteSpace === "pre" && /mono/i.test(style.fontFamily))
    ) {
      const isFlat =
        element instanceof HTMLElement && !element.querySelector("slot") && !this.#core.shadowRootOf(element);
      this.#code(element, (isFlat && element.innerText) || this.#core.visibleText(element) || element.textContent);
    } else return (tag === "table" || role !== null) && element.matches(TABLES) && this.#table(element);
    return true;
  }

  #code(element: Element, code: string): void {
    const text = code.replace(/^\n+/, "").trimEnd();
    const named = [element.firstElementChild, element, element.parentElement, element.parentElement?.parentElement];
    const classes = named.map((one) => one?.getAttribute("class")).join(" ");
    const language = /\b(?:language|lang|highlight(?:-source)?)-(?!default|none)([\w+#]+)/.exec(classes)?.[1];
    this.#out.endBlock();
    this.#out.anchor ||= element.contains(this.#target);
    if (text) this.#out.add({ kind: "code", text, language }, element);
  }

  /** False for a table that only lays things out. */
  #table(table: Element): boolean {
    if (table.querySelector(LAYOUT_SIGNS)) return false;
    const grid = gridOf(this.#core, table, (cell) =>
      cellText(this.#core, cell, { links: this.#links, plain: this.#plain }),
    );
    const isUsed = (_: string, column: number): boolean =>
      Boolean(grid.headers[column]) || grid.rows.some((row) => row[column]);
    const used = (grid.rows[0] ?? grid.headers).map(isUsed);
    if (grid.headers.length === 0 && used.filter(Boolean).length < 2) {
      // Code viewers draw a file as one row a line, beside line numbers that are not text.
      const lines = [...table.querySelectorAll<HTMLElement>("td > code:only-child")];
      if (lines.length === 0 || lines.length !== grid.rows.length) return false;
      this.#code(table, lines.map(({ innerText }) => innerText.replace(/\n$/, "")).join("\n"));
      return true;
    }
    const caption = table.querySelector(":scope > caption");
    if (caption) this.#element(caption, false);
    const trim = (cells: string[]): string[] => cells.filter((_, column) => used[column]);
    this.#out.endBlock();
    this.#out.anchor ||= table.contains(this.#target);
    this.#out.add(
      { kind: "table", text: markdownTable({ headers: trim(grid.headers), rows: grid.rows.map(trim) }) },
      table,
    );
    return true;
  }

  /** Writes an element that shapes the blocks inside it, and says whether it is one. */
  #structure(shown: Shown, role: string | null): boolean {
    const out = this.#out;
    const { element, tag } = shown;
    const isHeading = /^h[1-6]$/.test(tag) || role === "heading";
    const isItem = tag === "li" || role === "listitem";
    if (!isHeading && !isItem && tag !== "dt" && tag !== "dd" && tag !== "blockquote") return false;
    out.endBlock();
    const [{ shape, lead }, plain, written] = [out, this.#plain, out.blocks.length];
    const { indent = "", depth = 0 } = shape;
    if (isHeading) {
      const level = Math.min(Math.max(Math.trunc(Number(element.ariaLevel ?? tag[1])) || 2, 1), 6);
      out.shape = { ...shape, kind: "heading", level };
    } else if (isItem) {
      const marker =
        element.parentElement instanceof HTMLOListElement ? `${numberOf(element, element.parentElement)}. ` : "- ";
      out.lead = (lead ?? indent) + marker;
      out.shape = { ...shape, indent: indent + " ".repeat(marker.length) };
    } else if (tag === "blockquote") {
      out.lead &&= `${lead}> `;
      out.shape = { ...shape, indent: `${indent}> ` };
    } else out.shape = tag === "dt" ? { ...shape, kind: "term" } : { ...shape, depth: depth + 1 };
    this.#plain ||= isHeading || tag === "dt";
    this.#linked(() => this.#children(shown), isHeading);
    out.endBlock();
    this.#plain = plain;
    out.shape = shape;
    if (out.blocks.length === written) out.lead = lead;
    return true;
  }

  #inline(shown: Shown): void {
    const { element, tag } = shown;
    const write = (): void => this.#children(shown);
    const mark = STRUCK.has(tag) ? "~~" : "";
    if (tag === "a" && element instanceof HTMLAnchorElement) this.#link(element, write);
    else if (tag === "sup") this.#out.wrap(write, (text) => powerOf(element) ?? (/^\d/.test(text) ? `^${text}` : text));
    else if (this.#plain || !(mark || CODE.has(tag))) write();
    else {
      this.#plain = true;
      this.#out.wrap(write, (text) => (mark ? mark + text + mark : codeSpan(text)));
      this.#plain = false;
    }
  }

  #link(link: HTMLAnchorElement, write: () => void): void {
    if (/^\s*[¶#§🔗]\s*$/u.test(link.textContent) && link.hash) return;
    this.#href = this.#links && /^(https?|file|mailto|tel):/.test(link.href) ? link.href : undefined;
    this.#linked(write, true);
    // A card is one link around several blocks.
    if (this.#href) this.#out.text(`<${this.#href}>`, link);
    this.#href = undefined;
  }

  #linked(write: () => void, canCarry: boolean): void {
    if (!this.#href || !canCarry) return void write();
    this.#out.wrap(write, (text) => {
      const href = this.#href;
      this.#href = undefined;
      return href ? `[${text.startsWith("![") ? text : inBrackets(text)}](${inParentheses(href)})` : text;
    });
  }
}

const inBrackets = (text: string): string => text.replace(/[[\]]/g, "\\$&");
const inParentheses = (url: string): string => url.replaceAll("(", "%28").replaceAll(")", "%29");

function codeSpan(text: string): string {
  let ticks = "`";
  while (text.includes(ticks)) ticks += "`";
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `\`${text}\``;
}

function fieldText(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join(", ");
  const { type, checked, value } = field as HTMLInputElement;
  if (type === "checkbox" || type === "radio") return checked ? "[x]" : "[ ]";
  return type === "file" ? "" : value;
}

const numbers = new WeakMap<Element, number>();

/** Items are met in order, so each follows from the one before; counting from the top would be quadratic. */
function numberOf(item: Element, list: HTMLOListElement): number {
  const before = item.previousElementSibling;
  const first = list.reversed && !list.hasAttribute("start") ? list.childElementCount : list.start;
  const step = list.reversed ? -1 : 1;
  const previous = before ? numbers.get(before) : first - step;
  const counted = previous === undefined ? first + step * [...list.children].indexOf(item) : previous + step;
  const number = item.hasAttribute("value") ? (item as HTMLLIElement).value : counted;
  numbers.set(item, number);
  return number;
}
