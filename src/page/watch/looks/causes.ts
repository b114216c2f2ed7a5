// Works out which styles a changed attribute can account for. Any other difference is due to the pointer, the focus or
// an animation that was running anyway.
import { drawnParent, shadowRootOf } from "../../dom.ts";

/** Libraries keep the state of the pointer and the focus in classes and attributes that are named like this. */
export const POINTER_STATE = /hover|ripple|\bwaves?\b|focus(?![-_]?mode)|^data-(highlighted|pressed)$/i;
const POINTER_SELECTOR = /:(hover|focus|active)/;
const MAX_NEW_RULES = 100;
const DRAWS_PICTURE = /^(src|srcset|poster|d|points|href|xlink:href|viewBox|stroke-dash\w+)$/;
const STYLES_ITSELF = /^(hidden|open|width|height|dir|popover)$/;
const UNSEEN_PROPERTIES =
  /^(--|cursor|pointer-events|touch-action|z-index|will-change|transition|outline|caret|overflow|scroll|overscroll|position)|user-(select|drag)|tap-highlight/;
/** Stands for every property, where it cannot be known which. */
const ANY = "*";

interface Rule {
  selector: string;
  style: CSSStyleDeclaration;
}

export class Causes {
  /** These elements took or lost a style that a sketch does not hold, or that a hover style may be hiding. */
  readonly restyled = new Set<Element>();
  /** These are pictures or shapes that are drawn from other data now. */
  readonly redrawn = new Set<Element>();
  readonly #properties = new Map<Element, Set<string>>();
  readonly #rules = new Map<Node, { rules: Rule[]; isWhole: boolean }>();
  readonly #mentions = new Map<Rule[], Map<string, Rule[]>>();
  readonly #isMeasured: (property: string) => boolean;

  constructor(isMeasured: (property: string) => boolean) {
    this.#isMeasured = isMeasured;
  }

  /** The properties that may have changed on this element and on all inside it. */
  at(element: Element): Iterable<string> {
    return this.#properties.get(element) ?? [];
  }

  noteAttribute(element: Element, name: string, before: string | null): void {
    const now = element.getAttribute(name);
    if (now === before || POINTER_STATE.test(name)) return;
    if (name === "style") this.#noteInline(element, before ?? "", now ?? "");
    else if (name === "class") {
      const changed = differing((before ?? "").split(/\s+/), [...element.classList]);
      for (const token of changed) if (!POINTER_STATE.test(token)) this.noteSelector(element, `.${CSS.escape(token)}`);
    } else {
      if (DRAWS_PICTURE.test(name) && !element.matches("a, link, iframe")) this.redrawn.add(element);
      const isPresentational = element instanceof SVGElement && !/^(aria-|data-|tabindex)/.test(name);
      if (isPresentational || STYLES_ITSELF.test(name)) this.#add(element, [ANY]);
      else this.noteSelector(element, name === "disabled" ? ":disabled" : `[${name}`);
    }
  }

