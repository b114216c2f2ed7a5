// Firefox keeps session cookies in one file with the open tabs. The cookies must come back, and the tabs must not.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { decompressBlock } from "lz4js";
import writeFileAtomic from "write-file-atomic";
import { systemCode } from "../base/errors.ts";

const MAGIC = Buffer.from("mozLz40\0");
const HEADER_BYTES = MAGIC.length + 4;
const CLEAN = "sessionstore.jsonlz4";
const BACKUPS = "sessionstore-backups";
/** The first is there after a clean exit, and the others after a kill. */
const FILES = [CLEAN, join(BACKUPS, "recovery.jsonlz4"), join(BACKUPS, "recovery.baklz4")];

export async function keepOnlySessionCookies(folder: string): Promise<void> {
  for (const file of FILES) {
    const state = await readSession(join(folder, file));
    if (!state) continue;
    const windows = [{ tabs: [{ entries: [{ url: "about:blank" }], index: 1 }], selected: 1 }];
    const { version, cookies } = state;
    await writeFileAtomic(join(folder, CLEAN), pack(JSON.stringify({ version, windows, cookies })), { mode: 0o600 });
    await rm(join(folder, BACKUPS), { recursive: true, force: true });
    return;
  }
}

async function readSession(path: string): Promise<{ version: unknown; cookies: unknown } | undefined> {
  try {
    return JSON.parse(unpack(await readFile(path)));
  } catch (error) {
    if (systemCode(error) === "ENOENT" || error instanceof SyntaxError || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** After the header comes one LZ4 block. */
export function unpack(file: Buffer): string {
  if (!file.subarray(0, MAGIC.length).equals(MAGIC)) throw new RangeError("This is not a mozLz4 file.");
  const text = Buffer.alloc(Math.min(file.readUInt32LE(MAGIC.length), file.length * 255));
  decompressBlock(file, text, HEADER_BYTES, file.length - HEADER_BYTES, 0);
  return text.toString();
}

/** One run of plain bytes is a valid block. The library's writer gives none for text that it cannot shorten. */
export function pack(text: string): Buffer {
  const bytes = Buffer.from(text);
  const size = Buffer.alloc(4);
  size.writeUInt32LE(bytes.length);
  const rest = bytes.length - 15;
  const length = rest < 0 ? [bytes.length << 4] : [0xf0, ...Buffer.alloc(Math.floor(rest / 255), 255), rest % 255];
  return Buffer.concat([MAGIC, size, Buffer.from(length), bytes]);
}
