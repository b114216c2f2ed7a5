import type { Readable, Writable } from "node:stream";
import { frameReader } from "../../contract/socket/framing.ts";

export interface Transport {
  send(message: string): void;
  listen(onMessage: (message: string) => void, onClose: () => void): void;
}

/** With `--remote-debugging-pipe`, each message ends in a zero byte. */
export function pipeTransport(toBrowser: Writable, fromBrowser: Readable): Transport {
  return {
    send: (message) => toBrowser.write(`${message}\0`),
    listen(onMessage, onClose) {
      fromBrowser.on("data", frameReader(0, onMessage)).on("close", onClose).on("error", onClose);
      toBrowser.on("error", onClose);
    },
  };
}
