import type { Socket } from "node:net";

/**
 * Splits a byte stream at a delimiter, in time linear in its length however it is cut into chunks. A frame for which
 * `isTooLong` holds is not kept whole: it comes as its two ends.
 */
export function frameReader(
  delimiter: number,
  onFrame: (frame: string, isCut: boolean) => void,
  isTooLong: (chunks: Buffer[], size: number) => boolean = () => false,
): (chunk: Buffer) => void {
  let pending: Buffer[] = [];
  let size = 0;
  let isCut = false;
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(delimiter); end !== -1; end = chunk.indexOf(delimiter, start)) {
      const tail = chunk.subarray(start, end);
      const [frame, wasCut] = [pending.length > 0 ? Buffer.concat([...pending, tail]) : tail, isCut];
      [pending, size, isCut, start] = [[], 0, false, end + 1];
      onFrame(frame.toString(), wasCut);
    }
    if (start === chunk.length) return;
    pending.push(chunk.subarray(start));
    size += chunk.length - start;
    isCut ||= isTooLong(pending, size);
    if (isCut) pending.splice(2, pending.length - 4);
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
