// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to keep from a terminal
const UNSAFE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Spells out terminal escapes and bidi controls; newlines and tabs stay. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Whatever a page wrote goes through here, so that it cannot pose as a line of ours. */
export function quote(text: string): string {
  return JSON.stringify(text);
}

export function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

export function seconds(milliseconds: number): string {
  return `${Number((milliseconds / 1000).toFixed(1))} s`;
}

// Measured on snapshots of documentation and applications with o200k_base; bytes, so that CJK text counts for more.
const BYTES_PER_TOKEN = 3.3;

export function estimateTokens(text: string): number {
  return Buffer.byteLength(text) / BYTES_PER_TOKEN + 1;
}

/** How many of the first `lines` fit the budget. The first one always does, so that paging makes progress. */
export function linesWithin<Line>(lines: readonly Line[], budget: number, cost: (line: Line) => number): number {
  let spent = 0;
  const firstOver = lines.findIndex((line) => {
    spent += cost(line);
    return spent > budget;
  });
  return firstOver === -1 ? lines.length : Math.max(firstOver, 1);
}

/** The index at which each page of `lines` starts. */
export function pageStarts<Line>(lines: readonly Line[], budget: number, cost: (line: Line) => number): number[] {
  const starts = [0];
  let spent = 0;
  lines.forEach((line, index) => {
    const price = cost(line);
    if (spent > 0 && spent + price > budget) {
      starts.push(index);
      spent = 0;
    }
    spent += price;
  });
  return starts;
}
