export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The order of turns in a round. It shifts, so that a busy moment falls on every tool alike. */
export function rotated(items, steps) {
  return items.map((_, index) => items[(index + steps) % items.length]);
}

/** One result for each way of doing a row's work on a page, with the medians of its samples. */
export function medians(samples) {
  const groups = Map.groupBy(samples, ({ row, page, tool, way }) => JSON.stringify([row, page, tool, way]));
  return [...groups.values()].map((group) => ({
    ...group[0],
    ms: median(group.map(({ ms }) => ms)),
    tokens: median(group.map(({ tokens }) => tokens)),
  }));
}
