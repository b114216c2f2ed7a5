// What permissions, secrets, storage and the clipboard need inside a page.
import type { AccessApi, StorageArea } from "../../contract/page/modules/access.ts";
import type { Core } from "../core.ts";

const storageOf = (area: StorageArea): Storage => (area === "local" ? localStorage : sessionStorage);

export default function access(core: Core): AccessApi {
  function activeElement(root: DocumentOrShadowRoot = document): Element | null {
    const inner = root.activeElement && core.shadowRootOf(root.activeElement);
    return (inner && activeElement(inner)) || root.activeElement;
  }

  return {
    place: () => (origin.startsWith("http") ? origin : location.href),
    focusedFrame() {
      const element = activeElement();
      return element?.matches("iframe, frame, object, embed") ? core.idOf(element) : null;
    },
    insertInto(field, text) {
      const focused = activeElement();
      if (!focused || !core.contains(core.elementOf(field), focused)) return false;
      return document.execCommand("insertText", false, text);
    },
    storage(area) {
      try {
        const storage = storageOf(area);
        const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "").sort();
        return names.map((name) => ({ name, value: storage.getItem(name) ?? "" }));
      } catch {
        return null;
      }
    },
    store(area, items) {
      try {
        for (const { name, value } of items) storageOf(area).setItem(name, value);
        return true;
      } catch {
        return false;
      }
    },
    unstore(area, names) {
      for (const name of names) storageOf(area).removeItem(name);
    },
    readClipboard: () => navigator.clipboard.readText(),
    writeClipboard: (text) => navigator.clipboard.writeText(text),
  };
}
