import type { PageName } from "./pages.ts";

/** Every row but `commands` is run with these. */
export interface Options {
  rows: string[];
  tools: string[];
  pages: PageName[];
  repeats: number;
  verbose?: boolean;
}

/** Yields 0, the round that warms up caches and compilers and is not counted, and then each counted round. */
export function* rounds(row: string, repeats: number): Generator<number> {
  for (let round = 0; round <= repeats; round++) {
    console.error(`${row}: ${round === 0 ? "warming up" : `round ${round} of ${repeats}`}`);
    yield round;
  }
}
