// Decides how much of a page a look must go through, from why it is taken and what is already known.
import type { Extent } from "../../contract/page/api.ts";
import type { Frame } from "./frame.ts";

/** This is less than a frame, so what a page did within it could as well have come just after a new look. */
const A_MOMENT_MS = 10;
const JUST_NOW_MS = 300;

export interface LookPlan {
  extent: Extent;
  /** Where to look for closed shadow roots and click listeners, which takes the protocol. */
  discover?: "everywhere" | "new";
  /** The page starts watching for the effects of an action. */
  arms?: boolean;
  /** A look that armed the page a moment ago will do. */
  mayReuse?: boolean;
  /** Nobody is to be shown a new page, so a long one need not be gone through yet. */
  mayPutOff?: boolean;
  /** Documents are being replaced faster than they can be read, so the round trips of discovery are left out. */
  isHurried?: boolean;
}

const PLANS = {
  /** Only documents in which something has happened are gone through. */
  current: { extent: "if-active" },
  /** A step that follows another at once can use that one's last look. */
  recent: { extent: "if-active", mayReuse: true },
  "before-action": { extent: "if-active", arms: true, mayReuse: true },
  "after-action": { extent: "changes", arms: true, mayReuse: true },
  "after-quiet-action": { extent: "changes", arms: true, mayReuse: true, mayPutOff: true },
  /** Values and styles can change with no mutation, so the page is asked even if it seems still. */
  changes: { extent: "changes" },
  additions: { extent: "changes", discover: "new" },
  /** Something that was asked for has not been found. */
  search: { extent: "changes", discover: "everywhere" },
  /** The layout of everything may have changed. */
  relayout: { extent: "whole" },
  snapshot: { extent: "whole", discover: "everywhere" },
} satisfies Record<string, LookPlan>;

/** Why a look is taken. */
export type Intent = keyof typeof PLANS;

export class Freshness {
  readonly #armedAt = new Map<Frame, number>();
  #firstLookAt: number | undefined;
  #hasGrown = false;

  /** A document's first look misses nothing, so it is as good as a thorough one until the page has had input. */
  get isJustRead(): boolean {
    return this.#firstLookAt !== undefined && performance.now() - this.#firstLookAt < JUST_NOW_MS;
  }

  plan(intent: Intent): LookPlan {
    const plan: LookPlan = PLANS[intent];
    if (plan.extent === "if-active" || !this.#hasGrown) return plan;
    this.#hasGrown = false;
    return { discover: "new", ...plan };
  }

  /** Gives undefined if the frame need not be asked at all. */
  extentFor(frame: Frame, { extent, discover, mayReuse }: LookPlan): Extent | undefined {
    const { isRead, isResting, owner, latest } = frame;
    if (!isRead) return "whole";
    if (extent === "whole" || discover === "everywhere") return extent;
    const age = performance.now() - (this.#armedAt.get(frame) ?? -Infinity);
    if (mayReuse && !discover && age < A_MOMENT_MS) return undefined;
    if (!isResting || owner?.frame.latest?.focused === owner?.id) return extent;
    return latest?.hasControls && extent === "changes" ? "if-active" : undefined;
  }

  noteLook(frame: Frame, isArmed: boolean): void {
    if (isArmed) this.#armedAt.set(frame, performance.now());
    else this.#armedAt.delete(frame);
  }

  noteFirstLook(): void {
    this.#firstLookAt = performance.now();
  }

  /** Elements were added, so the next look at changes must also look for their shadow roots and listeners. */
  noteGrowth(): void {
    this.#hasGrown = true;
  }

  noteInput(): void {
    this.#firstLookAt = undefined;
  }

  /** No earlier look is to be reused. */
  expire(): void {
    this.#armedAt.clear();
  }
}
