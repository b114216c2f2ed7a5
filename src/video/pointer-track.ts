// Where the pointer is drawn at each moment. An agent's pointer jumps, and the eye needs to see it travel.
import type { Point } from "../contract/page/api.ts";

/** The pointer sets off this long before it is due, so a video has to run at least this far behind. */
export const GLIDE_MS = 300;
const RIPPLE_MS = 500;

export interface PointerState extends Point {
  /** The last press spreads as its age goes from 0 to 1. */
  ripple?: Point & { age: number };
}

interface Stop extends Point {
  at: number;
}

export class PointerTrack {
  readonly #stops: Stop[] = [];
  readonly #presses: Stop[] = [];

  add(at: number, point: Point, isPress: boolean): void {
    this.#stops.push({ ...point, at });
    if (isPress) this.#presses.push({ ...point, at });
  }

  /** Gives undefined until the pointer is first used. Times must not go back. */
  at(time: number): PointerState | undefined {
    const [from, to] = [latestBy(this.#stops, time), this.#stops[1]];
    if (!from) return undefined;
    const press = latestBy(this.#presses, time);
    const isRippling = press && time - press.at < RIPPLE_MS;
    const ripple = isRippling ? { x: press.x, y: press.y, age: (time - press.at) / RIPPLE_MS } : undefined;
    if (!to) return { x: from.x, y: from.y, ripple };
    const setsOff = Math.max(from.at, to.at - GLIDE_MS);
    const share = Math.max(time - setsOff, 0) / (to.at - setsOff);
    const eased = share * share * (3 - 2 * share);
    return { x: from.x + (to.x - from.x) * eased, y: from.y + (to.y - from.y) * eased, ripple };
  }
}

/** Gives the last entry that is due by then, which is left at the head of the queue. */
export function latestBy<Entry extends { at: number }>(queue: Entry[], time: number): Entry | undefined {
  while (queue[1] && queue[1].at <= time) queue.shift();
  return queue[0] && queue[0].at <= time ? queue[0] : undefined;
}
