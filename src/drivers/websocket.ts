import { addAbortListener } from "node:events";
import { isTooLong, standIn, type Transport } from "./cdp/transport.ts";

/** A screenshot of a long page comes as one message. */
const MAX_MESSAGE_BYTES = 512 * 1024 * 1024;

const textOf = (data: Buffer): string =>
  isTooLong([data], data.length)
    ? standIn(data.toString("utf8", 0, 1000), data.subarray(-1000).toString())
    : data.toString();

/** Rejects with the socket's own error, such as `ECONNREFUSED`. `signal` gives up on one that has not opened yet. */
export async function webSocketTransport(
  url: string,
  { headers, signal }: { headers?: Record<string, string>; signal?: AbortSignal } = {},
): Promise<Transport & { close(): void }> {
  const { WebSocket } = await import("ws");
  signal?.throwIfAborted();
  const socket = new WebSocket(url, { headers, maxPayload: MAX_MESSAGE_BYTES, perMessageDeflate: false });
  using _aborting = signal && addAbortListener(signal, () => socket.terminate());
  await new Promise<void>((resolve, reject) => {
    // This listener stays, since every later error is followed by `close`.
    socket.on("error", (error) => reject(signal?.aborted ? signal.reason : error));
    socket.once("open", () => {
      socket.pause();
      resolve();
    });
  });
  return {
    send: (message) => socket.send(message, () => {}),
    listen(onMessage, onClose) {
      if (socket.readyState === WebSocket.CLOSED) return queueMicrotask(onClose);
      socket.on("message", (data: Buffer) => onMessage(textOf(data))).on("close", onClose);
      socket.resume();
    },
    close: () => socket.terminate(),
  };
}
