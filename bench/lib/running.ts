// The tools that are running, so that an interrupted run can stop them all.
import { createScratch, type Scratch } from "./scratch.ts";

interface Stoppable {
  stop(): Promise<unknown>;
}

export interface Instance<Driver> extends Stoppable {
  scratch: Scratch;
  driver: Driver;
}

const running = new Set<() => Promise<void>>();

/** Starts a tool with nothing left from an earlier run. */
export async function startTool<Driver extends Stoppable>(
  start: (scratch: Scratch) => Driver | Promise<Driver>,
  scratch = createScratch(),
): Promise<Instance<Driver>> {
  let driver: Driver | undefined;
  async function stop(): Promise<void> {
    if (!running.delete(stop)) return;
    using _scratch = scratch;
    await driver?.stop();
  }
  running.add(stop);
  driver = await start(scratch);
  return { scratch, driver, stop };
}

export async function stopTools(): Promise<void> {
  await Promise.allSettled([...running].map((stop) => stop()));
}
