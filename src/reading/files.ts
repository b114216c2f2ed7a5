// The text of a file that is not a page.
import { readFile, stat } from "node:fs/promises";
import { showSize } from "../artifacts/artifacts.ts";
import { type TillerError, tillerError } from "../base/errors.ts";
import { type Block, PDF_READER } from "../contract/page/modules/content.ts";
import type { Turn } from "../tab/turn.ts";

export const PDF = "application/pdf";
export const MAX_READ_BYTES = 50_000_000;

export const hasText = (type: string): boolean =>
  type === PDF || /^text\/|[/+](json|xml|yaml|toml|x-ndjson|javascript)$/.test(type);

export function tooLargeToRead(url: string): TillerError {
  const message = `The file is over ${showSize(MAX_READ_BYTES)}, too large to read.`;
  return tillerError("too-large", message, { goal: "Save it", command: "download", input: { target: url } });
}

/** A PDF is parsed in the turn's tab, and keeps that busy. */
export async function blocksOfFile(
  turn: Turn,
  path: string,
  type: string,
  url: string,
  charset?: string,
): Promise<Block[]> {
  if ((await stat(path)).size > MAX_READ_BYTES) throw tooLargeToRead(url);
  const bytes = await readFile(path);
  if (type === PDF) return pdfBlocks(turn, bytes);
  const text = decoderFor(charset).decode(bytes).replaceAll("\r\n", "\n").trimEnd();
  return text ? [{ kind: "code", text }] : [];
}

function decoderFor(charset: string | undefined): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(charset);
  } catch {
    throw tillerError("file", `The file is in the encoding ${charset}, which no browser knows.`, {
      goal: "Download it",
    });
  }
}

async function pdfBlocks(turn: Turn, bytes: Buffer): Promise<Block[]> {
  const result = await turn.wait((await turn.mainFrame()).document.module(PDF_READER).text(bytes.toString("base64")));
  if ("problem" in result) {
    const remedy = { goal: "Download it, and open it in a PDF reader" };
    throw tillerError("file", `The PDF ${result.problem}.`, remedy);
  }
  return result.pages.flatMap((text, index): Block[] => [
    { kind: "heading", level: 2, text: `PDF page ${index + 1}` },
    text.trim() ? { kind: "code", text: text.trim() } : { text: "(no text; it may be a scan)" },
  ]);
}
