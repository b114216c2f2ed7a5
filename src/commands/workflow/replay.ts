import * as z from "zod";
import { type ErrorData, TillerError, tillerError, usageError } from "../../base/errors.ts";
import { count, estimateTokens, linesWithin } from "../../base/text.ts";
import { BUDGET_TOKENS } from "../../tab/see/snapshot.ts";
import { describeStep, MAX_STEPS, type Step } from "../../workflows/format.ts";
import { valuesFor, withValues } from "../../workflows/parameters.ts";
import { inputToValidate, type Remarks, Replay } from "../../workflows/replay.ts";
import { Store } from "../../workflows/store.ts";
import { inAnyTab, type SessionContext, sessionCommand } from "../define.ts";
import { missingSecrets, Name } from "./shared.ts";

const Input = z.strictObject({
  name: Name,
  set: z.array(z.string()).default([]).describe("A parameter's value, as name=value."),
  from: z.int().min(1).default(1).describe("Start at this step, on the page as it is."),
});

interface Replayed {
  name: string;
  total: number;
  /** Steps before the one that this call resumed at are not counted. */
  done: number;
  /** The steps that have something to tell. */
  remarks: (Remarks & { step: number; what: string })[];
  /** The page at the end: all of it after a failure, else its first line. */
  page: string;
  failedAt?: number;
  error?: ErrorData;
}

/** Everything that can be known to fail is refused before the first step. */
async function prepare({ name, set, from }: z.output<typeof Input>, context: SessionContext): Promise<Step[]> {
  const workflow = await new Store(context).read(name);
  const values = valuesFor(workflow, set);
  const steps = workflow.steps.map((step) => withValues(step, values));
  if (from > steps.length) throw usageError(`${name} has only ${count(steps.length, "step")}.`);
  steps.forEach((step, index) => {
    try {
      context.validate(step.do, inputToValidate(step));
    } catch (error) {
      if (!(error instanceof TillerError)) throw error;
      const message = `Step ${index + 1} of ${name}: ${error.message} No step was run.`;
      throw tillerError("file", message, { goal: "Correct the workflow's file" });
    }
  });
  const [missing] = missingSecrets(context.home, { ...workflow, steps: steps.slice(from - 1) });
  if (!missing) return steps;
  throw tillerError("not-found", `${name} needs the secret ${missing.name}, which is not stored. No step was run.`, {
    goal: "A person can store it",
    command: "secret set",
    input: missing,
  });
}

async function play(input: z.output<typeof Input>, context: SessionContext): Promise<Replayed> {
  const { name, from, set } = input;
  const steps = await prepare(input, context);
  const result: Replayed = { name, total: steps.length, done: 0, remarks: [], page: "" };
  await context.prepare(steps[from - 1]?.do === "open" ? "own tab" : "current tab");
  const replay = new Replay(context, steps[from - 1], from > 1);
  for (const [index, step] of [...steps.entries()].slice(from - 1)) {
    const remarks = { step: index + 1, what: describeStep(step), fallbacks: [], said: [] };
    let resumeAt = remarks.step;
    context.progress(`step ${remarks.step} of ${steps.length}: ${step.do}`);
    try {
      await replay.perform(step, remarks);
      resumeAt++;
      await replay.check(step);
      result.done++;
    } catch (thrown) {
      if (!(thrown instanceof TillerError) || thrown.code === "cancelled") throw thrown;
      const resume = {
        goal: resumeAt > remarks.step ? "Put that right, and go on" : "Put that right, and resume",
        command: "workflow replay",
        input: { name, from: resumeAt, set: set.length > 0 ? set : undefined },
      };
      const isRefusal = thrown.code === "not-permitted";
      result.failedAt = remarks.step;
      result.error = {
        code: thrown.code === "usage" ? "file" : thrown.code,
        message: `${name} stopped at step ${remarks.step} of ${steps.length}, ${remarks.what}: ${thrown.message}`,
        inputSent: thrown.inputSent,
        remedy: isRefusal ? thrown.remedy : resumeAt > steps.length ? null : resume,
      };
    }
    if (remarks.fallbacks.length + remarks.said.length > 0) result.remarks.push(remarks);
    if (result.error) break;
  }
  const page = await context.step("snapshot", { quiet: !result.error });
  return { ...result, page: page.ok ? page.text : result.error ? `! ${page.error.message}` : "" };
}

export const replay = sessionCommand({
  name: "workflow replay",
  summary: "Run a recorded workflow, with no model. It stops at a step whose target is gone or ambiguous.",
  input: Input,
  positionals: ["name"],
  examples: ["workflow replay sign-in", "workflow replay order --set quantity=3 --from 4"],
  // Each step has its own deadline and its own permission.
  limit: MAX_STEPS * 10_000,
  uses: "session",
  needs: inAnyTab("act"),
  run: (input, context) => context.operation.hold(play(input, context)),
  render({ name, done, remarks, page, error }) {
    const lines = remarks.map(({ step, what, fallbacks, said }) =>
      [`[${step}] ${what}${fallbacks.length > 0 ? `: found by ${fallbacks.join(" and ")}` : ""}`, ...said].join("\n"),
    );
    const shown = lines.slice(0, linesWithin(lines, BUDGET_TOKENS, estimateTokens));
    if (shown.length < lines.length) shown.push(`… remarks on ${lines.length - shown.length} more steps are in --json`);
    return [...shown, ...(error ? [] : [`replayed ${name}: ${count(done, "step")}`]), page].filter(Boolean).join("\n");
  },
  failure: ({ error }) => error,
});
