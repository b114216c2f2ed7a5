// What permissions, secrets, storage and the clipboard need inside a page.
import type { AccessApi, StorageArea, StorageItem } from "../../contract/page/modules/access.ts";
import type { Core } from "../core.ts";

const MAX_NAMED_LENGTH = 20_000;
const MAX_NAMED_VALUES = 500;

const storageOf = (area: StorageArea): Storage => (area === "local" ? localStorage : sessionStorage);

function itemsIn(area: StorageArea): StorageItem[] | null {
  try {
    const storage = storageOf(area);
    const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "").sort();
    return names.map((name) => ({ name, value: storage.getItem(name) ?? "" }));
  } catch {
    return null;
  }
}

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
      core.markSecret(focused);
      return document.execCommand("insertText", false, text);
    },
    storage: itemsIn,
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
    namedValues() {
      const held = [...document.querySelectorAll('meta[name][content], input[type="hidden"]')].map((one) => ({
        name: one.getAttribute("name") ?? one.id,
        value: one.getAttribute("content") ?? one.getAttribute("value") ?? "",
      }));
      const stored = (["local", "session"] as const).flatMap((area) => itemsIn(area) ?? []);
      return [...held, ...stored].filter(({ value }) => value.length <= MAX_NAMED_LENGTH).slice(0, MAX_NAMED_VALUES);
    },
    readClipboard: () => navigator.clipboard.readText(),
    writeClipboard: (text) => navigator.clipboard.writeText(text),
  };
}
