import type { Readable, Writable } from "node:stream";
import { MAX_VALUE_CHARACTERS } from "../../contract/page/api.ts";
import { frameReader } from "../../contract/socket/framing.ts";

export interface Transport {
  send(message: string): void;
  listen(onMessage: (message: string) => void, onClose: () => void): void;
}

/** This is twice the limit on a value, which leaves room for escapes. */
const MAX_SCRIPT_MESSAGE_BYTES = 2 * MAX_VALUE_CHARACTERS;
const FROM_SCRIPT = /^\{"id":\d+,"result":\{"result":|^\{"method":"Runtime\.(consoleAPICalled|exceptionThrown)"/;
const END_BYTES = 200;
export const VALUE_TOO_LARGE = "The value is too large.";

/** What a script logs or throws cannot be measured in the page. Pictures and bodies have limits of their own. */
export const isTooLong = (chunks: Buffer[], size: number): boolean =>
  size > MAX_SCRIPT_MESSAGE_BYTES && FROM_SCRIPT.test(Buffer.concat(chunks.slice(0, 2), END_BYTES).toString());

/** Makes a short message to take the place of one that is too long, from the two ends of that. */
export function standIn(start: string, end = start): string {
  const id = /^\{"id":(\d+)/.exec(start)?.[1];
  const sessionId = /"sessionId":"(\w+)"\}$/.exec(end.slice(-END_BYTES))?.[1];
  if (id) return JSON.stringify({ id: Number(id), sessionId, error: { message: VALUE_TOO_LARGE } });
  const text = `A message of over ${MAX_SCRIPT_MESSAGE_BYTES / 1e6} MB was left out.`;
  return JSON.stringify({ method: "Log.entryAdded", sessionId, params: { entry: { level: "error", text } } });
}

/** With `--remote-debugging-pipe`, each message ends in a zero byte. */
export function pipeTransport(toBrowser: Writable, fromBrowser: Readable): Transport {
  return {
    send: (message) => toBrowser.write(`${message}\0`),
    listen(onMessage, onClose) {
      const read = frameReader(0, (text, isCut) => onMessage(isCut ? standIn(text) : text), isTooLong);
      fromBrowser.on("data", read).on("close", onClose).on("error", onClose);
      toBrowser.on("error", onClose);
    },
  };
}
