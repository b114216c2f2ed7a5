import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { startSite } from "./pages.mjs";
import { rotated } from "./statistics.mjs";
import { startTool, stopTools } from "./tools.mjs";
import { asText, coldTrial, WARM_TRIALS } from "./trials.mjs";

export const ROW_NAMES = [...Object.keys(WARM_TRIALS), "cold"];

/** Gives one sample, `{ row, page, product, tool, way, ms, tokens }`, for each timed piece of work. */
export async function collectSamples({ tools, rows, pages, repeats, verbose }) {
  const samples = [];
  const site = await startSite();

  async function runRounds(row, contestants, trial) {
    // Round 0 warms up caches and compilers, and is not counted.
    for (let round = 0; round <= repeats; round++) {
      console.error(`${row}: ${round === 0 ? "warming up" : `round ${round} of ${repeats}`}`);
      for (const page of pages) {
        for (const { tool, instance } of rotated(contestants, round)) {
          const measure = async (way, work) => {
            const started = performance.now();
            const answer = await work();
            const ms = performance.now() - started;
            const text = asText(answer);
            if (round === 0 && verbose) console.error(`--- ${page}, ${tool.name}, ${way}\n${text.slice(0, 600)}`);
            if (round > 0) {
              samples.push({ row, page, product: tool.product, tool: tool.name, way, ms, tokens: countTokens(text) });
            }
            return text;
          };
          await trial({ tool, instance, url: site.urlOf(page), restingUrl: site.restingUrl, measure }).catch(
            (cause) => {
              throw new Error(`${tool.name} failed at "${row}" on ${page}.`, { cause });
            },
          );
        }
      }
    }
  }

  try {
    const warmRows = rows.filter((row) => row in WARM_TRIALS);
    const running = [];
    if (warmRows.length > 0) for (const tool of tools) running.push({ tool, instance: await startTool(tool) });
    for (const row of warmRows) await runRounds(row, running, WARM_TRIALS[row]);
    await stopTools();

    const unstarted = tools.map((tool) => ({ tool }));
    if (rows.includes("cold")) await runRounds("cold", unstarted, coldTrial);
    return samples;
  } finally {
    await stopTools();
    await site.stop();
  }
}
