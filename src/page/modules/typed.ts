// Keeps what the person typed from all of Tiller's scripts at once, by changing how the isolated world reads the DOM.
// That world has prototypes of its own, so the page sees nothing of this.
import type { TypedApi } from "../../contract/page/modules/persons-tab.ts";
import type { Core } from "../core.ts";

const MASK = "***";
const NOT_TYPED = /^(checkbox|radio|button|submit|reset|image|file|range|color)$/;
const EDITORS =
  'textarea, [contenteditable]:not([contenteditable="false"]), .monaco-editor .view-lines, .CodeMirror-code, .ace_text-layer';

type Reader = (node: Node) => string;

function getterOf(prototype: object, name: string): Reader {
  const get = Object.getOwnPropertyDescriptor(prototype, name)?.get;
  return (node) => get?.call(node);
}

function filter<Owner extends Node>(
  prototype: Owner,
  name: string,
  change: (node: Owner, text: string) => string,
): void {
  const real = getterOf(prototype, name);
  Object.defineProperty(prototype, name, {
    get(this: Owner) {
      const text = real(this);
      return text && this.isConnected ? change(this, text) : text;
    },
  });
}

export default function typed(core: Core): TypedApi {
  const inputValue = getterOf(HTMLInputElement.prototype, "value");
  const areaValue = getterOf(HTMLTextAreaElement.prototype, "value");
  const textContent = getterOf(Node.prototype, "textContent");
  const disclosed = new WeakMap<Element, string>();
  let editors: Element[] | undefined;
  let isOn = false;
  let isJudging = false;

  /** That judgement reads the values of fields itself, and has to get them as they are. */
  function holdsSecret(field: Element): boolean {
    isJudging = true;
    try {
      return core.holdsSecret(field);
    } finally {
      isJudging = false;
    }
  }

  const contentOf = (field: Element): string =>
    (field instanceof HTMLInputElement ? inputValue : field instanceof HTMLTextAreaElement ? areaValue : textContent)(
      field,
    );

  const isConcealed = (field: Element): boolean =>
    !(field instanceof HTMLInputElement && NOT_TYPED.test(field.type)) && disclosed.get(field) !== contentOf(field);

  /** Looked up once for each run of a script. */
  function concealedEditors(): Element[] {
    if (!editors) {
      const found = core.selectAll(EDITORS).filter((one) => !one.parentElement?.closest(EDITORS));
      editors = (document.designMode === "on" ? [document.body] : found).filter(isConcealed);
      queueMicrotask(() => {
        editors = undefined;
      });
    }
    return editors;
  }

  function filterText<Owner extends Node>(prototype: Owner, name: string, nameInEditor = name): void {
    const read = getterOf(nameInEditor === "innerText" ? HTMLElement.prototype : Node.prototype, nameInEditor);
    filter(prototype, name, (node, text) => {
      let kept = text;
      for (const editor of concealedEditors()) {
        if (editor.contains(node)) return text.trim() ? MASK : text;
        const inner = node.contains(editor) && read(editor).trim();
        if (inner) kept = withoutLines(kept, inner);
      }
      return kept;
    });
  }

  /** A framework may copy what is typed into the `value` attribute. */
  function withoutFields(element: Element, html: string): string {
    const inputs = [element, ...element.querySelectorAll("input[value]")].filter((one) => one.matches("input[value]"));
    let kept = html;
    for (const editor of concealedEditors()) {
      if (editor !== element && editor.contains(element)) return MASK;
      if (element.contains(editor) && textContent(editor).trim())
        kept = kept.replaceAll(`>${editor.innerHTML}</`, `>${MASK}</`);
    }
    for (const input of inputs.filter(isConcealed)) {
      const tag = outerHTML(input);
      kept = kept.replaceAll(tag, () => tag.replace(/ value="[^"]+"/, ` value="${MASK}"`));
    }
    return kept;
  }
  const outerHTML = getterOf(Element.prototype, "outerHTML");

  return {
    conceal() {
      if (isOn) return;
      isOn = true;
      // The main script has to know a password to mask it elsewhere, and never shows one.
      for (const prototype of [HTMLInputElement.prototype, HTMLTextAreaElement.prototype])
        filter<Element>(prototype, "value", (field, text) =>
          isConcealed(field) && !isJudging && !holdsSecret(field) ? MASK : text,
        );
      filterText(CharacterData.prototype, "data", "textContent");
      filterText(HTMLElement.prototype, "innerText");
      filterText(Node.prototype, "textContent");
      filter(Element.prototype, "outerHTML", withoutFields);
      const { getAttribute } = Element.prototype;
      Element.prototype.getAttribute = function (name) {
        const text = getAttribute.call(this, name);
        return text && this instanceof HTMLInputElement && name.toLowerCase() === "value" && isConcealed(this)
          ? MASK
          : text;
      };
    },
    disclose(id) {
      const field = core.elementOf(id);
      const editor = field.closest(".monaco-editor, .CodeMirror, .ace_editor");
      for (const one of [field, ...(editor?.querySelectorAll(EDITORS) ?? [])]) disclosed.set(one, contentOf(one));
    },
  };
}

/** The breaks between an editor's blocks can differ in its ancestor's text, and then its lines go one by one. */
function withoutLines(text: string, inner: string): string {
  const pieces = text.includes(inner) ? [inner] : inner.split("\n").filter((line) => line.trim());
  return pieces.reduce((rest, piece) => rest.replaceAll(piece, MASK), text);
}
