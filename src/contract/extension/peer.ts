// Calls and events in both directions over a channel of JSON messages. It also runs in the extension.
import { Emitter } from "../../base/emitter.ts";
import { type ErrorData, TillerError } from "../../base/errors.ts";

export type PeerMessage =
  | { id: number; call: string; args: unknown[] }
  | { id: number; result?: unknown; error?: ErrorData | string }
  | { event: string; data: unknown };

type Method = (...args: never[]) => unknown;
type Args<Of> = Of extends (...args: infer Given) => unknown ? Given : never;
type Result<Of> = Of extends (...args: never[]) => infer Value ? Value : never;

export type Handlers<Api> = {
  [Name in keyof Api]: (...args: Args<Api[Name]>) => Result<Api[Name]> | Promise<Result<Api[Name]>>;
};

export class Peer<TheirApi, TheirEvents extends object, OurEvents> {
  readonly events = new Emitter<TheirEvents>();
  readonly #post: (message: PeerMessage) => void;
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #handlers: Record<string, Method> = {};
  #lastId = 0;
  #end: Error | undefined;

  constructor(post: (message: PeerMessage) => void) {
    this.#post = post;
  }

  serve<Api>(handlers: Handlers<Api>): void {
    this.#handlers = handlers as Record<string, Method>;
  }

  call<Name extends keyof TheirApi & string>(
    call: Name,
    ...args: Args<TheirApi[Name]>
  ): Promise<Result<TheirApi[Name]>> {
    return new Promise((resolve, reject) => this.request(call, args, { resolve, reject }));
  }

  /** Unlike a promise, `reply` hears of the answer before any event that came after it. */
  request<Name extends keyof TheirApi & string>(
    call: Name,
    args: Args<TheirApi[Name]>,
    reply: { resolve(result: Result<TheirApi[Name]>): void; reject(error: Error): void },
  ): void {
    if (this.#end) {
      reply.reject(this.#end);
      return;
    }
    this.#waiting.set(++this.#lastId, reply);
    this.#post({ id: this.#lastId, call, args });
  }

  tell<Name extends keyof OurEvents & string>(event: Name, data: OurEvents[Name]): void {
    if (!this.#end) this.#post({ event, data });
  }

  receive(message: PeerMessage): void {
    if ("event" in message) this.events.emit(message.event as keyof TheirEvents, message.data as never);
    else if ("call" in message) void this.#answer(message.id, message.call, message.args);
    else {
      const { id, result, error } = message;
      const waiting = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error === undefined) waiting?.resolve(result as never);
      else waiting?.reject(typeof error === "string" ? new Error(error) : new TillerError(error));
    }
  }

  /** Fails every call, now and later. */
  close(reason: Error): void {
    this.#end = reason;
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  async #answer(id: number, call: string, args: unknown[]): Promise<void> {
    try {
      const handler = Object.hasOwn(this.#handlers, call) ? this.#handlers[call] : undefined;
      if (!handler) throw new Error(`There is no call ${call}.`);
      const result = await handler(...(args as never[]));
      if (!this.#end) this.#post({ id, result });
    } catch (thrown) {
      const error = thrown instanceof TillerError ? thrown.toJSON() : (thrown as Error).message;
      if (!this.#end) this.#post({ id, error });
    }
  }
}
