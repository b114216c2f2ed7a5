// A last guess at what a control that shows only an icon is for.
import { collapseSpace, shadowRootOf } from "../dom.ts";
import { isLigature, ligatureWords } from "./glyphs.ts";
import { attributeText } from "./host-text.ts";

const MAX_PARTS = 12;
const MAX_TOOLTIP_LENGTH = 80;
const TOOLTIP_ATTRIBUTE = /^(data-)?([a-z]+-)*(tooltip|tip|title|tippy-content|mattooltip)(-content|-text|-title)?$/;
const ICON_ATTRIBUTES = ["data-icon", "data-lucide", "data-feather", "icon"];
const ICON_CLASS = /^(?:fa|bi|mdi|ri|ti|ph|pi|bx|ion|lucide|feather|[a-z-]*icons?)(?:--?|_+)(.+)$/i;
const PURPOSE_CLASS = /^(.+?)(?:--?|_)icon$/i;
const STYLE_MODIFIER = /^(fontSize|colou?r|size)[A-Z]/;
const MAX_ICON_WORDS = 4;
const MAX_PURPOSE_WORDS = 2;
/** Words in icon names that describe size, style or position rather than meaning. */
const FILLER = new Set(
  `icon icons ic svg img image btn button fa fw solid regular light thin duotone brands sharp outline outlined fill
  filled line round rounded bold xs sm md lg xl small medium large only spin pulse inverse white black dark primary
  secondary wrapper container has with is tabler default root inline px x2 el`.split(/\s+/),
);

export function iconHint(control: Element): string {
  const parts = partsOf(control);
  for (const source of [tooltip, hiddenLabel, iconName, imageName, purposeName]) {
    for (const part of parts) {
      const hint = source(part);
      if (hint) return hint;
    }
  }
  return "";
}

/** The control and its first few descendants, shallowest first. */
function partsOf(control: Element): Element[] {
  const parts = [control];
  for (const part of parts) {
    let child = (shadowRootOf(part) ?? part).firstElementChild;
    for (; child && parts.length < MAX_PARTS; child = child.nextElementSibling) {
      if (getComputedStyle(child).display !== "none") parts.push(child);
    }
  }
  return parts;
}

function tooltip(element: Element): string {
  for (const { name, value } of element.attributes) {
    const isProse = /\p{L}/u.test(value) && !/^(true|false|top|bottom|left|right)$|^[{<#]/.test(value);
    if (TOOLTIP_ATTRIBUTE.test(name) && isProse && value.length <= MAX_TOOLTIP_LENGTH) return collapseSpace(value);
  }
  return "";
}

/** What an `aria-hidden` icon would have been called. */
function hiddenLabel(element: Element): string {
  if (element instanceof SVGTitleElement) return collapseSpace(element.textContent ?? "");
  const text = element.firstChild instanceof Text && element.localName !== "textarea" ? element.firstChild.data : "";
  if (isLigature(text, getComputedStyle(element))) return ligatureWords(text);
  return collapseSpace(attributeText(element, "aria-label") || attributeText(element, "alt"));
}

function iconName(element: Element): string {
  // What comes before a colon is the icon's set, as in "mdi-light:home".
  const candidates = ICON_ATTRIBUTES.map((name) => attributeText(element, name).replace(/^.*:/, ""));
  if (element.localName.endsWith("-icon")) candidates.push(attributeText(element, "name"));
  if (element instanceof SVGUseElement) candidates.push(element.href.baseVal.split("#")[1] ?? "");
  if (element instanceof SVGElement)
    candidates.push(/(.+)Icon$/.exec(attributeText(element, "data-testid"))?.[1] ?? "");
  return firstMeaning([...candidates, ...classParts(element, ICON_CLASS)], MAX_ICON_WORDS);
}

/** "close-icon" says what it is for. "app-tree-list-icon" and "card__icon" say only which component it is in. */
function purposeName(element: Element): string {
  const names = classParts(element, PURPOSE_CLASS).filter((name) => !name.endsWith("_"));
  return firstMeaning(names, MAX_PURPOSE_WORDS);
}

function classParts(element: Element, pattern: RegExp): string[] {
  return [...element.classList].flatMap((name) => pattern.exec(name)?.[1] ?? []);
}

function firstMeaning(identifiers: string[], maxWords: number): string {
  const meanings = identifiers.filter((one) => !STYLE_MODIFIER.test(one)).map(meaningfulWords);
  return meanings.find(({ length }) => length > 0 && length <= maxWords)?.join(" ") ?? "";
}

function imageName(element: Element): string {
  if (element.localName !== "img" && element.localName !== "input") return "";
  const source = attributeText(element, "src");
  if (/^(data|blob):/i.test(source)) return "";
  const path = source.split(/[?#]/)[0] ?? "";
  return firstMeaning([/([^/.@]+)[^/]*\.\w+$/.exec(path.slice(path.lastIndexOf("/") + 1))?.[1] ?? ""], MAX_ICON_WORDS);
}

/** Turns "icon-arrowLeft_24" into "arrow left". Words with digits in them are sizes or hashes. */
function meaningfulWords(identifier: string): string[] {
  return identifier
    .split(/[-_:\s]+/)
    .filter((word) => /^[a-z]{1,24}$/i.test(word))
    .flatMap((word) => word.split(/(?<=[a-z])(?=[A-Z])/))
    .map((word) => word.toLowerCase())
    .filter((word) => !FILLER.has(word));
}
