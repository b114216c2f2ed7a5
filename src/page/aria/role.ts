// Runs for every element of a page, so it reads tags and attributes only, never styles.
import { referencedLabels } from "./labels.ts";
import { ARIA_ROLES, ROLE_BY_INPUT_TYPE, ROLE_BY_TAG, ROLE_SYNONYMS } from "./role-tables.ts";

const FOCUSABLE = "a[href], area[href], iframe, summary, [tabindex], :is(button, input, select, textarea):enabled";
const SECTIONS = "article, aside, nav, section, [role=article], [role=complementary], [role=navigation], [role=region]";
const SECTIONS_AND_MAIN = `${SECTIONS}, main, [role=main]`;

/** The element's ARIA role, or "" if it has none that says anything. */
export function roleOf(element: Element): string {
  if (!element.hasAttributes()) return implicitRole(element);
  const explicit = explicitRole(element);
  if (explicit === "generic") return "";
  if (explicit !== undefined && explicit !== "none") return explicit;
  if (isEditingHost(element)) return "textbox";
  return explicit === "none" && !element.matches(FOCUSABLE) ? "" : implicitRole(element);
}

function explicitRole(element: Element): string | undefined {
  const attribute = element.getAttribute("role");
  if (!attribute) return undefined;
  if (ARIA_ROLES.has(attribute)) return attribute;
  for (const token of attribute.toLowerCase().split(/\s+/)) {
    const role = ROLE_SYNONYMS.get(token) ?? token;
    if (ARIA_ROLES.has(role)) return role;
  }
  return undefined;
}

function isEditingHost(element: Element): boolean {
  if (!element.hasAttribute("contenteditable") || !(element instanceof HTMLElement)) return false;
  return element.isContentEditable && !element.parentElement?.isContentEditable;
}

function implicitRole(element: Element): string {
  const tag = element.localName;
  switch (tag) {
    case "div":
    case "span":
      return "";
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "li":
      return element.parentElement && explicitRole(element.parentElement) === "none" ? "" : "listitem";
    case "td":
    case "th":
    case "tr":
    case "thead":
    case "tbody":
    case "tfoot":
      return tablePartRole(element, tag);
    case "input":
      return element instanceof HTMLInputElement ? inputRole(element) : "";
    case "select":
      return element instanceof HTMLSelectElement && (element.multiple || element.size > 1) ? "listbox" : "combobox";
    case "img":
      return element.getAttribute("alt") === "" && !hasAriaName(element) ? "" : "img";
    case "svg":
      return hasAuthorName(element) || element.querySelector(":scope > title")?.textContent?.trim() ? "img" : "";
    case "header":
      return isInside(element, SECTIONS_AND_MAIN) ? "" : "banner";
    case "footer":
      return isInside(element, SECTIONS_AND_MAIN) ? "" : "contentinfo";
    case "aside":
      return isInside(element, SECTIONS) && !hasAuthorName(element) ? "" : "complementary";
    case "section":
      return hasAuthorName(element) ? "region" : "";
    default:
      return ROLE_BY_TAG.get(tag) ?? "";
  }
}

function inputRole(input: HTMLInputElement): string {
  const role = ROLE_BY_INPUT_TYPE.get(input.type) ?? "textbox";
  const suggests = input.hasAttribute("list") && /^(text|search|email|tel|url)$/.test(input.type) && input.list;
  return suggests ? "combobox" : role;
}

function tablePartRole(part: Element, tag: string): string {
  const table = part.closest("table");
  const tableRole = table ? explicitRole(table) : undefined;
  if (tableRole === "none") return "";
  if (tag === "td") return tableRole === "grid" || tableRole === "treegrid" ? "gridcell" : "cell";
  if (tag === "th") return headsRow(part) ? "rowheader" : "columnheader";
  return tag === "tr" ? "row" : "rowgroup";
}

function headsRow(header: Element): boolean {
  const scope = header.getAttribute("scope")?.toLowerCase();
  if (scope) return scope.startsWith("row");
  if (header.parentElement?.parentElement?.localName === "thead") return false;
  return (header.nextElementSibling ?? header.previousElementSibling)?.localName === "td";
}

function isInside(element: Element, selector: string): boolean {
  if (element.parentElement?.closest(selector)) return true;
  for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    if (root.host.closest(selector)) return true;
  }
  return false;
}

function hasAriaName(element: Element): boolean {
  return Boolean(element.getAttribute("aria-label")?.trim()) || referencedLabels(element).length > 0;
}

function hasAuthorName(element: Element): boolean {
  return hasAriaName(element) || Boolean(element.getAttribute("title")?.trim());
}
