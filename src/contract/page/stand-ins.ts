import type { PageModule, Point } from "./api.ts";

/** What the in-page script does for a driver whose protocol cannot. */
export interface StandIns {
  /** Types into whatever has the focus, in one go. */
  insertText(text: string): void;
  /** Takes over the drag that the next press may start. */
  expectDrag(): void;
  /** Moves what is being dragged, if anything is, and drops it if asked. False if nothing took the drop. */
  carryDrag(point: Point, drop: boolean): boolean;
  /** The nearest points in the viewport. */
  keepInside(points: Point[]): Point[];
  /** Adopts these closed roots and the elements that have a press handler, and gives the elements that may hide a root. */
  explore(...roots: unknown[]): unknown[];
}

/** Part of the main script, whose state it changes. */
export const STAND_INS: PageModule<StandIns> = { name: "stand-ins" };
