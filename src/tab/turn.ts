import { hasCode, type TillerError, tillerError } from "../base/errors.ts";
import { unlessAborted, within } from "../base/time.ts";
import type { Aftermath, PageActivity, PageApi } from "../contract/page/api.ts";
import type { ActionTime } from "../contract/page/work.ts";
import { DocumentGone, type PageDriver, type PageMethod, type PageResult } from "../drivers/driver.ts";
import type { Access } from "./access/access.ts";
import { checkedPage } from "./access/checked-page.ts";
import { DownloadAllowance } from "./download-allowance.ts";
import { showUrl } from "./happenings.ts";
import type { Operation } from "./operation.ts";
import type { Frame, Handle } from "./see/frame.ts";
import type { Intent } from "./see/freshness.ts";
import { label } from "./see/lines.ts";
import type { Refs } from "./see/refs.ts";
import type { Target } from "./see/target.ts";
import { unlessStuck, type ViewLine } from "./see/view.ts";
import type { Tab } from "./tab.ts";

/** Some conditions come true by the mere passing of time, which no event announces. */
const RECHECK_MS = 50;

/**
 * One command's turn at a tab. Every wait goes through it, so that a dialog, a closed tab, a cancellation or the
 * deadline ends the command at once, and no input is sent after its caller has been answered.
 */
export class Turn {
  readonly tab: Tab;
  readonly operation: Operation;
  readonly access: Access;
  /** The page as this caller may use it. */
  readonly page: PageDriver;
  /** The frames that input went to, which settling watches along with the main one. */
  readonly touched = new Set<Frame>();
  /** When input was first sent: what began before that is not the action's doing. */
  startedAt = performance.now();
  /** The page after it was scrolled to reach the target. What that changed is no effect of the input. */
  linesWhenReached: ViewLine[] | undefined;
  /** Set while a recording runs: it is shown what each target means before anything is done to it. */
  onLocated: ((target: Target, handle: Handle) => Promise<void>) | undefined;

  readonly #stillness = new Map<Frame, PageActivity>();
  readonly #startsBefore: number;
  /** How many documents in a row were replaced before they could be read. */
  #documentsLost = 0;

