// Which of Tiller's processes are there. One that was killed leaves its files behind.
import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { systemCode } from "./errors.ts";
import { runFolder } from "./paths.ts";

export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The daemons that have started and not ended in good order. */
export function listedDaemons(home: string): string[] {
  return globSync("*.pid", { cwd: runFolder(home) })
    .map((file) => basename(file, ".pid"))
    .sort();
}

/** Such a record only describes a running process, so a damaged one is as good as none. */
export function readRecord<Record>(file: string): Record | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as Record;
  } catch (error) {
    if (error instanceof SyntaxError || systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}
