// The stretches of a text that are to be hidden.

export const MASK = "***";

export interface Span {
  start: number;
  end: number;
  /** What takes its place, if that is not the plain mask. */
  mask?: string;
}

/** Where a snapshot carries a long text on to its next line. */
const LINE_JOINT = /"\n *"/g;

/** Spans that overlap are one place. */
export function hide(text: string, spans: Span[]): { text: string; places: number } {
  let [masked, cursor, places] = ["", 0, 0];
  for (const { start, end, mask = MASK } of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= cursor) {
      const joints = text.slice(start, end).match(LINE_JOINT) ?? [];
      masked += text.slice(cursor, start) + [mask, ...joints.map((joint) => joint + mask)].join("");
      places++;
    }
    cursor = Math.max(cursor, end);
  }
  return { text: masked + text.slice(cursor), places };
}
