import { type ErrorCode, tillerError } from "./errors.ts";

/** Refuses other encodings, whose letters would otherwise be replaced unseen. `source` starts the message. */
export function decodeText(bytes: Uint8Array, source: string, code: ErrorCode = "file"): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const remedy = { goal: "Save it as UTF-8; in PowerShell, with -Encoding utf8" };
    throw tillerError(code, `${source} is not UTF-8 text.`, remedy);
  }
}
