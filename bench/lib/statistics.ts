export interface Sample {
  row: string;
  page?: string;
  product?: string;
  tool: string;
  way?: string;
  ms: number;
  tokens: number;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The order of turns in a round. It shifts, so that a busy moment falls on every tool alike. */
export function rotated<Item>(items: Item[], steps: number): Item[] {
  const first = steps % items.length;
  return [...items.slice(first), ...items.slice(0, first)];
}

/** One result for each way of doing a row's work on a page, with the medians of its samples. */
export function medians<Kind extends Sample>(samples: Kind[]): Kind[] {
  const groups = Map.groupBy(samples, ({ row, page, tool, way }) => JSON.stringify([row, page, tool, way]));
  return [...groups.values()].map((group) => ({
    ...(group[0] as Kind),
    ms: median(group.map(({ ms }) => ms)),
    tokens: median(group.map(({ tokens }) => tokens)),
  }));
}
