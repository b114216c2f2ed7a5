import type * as Bidi from "webdriver-bidi-protocol";
import { Emitter } from "../../base/emitter.ts";
import type { Transport } from "../cdp/transport.ts";
import { BrowserGone, DocumentGone } from "../driver.ts";

export type BidiEvents = { [Event in Bidi.EventData as Event["method"]]: Event["params"] };

interface Incoming {
  id?: number;
  method?: keyof BidiEvents;
  params?: never;
  result?: never;
  error?: string;
  message?: string;
}

/** A refusal by the browser, from a frame that is still there. */
export class BidiError extends Error {
  /** The protocol's error code, such as `no such history entry`. */
  readonly code: string;

  constructor(code: string, message = "") {
    super(message || code);
    this.code = code;
  }
}

/** A handle lasts as long as its document, so this is the one sure sign that a frame has another. */
export class HandleGone extends DocumentGone {}

/** Firefox reports a document that goes during a command as an unknown error, in the words of whatever part failed. */
const DOCUMENT_GONE = /destroyed|discarded|AbortError|no longer|does not exist|is null/i;

function classify(code: string, message = ""): Error {
  if (code === "no such handle") return new HandleGone();
  if (code === "no such user context" || code === "invalid session id") return new BrowserGone();
  const isGone = code === "no such frame" || code === "no such node" || DOCUMENT_GONE.test(message);
  return isGone ? new DocumentGone() : new BidiError(code, message);
}

/** Lets a command fail unseen. If its target has gone, other events report that. */
export function ignoreBidiError(error: unknown): undefined {
  if (!(error instanceof BidiError || error instanceof DocumentGone)) throw error;
}

export class BidiConnection extends Emitter<BidiEvents & { closed: undefined }> {
  readonly #transport: Transport;
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #lastId = 0;
  #closed = false;

  constructor(transport: Transport) {
    super();
    this.#transport = transport;
    transport.listen(
      (text) => this.#receive(JSON.parse(text) as Incoming),
      () => this.#close(),
    );
  }

  send<Method extends keyof Bidi.Commands>(
    method: Method,
    params: Bidi.Commands[Method]["params"],
  ): Promise<Bidi.Commands[Method]["returnType"]> {
    if (this.#closed) return Promise.reject(new BrowserGone());
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.#transport.send(JSON.stringify({ id: this.#lastId, method, params }));
    });
  }

  #receive({ id = 0, method, params, result, error, message }: Incoming): void {
    if (method) this.emit(method, params as never);
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(classify(error, message));
    else waiting?.resolve(result as never);
  }

  #close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.emit("closed", undefined);
    for (const { reject } of this.#waiting.values()) reject(new BrowserGone());
    this.#waiting.clear();
  }
}
