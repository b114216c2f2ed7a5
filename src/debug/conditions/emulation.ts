// What each tab is pretending to be.
import type { Emulation } from "../../drivers/inspector.ts";
import type { Tab } from "../../tab/tab.ts";
import type { Turn } from "../../tab/turn.ts";
import { inspectorOf } from "../inspector.ts";

export interface Pretence extends Emulation {
  device?: string;
  networkName?: string;
}

/** The presets of Chrome's DevTools. */
export const NETWORKS = {
  "3g": { latency: 2000, download: 50_000, upload: 50_000 },
  "slow-4g": { latency: 562.5, download: 180_000, upload: 84_375 },
  "fast-4g": { latency: 165, download: 1_012_500, upload: 168_750 },
  none: undefined,
};

const pretences = new WeakMap<Tab, Pretence>();

export const pretenceOf = (tab: Tab): Pretence => pretences.get(tab) ?? {};

export async function pretend(turn: Turn, pretence: Pretence): Promise<void> {
  const inspector = inspectorOf(turn.tab, "emulation");
  pretences.set(turn.tab, pretence);
  await turn.wait(inspector.emulate(pretence));
}

/** Runs `use` at each width in turn, and puts the tab back as it was, whatever happens. */
export async function atWidths<Result>(turn: Turn, widths: number[], use: () => Promise<Result>): Promise<Result[]> {
  const inspector = inspectorOf(turn.tab, "changing the viewport");
  const pretence = pretenceOf(turn.tab);
  const { height } = await turn.call(await turn.mainFrame(), "viewport");
  const screen = pretence.screen ?? { height, scale: 1, mobile: false, touch: false };
  const results: Result[] = [];
  try {
    for (const width of widths) {
      await turn.wait(inspector.emulate({ ...pretence, screen: { ...screen, width } }));
      await comeToRest(turn);
      results.push(await use());
    }
  } finally {
    await turn.wait(inspector.emulate(pretence));
  }
  await comeToRest(turn);
  return results;
}

const REST_LIMIT_MS = 1000;

/** Lets resize handlers and transitions finish. */
export async function comeToRest(turn: Turn): Promise<void> {
  const main = await turn.mainFrame();
  const giveUpAt = turn.operation.soon(REST_LIMIT_MS);
  await turn.call(main, "arm");
  while ((await turn.call(main, "stir")).moving && Date.now() < giveUpAt);
  await turn.look({ extent: "whole" });
}

export function describePretence(pretence: Pretence): string[] {
  const { device, screen, userAgent, mediaFeatures = {}, geolocation: place, permissions = [] } = pretence;
  const size = screen && `${screen.width}x${screen.height}`;
  return [
    device ? `${device} ${size}` : size,
    !device && userAgent && "user agent",
    pretence.media,
    ...Object.entries(mediaFeatures).map(([name, value]) => `${name} ${value}`),
    pretence.locale,
    pretence.timezone,
    place && `at ${place.latitude},${place.longitude}`,
    permissions.length > 0 && `allowing ${permissions.join(" ")}`,
    pretence.offline && "offline",
    pretence.network && pretence.networkName,
    (pretence.cpuSlowdown ?? 1) > 1 && `CPU ${pretence.cpuSlowdown}x slower`,
  ].filter((part) => typeof part === "string");
}
