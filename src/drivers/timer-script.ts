// The one script that Tiller puts among the page's own. It notes which timers are set, and what set them.
import {
  CALL_LAG_MS,
  type Handoff,
  type PendingTimer,
  type RequestCall,
  type Scheduled,
  WORK_EVENTS,
} from "../contract/page/work.ts";
import { PROMPT_SCRIPT } from "./prompt-script.ts";

/** The calls that start work with no event to show for it, by the global that has them. */
const HANDOFFS: Record<Handoff, Record<string, string>> = {
  request: { window: "fetch", XMLHttpRequest: "send" },
  socket: { WebSocket: "send" },
  task: { window: "requestIdleCallback", MessagePort: "postMessage", Scheduler: "postTask yield" },
  job: {
    Blob: "arrayBuffer text",
    BroadcastChannel: "postMessage",
    CacheStorage: "match open",
    Clipboard: "read readText write writeText",
    Element: "requestFullscreen",
    FileReader: "readAsArrayBuffer readAsDataURL readAsText",
    Geolocation: "getCurrentPosition",
    History: "back forward go",
    HTMLCanvasElement: "toBlob",
    HTMLElement: "click",
    HTMLInputElement: "showPicker",
    HTMLMediaElement: "play",
    IDBDatabase: "transaction",
    IDBFactory: "open",
    ServiceWorker: "postMessage",
    SubtleCrypto: "decrypt deriveBits deriveKey digest encrypt generateKey sign verify",
    Worker: "postMessage",
  },
};

type Callable = (...args: unknown[]) => unknown;
type Methods = Record<string, Callable | undefined>;

interface Cause {
  /** When the chain of timers that it belongs to began. */
  origin: number;
  round: number;
}

interface Timer extends Cause, Pick<PendingTimer, "site" | "delay" | "isInterval" | "hasRun" | "isByInput"> {
  source: string;
  dueAt: number;
  /** The shortest time that its loop has taken from running one timer to setting the next. */
  gap?: number;
}

/** The latest run of a call site's timers. */
interface Run extends Cause, Pick<Timer, "gap"> {
  at: number;
  /** The timer that goes on with the loop, once there is one. */
  nextId: number;
}

interface Note extends Cause {
  at: number;
  wallTime: number;
  /** A timer or input made the call. Nothing tells what led to any other. */
  isTraced: boolean;
}

