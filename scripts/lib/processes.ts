import { type SpawnSyncOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { basename } from "node:path";

export const messageOf = (error: unknown): string => (Error.isError(error) ? error.message : String(error));

/** Set-up speaks on stderr only, which leaves stdout to the command that was asked for. */
export function note(message: string): void {
  console.error(message);
}

export function succeeds(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: "ignore" }).status === 0;
}

/** Runs a set-up step with its output on stderr, and throws if it fails. */
export function runStep(program: string, args: string[], options?: SpawnSyncOptions): void {
  const { status, signal, error } = spawnSync(program, args, { stdio: ["ignore", 2, 2], ...options });
  if (status === 0) return;
  const outcome = error?.message ?? signal ?? `exit code ${status}`;
  throw new Error(`\`${[basename(program), ...args].join(" ")}\` failed (${outcome}).`);
}

/** Runs Node with the terminal and this process's signals, and resolves to its exit code. */
export async function handOver(args: string[], cwd: string): Promise<number> {
  const child = spawn(process.execPath, args, { stdio: "inherit", cwd });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  await once(child, "exit");
  return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
}

/** Runs a script's body, which may give an exit code. A failure is one line, not a stack trace. */
export async function runScript(body: () => unknown): Promise<void> {
  try {
    const code = await body();
    if (typeof code === "number") process.exitCode = code;
  } catch (error) {
    note(messageOf(error));
    process.exitCode = 1;
  }
}
