import type { Block } from "../../../contract/page/modules/content.ts";

/** What Markdown, or a reader of Tiller's own lines, would take for something other than text. */
const SIGNIFICANT_START = /^([ \t]*)(#{1,6}(?=\s|$)|[-+*](?=\s)|[-=]{3}|>|```|~~~|…|!(?!\[)|earlier:)/gm;

/** Gathers running text into blocks. */
export class BlockWriter {
  readonly blocks: Block[] = [];
  readonly owners: Element[] = [];
  /** What the blocks that are written now will be. */
  shape: Pick<Block, "kind" | "level" | "depth" | "indent"> = {};
  /** Takes the place of the indentation on the next block's first line. */
  lead: string | undefined;
  anchor = false;

  #line = "";
  #owner: Element | undefined;
  readonly #escapes: boolean;

  constructor(escapes: boolean) {
    this.#escapes = escapes;
  }

  text(text: string, owner: Element, keepSpace = false): void {
    const dropsSpace = !keepSpace && text[0] === " " && (this.#line === "" || /\s/.test(this.#line.at(-1) ?? ""));
    this.#line += dropsSpace ? text.slice(1) : text;
    if (!this.#owner && text.trim()) this.#owner = owner;
  }

  /** Rewrites the text that `write` adds, unless that ran over into another block. */
  wrap(write: () => void, rewrite: (text: string) => string): void {
    const [blocks, start] = [this.blocks.length, this.#line.length];
    write();
    const added = this.#line.slice(start);
    const text = added.trim();
    if (text && blocks === this.blocks.length)
      this.#line = this.#line.slice(0, start) + added.replace(text, () => rewrite(text));
  }

  endBlock(): void {
    const [line, owner] = [this.#line, this.#owner];
    this.#line = "";
    this.#owner = undefined;
    if (!owner) return;
    const text = line.replace(/^\s*\n/, "").trimEnd();
    if (this.shape.kind === "heading") this.add({ text: text.replace(/\s+/g, " ").trim() }, owner);
    else this.add({ text: this.#escapes ? text.replace(SIGNIFICANT_START, "$1\\$2") : text }, owner);
  }

  add({ text, kind, language, frame }: Block, owner: Element): void {
    const { shape, lead } = this;
    const { level, depth, indent } = shape;
    kind ??= shape.kind ?? (lead ? "item" : undefined);
    this.blocks.push({ text, kind, language, frame, level, depth, indent, lead, anchor: this.anchor || undefined });
    this.owners.push(owner);
    this.lead = undefined;
    this.anchor = false;
  }
}