/** It is sent as source, so it uses nothing from outside itself. */
function watchTimers(events: typeof WORK_EVENTS, handoffs: typeof HANDOFFS, callLag: number): void {
  const INPUT = /^(pointer|mouse|key|touch|drag|focus)|click$|input$|^(change|submit|scroll|wheel|paste|drop|blur)$/;
  /** The promises that a timer resolves count as its work up to this depth. */
  const MICROTASK_HOPS = 32;
  /** A shorter timer only defers a call, and everything on a page may share its stack. */
  const LEAST_LOOP_MS = 10;
  const STACKS_A_SECOND = 100;
  const STACK_DEPTH = 32;
  const KEPT = 100;
  const STARTUP_MS = 5000;
  /** A callback that sets a timer itself, or only ends a pause, is more likely the first round of a loop. */
  const MAY_LOOP = /setTimeout|\[native code\]/;
  const BUSY_BEFORE_MS = 250;

  const window = globalThis as unknown as EventTarget & {
    event?: Event;
    matchMedia(query: string): { matches: boolean };
  };
  // In a sandbox without scripts, the browser would log an error each time that a listener of ours was due.
  if (window.matchMedia("(scripting: none)").matches) return;
  const globals = globalThis as unknown as Methods;
  // The page may replace any of these later, as a fake clock does.
  const { Proxy: NativeProxy, Error: NativeError, CustomEvent: NativeEvent } = globalThis;
  const { apply, set: setProperty } = Reflect;
  const { stringify } = JSON;
  const { toString: sourceOf } = Function.prototype;
  const now = performance.now.bind(performance);
  const wallTime = Date.now;
  const dispatch = window.dispatchEvent.bind(window);

  const pending = new Map<number, Timer>();
  const lastRuns = new Map<number, Run>();
  const notes: Record<Handoff, Note[]> = { request: [], socket: [], task: [], job: [] };
  const reads: { at: number; url: unknown }[] = [];
  const stacks = { second: 0, taken: 0 };
  let running: (Cause & { source: string }) | undefined;
  let firstInputAt = Number.POSITIVE_INFINITY;
  let inputAt = 0;
  let tasksSince = 0;

  const isInInput = (): boolean => INPUT.test(window.event?.type ?? "");

  function keep<Entry>(log: Entry[], entry: Entry): void {
    if (log.push(entry) > KEPT) log.shift();
  }

  /** Looking the trap up runs `before`. There is no trap, so no frame of ours is on the stack during the call. */
  const announcing = (target: Callable, before: () => void): Callable =>
    new NativeProxy(target, {
      get apply() {
        before();
        return undefined;
      },
    });

  /** A library's own frames can fill a stack of the usual depth. */
  function deepStack(): string | undefined {
    const usual = NativeError.stackTraceLimit;
    const isRaised = typeof usual === "number" && setProperty(NativeError, "stackTraceLimit", STACK_DEPTH);
    const { stack } = new NativeError();
    if (isRaised) NativeError.stackTraceLimit = usual;
    return stack;
  }

  function siteOf(source: string, delay: number): number {
    const second = Math.floor(now() / 1000);
    if (stacks.second !== second) Object.assign(stacks, { second, taken: 0 });
    // Reading a stack is slow, and would call the page's own formatter.
    const takesStack = delay >= LEAST_LOOP_MS && !NativeError.prepareStackTrace && stacks.taken++ < STACKS_A_SECOND;
    const text = (takesStack && deepStack()) || source.slice(0, 200);
    let hash = delay;
    for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
    return hash;
  }

  function causeOf(site: number, source: string, delay: number): Cause & { gap?: number } {
    const last = lastRuns.get(site);
    if (running) {
      const before = last?.origin === running.origin ? last : running.source === source ? running : undefined;
      return { origin: running.origin, round: before ? before.round + 1 : 0 };
    }
    // A loop that goes through a request or a render sets its next timer from outside the last. It is still the
    // same loop, unless input came after that timer was to be expected.
    const isOpenLoop = last && delay >= LEAST_LOOP_MS && !pending.has(last.nextId);
    if (!isOpenLoop || isInInput() || inputAt > last.at + (last.gap ?? 0)) return { origin: now(), round: 0 };
    const gap = now() - last.at;
    return { origin: last.origin, round: last.round + 1, gap: Math.min(gap, last.gap ?? gap) };
  }

  async function run(id: number, timer: Timer): Promise<void> {
    const { origin, round, source, site, gap } = timer;
    const cause = { origin, round, source };
    running = cause;
    lastRuns.delete(site);
    lastRuns.set(site, { origin, round, gap, at: now(), nextId: id });
    if (lastRuns.size > KEPT) lastRuns.delete(lastRuns.keys().next().value as number);
    if (timer.isInterval) Object.assign(timer, { round: round + 1, hasRun: true, dueAt: now() + timer.delay });
    else pending.delete(id);
    for (let hop = 0; hop < MICROTASK_HOPS; hop++) await undefined;
    if (running === cause) running = undefined;
  }

  function watchSetting(name: string, isInterval: boolean): void {
    globals[name] = new NativeProxy(globals[name] as Callable, {
      apply(set, self: unknown, args: unknown[]) {
        const [callback, given] = args;
        if (typeof callback === "string") note("job");
        if (typeof callback !== "function" || (self ?? window) !== window) return apply(set, self, args);
        // Converting an object would run the page's code a second time.
        const delay = typeof given === "number" || typeof given === "string" ? Math.max(Number(given) | 0, 0) : 0;
        const source: string = apply(sourceOf, callback, []);
        const site = siteOf(source, delay);
        const dueAt = now() + delay;
        const timer = {
          ...causeOf(site, source, delay),
          site,
          source,
          delay,
          isInterval,
          hasRun: false,
          isByInput: isInInput(),
          dueAt,
        };
        args[0] = announcing(callback as Callable, () => void run(id, timer));
        const id = apply(set, self, args) as number;
        pending.set(id, timer);
        const last = lastRuns.get(site);
        if (last?.origin === timer.origin) last.nextId = id;
        return id;
      },
    });
  }

  function watchClearing(name: string): void {
    globals[name] = new NativeProxy(globals[name] as Callable, {
      apply(clear, self: unknown, args: unknown[]) {
        const [id] = args;
        const isOurs = (self ?? window) === window && (typeof id === "number" || typeof id === "string");
        if (isOurs) pending.delete(Number(id));
        return apply(clear, self, args);
      },
    });
  }

  function note(kind: Handoff): void {
    const at = now();
    const { origin = at, round = 0 } = running ?? {};
    if (kind === "task" && at - (notes.task.at(-1)?.at ?? 0) > BUSY_BEFORE_MS / 5) tasksSince = at;
    const isTraced = running !== undefined || isInInput();
    keep(notes[kind], { at, wallTime: wallTime(), origin, round, isTraced });
  }

  function scheduledSince(since: number): Scheduled {
    // All of a new document is the action's work, except for what it goes on repeating.
    const isActions = ({ origin, round }: Cause): boolean => origin >= since && (since > 0 || round === 0);
    const read = reads.filter(({ at }) => at >= since).map(({ url }) => url as string);
    const scheduled: Scheduled = { timers: [], handoffs: {}, calls: [], read };
    for (const [id, { origin, site, source, delay, dueAt, round, isInterval, hasRun, isByInput }] of pending) {
      const dueIn = dueAt - now();
      if (origin >= since) scheduled.timers.push({ id, site, delay, dueIn, round, isInterval, hasRun, isByInput });
      else if (origin < firstInputAt && dueAt < STARTUP_MS && round === 0 && !isInterval && !MAY_LOOP.test(source))
        scheduled.startsIn ??= dueIn;
    }
    scheduled.timers = scheduled.timers.sort((a, b) => a.delay - b.delay).slice(0, KEPT);
    for (const kind of Object.keys(notes) as Handoff[]) {
      const last = notes[kind].findLast(isActions);
      if (last) scheduled.handoffs[kind] = now() - last.at;
      if (kind === "task" && tasksSince > since - BUSY_BEFORE_MS) scheduled.lastTaskAt = last?.at;
    }
    scheduled.calls = notes.request
      .filter(({ at }) => at >= since - callLag)
      .map((call): RequestCall => {
        const by = isActions(call) ? "action" : "page";
        return { at: call.wallTime, by: call.isTraced || call.at < since ? by : undefined };
      });
    return scheduled;
  }

  /** The browser reports no end for some responses until their bodies are read, so it matters which are. */
  function watchReading(): void {
    const NativeResponse = Response;
    const { prototype } = NativeResponse;
    const urlOf = Object.getOwnPropertyDescriptor(prototype, "url")?.get as Callable;
    const noting = (read: Callable): Callable =>
      new NativeProxy(read, {
        apply(_, response: unknown, args: unknown[]) {
          const result = apply(read, response, args);
          if (response instanceof NativeResponse) keep(reads, { at: now(), url: apply(urlOf, response, []) });
          return result;
        },
      });
    for (const name of ["body", "arrayBuffer", "blob", "bytes", "formData", "json", "text"]) {
      const { get, value } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
      if (get || value) Object.defineProperty(prototype, name, get ? { get: noting(get) } : { value: noting(value) });
    }
  }

  watchReading();
  watchSetting("setTimeout", false);
  watchSetting("setInterval", true);
  watchClearing("clearTimeout");
  watchClearing("clearInterval");
  for (const [kind, owners] of Object.entries(handoffs)) {
    for (const [owner, names] of Object.entries(owners)) {
      const methods: Methods | undefined = owner === "window" ? globals : globals[owner]?.prototype;
      for (const name of names.split(" ")) {
        const method = methods && Object.hasOwn(methods, name) ? methods[name] : undefined;
        if (methods && method) methods[name] = announcing(method, () => note(kind as Handoff));
      }
    }
  }

  const listen = (type: string, hear: (event: Event & { detail?: unknown; source?: unknown }) => void): void =>
    window.addEventListener(type, hear, { capture: true });
  for (const type of ["pointermove", "pointerdown", "keydown", "input", "scroll"]) {
    listen(type, () => {
      inputAt = now();
      if (type !== "scroll") firstInputAt = Math.min(firstInputAt, inputAt);
    });
  }
  listen("message", ({ source }) => source === window && note("task"));
  listen(events.ask, ({ detail }) =>
    dispatch(new NativeEvent(events.answer, { detail: stringify(scheduledSince(Number(detail))) })),
  );
  listen(events.probe, (event) => {
    if (running && running.round > 0 && running.origin < Number(event.detail)) event.preventDefault();
  });
}

/** To run in each new document, in the page's world, before its scripts. */
export const TIMER_SCRIPT = `"use strict"; (${watchTimers})(...${JSON.stringify([WORK_EVENTS, HANDOFFS, CALL_LAG_MS])}); ${PROMPT_SCRIPT}`;
