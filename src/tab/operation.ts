import { TillerError } from "../base/errors.ts";
import { seconds } from "../base/text.ts";

const DEFAULT_LIMIT_MS = 8000;
/** After the limit, waits give up and there is this long to say why, before the call is cut off. */
const WRAP_UP_MS = 1500;

/** One command's time, and whether it has touched the page. */
export class Operation {
  /** From the settings. */
  static usualLimit: number | undefined;

  readonly signal: AbortSignal;
  /** When waits give up. */
  deadline: number;
  /** As the caller gave it. */
  readonly timeout: number | undefined;
  inputSent = false;
  /** Explains a time-out better than the bare fact. */
  explainTimeout: (() => TillerError | undefined) | undefined;

  readonly #expire: () => void;
  readonly #stopListening: () => void;
  #timer: NodeJS.Timeout | undefined;
  #allowed: number;
  #holds = 0;
  #heldSince = 0;
  #hasEnded = false;

  /** `timeout` is the caller's own; `limit` is that of a command that is meant to be long. */
  constructor(cancel: AbortSignal, timeout?: number, limit = Operation.usualLimit ?? DEFAULT_LIMIT_MS) {
    this.#allowed = timeout ?? limit;
    const controller = new AbortController();
    const onCancel = (): void => controller.abort(cancel.reason);
    this.#expire = () => controller.abort(this.explainTimeout?.() ?? timedOut(this.#allowed));
    if (cancel.aborted) onCancel();
    cancel.addEventListener("abort", onCancel);
    this.#stopListening = () => cancel.removeEventListener("abort", onCancel);
    this.signal = controller.signal;
    this.deadline = performance.now() + this.#allowed;
    this.timeout = timeout;
    this.#arm();
  }

  /** Replaces the limit, unless the caller gave a time-out. */
  allow(limit: number | undefined): void {
    if (limit === undefined || this.timeout !== undefined) return;
    this.deadline += limit - this.#allowed;
    this.#allowed = limit;
    clearTimeout(this.#timer);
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

  end(): void {
    this.#hasEnded = true;
    clearTimeout(this.#timer);
    this.#stopListening();
  }

  #arm(): void {
    this.#timer = setTimeout(this.#expire, this.deadline + WRAP_UP_MS - performance.now());
  }
}

function timedOut(allowed: number): TillerError {
  const remedy = { goal: "Try again with a longer timeout" };
  return new TillerError({ code: "timeout", message: `The command did not finish in ${seconds(allowed)}.`, remedy });
}
