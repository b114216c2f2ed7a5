// A background tab draws about once a second, and may hang a screenshot, unless something films it, however little.
const TINY = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 };
const LINGER_MS = 3000;
const USES_PAGE = /^(Input\.|Runtime\.(callFunctionOn|evaluate)|Page\.(captureScreenshot|navigate|reload))/;

type Send = (method: string, params?: Record<string, unknown>) => Promise<unknown>;

export class KeepRendering {
  /** Whether the tab may be behind another. */
  isNeeded = false;
  /** A tab has one screencast, and a watcher is using it. */
  isWatched = false;
  readonly #send: Send;
  #isRolling = false;
  #busy = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(send: Send) {
    this.#send = send;
  }

  /** Every DevTools command for the tab is sent through here. */
  around<Result>(method: string, params: unknown, run: () => Promise<Result>): Promise<Result> {
    if (/^Page\.st(art|op)Screencast$/.test(method)) {
      this.#stop();
      this.isWatched = method === "Page.startScreencast";
    }
    // A still frame's `rest` stays unanswered until it changes, and would keep the tab filmed all that while.
    const isRest = (params as { arguments?: { value?: unknown }[] } | undefined)?.arguments?.[0]?.value === "rest";
    return this.isNeeded && USES_PAGE.test(method) && !isRest ? this.#during(run) : run();
  }

  async #during<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#busy++;
    clearTimeout(this.#timer);
    if (!this.#isRolling && !this.isWatched) {
      this.#isRolling = true;
      // It is refused in the middle of a navigation, and the next command tries again.
      this.#send("Page.startScreencast", TINY).catch(() => {
        this.#isRolling = false;
      });
    }
    try {
      return await work();
    } finally {
      if (--this.#busy === 0) this.#timer = setTimeout(() => this.#stop(), LINGER_MS);
    }
  }

  /** A later attachment to the same tab has a screencast of its own, which this one must not stop. */
  end(): void {
    this.#isRolling = false;
  }

  #stop(): void {
    if (this.#isRolling) this.#send("Page.stopScreencast").catch(() => {});
    this.#isRolling = false;
  }
}
