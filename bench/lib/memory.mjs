// Everything that a tool started, with its memory and CPU time, on Linux.
// PSS shares each common page among those that map it.
import { readdirSync, readFileSync } from "node:fs";

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    // It ended meanwhile, or is another user's.
    return "";
  }
}

export function megabytesOf(pid) {
  return Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0) / 1024;
}

/** Processes that name the scratch home in their environment or arguments, with their descendants. */
export function processesIn({ home }) {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const parents = new Map(pids.map((pid) => [pid, /^PPid:\s+(\d+)/m.exec(procFile(pid, "status"))?.[1]]));
  const roots = new Set(pids.filter((pid) => (procFile(pid, "environ") + procFile(pid, "cmdline")).includes(home)));
  const belongs = (pid) => pid !== undefined && (roots.has(pid) || belongs(parents.get(pid)));
  return pids.filter(belongs);
}

export function megabytesIn(scratch) {
  return processesIn(scratch).reduce((sum, pid) => sum + megabytesOf(pid), 0);
}

/** The scheduler counts each thread's nanoseconds, where `stat` has only hundredths of a second. */
export function cpuMillisecondsOf(pid) {
  const nanoseconds = (thread) => Number(procFile(pid, `task/${thread}/schedstat`).split(" ")[0]);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread), 0) / 1e6;
}
