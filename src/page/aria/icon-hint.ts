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
const MIN_CHROMA = 32;
const MAX_ICON_WORDS = 4;
const MAX_PURPOSE_WORDS = 2;
/** Words in icon names that describe size, style or position rather than meaning. */
const FILLER = new Set(
  `icon icons ic svg img image btn button fa fw solid regular light thin duotone brands sharp outline outlined fill
  filled line round rounded bold xs sm md lg xl small medium large only spin pulse inverse white black dark primary
  secondary wrapper container has with is tabler default root inline px x2 el`.split(/\s+/),
);

/** Any class or id may be about layout, so only those that hold one of these words are taken for a purpose. */
const ACTIONS = new Set(
  `add archive attach back bold bookmark cancel cart clear close collapse comment compose copy cut delete dismiss download
  edit expand export favorite favourite filter flag forward heart help import info italic like logout maximize menu
  minimize minus more mute next paste pause pin play plus prev previous print quote redo refresh reload remove reply
  retweet save search send settings share sort star stop strike submit trash underline undo upload zoom`.split(/\s+/),
);
/** Utility classes name a style. */
const UTILITY = /^(font|text|bg|cursor|border|fw|fst|ph|clear|print|not|animate)[-:]|:/;

export function iconHint(control: Element): string {
  const parts = partsOf(control);
  for (const source of [tooltip, hiddenLabel, iconName, imageName, purposeName, actionName, styleImageName]) {
    for (const part of parts) {
      const hint = source(part);
      if (hint) return hint;
    }
  }
  return control.firstElementChild || shadowRootOf(control) ? "" : colourOf(control);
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

function actionName(element: Element): string {
  const identifiers = [
    element.id,
    attributeText(element, "data-testid"),
    attributeText(element, "name"),
    ...element.classList,
  ];
  for (const words of identifiers.filter((one) => !UTILITY.test(one)).map(wordsOf)) {
    const meant = words.filter((word) => ACTIONS.has(word) || (!FILLER.has(word) && word.length > 2));
    if (meant.some((word) => ACTIONS.has(word)))
      return (meant.length > MAX_PURPOSE_WORDS ? meant.filter((word) => ACTIONS.has(word)) : meant).join(" ");
  }
  return "";
}

function styleImageName(element: Element): string {
  const { content, backgroundImage, maskImage } = getComputedStyle(element);
  const name = fileName(/url\("([^"]*)/.exec(`${content} ${maskImage} ${backgroundImage}`)?.[1] ?? "");
  return /sprite/.test(name) ? "" : name;
}

/** A swatch has nothing but its colour. Greys are those of any plain button. */
function colourOf(element: Element): string {
  const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(getComputedStyle(element).backgroundColor)?.slice(1).map(Number);
  if (!channels || Math.max(...channels) - Math.min(...channels) < MIN_CHROMA) return "";
  return `#${channels.map((one) => one.toString(16).padStart(2, "0")).join("")}`;
}

function classParts(element: Element, pattern: RegExp): string[] {
  return [...element.classList].flatMap((name) => pattern.exec(name)?.[1] ?? []);
}

function firstMeaning(identifiers: string[], maxWords: number): string {
  const meanings = identifiers.filter((one) => !STYLE_MODIFIER.test(one)).map(meaningfulWords);
  return meanings.find(({ length }) => length > 0 && length <= maxWords)?.join(" ") ?? "";
}

function imageName(element: Element): string {
  return element.localName === "img" || element.localName === "input" ? fileName(attributeText(element, "src")) : "";
}

function fileName(source: string): string {
  if (/^(data|blob):/i.test(source)) return "";
  const path = source.split(/[?#]/)[0] ?? "";
  return firstMeaning([/([^/.@]+)[^/]*\.\w+$/.exec(path.slice(path.lastIndexOf("/") + 1))?.[1] ?? ""], MAX_ICON_WORDS);
}

/** Turns "icon-arrowLeft_24" into "arrow left". */
const meaningfulWords = (identifier: string): string[] => wordsOf(identifier).filter((word) => !FILLER.has(word));

/** Words with digits in them are sizes or hashes. */
function wordsOf(identifier: string): string[] {
  return identifier
    .split(/[-_:\s]+/)
    .filter((word) => /^[a-z]{1,24}$/i.test(word))
    .flatMap((word) => word.split(/(?<=[a-z])(?=[A-Z])/))
    .map((word) => word.toLowerCase());
}
