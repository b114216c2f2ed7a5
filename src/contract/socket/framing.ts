import type { Socket } from "node:net";

/** Splits a byte stream at a delimiter, in time linear in its length however it is cut into chunks. */
export function frameReader(delimiter: number, onFrame: (frame: string) => void): (chunk: Buffer) => void {
  let pending: Buffer[] = [];
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(delimiter); end !== -1; end = chunk.indexOf(delimiter, start)) {
      const tail = chunk.subarray(start, end);
      const frame = pending.length > 0 ? Buffer.concat([...pending, tail]) : tail;
      pending = [];
      start = end + 1;
      onFrame(frame.toString());
    }
    if (start < chunk.length) pending.push(chunk.subarray(start));
  };
}

const NEWLINE = 0x0a;

export function encodeMessage(message: object): string {
  return `${JSON.stringify(message)}\n`;
}

/** The returned function throws on a frame that is not JSON. */
export function messageReader<Message>(onMessage: (message: Message) => void): (chunk: Buffer) => void {
  return frameReader(NEWLINE, (frame) => onMessage(JSON.parse(frame) as Message));
}

/** A peer that sends anything but lines of JSON is cut off. */
export function readMessages<Message>(socket: Socket, onMessage: (message: Message) => void): void {
  const read = messageReader(onMessage);
  socket.on("data", (chunk: Buffer) => {
    try {
      read(chunk);
    } catch {
      socket.destroy();
    }
  });
}
