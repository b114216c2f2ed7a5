// What a document has set going. The timer script sees it in the page's world, and tells the in-page script.

/** The two worlds share only the DOM, so they talk through events on the window. */
export const WORK_EVENTS = {
  /** Its detail is the time from which work is wanted, and `answer` carries the `Scheduled` work as JSON. */
  ask: "tiller-ask",
  answer: "tiller-answer",
  /** It is cancelled if the running code comes of a repeating timer that began before the time in its detail. */
  probe: "tiller-probe",
};

/** A browser reports a request within this long of the call that made it. */
export const CALL_LAG_MS = 500;

/** Tells a document which action is asking. The two clocks may differ, so the start is given as an age. */
export interface ActionTime {
  id: number;
  age: number;
}

export interface PendingTimer {
  id: number;
  /** A hash of its delay and of the stack that set it. */
  site: number;
  delay: number;
  dueIn: number;
  /** How often the same loop has run before. */
  round: number;
  isInterval: boolean;
  /** It is an interval that has run already. */
  hasRun: boolean;
  /** A handler of input set it. */
  isByInput: boolean;
}

/**
 * Work that the page has handed to something whose end no event reports. A `task` comes back at once, and a `job`
 * takes a worker, the disk or the browser a while.
 */
export type Handoff = "task" | "job" | "socket" | "request";

export interface RequestCall {
  /** By the browser's wall clock. */
  at: number;
  /** Absent if neither a timer nor input made the call. */
  by?: "action" | "page";
}

export interface Scheduled {
  timers: PendingTimer[];
  /** How long ago the action last made each kind. */
  handoffs: Partial<Record<Handoff, number>>;
  /** The calls of `fetch` and `XMLHttpRequest`, whoever made them, whose requests may have begun during the action. */
  calls: RequestCall[];
  /** The addresses of the responses whose bodies the page has begun to read. */
  read: string[];
  /** When the action last queued a task, unless the page was queueing them all along. */
  lastTaskAt?: number;
  /** The time left on a timer that the page set while it loaded, and that may be what starts it. */
  startsIn?: number;
}

export interface Work {
  /** Absent in a document that was there before the timer script. */
  scheduled?: Scheduled;
  /** The page has set a timer during the action, which is all that is known without the script. */
  hasTimer: boolean;
  /** The action ended with typing. */
  hasTyped: boolean;
  /** The action followed a link, sent a form or opened a picker, and the browser has yet to say what came of it. */
  hasActivated: boolean;
  /** The action started a chain of animation frames that is still going. */
  isDrawing: boolean;
  /** The action started a chain of tasks that is still going, as a framework does that renders in slices. */
  isSlicing: boolean;
  /** The action brought up an endless animation. */
  isSpinning: boolean;
  /** An empty ornament, such as a ripple, is being animated. */
  hasOrnament?: boolean;
  /** A clock or a ticker changed the document during the action. */
  isTicking: boolean;
}
