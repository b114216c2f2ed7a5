// Undoes the escapes of JSON, scripts, Markdown, addresses and HTML, so that one search finds a value in any of them.
import { decodeHTMLStrict } from "entities/decode";
import type { Span } from "./spans.ts";

/** JSON in a JSON string, in an attribute, in our own quotes. */
const MAX_DEPTH = 5;
const ESCAPE =
  /\\(?:u\{?([\da-f]{4,5})\}|u([\da-f]{4})|x([\da-f]{2})|([nrt!-/:-@[-`{-~]))|%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}|%u[\da-f]{4}|%[89a-f][\da-f]|&#?\w{2,31};/gi;
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

export interface Layer {
  text: string;
  /** Where a span of this layer stands in the text that was given. */
  locate(span: Span): Span;
}

/** The text as it is, and then with one more level of escapes undone, for as long as there are any. */
export function layersOf(text: string): Layer[] {
  const layers: Layer[] = [];
  let layer: Layer | undefined = { text, locate: (span) => span };
  while (layer) layer = layers.push(layer) <= MAX_DEPTH ? peel(layer) : undefined;
  return layers;
}

/** With one level of escapes undone. */
export function unescaped(text: string): string {
  return text.replace(ESCAPE, (...match) => characterOf(match));
}

function peel(outer: Layer): Layer | undefined {
  if (!/[\\%&]/.test(outer.text)) return undefined;
  // For each escape: where its character ends in the new text, and how much shorter that text is from there on.
  const ends: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = outer.text.replace(ESCAPE, (...match) => {
    const [written, character] = [match[0], characterOf(match)];
    if (character === written) return written;
    shift += written.length - character.length;
    ends.push(match[5] + written.length - shift);
    shifts.push(shift);
    return character;
  });
  if (ends.length === 0) return undefined;
  const outerOffset = (offset: number): number => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return offset + (shifts[low - 1] ?? 0);
  };
  // A mask with quotes would break the string that it is in.
  return { text, locate: ({ start, end }) => outer.locate({ start: outerOffset(start), end: outerOffset(end) }) };
}

function characterOf([written = "", point, unit, byte, plain]: (string | undefined)[]): string {
  const hex = point ?? unit ?? byte;
  if (hex) return String.fromCodePoint(Number.parseInt(hex, 16));
  if (plain) return CONTROLS[plain] ?? (/[NRT]/.test(plain) ? written : plain);
  if (written.startsWith("&")) return decodeHTMLStrict(written);
  // A lone byte, or %u and four digits, is from `escape` or from a form in Latin-1.
  const lone = /^%u?([\da-f]+)$/i.exec(written)?.[1];
  return lone
    ? String.fromCharCode(Number.parseInt(lone, 16))
    : Buffer.from(written.replaceAll("%", ""), "hex").toString();
}
