// Prints how long a click that starts nothing takes beside one that changes a line.
import assert from "node:assert/strict";
import { test } from "node:test";
import { median } from "../../bench/lib/statistics.ts";
import { openPage } from "../support/page.ts";

const CLICKS = 50;

test("a click that starts nothing, beside one that changes a line", async (t) => {
  const { say } = await openPage(
    t,
    `<button id="idle" onclick="void 0">Idle</button>
    <button id="count" onclick="out.textContent = 'Saved ' + ++this.value">Count</button><p id="out"></p>`,
  );
  async function timesOf(target: string, expected: RegExp): Promise<number> {
    const times: number[] = [];
    for (let click = 0; click < CLICKS; click++) {
      const start = performance.now();
      assert.match(await say("click", { target }), expected);
      times.push(performance.now() - start);
    }
    return median(times);
  }

  const changing = await timesOf("#count", /\+ "Saved \d+"$/);
  const idle = await timesOf("#idle", /^no change on the page$/);

  t.diagnostic(
    `changes a line: ${changing.toFixed(1)} ms; starts nothing: ${idle.toFixed(1)} ms; ${(idle / changing).toFixed(2)}×`,
  );
});
