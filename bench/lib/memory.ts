// Everything that a tool started, with its memory and CPU time, on Linux.
// PSS shares each common page among those that map it.
import { readdirSync, readFileSync } from "node:fs";
import type { Scratch } from "./scratch.ts";

function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    // It ended meanwhile, or is another user's.
    return "";
  }
}

export function megabytesOf(pid: string): number {
  return Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0) / 1024;
}

/** Processes that name the scratch home in their environment or arguments, with their descendants. */
export function processesIn({ home }: Scratch): string[] {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const parents = new Map(pids.map((pid) => [pid, /^PPid:\s+(\d+)/m.exec(procFile(pid, "status"))?.[1]]));
  const roots = new Set(pids.filter((pid) => (procFile(pid, "environ") + procFile(pid, "cmdline")).includes(home)));
  const belongs = (pid: string | undefined): boolean =>
    pid !== undefined && (roots.has(pid) || belongs(parents.get(pid)));
  return pids.filter(belongs);
}

export function megabytesIn(scratch: Scratch): number {
  return processesIn(scratch).reduce((sum, pid) => sum + megabytesOf(pid), 0);
}

/** The scheduler counts each thread's nanoseconds, where `stat` has only hundredths of a second. */
export function cpuMillisecondsOf(pid: string): number {
  const nanoseconds = (thread: string) => Number(procFile(pid, `task/${thread}/schedstat`).split(" ")[0]);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread), 0) / 1e6;
}
