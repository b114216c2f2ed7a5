// When each WebSocket and event stream last carried a message.
import type { NetworkRequest, StreamMessage } from "../../drivers/capture.ts";

/** Messages that are no further apart than this make one reply, or one feed. */
export const FLOW_GAP_MS = 300;

/** What an action began by opening a stream or by sending on one. */
export interface Exchange {
  askedAt: number;
  hasSent: boolean;
  /** When the first message since then came, and the latest. */
  reply?: { first: number; last: number };
  /** When the latest run of messages began. */
  flowingSince?: number;
}

interface Stream {
  sentAt?: number;
  flowingSince?: number;
  receivedAt?: number;
  reply?: Exchange["reply"];
}

export class Streams {
  readonly #open = new Map<NetworkRequest, Stream>();

  add(request: NetworkRequest): void {
    if (request.type === "websocket" || request.type === "eventsource") this.#open.set(request, {});
  }

  /** False if it was not a stream. */
  end(request: NetworkRequest): boolean {
    return this.#open.delete(request);
  }

  note(request: NetworkRequest, { direction, at }: StreamMessage): void {
    const stream = this.#open.get(request);
    if (!stream) return;
    if (direction === "sent") Object.assign(stream, { sentAt: at, reply: undefined });
    else {
      if (at - (stream.receivedAt ?? -Infinity) > FLOW_GAP_MS) stream.flowingSince = at;
      stream.receivedAt = at;
      stream.reply = { first: stream.reply?.first ?? at, last: at };
    }
  }

  /** `withSent` is false if what was sent since then is known to be the page's own, such as a heartbeat. */
  exchanges(since: number, withSent: boolean): Exchange[] {
    return [...this.#open].flatMap(([{ startedAt }, { sentAt, flowingSince, reply }]) => {
      const hasSent = sentAt !== undefined && sentAt >= since;
      if (startedAt < since && !(hasSent && withSent)) return [];
      return { askedAt: sentAt ?? startedAt, hasSent, reply, flowingSince };
    });
  }
}
