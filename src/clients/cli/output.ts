import { fstatSync, writeSync } from "node:fs";
import { systemCode } from "../../base/errors.ts";
import { harmless } from "../../base/text.ts";
import { type Spell, spellError } from "../../contract/catalogue/spelling.ts";
import type { Answer } from "../../contract/socket/messages.ts";

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;
const EXIT_CODES: Record<string, number> = { usage: 2, "not-permitted": 3 };

/** The first test spares a piped call the loading of node:tty. */
export function isTerminal(descriptor: number): boolean {
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
}

/** Writes straight to the descriptor, because setting up `process.stdout` takes longer than most commands do. */
export function print(descriptor: number, text: string): void {
  let rest = Buffer.from(`${harmless(text)}\n`);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      if (systemCode(error) === "EPIPE") return;
      if (systemCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Returns the exit code. */
export function printAnswer(answer: Answer, spell: Spell, { json = false, printsValue = false }): number {
  const { ok, data, notices, text } = answer;
  if (json) {
    const outcome = answer.ok ? { data: data ?? null } : { error: answer.error, data };
    print(STDOUT, JSON.stringify({ ok, ...outcome, notices: notices.length > 0 ? notices : undefined }));
  } else {
    if (notices.length > 0) print(printsValue ? STDERR : STDOUT, notices.join("\n"));
    if (text || ok) print(STDOUT, text || "ok");
    if (!answer.ok) print(STDERR, spellError(answer.error, spell));
  }
  return answer.ok ? 0 : (EXIT_CODES[answer.error.code] ?? 1);
}
