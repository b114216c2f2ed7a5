// Chrome's native messaging: each message is JSON after its length, in four bytes of the machine's own order.
import { endianness } from "node:os";
import type { Readable, Writable } from "node:stream";
import type { ExtensionApi, ExtensionEvents, HostEvents } from "../../contract/extension/api.ts";
import { Peer, type PeerMessage } from "../../contract/extension/peer.ts";

export type Extension = Peer<ExtensionApi, ExtensionEvents, HostEvents>;

const ORDER = endianness();
const HEAD = 4;
/** A longer message ends the connection. */
const MAX_BYTES = 2 ** 20;
/** Quoted as JSON, a character takes six bytes at most. */
const PIECE_LENGTH = 170_000;

function frame(json: string): Buffer {
  const framed = Buffer.allocUnsafe(HEAD + Buffer.byteLength(json));
  framed[`writeUInt32${ORDER}`](framed.write(json, HEAD));
  return framed;
}

/** A long batch goes as pieces of its JSON, and an empty piece ends it. */
export function framesOf(batch: unknown[]): Buffer[] {
  const json = JSON.stringify(batch);
  if (Buffer.byteLength(json) < MAX_BYTES) return [frame(json)];
  // The browser would replace half of a surrogate pair.
  const pieces = json.match(new RegExp(`.{1,${PIECE_LENGTH}}(?<![\\ud800-\\udbff])`, "gs")) ?? [];
  return [...pieces, ""].map((piece) => frame(JSON.stringify(piece)));
}

export function nativeReader<Message>(onMessage: (message: Message) => void): (chunk: Buffer) => void {
  let pending: Buffer[] = [];
  let size = 0;
  let needed = HEAD;
  return (chunk) => {
    pending.push(chunk);
    size += chunk.length;
    if (size < needed) return;
    let rest = Buffer.concat(pending);
    const bodies: Buffer[] = [];
    while (true) {
      needed = HEAD + (rest.length < HEAD ? 0 : rest[`readUInt32${ORDER}`]());
      if (rest.length < needed) break;
      bodies.push(rest.subarray(HEAD, needed));
      rest = rest.subarray(needed);
    }
    pending = [rest];
    size = rest.length;
    for (const body of bodies) onMessage(JSON.parse(body.toString()) as Message);
  };
}

export function connectExtension(input: Readable, output: Writable): Extension {
  let batch: PeerMessage[] = [];
  const flush = (): void => {
    for (const one of framesOf(batch)) output.write(one);
    batch = [];
  };
  // Each message costs a trip through the browser's process, so those of one moment go together.
  const extension: Extension = new Peer((message) => batch.push(message) === 1 && queueMicrotask(flush));
  input.on(
    "data",
    nativeReader<PeerMessage>((message) => extension.receive(message)),
  );
  return extension;
}