  /** `piece` is the part of a selector whose match with the element has changed. */
  noteSelector(element: Element, piece: string): void {
    for (const root of [element.getRootNode(), shadowRootOf(element) ?? []].flat()) {
      const { rules, isWhole } = this.#rulesOf(root as Document | ShadowRoot);
      if (!isWhole && piece.startsWith(".")) this.#add(element, [ANY]);
      for (const { selector, style } of this.#mentioning(rules, piece)) {
        const reachesSiblings = /[+~](?!=)/.test(selector);
        const around = selector.includes(":has(") ? document.documentElement : reachesSiblings && drawnParent(element);
        this.#add(around || element, style);
        if (piece.startsWith(".") && this.#escapesSketch(element, selector, style, piece)) this.restyled.add(element);
      }
    }
  }

  noteSheet({ cssRules }: CSSStyleSheet): void {
    for (const rule of Array.from(cssRules).slice(0, MAX_NEW_RULES)) {
      if (!(rule instanceof CSSStyleRule) || POINTER_SELECTOR.test(rule.selectorText)) continue;
      // A selector with a namespace cannot be queried.
      const matches = rule.selectorText.includes("|") ? [] : document.querySelectorAll(rule.selectorText);
      for (const element of matches) this.#add(element, rule.style);
    }
  }

  noteEffect(effect: KeyframeEffect): void {
    const names = effect.getKeyframes().flatMap(Object.keys);
    const properties = names.map((name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
    if (effect.target) this.#add(effect.target, properties);
  }

  #noteInline(element: Element, before: string, now: string): void {
    const declarations = (text: string): string[] => {
      const { style } = document.createElement("div");
      style.cssText = text;
      return Array.from(style, (property) => `${property}:${style.getPropertyValue(property)}`);
    };
    const properties = differing(declarations(before), declarations(now)).map((one) => one.split(":")[0] ?? "");
    this.#add(element, properties);
    if (properties.some((one) => !UNSEEN_PROPERTIES.test(one) && !this.#isMeasured(one))) this.restyled.add(element);
  }

  #escapesSketch(element: Element, selector: string, style: CSSStyleDeclaration, piece: string): boolean {
    const seen = [...style].filter((one) => !UNSEEN_PROPERTIES.test(one));
    if (seen.length === 0 || POINTER_SELECTOR.test(selector)) return false;
    const plain = selector.replace(/::?(before|after|marker)\b/g, "");
    if (plain === selector && seen.every(this.#isMeasured) && !element.matches(":hover")) return false;
    const loosened = plain.replaceAll(piece, ":where(*)");
    try {
      return element.matches(loosened) || element.querySelector(loosened)?.checkVisibility() === true;
    } catch {
      // The piece was also the start of another name, and what is left is no selector.
      return false;
    }
  }

  #add(element: Element, properties: Iterable<string>): void {
    const known = this.#properties.get(element) ?? new Set();
    for (const property of properties) known.add(property.startsWith("--") ? ANY : property);
    this.#properties.set(element, known);
  }

  #mentioning(rules: Rule[], piece: string): Rule[] {
    const byPiece = this.#mentions.get(rules) ?? new Map<string, Rule[]>();
    const mentions = ({ selector }: Rule): boolean =>
      selector.includes(piece) && selector.split(piece).some((rest, index) => index > 0 && !/^[\w\\-]/.test(rest));
    const found = byPiece.get(piece) ?? rules.filter(mentions);
    this.#mentions.set(rules, byPiece.set(piece, found));
    return found;
  }

  #rulesOf(root: Document | ShadowRoot): { rules: Rule[]; isWhole: boolean } {
    const known = this.#rules.get(root);
    if (known) return known;
    const found = { rules: [] as Rule[], isWhole: true };
    const collect = (holder: { cssRules: CSSRuleList }, outer = ""): void => {
      try {
        for (const rule of Array.from(holder.cssRules)) {
          const own = rule instanceof CSSStyleRule ? rule.selectorText : "&";
          const selector = outer ? own.replaceAll("&", `:is(${outer})`) : own;
          const { style } = rule as Partial<CSSStyleRule>;
          if (style && selector !== "&") found.rules.push({ selector, style });
          if (rule instanceof CSSImportRule && rule.styleSheet) collect(rule.styleSheet);
          else if ("cssRules" in rule) collect(rule as CSSGroupingRule, selector === "&" ? "" : selector);
        }
      } catch {
        // A style sheet from another origin cannot be read.
        found.isWhole = false;
      }
    };
    for (const sheet of root.styleSheets ?? []) collect(sheet);
    const adopted = root.adoptedStyleSheets ?? [];
    for (let index = 0; index < adopted.length; index++) collect(adopted[index] as CSSStyleSheet);
    this.#rules.set(root, found);
    return found;
  }
}

export function allows(properties: Set<string>, pattern: RegExp): boolean {
  return properties.has(ANY) || [...properties].some((property) => pattern.test(property));
}

function differing(before: string[], after: string[]): string[] {
  return [...before.filter((one) => one && !after.includes(one)), ...after.filter((one) => !before.includes(one))];
}
