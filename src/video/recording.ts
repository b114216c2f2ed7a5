// One session's video: whichever tab is current, at a steady rate, so that a second of it is a second of the session.
import { stat } from "node:fs/promises";
import type { ScreenFrame } from "../drivers/screencast.ts";
import { pointers } from "../tab/act/pointer.ts";
import type { Tab } from "../tab/tab.ts";
import type { TabSet } from "../tab/tab-set.ts";
import { Encoder, type Plan } from "./ffmpeg.ts";
import { drawPointer, fitted, type Size } from "./pointer-layer.ts";
import { GLIDE_MS, latestBy, PointerTrack } from "./pointer-track.ts";

export const MAX_MINUTES = 60;
const MAX_SIDE = 1920;
/** Past this much that ffmpeg has not taken, the last picture is repeated, which costs no memory. */
const MAX_BACKLOG_BYTES = 200_000_000;
/** The last action's effect stays on screen at least this long. */
const TAIL_MS = 500;

export interface Video extends Size {
  path: string;
  seconds: number;
  bytes: number;
  /** This says why the video ended, if that was before it was stopped. */
  cutShort?: string;
}

interface Subject {
  tabs: TabSet;
  /** While a tab may not be shown, the picture stands still. */
  mayShow(tab: Tab): boolean;
}

export class Recording {
  readonly plan: Plan;
  readonly finished: Promise<Video>;
  /** The agent has been told that the video ended by itself. */
  isAnnounced = false;
  readonly #subject: Subject;
  readonly #size: Size;
  readonly #encoder: Encoder;
  readonly #startedAt = performance.now();
  readonly #frames: (ScreenFrame & { at: number })[];
  readonly #track = new PointerTrack();
  readonly #timer: NodeJS.Timeout;
  readonly #forgetPointer: () => void;
  #watched: { tab: Tab; stop?: () => void } | undefined;
  #last: { frame: ScreenFrame; jpeg: Buffer; pointer: string; layer: Buffer } | undefined;
  #written = 0;
  #cutShort: string | undefined;
  #isOver = false;

  constructor(plan: Plan, subject: Subject, first: ScreenFrame) {
    const scale = Math.min(1, MAX_SIDE / Math.max(first.width, first.height));
    const even = (side: number): number => Math.round((side * scale) / 2) * 2;
    this.plan = plan;
    this.#subject = subject;
    this.#size = { width: even(first.width), height: even(first.height) };
    this.#frames = [{ ...first, at: 0 }];
    this.#encoder = new Encoder(plan, this.#size);
    this.#timer = setInterval(() => this.#tick(), 1000 / Math.max(plan.fps, 10));
    this.#forgetPointer = pointers.on("moved", ({ tab, point, isPress }) => {
      if (tab === subject.tabs.current) this.#track.add(this.elapsed, point, isPress);
    });
    this.finished = this.#encoder.finished
      .finally(() => this.stop())
      .then(async () => ({
        path: plan.path,
        ...this.#size,
        seconds: Number((this.#written / plan.fps).toFixed(1)),
        bytes: (await stat(plan.path)).size,
        cutShort: this.#cutShort,
      }));
    // A failure is reported to whoever stops the recording.
    this.finished.catch(() => {});
    this.#tick();
  }

  get elapsed(): number {
    return performance.now() - this.#startedAt;
  }

  get isOver(): boolean {
    return this.#isOver || !this.#subject.tabs.current;
  }

  stop(cutShort?: string): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#cutShort = this.#subject.tabs.current ? cutShort : "the last tab closed";
    clearInterval(this.#timer);
    this.#forgetPointer();
    this.#watched?.stop?.();
    this.#writeUpTo(this.elapsed + Math.max(TAIL_MS, 1000 / this.plan.fps));
    this.#encoder.end();
  }

  #tick(): void {
    if (this.isOver || this.elapsed > MAX_MINUTES * 60_000) {
      this.stop(`it reached the limit of ${MAX_MINUTES} minutes`);
      return;
    }
    this.#follow(this.#subject.tabs.requireCurrent());
    this.#writeUpTo(this.elapsed - GLIDE_MS);
  }

  #follow(tab: Tab): void {
    if (tab === this.#watched?.tab) return;
    this.#watched?.stop?.();
    const stop = tab.driver.screencast?.watch((frame) => {
      if (this.#subject.mayShow(tab)) this.#frames.push({ ...frame, at: this.elapsed });
    });
    this.#watched = { tab, stop };
  }

  #writeUpTo(time: number): void {
    for (; (this.#written * 1000) / this.plan.fps <= time; this.#written++) {
      const at = (this.#written * 1000) / this.plan.fps;
      const frame = latestBy(this.#frames, at);
      if (frame && this.#encoder.backlog < MAX_BACKLOG_BYTES) this.#compose(frame, at);
      if (this.#last) this.#encoder.add(this.#last.jpeg, this.#last.layer);
    }
  }

  #compose(frame: ScreenFrame, at: number): void {
    const [last, size, state] = [this.#last, this.#size, this.#track.at(at)];
    const placed = state && {
      ...fitted(state, frame, size),
      ripple: state.ripple && fitted(state.ripple, frame, size),
    };
    const pointer = JSON.stringify(placed ?? null);
    this.#last = {
      frame,
      pointer,
      jpeg: frame === last?.frame ? last.jpeg : Buffer.from(frame.jpeg, "base64"),
      layer: pointer === last?.pointer ? last.layer : drawPointer(size, placed),
    };
  }
}
