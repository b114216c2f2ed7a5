import { distance } from "fastest-levenshtein";

/** The candidates most like `word`, best first; none if all are far off. */
export function nearest(word: string, candidates: Iterable<string>, limit = 1): string[] {
  const wanted = word.toLowerCase();
  return [...new Set(candidates)]
    .map((candidate) => ({ candidate, gap: gapBetween(wanted, candidate.toLowerCase()) }))
    .filter(({ gap }) => gap <= 0.5)
    .sort((a, b) => a.gap - b.gap)
    .slice(0, limit)
    .map(({ candidate }) => candidate);
}

function gapBetween(a: string, b: string): number {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  const gap = distance(a, b) / Math.max(long.length, 1);
  const isPart = short.length >= 3 && long.includes(short);
  const isShuffled = a.length === b.length && [...a].sort().join("") === [...b].sort().join("");
  return isPart || isShuffled ? gap / 2 : gap;
}

export function didYouMean(word: string, candidates: Iterable<string>): string {
  const [best] = nearest(word, candidates);
  return best ? ` Did you mean ${best}?` : "";
}
