// Reading a pseudo-element's style makes the browser compute it, even where there is none. On a large page it is
// far cheaper to ask the style sheets which elements could have one that holds text.
import { shadowRootOf } from "../dom.ts";

/** Selectors, filed under a class (".name") or tag that their subject must have, or else under "*". */
type RuleIndex = Map<string, Set<string>>;

/** Asking about one element costs as much as indexing this many rules. */
const RULES_PER_ELEMENT = 20;
const PSEUDOS = /::(before|after)\b/g;
const TEXTLESS_CONTENT = new Set(["", '""', "none", "normal"]);

let elementsAsked = 0;
let index: RuleIndex | undefined;
/** How many elements must be asked about before indexing pays; undefined until the sheets have been looked at. */
let indexAt: number | undefined;
let kept: { marks: unknown[]; index: RuleIndex | undefined } | undefined;

export function forgetPseudoRules(): void {
  index = indexAt = undefined;
}

/** False only if the element certainly has no text in `::before` or `::after`. */
export function mayGenerateText(element: Element): boolean {
  indexAt ??= reviewSheets();
  if (++elementsAsked >= indexAt) {
    kept ??= { marks: marksOfSheets(), index: indexDocument() };
    index = kept.index;
    indexAt = Number.POSITIVE_INFINITY;
    elementsAsked = 0;
  }
  if (!index || isStyledByShadowTree(element)) return true;
  if (matchesAny(element, index.get("*")) || matchesAny(element, index.get(element.localName))) return true;
  const classes = element.getAttribute("class");
  return classes?.split(/\s+/).some((name) => matchesAny(element, index?.get(`.${name}`))) ?? false;
}

function isStyledByShadowTree(element: Element): boolean {
  const parent = element.parentElement;
  return !parent || Boolean(shadowRootOf(element) ?? shadowRootOf(parent)) || element.getRootNode() !== document;
}

function matchesAny(element: Element, selectors: Set<string> | undefined): boolean {
  if (!selectors) return false;
  try {
    for (const selector of selectors) if (element.matches(selector)) return true;
    return false;
  } catch {
    // Some selectors, such as those with a namespace, are valid only inside their sheet.
    return true;
  }
}

/** Drops the kept index if it is outdated, and gives `indexAt`. */
function reviewSheets(): number {
  const marks = marksOfSheets();
  if (marks.length !== kept?.marks.length || marks.some((mark, at) => mark !== kept?.marks[at])) kept = undefined;
  return kept
    ? 0
    : marks.reduce<number>((sum, mark) => sum + (typeof mark === "number" ? mark : 0), 0) / RULES_PER_ELEMENT;
}

/** What changes when a sheet or a rule is added, removed or replaced. */
function marksOfSheets(sheets: CSSStyleSheet[] = [...document.styleSheets, ...document.adoptedStyleSheets]): unknown[] {
  return sheets.flatMap((sheet) => {
    try {
      const rules = sheet.cssRules;
      const imported: CSSStyleSheet[] = [];
      for (const rule of rules) {
        if (rule instanceof CSSImportRule) imported.push(...(rule.styleSheet ? [rule.styleSheet] : []));
        else if (!(rule instanceof CSSLayerStatementRule)) break;
      }
      return [sheet, rules.length, rules[rules.length - 1], ...marksOfSheets(imported)];
    } catch {
      return [sheet];
    }
  });
}

function indexDocument(): RuleIndex | undefined {
  const rules: RuleIndex = new Map();
  try {
    for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) addRules(rules, sheet.cssRules, "");
    return rules;
  } catch {
    // A sheet from another origin cannot be read, and could hold any rule.
    return undefined;
  }
}

function addRules(into: RuleIndex, rules: CSSRuleList, parentSelector: string, scoped = false): void {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) addRules(into, rule.styleSheet.cssRules, "");
      continue;
    }
    let selector = parentSelector;
    if (rule instanceof CSSStyleRule) {
      selector = parentSelector ? rule.selectorText.replaceAll("&", () => `:is(${parentSelector})`) : rule.selectorText;
    }
    if (selector.search(PSEUDOS) >= 0 && setsText(rule)) {
      // A scoped selector means something else outside its scope, so only its subject is checked.
      const originating = scoped ? "*" : selector.replace(PSEUDOS, ":where(*)");
      for (const key of subjectKeys(selector)) into.set(key, (into.get(key) ?? new Set<string>()).add(originating));
    }
    if (rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) {
      addRules(into, rule.cssRules, selector, scoped || "start" in rule);
    }
  }
}

function setsText(rule: CSSRule): boolean {
  return "style" in rule && !TEXTLESS_CONTENT.has((rule.style as CSSStyleDeclaration).getPropertyValue("content"));
}

function subjectKeys(selectorList: string): string[] {
  if (selectorList.includes("\\")) return ["*"];
  let flat = selectorList.replace(/"[^"]*"/g, "").replace(/\[[^\]]*\]/g, "[]");
  while (/\([^()]*\)/.test(flat)) flat = flat.replace(/\([^()]*\)/g, "");
  return flat
    .split(",")
    .filter((selector) => selector.search(PSEUDOS) >= 0)
    .map((selector) => {
      const subject = selector.split(/[ >+~|]/).at(-1) ?? "";
      return /\.[^.#:[&]+/.exec(subject)?.[0] ?? /^[a-z][^.#:[&]*/.exec(subject)?.[0] ?? "*";
    });
}
