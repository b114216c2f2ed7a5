// The device, place and conditions that each tab emulates.
import type { EmulationState } from "../../tab/tab.ts";
import type { Turn } from "../../tab/turn.ts";
import { inspectorOf } from "../inspector.ts";

/** The presets of Chrome's DevTools. */
export const NETWORKS = {
  "3g": { latency: 2000, download: 50_000, upload: 50_000 },
  "slow-4g": { latency: 562.5, download: 180_000, upload: 84_375 },
  "fast-4g": { latency: 165, download: 1_012_500, upload: 168_750 },
  none: undefined,
};

export async function applyEmulation(turn: Turn, emulation: EmulationState): Promise<void> {
  const inspector = inspectorOf(turn.tab, "emulation");
  turn.tab.emulation = emulation;
  await turn.wait(inspector.emulate(emulation));
}

/** Runs `use` at each width in turn, and puts the tab back as it was, whatever happens. */
export async function atWidths<Result>(turn: Turn, widths: number[], use: () => Promise<Result>): Promise<Result[]> {
  const inspector = inspectorOf(turn.tab, "changing the viewport");
  const emulation = turn.tab.emulation;
  const { height } = await turn.call(await turn.mainFrame(), "viewport");
  const screen = emulation.screen ?? { height, scale: 1, mobile: false, touch: false };
  const results: Result[] = [];
  try {
    for (const width of widths) {
      await turn.wait(inspector.emulate({ ...emulation, screen: { ...screen, width } }));
      await comeToRest(turn);
      results.push(await use());
    }
  } finally {
    await turn.wait(inspector.emulate(emulation));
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
  while ((await turn.call(main, "activity")).moving && performance.now() < giveUpAt);
  await turn.look("relayout");
}

export function describeEmulation(emulation: EmulationState): string[] {
  const { device, screen, userAgent, mediaFeatures = {}, geolocation: place, permissions = [] } = emulation;
  const size = screen && `${screen.width}x${screen.height}`;
  return [
    device ? `${device} ${size}` : size,
    !device && userAgent && "user agent",
    emulation.media,
    ...Object.entries(mediaFeatures).map(([name, value]) => `${name} ${value}`),
    emulation.locale,
    emulation.timezone,
    place && `at ${place.latitude},${place.longitude}`,
    permissions.length > 0 && `allowing ${permissions.join(" ")}`,
    emulation.offline && "offline",
    emulation.network && emulation.networkName,
    (emulation.cpuSlowdown ?? 1) > 1 && `CPU ${emulation.cpuSlowdown}x slower`,
  ].filter((part) => typeof part === "string");
}
