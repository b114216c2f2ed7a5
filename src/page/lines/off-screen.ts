// Tells whether a block is off screen. In a long list, that needs no measuring while the list's layout stands.
import type { Damage } from "../watch/watch.ts";

const LONG_LIST = 100;

interface Span {
  top: number;
  bottom: number;
}

/** Where a list's children were when they were off screen, from the top of its content. */
interface Layout {
  size: string;
  spans: WeakMap<Element, Span>;
}

const layouts = new WeakMap<Element, Layout>();

export type OffScreenTest = (child: Element) => boolean;

/** A block with no height is not, as CSS alone may have just hidden it. */
export function isOffScreen(block: Element): boolean {
  return liesOutside(block.getBoundingClientRect(), 0, innerHeight);
}

function liesOutside({ top, bottom }: Span, start: number, end: number): boolean {
  return bottom > top && (bottom <= start || top >= end);
}

export function offScreenTestIn(parent: Element, damage: Damage): OffScreenTest {
  if (parent.childElementCount < LONG_LIST) return isOffScreen;
  const { top, width, height } = parent.getBoundingClientRect();
  if (height === 0) return isOffScreen;
  const size = `${width} ${Math.round(height)} ${parent.scrollHeight}`;
  const known = layouts.get(parent);
  const layout = known?.size === size && !damage.reordered.has(parent) ? known : { size, spans: new WeakMap() };
  layouts.set(parent, layout);
  const start = parent.scrollTop - top;
  const end = start + innerHeight;
  return (child) => {
    const earlier = layout.spans.get(child);
    if (earlier && liesOutside(earlier, start, end)) return true;
    const box = child.getBoundingClientRect();
    const span = { top: box.top + start, bottom: box.bottom + start };
    const isOutside = liesOutside(span, start, end);
    if (isOutside) layout.spans.set(child, span);
    else layout.spans.delete(child);
    return isOutside;
  };
}

/** For a list that is being walked whole, after which nothing is known of where its children are. */
export function forgetLayout(parent: Element): void {
  layouts.delete(parent);
}
