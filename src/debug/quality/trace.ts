// The longest tasks of a page's main thread, from a file in the Trace Event format.
import type { StackFrame } from "../../drivers/capture.ts";

const LONG_TASK_MS = 50;
const SHOWN_TASKS = 5;
const PLAIN_HEADER = /^(cache-control|content-(encoding|length|type)|expires|server-timing)$/i;
const RENDERING = new Set(["Layout", "UpdateLayoutTree", "PrePaint", "Paint"]);
const TRIGGERS = new Set([
  "EventDispatch",
  "TimerFire",
  "FireAnimationFrame",
  "EvaluateScript",
  "v8.evaluateModule",
  "ParseHTML",
  "MajorGC",
  "RunMicrotasks",
]);

interface ProfileNode {
  id: number;
  parent?: number;
  callFrame: { functionName: string; url?: string; lineNumber?: number; columnNumber?: number };
}

export interface TraceEvent {
  name: string;
  id?: string;
  pid: number;
  tid: number;
  /** Microseconds. */
  ts: number;
  dur?: number;
  args?: {
    name?: string;
    data?: {
      type?: string;
      frame?: string;
      processId?: number;
      frames?: { frame: string; processId: number }[];
      headers?: { name: string }[];
      startTime?: number;
      timeDeltas?: number[];
      cpuProfile?: { nodes?: ProfileNode[]; samples?: number[] };
    };
  };
}

export interface LongTask {
  milliseconds: number;
  /** The time counts from the start of the trace. */
  at: number;
  trigger?: string;
  rendering: number;
  /** The function that was running for most of it. */
  hottest?: StackFrame;
}

export interface TraceSummary {
  milliseconds: number;
  longTasks: number;
  blocking: number;
  longest: LongTask[];
}

const lengthOf = ({ dur = 0 }: TraceEvent): number => dur / 1000;

/** A page may move between processes. Without a frame, the trace is of that page alone. */
function processesOf(events: TraceEvent[], frame: string | undefined): Set<number> {
  if (frame === undefined) return new Set(events.map(({ pid }) => pid));
  return new Set(
    events.flatMap(({ args: { data } = {} }) =>
      [data, ...(data?.frames ?? [])].flatMap((one) => (one?.frame === frame && one.processId) || []),
    ),
  );
}

/** A trace covers the whole browser. This leaves out other tabs' processes, and all headers but a few plain ones. */
export function shareable(events: TraceEvent[], frame: string | undefined): TraceEvent[] {
  const own = processesOf(events, frame);
  const ownFrames = events.flatMap(({ args }) => args?.data?.frames ?? []).map(({ processId }) => processId);
  for (const process of ownFrames) own.add(process);
  const renderers = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(({ pid }) => pid));
  for (const { args } of events) {
    if (Array.isArray(args?.data?.headers))
      args.data.headers = args.data.headers.filter(({ name }) => PLAIN_HEADER.test(name));
  }
  return events.filter(({ pid }) => own.has(pid) || !renderers.has(pid));
}

export function summarizeTrace(events: TraceEvent[], frame: string | undefined): TraceSummary {
  const processes = processesOf(events, frame);
  const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;
  const threads = new Set(
    events.filter(({ pid, args }) => processes.has(pid) && args?.name === "CrRendererMain").map(threadOf),
  );
  const own = events.filter((event) => event.ts > 0 && threads.has(threadOf(event))).sort((a, b) => a.ts - b.ts);
  const start = own[0]?.ts ?? 0;
  const isWithin = (task: TraceEvent, { ts, pid }: { ts: number; pid: number }): boolean =>
    pid === task.pid && ts >= task.ts && ts < task.ts + (task.dur ?? 0);
  const samples = own.filter(({ name }) => name === "Profile").flatMap((profile) => samplesOf(profile, events));
  // Starting the profiler and taking snapshots are long tasks too. They run no script that has an address.
  const signs = [
    ...samples,
    ...own.filter(({ name }) => name === "Paint" || (TRIGGERS.has(name) && name !== "RunMicrotasks")),
  ];
  signs.sort((a, b) => b.ts - a.ts);
  // Tasks are asked about in order, so the signs that came before one are done with.
  const hasSign = (task: TraceEvent): boolean => {
    while ((signs.at(-1)?.ts ?? task.ts) < task.ts) signs.pop();
    const last = signs.findLast((sign) => sign.pid === task.pid);
    return last !== undefined && isWithin(task, last);
  };
  const long = own
    .filter((task) => task.name === "RunTask" && lengthOf(task) >= LONG_TASK_MS && hasSign(task))
    .sort((a, b) => lengthOf(b) - lengthOf(a));

  const longest = long.slice(0, SHOWN_TASKS).map((task): LongTask => {
    const inside = own.filter((event) => isWithin(task, event));
    const [trigger] = inside
      .filter((event) => TRIGGERS.has(event.name) && lengthOf(event) >= lengthOf(task) / 4)
      .sort((a, b) => lengthOf(b) - lengthOf(a));
    return {
      milliseconds: lengthOf(task),
      at: (task.ts - start) / 1000,
      trigger: trigger?.name === "EventDispatch" ? `${trigger.args?.data?.type} event` : trigger?.name,
      rendering: inside.reduce((sum, event) => sum + (RENDERING.has(event.name) ? lengthOf(event) : 0), 0),
      hottest: commonest(samples.filter((sample) => isWithin(task, sample)).map(({ node }) => node)),
    };
  });
  return {
    milliseconds: ((own.at(-1)?.ts ?? start) - start) / 1000,
    longTasks: long.length,
    blocking: long.reduce((sum, task) => sum + lengthOf(task) - LONG_TASK_MS, 0),
    longest,
  };
}

/** Time in a built-in function goes to the script that called it. */
function samplesOf(profile: TraceEvent, events: TraceEvent[]): { ts: number; pid: number; node: ProfileNode }[] {
  const { id, pid } = profile;
  const nodes = new Map<number | undefined, ProfileNode>();
  let ts = profile.args?.data?.startTime ?? profile.ts;
  return events
    .filter((event) => event.name === "ProfileChunk" && event.id === id && event.pid === pid)
    .flatMap(({ args }) => {
      const { cpuProfile, timeDeltas = [] } = args?.data ?? {};
      for (const node of cpuProfile?.nodes ?? []) nodes.set(node.id, node);
      return (cpuProfile?.samples ?? []).flatMap((sample, index) => {
        ts += timeDeltas[index] ?? 0;
        let node = nodes.get(sample);
        while (node && !node.callFrame.url) node = nodes.get(node.parent);
        return node ? { ts, pid, node } : [];
      });
    });
}

function commonest(nodes: ProfileNode[]): StackFrame | undefined {
  const tallies = new Map<string, { frame: StackFrame; samples: number }>();
  for (const { callFrame } of nodes) {
    const { functionName, url = "", lineNumber = 0, columnNumber = 0 } = callFrame;
    const key = `${url} ${lineNumber} ${columnNumber}`;
    const frame = { name: functionName || undefined, url, line: lineNumber + 1, column: columnNumber + 1 };
    tallies.set(key, { frame, samples: (tallies.get(key)?.samples ?? 0) + 1 });
  }
  return [...tallies.values()].sort((a, b) => b.samples - a.samples)[0]?.frame;
}
