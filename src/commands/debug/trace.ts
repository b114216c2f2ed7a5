import * as z from "zod";
import { writeOutput } from "../../artifacts/artifacts.ts";
import { usageError } from "../../base/errors.ts";
import { clip, count, quote, seconds } from "../../base/text.ts";
import { unlessAborted } from "../../base/time.ts";
import { inspectorOf } from "../../debug/inspector.ts";
import { maskedJson } from "../../debug/quality/mask-json.ts";
import { shareable, summarizeTrace, type TraceEvent } from "../../debug/quality/trace.ts";
import { Sources, showPlace } from "../../debug/sources.ts";
import { showTime } from "../../debug/units.ts";
import { maskingNote } from "../../policy/masking/masker.ts";
import { inAnyTab, pageCommand, sessionCommand, toAct } from "../define.ts";
import { OutputPath, planOutput } from "./shared.ts";

export const traceStart = pageCommand({
  name: "trace start",
  summary: "Start recording a performance trace of this tab.",
  input: z.strictObject({}),
  examples: ["trace start"],
  uses: "own tab",
  needs: toAct,
  async run(_, { turn, state }) {
    if (!(await turn.wait(inspectorOf(turn.tab, "tracing").startTrace()))) {
      throw usageError("This browser is already recording a trace.", {
        goal: "End it in the session that began it",
        command: "trace stop",
      });
    }
    const places = new Set([turn.tab.url, ...turn.tab.journal.frameOrigins()]);
    const stopListening = turn.page.events.on("request", ({ type, url }) => type === "document" && places.add(url));
    state.trace = { tab: turn.tab, places, stopListening };
    return { tab: turn.tab.id };
  },
  render: ({ tab }, spell) => `tracing ${tab}; do what is slow, then: ${spell("trace stop")}`,
});

export const traceStop = sessionCommand({
  name: "trace stop",
  summary: "Save the trace as a file that DevTools opens, and show the longest tasks.",
  input: z.strictObject({ path: OutputPath }),
  positionals: ["path"],
  examples: ["trace stop", "trace stop checkout.json"],
  limit: 120_000,
  needs: inAnyTab("act"),
  async run({ path: given }, context) {
    const { tab, places = [], stopListening } = context.state.trace ?? {};
    if (!tab || tab.ended === "closed" || tab.ended === "lost") {
      throw usageError("No open tab of this session is being traced.", {
        goal: "Start a trace",
        command: "trace start",
      });
    }
    const claim = await planOutput(context, given, "trace", "json");
    context.state.trace = undefined;
    stopListening?.();
    const { json, frame, truncated } = await unlessAborted(
      context.operation.signal,
      inspectorOf(tab, "tracing").stopTrace(),
    );
    context.access.requireAll(places, "The trace includes a page from");
    const trace = JSON.parse(json) as { traceEvents: TraceEvent[] };
    const { longest, ...summary } = summarizeTrace(trace.traceEvents, frame);
    const path = await claim();
    const masker = await context.fileMasker();
    await writeOutput(path, maskedJson({ ...trace, traceEvents: shareable(trace.traceEvents, frame) }, masker));
    const sources = new Sources(tab);
    const mapped = longest.map(async (task) => ({
      ...task,
      hottest: task.hottest && (await sources.ofScript(task.hottest)),
    }));
    return {
      path,
      url: tab.url,
      truncated,
      masked: masker.places || undefined,
      ...summary,
      longest: await Promise.all(mapped),
    };
  },
  render: ({ path, url, truncated, milliseconds, longTasks, blocking, longest, masked }) =>
    [
      path,
      `${seconds(milliseconds)} traced: ${longTasks > 0 ? `${count(longTasks, "long task")}, blocking for ${showTime(blocking)}` : "no task over 50 ms"}`,
      ...longest.map(({ milliseconds, at, trigger, rendering, hottest }) =>
        [
          ` ${showTime(milliseconds)} at ${seconds(at)}`,
          trigger && quote(clip(trigger, 60)),
          hottest && `mostly in ${hottest.name ? `${quote(clip(hottest.name, 60))} ` : ""}${showPlace(hottest, url)}`,
          rendering >= milliseconds / 10 && `style, layout and paint ${showTime(rendering)}`,
        ]
          .filter(Boolean)
          .join(", "),
      ),
      ...(truncated ? ["! the buffer filled up, so the end is missing"] : []),
      ...maskingNote(masked),
    ].join("\n"),
});
