// Gathers text and items into lines.
import type { Item, Line, Part } from "../../contract/page/api.ts";

/** A longer run goes on in the next line, so that a budget can always cut between lines. */
const MAX_LINE_LENGTH = 2000;

/** No token is this long, so a longer word may be cut anywhere. */
const REST_OF_TOKEN = /^[\w.+/=-]{0,6000}(?![\w.+/=-])/;

/** A token stays on one line, and in dense JSON with its name, so that it can be masked. */
function cutWithoutGap(head: string, rest: string): number {
  const whole = head.replace(/[\ud800-\udbff]$/, "").length;
  return head.lastIndexOf(",") + 1 || whole + (REST_OF_TOKEN.exec(rest.slice(whole))?.[0].length ?? 0);
}

export interface DrawnLine {
  json: string;
  /** Among the lines of the last look that had it. */
  position: number;
  first: Node;
  last: Node;
  /** The scroller that may hide it. */
  clip?: Element;
  /** Set if the line is only text, or only a named control or region: a label beside its control is dropped. */
  text?: string;
  name?: string;
}

export class LineWriter {
  readonly lines: DrawnLine[] = [];
  depth = 0;
  /** The lines after the next one are indented, as under a list item. */
  hanging = false;
  tag: Line["tag"];
  clip: Element | undefined;
  row: Element | undefined;

  #parts: Part[] = [];
  #text = "";
  #length = 0;
  #cells = 0;
  #first: Node | undefined;
  #last: Node | undefined;
  /** While a table row is open: its controls, which get their own lines after it. */
  #rowControls: [Item, Element][] | undefined;

  get inRow(): boolean {
    return this.#rowControls !== undefined;
  }

  space(): void {
    if (this.#first && !this.#text.endsWith(" ")) this.#text += " ";
  }

  text(text: string, node: Node, keepSpace: boolean): void {
    let rest = !keepSpace && text.startsWith(" ") && this.#text.endsWith(" ") ? text.slice(1) : text;
    while (!this.inRow && this.#length + rest.length > MAX_LINE_LENGTH) {
      const room = Math.max(MAX_LINE_LENGTH - this.#length, 0);
      const head = rest.slice(0, room);
      const gap = head.includes("\n") ? head.lastIndexOf("\n") : head.lastIndexOf(" ");
      const cut = gap > 0 ? gap : this.#length > 0 ? 0 : cutWithoutGap(head, rest);
      this.#append(rest.slice(0, cut), node);
      this.endLine();
      rest = rest.slice(cut);
    }
    this.#append(rest, node);
  }

  #append(text: string, node: Node): void {
    this.#text += text;
    this.#length += text.length;
    this.#first ??= node;
    this.#last = node;
  }

  /** Adds an item to the running line, as a link in a paragraph. */
  inline(item: Item, element: Element): void {
    if (this.#length > MAX_LINE_LENGTH && !this.inRow) this.endLine();
    this.#endText();
    this.#parts.push(item);
    this.#append("", element);
    this.#length += item.name.length + 12;
  }

  alone(item: Item, element: Element): void {
    if (this.#rowControls) {
      this.#rowControls.push([item, element]);
      return;
    }
    this.endLine();
    this.#push([item], element, element, undefined);
  }

  /** An item with the lines that follow indented under it. A row has no room for regions. */
  beginGroup(item: Item, element: Element): void {
    if (this.inRow && item.kind === "region") return;
    this.alone(item, element);
    if (!this.inRow) this.depth++;
  }

  beginRow(row: Element): void {
    this.endLine();
    this.row = row;
    this.#cells = 0;
    this.#rowControls = [];
  }

  beginCell(cell: Element): void {
    if (this.#cells++ === 0) return;
    this.#endText();
    this.#parts.push(0);
    this.#first ??= cell;
  }

  endRow(): void {
    const controls = this.#rowControls ?? [];
    this.#rowControls = undefined;
    this.#endText();
    while (this.#parts.at(-1) === 0) this.#parts.pop();
    const indent = this.#parts.length > 0 ? 1 : 0;
    this.#first = this.#last = this.row;
    this.row = undefined;
    this.#finish("row");
    this.depth += indent;
    for (const [item, element] of controls) this.alone(item, element);
    this.depth -= indent;
  }

  endLine(): void {
    if (this.inRow) this.space();
    else if (this.#first) this.#finish(this.tag);
  }

  #endText(): void {
    const text = this.tag === "code" ? this.#text.replace(/^\n+/, "").trimEnd() : this.#text.trim();
    if (text) this.#parts.push(text);
    this.#text = "";
  }

  #finish(tag: Line["tag"]): void {
    this.#endText();
    if (this.#parts.length > 0 && this.#first) this.#push(this.#parts, this.#first, this.#last ?? this.#first, tag);
    this.#parts = [];
    this.#length = 0;
    this.#first = this.#last = undefined;
  }

  #push(parts: Part[], first: Node, last: Node, tag: Line["tag"]): void {
    const line: Line = { depth: this.depth, parts, tag };
    const only = parts.length === 1 && !tag ? parts[0] : undefined;
    const text = typeof only === "string" ? only : undefined;
    const name = typeof only === "object" && only.role !== "link" && only.kind !== "heading" ? only.name : undefined;
    this.lines.push({ json: JSON.stringify(line), position: 0, first, last, clip: this.clip, text, name });
    if (this.hanging) this.depth++;
    this.hanging = false;
  }
}
