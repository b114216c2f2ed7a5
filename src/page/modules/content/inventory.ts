// Lists the files and the forms that a document holds.
import type { Asset, Form } from "../../../contract/page/modules/content.ts";
import type { Core } from "../../core.ts";

const SHOWN_BY_BROWSERS = /\.(pdf|png|jpe?g|gif|webp|avif|svg|mp[34]|webm|ogg|wav|txt|json|xml|md|log)$/i;
const SAVED_BY_BROWSERS =
  /\.(zip|t?gz|bz2|xz|zst|7z|rar|tar|[ct]sv|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|ics|dmg|pkg|exe|msi|deb|rpm|apk|iso|whl|jar|bin|bundle)$/i;
const FIELDS =
  'input, select, textarea, [contenteditable], [role="textbox"], [role="combobox"], [role="checkbox"], [role="radio"], [role="switch"]';

export function addressOf(link: Element): string {
  const href = link.getAttribute("href");
  return href === null ? "" : (URL.parse(href, link.baseURI)?.href ?? href);
}

export function assetsIn(core: Core, scope: Element): Asset[] {
  return core.selectAll("*").flatMap((element) => {
    const source = sourceOf(element);
    if (!source?.url || !core.contains(scope, element)) return [];
    // Sound is often played by an element that draws nothing.
    if (source.kind !== "audio" && !core.isDrawn(element)) return [];
    return { ...source, item: core.describe(element), name: core.nameOf(element, core.roleOf(element)) };
  });
}

function sourceOf(element: Element): Omit<Asset, "item" | "name"> | undefined {
  if (element instanceof HTMLImageElement) {
    const { currentSrc, src, naturalWidth, naturalHeight } = element;
    return {
      kind: "image",
      url: currentSrc || src,
      width: naturalWidth || undefined,
      height: naturalHeight || undefined,
    };
  }
  if (element instanceof HTMLMediaElement) {
    const url = element.currentSrc || element.src || element.querySelector("source")?.src || "";
    return { kind: element instanceof HTMLVideoElement ? "video" : "audio", url };
  }
  if (element instanceof HTMLEmbedElement) return { kind: "embed", url: element.src };
  if (element instanceof HTMLObjectElement) return { kind: "embed", url: element.data };
  if (element instanceof HTMLAnchorElement) {
    const isFile = [SHOWN_BY_BROWSERS, SAVED_BY_BROWSERS].some((pattern) => pattern.test(element.pathname));
    if (isFile || element.hasAttribute("download")) return { kind: "file", url: element.href };
  }
  const background = /url\("(https?:[^"]+)"\)/.exec(getComputedStyle(element).backgroundImage)?.[1];
  return background ? { kind: "image", url: background } : undefined;
}

export function shownFile(element: Element): string | null {
  if (element instanceof HTMLAnchorElement) {
    // Browsers ignore `download` on a link to another origin.
    const saves = element.hasAttribute("download") && element.origin === location.origin;
    return !saves && /^https?:/.test(element.href) && SHOWN_BY_BROWSERS.test(element.pathname) ? element.href : null;
  }
  return (element.closest("a[href], button, input, [role=button]") ? undefined : sourceOf(element)?.url) || null;
}

export function formsIn(core: Core, scope: Element, controls: Element[]): Form[] {
  const groups = new Map<Element | undefined, Element[]>();
  for (const control of controls) {
    const form =
      (control as HTMLInputElement).form ?? core.closest(control, (one) => one.matches('form, [role="form"]'));
    if ((!form && !control.matches(FIELDS)) || !(form === scope || core.contains(scope, control))) continue;
    const members = groups.get(form) ?? [];
    members.push(control);
    groups.set(form, members);
  }
  return [...groups].map(([form, members]) => {
    const ids = members.map(core.idOf);
    if (!form) return { controls: ids };
    const item = { ...core.describe(form), role: "form", name: core.nameOf(form, "form") };
    if (form.localName !== "form") return { item, controls: ids };
    // A field named "action" or "method" hides the form's property of that name.
    const action = URL.parse(form.getAttribute("action") ?? "", form.baseURI)?.href;
    return {
      item,
      method: /^(post|dialog)$/i.exec(form.getAttribute("method") ?? "")?.[0].toUpperCase() ?? "GET",
      action,
      controls: ids,
    };
  });
}
