import { type TillerError, tillerError } from "../base/errors.ts";
import { seconds } from "../base/text.ts";
import type { Access } from "./access/access.ts";

const DEFAULT_LIMIT_MS = 8000;
/** After the limit, waits give up and there is this long to say why, before the call is cut off. */
const WRAP_UP_MS = 1500;

interface Terms {
  signal: AbortSignal;
  access: Access;
  /** The caller's own time-out, which replaces any limit. */
  timeout?: number;
  /** The limit of a command that declares none. */
  usualLimit?: number;
}

/** One command's time and permission, and whether it has touched the page. */
export class Operation implements Disposable {
  readonly signal: AbortSignal;
  readonly access: Access;
  readonly timeout: number | undefined;
  /** Waits give up at this reading of `performance.now()`. */
  deadline: number;
  inputSent = false;
  /** Explains a time-out better than the bare fact. */
  explainTimeout: (() => TillerError | undefined) | undefined;

  readonly #expiry = new AbortController();
  readonly #usualLimit: number;
  #timer: NodeJS.Timeout | undefined;
  #allowed: number;
  #holds = 0;
  #heldSince = 0;
  #hasEnded = false;

  constructor({ signal, access, timeout, usualLimit = DEFAULT_LIMIT_MS }: Terms, limit = usualLimit) {
    this.signal = AbortSignal.any([signal, this.#expiry.signal]);
    this.access = access;
    this.timeout = timeout;
    this.#usualLimit = usualLimit;
    this.#allowed = timeout ?? limit;
    this.deadline = performance.now() + this.#allowed;
    this.#arm();
  }

  get isOver(): boolean {
    return this.#hasEnded || this.signal.aborted;
  }

  get timeLeft(): number {
    return this.#holds > 0 ? Infinity : this.deadline - performance.now();
  }

  /** A part of a long command has a deadline of its own, within that of the whole. */
  part(limit = this.#usualLimit): Operation {
    const { signal, access, timeout } = this;
    const part = new Operation({ signal, access, timeout, usualLimit: this.#usualLimit }, limit);
    part.deadline = part.soon(this.timeLeft);
    return part;
  }

  /** Replaces the limit, unless the caller gave a time-out. */
  allow(limit: number | undefined): void {
    if (limit === undefined || this.timeout !== undefined) return;
    this.deadline += limit - this.#allowed;
    this.#allowed = limit;
    this.#arm();
  }

  /** When to give up on something that usually gets `usual` milliseconds; the caller's time-out replaces that. */
  patience(usual: number): number {
    return this.timeout === undefined ? this.soon(usual) : this.deadline;
  }

  /** `milliseconds` from now, or the deadline if that is sooner. */
  soon(milliseconds: number): number {
    return Math.min(performance.now() + milliseconds, this.deadline);
  }

  /** Stops the clock until the promise settles. */
  async hold<Value>(promise: Promise<Value>): Promise<Value> {
    if (this.#holds++ === 0) this.#heldSince = performance.now();
    clearTimeout(this.#timer);
    try {
      return await promise;
    } finally {
      if (--this.#holds === 0 && !this.#hasEnded) {
        this.deadline += performance.now() - this.#heldSince;
        this.#arm();
      }
    }
  }

  [Symbol.dispose](): void {
    this.#hasEnded = true;
    clearTimeout(this.#timer);
  }

  #arm(): void {
    const expire = (): void => this.#expiry.abort(this.explainTimeout?.() ?? timedOut(this.#allowed));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(expire, this.deadline + WRAP_UP_MS - performance.now());
  }
}

function timedOut(allowed: number): TillerError {
  const remedy = { goal: "Try again with a longer timeout" };
  return tillerError("timeout", `The command did not finish in ${seconds(allowed)}.`, remedy);
}
