import type { Core } from "../../core.ts";

/** The link is never put in the page, so the page cannot see it. */
export function startDownload(href: string): void {
  const link = document.createElementNS("http://www.w3.org/1999/xhtml", "a") as HTMLAnchorElement;
  Object.assign(link, { href, download: "", referrerPolicy: "no-referrer" }).click();
}

/** The document as it is now, with its shadow roots, in a form that reads the same from a file. */
export function html(core: Core): string {
  const root = document.documentElement;
  const shadowRoots = core.allRoots().filter((one) => one instanceof ShadowRoot);
  const inert = document.implementation.createHTMLDocument();
  const base = Object.assign(inert.createElement("base"), { href: document.baseURI });
  const preamble = `<meta charset="utf-8">${/^https?:/.test(document.baseURI) ? base.outerHTML : ""}`;
  const inside = root.getHTML({ shadowRoots }).replace(/^(\s*<head(\s[^>]*)?>)?/, (head) => head + preamble);
  const doctype = document.doctype ? `${new XMLSerializer().serializeToString(document.doctype)}\n` : "";
  return doctype + inert.importNode(root).outerHTML.replace(/<\/[^<]+>$/, (end) => inside + end);
}

/** A loop, because `Uint8Array.from` takes seconds over some megabytes. */
export function fromBase64(encoded: string): Uint8Array<ArrayBuffer> {
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
