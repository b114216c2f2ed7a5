// Notes how the elements on screen look, so that an action's changes to that can be told afterwards.
import { childElements, drawnChildren, shadowRootOf } from "../../dom.ts";
import { overlap, viewportBox } from "../../geometry.ts";

const MAX_ELEMENTS = 1000;
/** A longer list is taken to run down the page, and is searched for the part on screen. */
const LISTED_CHILDREN = 100;
/** A page often appends its floating parts to a long body. */
const LAST_CHILDREN = 10;
const MAX_GLYPHS = 40;

const FACETS = [
  "background-color",
  "background-image",
  "color",
  "border-bottom-color",
  "border-bottom-width",
  "box-shadow",
  "outline-style",
  "outline-color",
  "font-weight",
  "font-style",
  "text-decoration-line",
  "opacity",
  "visibility",
  "transform",
] as const;
const SHAPE_FACETS = ["fill", "stroke"] as const;

export type Facet = (typeof FACETS)[number] | (typeof SHAPE_FACETS)[number];
export type Style = Partial<Record<Facet, string>>;

export interface Sketch {
  element: Element;
  box: DOMRect;
  style: Style;
  /** What a childless element shows. Lines leave out text that is only an icon. */
  text?: string;
  children: Sketch[];
}

export interface Survey {
  root: Sketch | undefined;
  /** Transparent elements have a style here, and no sketch. */
  styles: Map<Element, Style>;
  /** These draw what no style tells. */
  media: Element[];
  /** It was cut short, so an element that it lacks may still be on screen. */
  isPartial: boolean;
}

interface Options {
  /** Styles are taken from here, unless they are in or after a `restyled` element. */
  known?: Map<Element, Style>;
  restyled?: Set<Element>;
  /** This element and those around it are sketched however full the screen is. */
  target?: Element;
}

export function surveyScreen({ known, restyled, target }: Options): Survey {
  const survey: Survey = { root: undefined, styles: new Map(), media: [], isPartial: false };
  const screen = viewportBox();
  const ends = transitionEnds();

  function sketch(element: Element, isRestyled: boolean): Sketch | undefined {
    if (survey.styles.size >= MAX_ELEMENTS && !(target && element.contains(target))) {
      survey.isPartial = true;
      return undefined;
    }
    const box = element.getBoundingClientRect();
    const isFlat = box.width === 0 || box.height === 0;
    if (isFlat ? !isLaidOut(element) : !overlap(box, screen) && !spillsOnScreen(element, box)) return undefined;
    const style = (!isRestyled && known?.get(element)) || { ...styleOf(element), ...ends.get(element) };
    survey.styles.set(element, style);
    if (style.opacity === "0" || style.visibility === "hidden") return undefined;
    if (!isFlat && (element instanceof HTMLCanvasElement || element instanceof HTMLMediaElement))
      survey.media.push(element);

    let isAffected = isRestyled;
    const children = nearScreen(element).flatMap((child) => {
      isAffected ||= restyled?.has(child) ?? false;
      return sketch(child, isAffected) ?? [];
    });
    const isIcon = !element.firstElementChild && box.width < 100;
    return { element, box, style, children, text: isIcon ? element.textContent.slice(0, MAX_GLYPHS) : undefined };
  }

  const root = document.documentElement;
  survey.root = root ? sketch(root, restyled?.has(root) ?? false) : undefined;
  return survey;
}

/** A style sheet that loads, or an emulated colour scheme, restyles a page with no mutation. */
export function hasOtherTheme({ styles }: Survey): boolean {
  return [document.documentElement, document.body].some((element) => {
    const known = styles.get(element);
    const now = known && getComputedStyle(element);
    return now && (now.color !== known.color || now.backgroundColor !== known["background-color"]);
  });
}

function isLaidOut(element: Element): boolean {
  return element.checkVisibility() || getComputedStyle(element).display === "contents";
}

function spillsOnScreen(element: Element, { top }: DOMRect): boolean {
  return top < 0 && top + element.scrollHeight > 0;
}

function styleOf(element: Element): Style {
  const computed = getComputedStyle(element);
  const style: Style = {};
  for (const facet of FACETS) style[facet] = computed.getPropertyValue(facet);
  if (element instanceof SVGElement) for (const facet of SHAPE_FACETS) style[facet] = computed.getPropertyValue(facet);
  return style;
}

/** Nobody waits for a colour to fade, so the one that it is fading to counts. */
export function transitionEnds(): Map<Element, Style> {
  const ends = new Map<Element, Style>();
  for (const animation of document.getAnimations()) {
    const { effect } = animation;
    if (!(animation instanceof CSSTransition && effect instanceof KeyframeEffect)) continue;
    const { transitionProperty: property } = animation;
    if (!effect.target || effect.pseudoElement || !/color|fill|stroke|shadow|opacity/.test(property)) continue;
    const end = effect.getKeyframes().at(-1)?.[property.replace(/-(.)/g, (_, letter) => letter.toUpperCase())];
    ends.set(effect.target, { ...ends.get(effect.target), [property]: String(end) });
  }
  return ends;
}

function nearScreen(parent: Element): Element[] {
  if (shadowRootOf(parent) || parent instanceof HTMLSlotElement)
    return drawnChildren(parent).filter((child) => child instanceof Element);
  const total = parent.childElementCount;
  if (total <= LISTED_CHILDREN || parent instanceof SVGElement || parent instanceof HTMLFormElement)
    return childElements(parent);
  const { children } = parent;
  const firstWhere = (isPast: (box: DOMRect) => boolean): number => {
    let [low, high] = [0, total];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isPast((children[middle] as Element).getBoundingClientRect())) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const start = firstWhere(({ bottom, height }) => bottom > 0 || height === 0);
  const end = firstWhere(({ top }) => top > innerHeight);
  const slice = (from: number, to: number): Element[] =>
    Array.from({ length: Math.max(to - from, 0) }, (_, index) => children[from + index] as Element);
  return [...slice(start, end), ...slice(Math.max(end, total - LAST_CHILDREN), total)];
}
