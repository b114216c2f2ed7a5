// One trial of each kind of work.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Answer, Driver, Tool } from "../tools/tool.ts";
import { commandLine } from "./clients.ts";
import { assertShows, assertWholePage, BUTTON_NAME, STATUS_SELECTOR, statusAfter } from "./pages.ts";
import { type Instance, startTool, stopTools } from "./running.ts";
import { createScratch } from "./scratch.ts";

/** A browser goes on drawing after a load, and the tool that answered soonest would be charged for that. */
const REST_MS = 300;

export const CLI_WAYS = { call: "CLI call", node: "node -e 0", work: "connected call" };

/** Times the work, records it and gives its answer. */
export type Measure = (way: string, work: () => Promise<Answer>) => Promise<string>;

export interface Trial {
  tool: Tool;
  url: string;
  restingUrl: string;
  measure: Measure;
}

type WarmTrial = Trial & Instance<Driver>;

export const asText = (answer: Answer): string => [answer].flat().join("\n");

/** These share one running instance of each tool. */
export const WARM_TRIALS: Record<string, (trial: WarmTrial) => Promise<void>> = {
  async click(trial) {
    const { driver, measure } = trial;
    for (const [way, { prepare, run }] of Object.entries(driver.click)) {
      const ref = await openAtButton(trial);
      await prepare?.();
      await clickTwice(way, () => run(ref), measure);
    }
  },

  async read(trial) {
    const { driver, measure } = trial;
    for (const [way, run] of Object.entries(driver.clickAndRead)) {
      const ref = await openAtButton(trial);
      await clickTwice(way, () => run(ref, STATUS_SELECTOR), measure);
    }
  },

  async load({ driver, url, restingUrl, measure }) {
    for (const [way, load] of Object.entries(driver.load)) {
      // Always from the same small page, so that no load is a reload or pays for tearing down a large page.
      await driver.open(restingUrl);
      await delay(REST_MS);
      assertWholePage(await measure(way, () => load(url)));
    }
  },

  async screenshot(trial) {
    const { driver, measure } = trial;
    const path = join(trial.scratch.cwd, "page.png");
    await driver.setViewport?.(1280, 720);
    await openAtButton(trial);
    await measure("viewport PNG to a file", () => driver.screenshot(path));
    const png = readFileSync(path);
    assert.equal(`${png.toString("latin1", 1, 4)} ${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`, "PNG 1280x720");
    rmSync(path);
  },

  async cli(trial) {
    const { driver, measure } = trial;
    const { sameWork } = driver;
    if (!sameWork) return;
    await openAtButton(trial);
    await sameWork.connected(BUTTON_NAME);
    await measure(CLI_WAYS.node, () => commandLine([process.execPath], trial.scratch)("-e", "0"));
    assertShows(await measure(CLI_WAYS.work, () => sameWork.connected(BUTTON_NAME)), BUTTON_NAME);
    assertShows(await measure(CLI_WAYS.call, () => sameWork.commandLine(BUTTON_NAME)), BUTTON_NAME);
  },
};

/** From no process at all, with an empty home, to a whole snapshot. */
export async function coldTrial({ tool, url, measure }: Trial): Promise<void> {
  const scratch = createScratch();
  const snapshot = await measure("start, then load", async () => {
    const { driver } = await startTool(() => tool.start(scratch, "jobs"), scratch);
    return loadWholePage(driver, url);
  });
  await stopTools();
  assertWholePage(snapshot);
}

function loadWholePage(driver: Driver, url: string): Promise<Answer> {
  const [load] = Object.values(driver.load);
  assert.ok(load, "The tool has no way to load a page.");
  return load(url);
}

async function openAtButton({ tool, driver, url }: WarmTrial): Promise<string> {
  const lines = asText(await loadWholePage(driver, url)).split("\n");
  const ref = lines.find((line) => line.includes(`button "${BUTTON_NAME}"`))?.match(tool.refPattern)?.[1];
  assert.ok(ref, "The snapshot has no ref for the button.");
  await delay(REST_MS);
  return ref;
}

/** The first click also moves the focus, so only the second is a one-line change. */
async function clickTwice(way: string, click: () => Promise<Answer>, measure: Measure): Promise<void> {
  assertShows(asText(await click()), statusAfter(1));
  assertShows(await measure(way, click), statusAfter(2));
}
