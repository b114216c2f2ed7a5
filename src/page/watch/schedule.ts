// A document numbers its timers and its animation frames in one row each, for the page's scripts and ours alike. A gap
// between two numbers of ours shows that the page has asked for one, with no need to patch anything.
import { RUNS_SCRIPTS } from "./watch.ts";

/** Frames that are hidden or off screen get no animation frames. */
const FRAME_WAIT_MS = 50;

class Tickets {
  pageTookOne = false;
  #last = 0;

  note(ticket: number): number {
    this.pageTookOne ||= ticket !== this.#last + 1;
    this.#last = ticket;
    return ticket;
  }
}

const timers = new Tickets();
const frames = new Tickets();
const nothing = (): void => {};

export function after(milliseconds: number, run: () => void): number {
  return timers.note(setTimeout(run, milliseconds));
}

/** Resolves after the tasks that are already waiting. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => after(0, resolve));
}

/** Resolves after the next frame, and after the tasks that were already waiting behind it. */
export function nextFrame(): Promise<void> {
  if (!RUNS_SCRIPTS) return Promise.resolve();
  return new Promise((resolve) => {
    const fallback = after(FRAME_WAIT_MS, resolve);
    const onFrame = (): void => {
      frames.pageTookOne = false;
      clearTimeout(fallback);
      after(0, resolve);
    };
    frames.note(requestAnimationFrame(onFrame));
  });
}

export function forgetTimers(): void {
  hasSetTimer();
  timers.pageTookOne = false;
}

/** Whether the page has set a timer since `forgetTimers`. */
export function hasSetTimer(): boolean {
  if (RUNS_SCRIPTS) clearTimeout(after(FRAME_WAIT_MS, nothing));
  return timers.pageTookOne;
}

/** Whether the page may have work waiting for the next frame. */
export function awaitsFrame(): boolean {
  cancelAnimationFrame(frames.note(requestAnimationFrame(nothing)));
  return frames.pageTookOne;
}

/** What `awaitsFrame` last found. Asking again makes the browser draw a frame, which would hold up input. */
export const awaitedFrame = (): boolean => frames.pageTookOne;
