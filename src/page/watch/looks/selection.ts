// What is selected, on the page or in the field that has the focus.
import { holdsSecret } from "../../aria/secret.ts";
import { collapseSpace } from "../../dom.ts";
import { focusedElement } from "../../roots.ts";
import type { Finding } from "./compare.ts";

const MAX_TEXT = 10_000;
/** A run of characters that is long, or that mixes in digits or signs, may be a secret. */
const TOKEN = /^.{16}|^(?=.{8}).*(\d|\w\W+\w)/;

export interface Selected {
  field: Element | undefined;
  /** Its two ends, each as a node and an offset. */
  ends: unknown[];
  isEmpty: boolean;
}

export function selected(): Selected {
  const focused = focusedElement();
  if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement) {
    const { selectionStart: start, selectionEnd: end } = focused;
    return { field: focused, ends: [start, end], isEmpty: start === end };
  }
  const { anchorNode, anchorOffset, focusNode, focusOffset, type } = getSelection() ?? {};
  const field = focused instanceof HTMLElement && focused.isContentEditable ? focused : undefined;
  return { field, ends: [anchorNode, anchorOffset, focusNode, focusOffset], isEmpty: type !== "Range" };
}

export function selectionChange(before: Selected): (Partial<Finding> & { words: string }) | undefined {
  const { field, ends, isEmpty } = selected();
  const isSameField = field === before.field;
  if (isSameField && ends.every((end, index) => end === before.ends[index])) return undefined;
  if (isEmpty && field && isSameField) return { element: field, words: "has its caret elsewhere" };
  if (isEmpty) return before.isEmpty || before.field ? undefined : { words: "nothing is selected now" };
  if (!field?.matches("input, textarea")) {
    const text = selectedText(withWholeTokens);
    const isExact = text === selectedText((whole, start, end) => whole.slice(start, end));
    return text ? { words: isExact ? "selected" : "selected part of", text } : undefined;
  }
  // A field that is reached with Tab selects its text as a matter of course.
  if (!isSameField && ends[0] === 0 && ends[1] === (field as HTMLInputElement).value.length) return undefined;
  // A part of a secret could not be masked, so a field's text is left to its line.
  const [start = 0, end = 0] = ends as number[];
  return {
    element: field,
    words: holdsSecret(field) ? "has text selected" : `has characters ${start + 1} to ${end} selected`,
  };
}

/** It goes by the text nodes, because those keep back what a person has typed into their own tab. */
function selectedText(cut: typeof withWholeTokens): string {
  const selection = getSelection();
  if (!selection?.rangeCount) return "";
  const range = selection.getRangeAt(0);
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  let text = "";
  for (let node: Node | null = walker.currentNode; node && text.length < MAX_TEXT; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!(node instanceof Text) || !range.intersectsNode(node) || !parent?.checkVisibility()) continue;
    const start = node === range.startContainer ? range.startOffset : 0;
    const part = cut(node.data, start, node === range.endContainer ? range.endOffset : node.length);
    text += !node.previousSibling && getComputedStyle(parent).display !== "inline" ? ` ${part}` : part;
  }
  return collapseSpace(text);
}

/** What may be a secret is not cut, since only the whole of it can be masked. */
function withWholeTokens(text: string, start: number, end: number): string {
  let [from, to] = [start, end];
  for (const { index, 0: run } of text.matchAll(/[!-~]+/g)) {
    if (!TOKEN.test(run) || index >= end || index + run.length <= start) continue;
    [from, to] = [Math.min(from, index), Math.max(to, index + run.length)];
  }
  return text.slice(from, to);
}
