// Finds the values in a list of cookies, such as `document.cookie`. The same `page=2` in an address is left alone.
import { captured, matchesOf } from "./members.ts";
import { MASK, type Span } from "./spans.ts";

const MAX_PAIRS = 5000;
const PAIR = /(?<![^\s"'`>:])([^\s=;"'`<>:]{1,200})=([^\s;"'`<\\]+)/dg;

export class CookieLists {
  readonly #pairs = new Set<string>();
  /** Each page's whole list, where that is one cookie. */
  readonly #lone = new Set<string>();

  add(name: string, value: string, isAlone: boolean): void {
    for (const pairs of isAlone ? [this.#pairs, this.#lone] : [this.#pairs]) {
      pairs.add(`${name}=${value}`);
      if (pairs.size > MAX_PAIRS) pairs.delete(pairs.values().next().value as string);
    }
  }

  find(text: string): Span[] {
    if (this.#pairs.size === 0 || !text.includes("=")) return [];
    const known = matchesOf(PAIR, text).filter(([pair]) => this.#pairs.has(pair) || pair.endsWith(`=${MASK}`));
    const spans = known.map((match) => ({ ...captured(match, 2), from: match.index, pair: match[0] }));
    return spans.filter(({ from, end, pair, value }, index) => {
      const joins = (left?: number, right?: number): boolean =>
        left !== undefined && right === left + 2 && text.startsWith("; ", left);
      const isInList = joins(spans[index - 1]?.end, from) || joins(end, spans[index + 1]?.from);
      const isLabelled = /cookies?\W{1,4}$/i.test(text.slice(Math.max(from - 12, 0), from));
      return value !== MASK && (isInList || isLabelled || (pair === text && this.#lone.has(pair)));
    });
  }
}
