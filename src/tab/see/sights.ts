// Spells the changes that a person sees and no line shows.
import { clip, count, quote } from "../../base/text.ts";
import type { Sight } from "../../contract/page/api.ts";
import type { Frame } from "./frame.ts";
import { roleAndName } from "./lines.ts";
import type { Refs } from "./refs.ts";

const MAX_TOLD = 4;
const SHOWN_NAME = 40;
const SHOWN_TEXT = 120;

export interface SightInFrame extends Sight {
  frame: Frame;
}

export function showSights(refs: Refs, sights: SightInFrame[]): string[] {
  const spell = ({ frame, item, words, text }: SightInFrame): string => {
    // An element that has a line goes by what that line calls it.
    const placed = item && frame.placed(item.id)?.item;
    const named = placed && (placed.name || !item.name || placed.kind !== "control") ? placed : item;
    const ref = named && !words.startsWith("disappeared") && refs.show({ frame, item: placed ?? named });
    const parts = [named && roleAndName(named, SHOWN_NAME), ref, words, text && quote(clip(text, SHOWN_TEXT))];
    return parts.filter(Boolean).join(" ");
  };
  const certain = sights.filter(({ isDoubt }) => !isDoubt);
  if (certain.length === 0) return sights.slice(0, 1).map((doubt) => `no change in the text, but ${spell(doubt)}`);
  const lines = certain.slice(0, MAX_TOLD).map((sight) => `~ ${spell(sight)}`);
  return certain.length > MAX_TOLD ? [...lines, `~ … ${count(certain.length - MAX_TOLD, "more change")}`] : lines;
}
