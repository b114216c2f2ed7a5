// Rich-text and code editors keep a model of their own, and the DOM shows only part of it.
import { nextFrame } from "../watch/schedule.ts";

const CODE_EDITORS = ".monaco-editor, .cm-editor, .CodeMirror, .ace_editor";
const CODE_LINES = ".view-line, .cm-line, .CodeMirror-line, .ace_line";
const PASTE_PATIENCE_MS = 1000;
const IS_MAC = navigator.platform.startsWith("Mac");

/** The editor whose text goes in through this element. Its search box is an ordinary field. */
export function codeEditorOf(element: Element): Element | undefined {
  if (element instanceof HTMLInputElement || element.closest(".find-widget")) return undefined;
  return element.closest(CODE_EDITORS) ?? undefined;
}

export function shownCode(editor: Element): string {
  const lines = [...editor.querySelectorAll<HTMLElement>(CODE_LINES)].sort((a, b) => a.offsetTop - b.offsetTop);
  return lines.map((line) => line.textContent.replaceAll("\u00a0", " ")).join("\n");
}

function pressKey(element: Element, key: string, code: string, keyCode: number, withCommand = false): void {
  const modifiers = { ctrlKey: withCommand && !IS_MAC, metaKey: withCommand && IS_MAC };
  const init = { key, code, keyCode, ...modifiers, bubbles: true, cancelable: true, composed: true };
  for (const type of ["keydown", "keyup"]) element.dispatchEvent(new KeyboardEvent(type, init));
}

/** What the clipboard holds afterwards, if the page took the event. The system's clipboard is never involved. */
function offerClipboard(
  element: Element,
  type: "copy" | "paste",
  content: Record<string, string> = {},
): DataTransfer | null {
  const init = { clipboardData: new DataTransfer(), bubbles: true, cancelable: true, composed: true };
  const event = new ClipboardEvent(type, init);
  // Firefox gives the event a store of its own.
  const data = event.clipboardData;
  for (const [format, text] of Object.entries(content)) data?.setData(format, text);
  return element.dispatchEvent(event) ? null : data;
}

/** Asks the editor to copy everything, which is the one way to its whole text that every editor offers. */
export function wholeCode(input: HTMLElement, editor: Element): string {
  input.focus({ preventScroll: true });
  pressKey(input, "a", "KeyA", 65, true);
  const copied = offerClipboard(input, "copy");
  pressKey(input, "ArrowRight", "ArrowRight", 39);
  const shown = shownCode(editor);
  // With nothing to select, editors copy the line and its ending.
  return copied && shown !== "" ? copied.getData("text/plain").replaceAll("\r\n", "\n") : shown;
}

/** Typed text would set off auto-indent, bracket closing and Markdown shortcuts; pasted text does not. */
export async function paste(element: Element, text: string): Promise<boolean> {
  const content: Record<string, string> = { "text/plain": text };
  // ProseMirror folds blank lines in plain text, and keeps the whitespace of a slice.
  if (element.classList.contains("ProseMirror")) content["text/html"] = asSlice(text);
  const editor = codeEditorOf(element);
  // Without a list of addresses, Monaco looks for one on the real clipboard, and waits for a person to allow that.
  if (editor?.matches(".monaco-editor")) content["text/uri-list"] = "#";
  const shown = (): string => (editor ? shownCode(editor) : richText(element));
  const before = shown();
  if (!offerClipboard(element, "paste", content)) return false;
  // An editor may paste in a later task, and give that up if reading its text back moves the selection first.
  const giveUpAt = performance.now() + PASTE_PATIENCE_MS;
  while (before !== text && shown() === before && performance.now() < giveUpAt) await nextFrame();
  return true;
}

function asSlice(text: string): string {
  const paragraphs = text.split("\n").map((line) => Object.assign(document.createElement("p"), { textContent: line }));
  paragraphs[0]?.setAttribute("data-pm-slice", "1 1 []");
  return paragraphs.map((paragraph) => paragraph.outerHTML).join("");
}

/** One line for each block or break, which `innerText` does not give: it doubles the break between paragraphs. */
export function richText(host: Element): string {
  const lines: string[] = [];
  let open: string | undefined;
  const endLine = (): void => {
    if (open !== undefined) lines.push(open);
    open = undefined;
  };
  const visit = (parent: Element, keepsSpace: boolean): void => {
    for (const node of parent.childNodes) {
      if (node instanceof Text) {
        const text = keepsSpace ? node.data : node.data.replace(/[ \t\n]+/g, " ");
        if (keepsSpace || open !== undefined || text !== " ") open = (open ?? "") + text;
      } else if (node instanceof HTMLBRElement) {
        open ??= "";
        endLine();
      } else if (node instanceof Element) {
        const { display, whiteSpaceCollapse, pointerEvents } = getComputedStyle(node);
        const isPlaceholder = pointerEvents === "none" && node.getAttribute("contenteditable") === "false";
        const isBlock = !display.startsWith("inline");
        if (display === "none" || isPlaceholder) continue;
        if (isBlock) endLine();
        visit(node, whiteSpaceCollapse !== "collapse");
        if (isBlock) endLine();
      }
    }
  };
  visit(host, getComputedStyle(host).whiteSpaceCollapse !== "collapse");
  endLine();
  return lines.join("\n").replaceAll("\u00a0", " ").replaceAll("\ufeff", "");
}
