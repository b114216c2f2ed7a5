import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { toolNamed } from "../tools/index.ts";
import type { Tool } from "../tools/tool.ts";
import { type Options, rounds } from "./options.ts";
import { startSite } from "./pages.ts";
import { startTool, stopTools } from "./running.ts";
import { rotated, type Sample } from "./statistics.ts";
import { asText, coldTrial, type Measure, type Trial, WARM_TRIALS } from "./trials.ts";

export const ROW_NAMES = [...Object.keys(WARM_TRIALS), "cold"];

/** Gives one sample for each timed piece of work. */
export async function collectSamples({ tools, rows, pages, repeats, verbose }: Options): Promise<Required<Sample>[]> {
  const samples: Required<Sample>[] = [];
  const site = await startSite();

  async function runRounds<Contestant extends { tool: Tool }>(
    row: string,
    contestants: Contestant[],
    run: (trial: Trial & Contestant) => Promise<void>,
  ): Promise<void> {
    for (const round of rounds(row, repeats)) {
      for (const page of pages) {
        for (const contestant of rotated(contestants, round)) {
          const { name, product } = contestant.tool;
          const measure: Measure = async (way, work) => {
            const started = performance.now();
            const answer = await work();
            const ms = performance.now() - started;
            const text = asText(answer);
            if (round === 0 && verbose) console.error(`--- ${page}, ${name}, ${way}\n${text.slice(0, 600)}`);
            if (round > 0) samples.push({ row, page, product, tool: name, way, ms, tokens: countTokens(text) });
            return text;
          };
          await run({ ...contestant, url: site.urlOf(page), restingUrl: site.restingUrl, measure }).catch((cause) => {
            throw new Error(`${name} failed at "${row}" on ${page}.`, { cause });
          });
        }
      }
    }
  }

  try {
    const unstarted = tools.map((name) => ({ tool: toolNamed(name) }));
    const warmRows = Object.entries(WARM_TRIALS).filter(([row]) => rows.includes(row));
    const running = await Array.fromAsync(warmRows.length > 0 ? unstarted : [], async ({ tool }) => ({
      tool,
      ...(await startTool((scratch) => tool.start(scratch, "jobs"))),
    }));
    for (const [row, run] of warmRows) await runRounds(row, running, run);
    await stopTools();

    if (rows.includes("cold")) await runRounds("cold", unstarted, coldTrial);
    return samples;
  } finally {
    await stopTools();
    await site.stop();
  }
}
