import * as z from "zod";
import { type ErrorData, TillerError, usageError } from "../base/errors.ts";
import { clip, count } from "../base/text.ts";
import { entryOf } from "../contract/catalogue/build.ts";
import type { Report } from "../tab/settle/report.ts";
import { renderReport } from "../tab/settle/report.ts";
import { inAnyTab, type SessionContext, sessionCommand } from "./define.ts";

const MAX_STEPS = 1000;

type Step = { do: string } & Record<string, unknown>;

interface StepResult {
  /** The command and its target, never its text: that may be a password. */
  step: string;
  ok: boolean;
  notices: string[];
  text: string;
  data?: unknown;
}

interface BatchResult {
  steps: StepResult[];
  total: number;
  error?: ErrorData;
}

export const batch = sessionCommand({
  name: "batch",
  summary: "Run several commands in one call, stopping at the first that fails.",
  input: z.strictObject({
    steps: z
      .array(z.looseObject({ do: z.string().describe("The command's name; its input goes beside it.") }))
      .min(1)
      .max(MAX_STEPS)
      .describe("On the command line, one command an argument, or one a line on standard input."),
  }),
  positionals: ["steps"],
  stdin: "steps",
  examples: ["batch 'fill @e1 ada' 'check @e3' 'click @e4 --until Welcome'"],
  // Each step has its own deadline and its own permission.
  limit: MAX_STEPS * 10_000,
  uses: "session",
  needs: inAnyTab("read"),
  async run({ steps }, context): Promise<BatchResult> {
    steps.forEach(({ do: command, ...input }, index) => {
      try {
        if ("steps" in input) throw usageError("A batch cannot hold a batch.");
        context.validate(command, input);
      } catch (error) {
        throw error instanceof TillerError
          ? new TillerError({ ...error.toJSON(), message: `Step ${index + 1}: ${error.message} No step was run.` })
          : error;
      }
    });

    // Otherwise a `timeout`, which is meant for each step, would run out for the whole.
    return context.operation.hold(runSteps(steps, context));
  },
  render({ steps, total, error }) {
    const lines = steps.flatMap(({ step, ok, notices, text }, index) => {
      const said = [...notices, text].filter(Boolean);
      // When all went well, a step with nothing to say needs no line.
      return said.length > 0 || error ? [`[${index + 1}] ${step}${ok ? "" : " failed"}`, ...said] : [];
    });
    return [...lines, ...(error || steps.at(-1)?.text ? [] : [`${count(total, "step")} done`])].join("\n");
  },
  shows: () => ({}),
  failure: ({ error }) => error,
});

async function runSteps(steps: Step[], context: SessionContext): Promise<BatchResult> {
  const { quiet, operation, progress, spell } = context;
  const results: StepResult[] = [];
  let lastShown: StepResult | undefined;
  for (const { do: command, ...input } of steps) {
    const name = [command, input.target ?? input.from].filter((word) => typeof word === "string").join(" ");
    progress(`step ${results.length + 1} of ${steps.length}: ${command}`);
    const answer = await context.step(command, { quiet, timeout: operation.timeout, ...input });
    const result = {
      step: clip(name, 60).replace(/\s+/g, " "),
      ok: answer.ok,
      notices: answer.notices,
      text: answer.text,
      data: answer.data,
    };
    results.push(result);
    if (showsPage(answer.data)) {
      // A page that a later step has left is of no use to anyone.
      if (lastShown) dropSnapshot(lastShown, (report) => renderReport(report, spell));
      lastShown = result;
    }
    if (answer.ok) continue;
    const skipped = steps.length - results.length;
    const ran = results.length === 1 ? "" : `${results.length === 2 ? "step 1" : `steps 1-${results.length - 1}`} ran`;
    const tally = [ran, skipped > 0 ? `${count(skipped, "later step")} did not run` : ""].filter(Boolean).join("; ");
    const message = `Step ${results.length} of ${steps.length} failed${tally && ` (${tally})`}: ${answer.error.message}`;
    // Repeating the batch would repeat its earlier steps too.
    const inputSent = answer.error.inputSent || steps.slice(0, results.length - 1).some(changesSomething);
    return { steps: results, total: steps.length, error: { ...answer.error, message, inputSent } };
  }
  return { steps: results, total: steps.length };
}

const changesSomething = (step: Step): boolean => !entryOf(step.do)?.readOnly;

function showsPage(data: unknown): data is Report {
  return typeof data === "object" && data !== null && "happenings" in data && "snapshot" in data;
}

function dropSnapshot(result: StepResult, render: (report: Report) => string): void {
  const report = { ...(result.data as Report), snapshot: undefined };
  Object.assign(result, { data: report, text: render(report) });
}
