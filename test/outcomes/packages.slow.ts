// Acts on applications made of real packages, and compares each answer with a snapshot that is taken 3 s later.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../../bench/lib/statistics.ts";
import { withoutRefs } from "../support/page.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { ACTIONS, type Step } from "./actions.ts";
import { serveApps, serveNextApp } from "./servers.ts";

const LATER_MS = 3000;
/** The count is a measure, and a busy machine moves it. The test fails only if following has broken more widely. */
const ALLOWED_MISSES = 3;

const linesOf = (text: string): string[] =>
  withoutRefs(text)
    .split("\n")
    .map((line) => line.trim());

/** The ways in which an answer is not the step from one snapshot to the other. */
function faultsOf(before: string, answer: string, later: string): string[] {
  const [was, said, is] = [linesOf(before).slice(1), linesOf(answer), linesOf(later).slice(1)];
  const marked = (sign: string): string[] =>
    said.filter((line) => line.startsWith(sign)).map((line) => line.slice(1).trim());
  const told = [...said, ...marked("+")];
  return [
    ...is.filter((line) => !was.includes(line) && !told.includes(line)).map((line) => `never told: ${line}`),
    ...marked("+")
      .filter((line) => !is.includes(line))
      .map((line) => `no longer there: ${line}`),
    ...marked("-")
      .filter((line) => is.includes(line) && !told.includes(line))
      .map((line) => `still there: ${line}`),
  ];
}

test("an action's answer is what a snapshot shows 3 s later", async (t) => {
  const [apps, next] = [await serveApps(t), await serveNextApp(t)];
  const sandbox = sandboxFor(t, { config: { initScripts: [join(import.meta.dirname, "last-change.js")] } });
  const tiller = sandbox.connect({ mode: "fresh" });
  t.after(() => tiller.disconnect());
  const run = ([command, input]: Step) =>
    tiller.call(command, "url" in input ? { url: new URL(String(input.url), next).href, timeout: 30_000 } : input);
  const snapshot = async (): Promise<string> => (await run(["snapshot", { all: true }])).text;

  const misses: string[] = [];
  const waits: number[] = [];
  for (const { page, steps, shows, hides = false } of ACTIONS) {
    const name = `${page}: ${steps.map(([command, input]) => [command, ...Object.values(input)].join(" ")).join(", ")}`;
    await run(["open", { url: page.startsWith("/") ? page : `${apps}/${page}` }]);
    for (const step of steps.slice(0, -1)) await run(step);
    const before = await snapshot();
    const { text: answer } = await run(steps.at(-1) as Step);
    const answeredAt = Date.now();
    await sleep(LATER_MS);
    // A long list of removals is cut in an answer, but the next command tells of any that came after it.
    const { notices, data: changedAt } = await run(["eval", { expression: "lastChangeAt" }]);
    const later = await snapshot();

    assert.deepEqual([shows.test(before), shows.test(later)], [hides, !hides], `${name}\n${before}\n${later}`);
    const faults = [...faultsOf(before, answer, later), ...notices.filter((line) => /^(earlier|now at)/.test(line))];
    if (faults.length > 0) misses.push([name, ...faults].join("\n  "));
    else waits.push(Math.max(answeredAt - changedAt, 0));
  }

  for (const miss of misses) t.diagnostic(miss);
  t.diagnostic(`${waits.length} of ${ACTIONS.length} answers equal the later snapshot`);
  t.diagnostic(`median wait beyond the last change: ${median(waits)} ms`);
  assert.ok(misses.length <= ALLOWED_MISSES, misses.join("\n"));
});
