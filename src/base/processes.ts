// Which of Tiller's processes are there. One that was killed leaves its files behind.
import { existsSync, readdirSync } from "node:fs";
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
  const folder = runFolder(home);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((file) => /^(.+)\.pid$/.exec(file)?.[1] ?? []);
}
