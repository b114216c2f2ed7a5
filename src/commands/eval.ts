import * as z from "zod";
import { hasCode, TillerError, tillerError } from "../base/errors.ts";
import { mapStrings } from "../base/strings.ts";
import { clip, quote } from "../base/text.ts";
import { DocumentGone } from "../drivers/driver.ts";
import { MASK } from "../policy/masking/spans.ts";
import { observe } from "../tab/settle/observe.ts";
import { renderReport } from "../tab/settle/report.ts";
import type { Turn } from "../tab/turn.ts";
import { pageCommand, toAct, Until } from "./define.ts";

export const evaluate = pageCommand({
  name: "eval",
  summary: "Run JavaScript in the page and give its value as JSON. Promises are awaited.",
  input: z.strictObject({
    expression: z.string().min(1).describe("An expression, statements, or a function to call."),
    ...Until,
  }),
  positionals: ["expression"],
  stdin: "expression",
  examples: ["eval document.title", "eval '(await fetch(\"/api/me\")).status'"],
  printsValue: true,
  givesPageValue: true,
  isRecorded: true,
  needs: toAct,
  async run({ expression, until }, { turn, quiet, tabs, spell, notify, secrets }): Promise<unknown> {
    const startsBefore = turn.tab.activity.starts;
    const { value, failure } = await runScript(turn, expression);
    // Most scripts only read, and need not wait for a frame to be drawn.
    const isStill =
      until === undefined &&
      !turn.tab.hindrance() &&
      turn.tab.activity.starts === startsBefore &&
      (await isUntouched(turn));
    if (!isStill) {
      const report = await observe(turn, { quiet, until }, async () => ({ sure: true }));
      const effects = renderReport({ ...report, happenings: tabs.takeNews(turn.access) }, spell);
      if (effects) notify(effects);
      if (report.error) throw new TillerError(report.error);
    }
    if (failure) throw failure;
    // A script that reads a field finds a password in its place, however ordinary that is.
    const readsFields = /\bvalue\b|FormData/.test(expression);
    return readsFields ? mapStrings(value, (text) => (secrets.isInField(text) ? MASK : text), String) : value;
  },
  render: (value) => JSON.stringify(value),
});

async function isUntouched(turn: Turn): Promise<boolean> {
  const { tab } = turn;
  if (tab.activity.isLeaving) return false;
  await turn.look("current");
  return tab.view.lines === tab.seen.lines && tab.url === tab.seen.url && !tab.activity.isLeaving;
}

async function runScript(turn: Turn, source: string): Promise<{ value: unknown; failure?: TillerError }> {
  const { document } = await turn.mainFrame();
  const failed = (code: "script" | "timeout", message: string, goal: string): TillerError =>
    tillerError(code, message, { goal });
  try {
    const outcome = await turn.waitTill(
      turn.operation.deadline,
      turn.send(() => document.evaluate(source)),
    );
    if (!outcome) {
      await turn.waitTill(performance.now() + 500, turn.page.interruptScript());
      throw failed("timeout", "The script did not finish in time.", "If it needs longer, give a timeout");
    }
    if ("value" in outcome) return outcome;
    const thrown = quote(clip(outcome.thrown.split("\n    at ")[0] ?? "", 500));
    return { value: null, failure: failed("script", `The script threw ${thrown}.`, "Correct the script") };
  } catch (error) {
    // The script left the page or opened a dialog, which the report says.
    if (error instanceof DocumentGone || hasCode(error, "dialog", "tab-closed")) return { value: null };
    throw error;
  }
}
