// Writes powers and formulas on one line, so that 10³ does not read as 103.
import { collapseSpace } from "./dom.ts";

/** Ordinals, footnotes and marks are raised too, and mean the same when they are not. */
const NO_POWER = /^\s*($|\[|(st|nd|rd|th|e|er|re|ème|o|a|TM|SM|[*†‡®™©°]+)\s*$)/;
const JOINERS: Record<string, string[]> = {
  mfrac: ["/"],
  msup: ["^"],
  mover: ["^"],
  msub: ["_"],
  munder: ["_"],
  msubsup: ["_", "^"],
  munderover: ["_", "^"],
};
const SEPARATORS: Record<string, string> = { mtable: "; ", mtr: ", " };

const grouped = (text: string): string => (/^([-−]?[\d.]+|\p{L}+|.|\([^()]*\))$/u.test(text) ? text : `(${text})`);

/** Gives undefined for raised text that is no power, or that holds a link. */
export function powerOf(raised: Element): string | undefined {
  const text = collapseSpace(raised.textContent);
  return NO_POWER.test(text) || raised.querySelector("a, button") ? undefined : `^${grouped(text)}`;
}

/** The author's TeX is the shortest form, and the one that models know best. */
export function formulaOf(math: Element): string {
  const tex =
    math.querySelector('annotation[encoding="application/x-tex"]')?.textContent ?? math.getAttribute("alttext");
  return `$${collapseSpace(tex ?? linear(math))}$`;
}

function linear(element: Element): string {
  const { localName: tag } = element;
  if (/^(annotation|mphantom)/.test(tag)) return "";
  if (!element.firstElementChild) return element.textContent.replace(/[\u2061-\u2064]/g, "").trim();
  const parts = [...element.children].map(linear);
  const joiners = JOINERS[tag];
  if (joiners) return parts.map((part, index) => (joiners[index - 1] ?? "") + grouped(part)).join("");
  if (tag === "msqrt") return `sqrt(${parts.join("")})`;
  if (tag === "mroot") return `${grouped(parts[0] ?? "")}^(1/${grouped(parts[1] ?? "")})`;
  // Side by side, 2 and a half must not become 21/2.
  const isApart = (index: number): boolean => element.children[index]?.localName === "mfrac" && parts.length > 1;
  return parts.map((part, index) => (isApart(index) ? `(${part})` : part)).join(SEPARATORS[tag] ?? "");
}
