// What waits in the popup for the person's answer.
import { Emitter } from "../../base/emitter.ts";
import type { PendingQuestion } from "../../contract/extension/api.ts";
import type { Approval, ApprovalRequest } from "../../contract/socket/messages.ts";

/** An agent that keeps asking pushes out the oldest, and cannot fill the popup. */
const MAX_WAITING = 5;

export class Requests {
  readonly events = new Emitter<{ changed: undefined }>();
  readonly #waiting = new Map<number, { request: ApprovalRequest; resolve(approval: Approval): void }>();
  #lastId = 0;

  get all(): PendingQuestion[] {
    return [...this.#waiting].map(([id, { request }]) => ({ id, ...request }));
  }

  /** The answer is no once the time is up or the signal comes. */
  ask(request: ApprovalRequest, limit: number, signal?: AbortSignal): Promise<Approval> {
    const id = ++this.#lastId;
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve("no");
      this.#waiting.set(id, { request, resolve });
      setTimeout(() => this.answer(id, "no"), limit);
      signal?.addEventListener("abort", () => this.answer(id, "no"));
      const [oldest = id] = this.#waiting.keys();
      if (this.#waiting.size > MAX_WAITING) this.answer(oldest, "no");
      this.events.emit("changed", undefined);
    });
  }

  answer(id: number, approval: Approval): void {
    this.#waiting.get(id)?.resolve(approval);
    if (this.#waiting.delete(id)) this.events.emit("changed", undefined);
  }
}
