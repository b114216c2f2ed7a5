import type { Protocol } from "devtools-protocol";
import { tillerError } from "../../../base/errors.ts";
import { BrowserGone } from "../../driver.ts";
import { CdpError, type CdpSession } from "../connection.ts";
import { readStream } from "./sources.ts";

const TRACE_BUFFER_KB = 100_000;
/** This is near the longest string that Node can hold. */
const MAX_TRACE_BYTES = 500_000_000;
const CATEGORIES = [
  "blink.user_timing",
  "devtools.timeline",
  "disabled-by-default-devtools.timeline",
  "disabled-by-default-devtools.timeline.frame",
  "disabled-by-default-devtools.timeline.stack",
  "disabled-by-default-v8.cpu_profiler",
  "latencyInfo",
  "loading",
  "v8.execute",
];

export async function startTrace(session: CdpSession): Promise<boolean> {
  const traceConfig = {
    includedCategories: CATEGORIES,
    excludedCategories: ["*"],
    traceBufferSizeInKb: TRACE_BUFFER_KB,
  };
  try {
    await session.send("Tracing.start", { transferMode: "ReturnAsStream", traceConfig });
    return true;
  } catch (error) {
    if (error instanceof CdpError && /already/i.test(error.message)) return false;
    throw error;
  }
}

export async function stopTrace(session: CdpSession): Promise<{ json: string; truncated: boolean }> {
  const { promise: completed, resolve, reject } = Promise.withResolvers<Protocol.Tracing.TracingCompleteEvent>();
  using _completing = session.on("Tracing.tracingComplete", resolve);
  using _detaching = session.on("detached", () => reject(new BrowserGone()));
  const [{ stream = "", dataLossOccurred }] = await Promise.all([completed, session.send("Tracing.end")]);
  const json = await readStream(session, stream, MAX_TRACE_BYTES);
  if (json !== undefined) return { json, truncated: dataLossOccurred };
  throw tillerError("too-large", "The trace is over 500 MB.", { goal: "Trace less" });
}

/** The profiler is left on, so that an object has the same id in the next snapshot. */
export async function heapSnapshot(session: CdpSession, limit: number): Promise<string | undefined> {
  const chunks: string[] = [];
  let length = 0;
  using _listening = session.on("HeapProfiler.addHeapSnapshotChunk", ({ chunk }) => {
    length += chunk.length;
    if (length <= limit) chunks.push(chunk);
  });
  // What the console keeps alive for us is not the page's leak.
  await session.send("Runtime.discardConsoleEntries");
  await session.send("HeapProfiler.collectGarbage");
  await session.send("HeapProfiler.takeHeapSnapshot", {});
  return length <= limit ? chunks.join("") : undefined;
}