  constructor(tab: Tab, operation: Operation) {
    this.tab = tab;
    this.operation = operation;
    this.#startsBefore = tab.activity.starts + tab.activity.messages;
    this.access = operation.access;
    this.page = checkedPage(tab, operation);
    operation.explainTimeout = () => (this.#documentsLost > 1 ? keepsReloading(tab) : notAnswering(tab));
  }

  get refs(): Refs {
    return this.tab.refs;
  }

  label(handle: Handle): string {
    return label(this.refs, handle);
  }

  wait<Value>(promise: Promise<Value>): Promise<Value> {
    const { tab } = this;
    let stopListening = (): void => {};
    const hindered = new Promise<never>((_, reject) => {
      const check = (): void => {
        const hindrance = tab.hindrance();
        if (hindrance) reject(hindrance);
      };
      stopListening = tab.events.on("changed", check);
      check();
    });
    // A call fails as its tab goes, and the tab's reason is the better one.
    const explained = promise.catch((error: unknown) => Promise.reject(tab.hindrance() ?? error));
    return unlessAborted(this.operation.signal, Promise.race([hindered, explained])).finally(stopListening);
  }

  /** Undefined if the time came first. */
  waitTill<Value>(time: number, promise: Promise<Value>): Promise<Value | undefined> {
    return this.wait(within(time - performance.now(), promise));
  }

  call<Method extends PageMethod>(
    frame: Frame,
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<PageResult<Method>> {
    return this.wait(frame.document.call(method, ...args));
  }

  /** Asks every frame something quick, leaving out those that go away meanwhile or turn out to be frozen. */
  async inEachFrame<Result>(
    ask: (frame: Frame) => Promise<Result>,
    frames = this.tab.view.frames,
  ): Promise<{ frame: Frame; result: Result }[]> {
    const asking = frames.map(async (frame) => {
      const answered = ask(frame).then((result) => ({ frame, result }));
      return (await unlessGone(unlessStuck(frame.owner, answered))) ?? [];
    });
    return (await this.wait(Promise.all(asking))).flat();
  }

  callAll<Method extends PageMethod>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<{ frame: Frame; result: PageResult<Method> }[]> {
    return this.inEachFrame(({ document }) => document.call(method, ...args));
  }

  /** For slow work in every frame. A look does not ask the resting ones, which may have frozen since. */
  async answeringFrames(): Promise<Frame[]> {
    if (!this.tab.view.main?.isRead) await this.look("current");
    const resting = this.tab.view.frames.filter(({ isResting }) => isResting);
    await this.inEachFrame(({ document }) => document.call("isLong"), resting);
    return this.tab.view.frames;
  }

  /** For whatever may change the page. */
  send<Value>(input: () => Promise<Value>): Promise<Value> {
    this.operation.signal.throwIfAborted();
    const hindrance = this.tab.hindrance();
    if (hindrance) throw hindrance;
    this.#forgetStillness();
    this.tab.view.freshness.noteInput();
    const { inputSent } = this.operation;
    if (!inputSent) this.startedAt = performance.now();
    this.operation.inputSent = true;
    this.tab.initiator = this.access;
    this.tab.services.downloadAllowance = new DownloadAllowance();
    return this.wait(input()).catch((error: unknown) => {
      if (hasCode(error, "not-permitted")) this.operation.inputSent = inputSent;
      throw error;
    });
  }

  /** Lets a frame finish what input began. If it was still, settling need not ask again. */
  async afterInput(frame: Frame): Promise<Aftermath> {
    const aftermath = await this.wait(this.tab.view.afterInput(frame, this.#hasStartedNothing, timeOf(this.startedAt)));
    this.#noteIfStill(frame, aftermath.activity);
    return aftermath;
  }

  /** Undefined if the document went away. */
  async activity(frame: Frame, since: number): Promise<PageActivity | undefined> {
    const known = this.#stillness.get(frame);
    if (known && this.#hasStartedNothing) return known;
    this.tab.view.freshness.expire();
    // A page takes a few tasks to show a response, and a frame covers those.
    const activity = await unlessGone(frame.document.call("activity", this.#hasStartedNothing, timeOf(since)));
    if (activity) this.#noteIfStill(frame, activity);
    return activity;
  }

  get #hasStartedNothing(): boolean {
    const { starts, messages } = this.tab.activity;
    return starts + messages === this.#startsBefore;
  }

  #noteIfStill(frame: Frame, activity: PageActivity): void {
    if (!activity.moving && !activity.busy) this.#stillness.set(frame, activity);
  }

  /** What was seen of the page no longer holds. */
  #forgetStillness(): void {
    this.#stillness.clear();
    this.tab.view.freshness.expire();
  }

  /** Runs steps that only lead up to an action. If the page interrupts those, the action was not done. */
  async leadUp<Value>(undone: string, steps: () => Promise<Value>): Promise<Value> {
    try {
      return await steps();
    } catch (error) {
      if (!this.operation.inputSent || !isInterruption(error)) throw error;
      const how = error instanceof DocumentGone ? "was replaced" : this.tab.dialog ? "opened a dialog" : "closed";
      throw tillerError("no-effect", `The page ${how} part of the way, so ${undone}.`, {
        goal: "Deal with that, and do the rest",
      });
    }
  }

  /** Brings the tab's view up to date, going on to the next document if this one is replaced meanwhile. */
  async look(intent: Intent): Promise<Frame> {
    const { tab } = this;
    const main = await this.#onAnyDocument(() => tab.view.refresh(intent, this.access, this.#documentsLost > 1));
    // The lines of a page whose first look was put off are where changes count from, and no change themselves.
    if (tab.seen.main === main && !tab.seen.isRead)
      tab.seen = { ...tab.seen, isRead: main.isRead, lines: tab.view.lines };
    return main;
  }

  /** A page that has only just been gone through, and has done nothing since, is not gone through again. */
  async lookThoroughly(intent: "snapshot" | "search" = "snapshot"): Promise<void> {
    const { view } = this.tab;
    const { lines } = view;
    if (view.freshness.isJustRead) {
      await this.look("current");
      if (view.lines === lines) return;
    }
    await this.look(intent);
  }

  mainFrame(): Promise<Frame> {
    return this.#onAnyDocument(() => this.tab.view.mainFrame());
  }

  /** Whether the condition came true by that time. */
  async until(time: number, condition: () => boolean): Promise<boolean> {
    while (!condition()) {
      if (performance.now() >= time) return false;
      await this.nextEvent(Math.min(time - performance.now(), RECHECK_MS));
    }
    return true;
  }

  /** Tries again whenever the page changes, until there is a result or it is that time. */
  async poll<Value>(time: number, attempt: (tries: number) => Promise<Value | undefined>): Promise<Value | undefined> {
    for (let tries = 0; ; tries++) {
      const began = performance.now();
      const result = await unlessGone(attempt(tries));
      if (result !== undefined || performance.now() >= time) return result;
      // A page that never stops changing must not be kept busy answering us.
      await this.pause(Math.min(Math.max(performance.now() - began, 5), time - performance.now()));
      await this.nextChange(Math.min(time - performance.now(), RECHECK_MS * 2));
    }
  }

  /** Resolves when a document or the tab does something, or after that long. */
  async nextChange(milliseconds: number): Promise<void> {
    const event = this.nextEvent(milliseconds);
    const changes = this.tab.view.frames.map(async ({ document }) => {
      if ((await unlessGone(document.call("nextChange", milliseconds))) === false) await event;
    });
    await Promise.race([event, ...changes]);
  }

  async nextEvent(milliseconds: number): Promise<void> {
    this.#forgetStillness();
    let stopListening = (): void => {};
    const event = new Promise((resolve) => {
      stopListening = this.tab.events.on("changed", resolve);
    });
    await this.wait(within(milliseconds, event)).finally(stopListening);
  }

  async pause(milliseconds: number): Promise<void> {
    await this.wait(within(milliseconds, new Promise(() => {})));
  }

  async #onAnyDocument(attempt: () => Promise<Frame>): Promise<Frame> {
    const inBounds = async (main: Frame): Promise<Frame> => {
      // The way out of a page that is out of bounds must stay open.
      if (!this.tab.activity.isLeaving) await this.access.requirePage(this.tab, main.document);
      return main;
    };
    for (;;) {
      const result = await unlessGone(this.wait(attempt().then(inBounds)));
      this.#documentsLost = result ? 0 : this.#documentsLost + 1;
      if (result) return result;
      await this.nextEvent(10);
    }
  }
}

export const timeOf = (since: number): ActionTime => ({ id: since, age: performance.now() - since });

export function isInterruption(error: unknown): boolean {
  return error instanceof DocumentGone || hasCode(error, "dialog", "tab-closed");
}

export function unlessGone<Value>(promise: Promise<Value>): Promise<Value | undefined> {
  return promise.catch((error: unknown) => (error instanceof DocumentGone ? undefined : Promise.reject(error)));
}

function keepsReloading({ id }: Tab): TillerError {
  const remedy = { goal: "Wait until it stops, or open another page", command: "wait", input: { idle: true } };
  return tillerError("stale", `The page in ${id} keeps being replaced before it can be read.`, remedy);
}

function notAnswering({ activity, id }: Tab): TillerError {
  if (activity.isLeaving) {
    const message = `Tab ${id} is still waiting for ${showUrl(activity.destination ?? "its next page")}.`;
    return tillerError("timeout", message, {
      goal: "Open another page, or wait longer",
      command: "wait",
      input: { idle: true, timeout: 30_000 },
    });
  }
  const message = `The page in ${id} is not answering; a script may be stuck in a loop.`;
  return tillerError("timeout", message, {
    goal: "If it may be only slow, repeat with a longer timeout; else stop it and load the page again",
    command: "reload",
  });
}
