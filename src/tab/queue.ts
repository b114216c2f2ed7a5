// Commands take turns at a tab.
import { tillerError } from "../base/errors.ts";
import { seconds } from "../base/text.ts";
import { unlessAborted, within } from "../base/time.ts";

const QUEUE_LIMIT_MS = 30_000;

export class Queue {
  readonly #tab: string;
  #last: Promise<true> = Promise.resolve(true);

  constructor(tab: string) {
    this.#tab = tab;
  }

  /** Takes the next place at once. Whoever comes later waits until it is disposed of. */
  reserve(): Disposable {
    const { promise: left, resolve } = Promise.withResolvers<true>();
    this.#last = this.#last.then(() => left);
    return { [Symbol.dispose]: () => resolve(true) };
  }

  /** Resolves when all earlier commands have left. */
  async enter(signal: AbortSignal, timeLeft = Infinity): Promise<Disposable> {
    const patience = Math.min(timeLeft, QUEUE_LIMIT_MS);
    const ready = this.#last;
    using place = new DisposableStack();
    place.use(this.reserve());
    if (await unlessAborted(signal, within(patience, ready))) return place.move();
    throw tillerError("timeout", `Another command has kept ${this.#tab} busy for ${seconds(patience)}.`, {
      goal: "Let it finish, or use another tab",
      command: "tab new",
    });
  }
}
