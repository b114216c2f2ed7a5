import { clip, quote } from "../base/text.ts";
import type { Culprit } from "../contract/page/modules/layout.ts";
import type { Frame } from "../tab/see/frame.ts";
import { asShown } from "../tab/see/locate.ts";
import type { Turn } from "../tab/turn.ts";

/** Its label and ref, and the id or classes to look for in the source. */
export function nameCulprit(turn: Turn, frame: Frame, { item, selector }: Culprit): string {
  const label = turn.label(asShown(frame, item));
  return /[#.]/.test(selector) ? `${label} ${quote(clip(selector, 60))}` : label;
}
