import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { findDevice } from "../../debug/conditions/devices.ts";
import { applyEmulation, comeToRest, describeEmulation, NETWORKS } from "../../debug/conditions/emulation.ts";
import { Difference } from "../../tab/see/changes.ts";
import type { EmulationState } from "../../tab/tab.ts";
import { type PageContext, pageCommand, toAct } from "../define.ts";
import { flag } from "../inputs.ts";
import { splitCommas } from "./shared.ts";

const PERMISSIONS = [
  "geolocation",
  "notifications",
  "clipboard-read",
  "clipboard-write",
  "camera",
  "microphone",
  "midi",
];
/** These give the page something of the person's own. */
const REACHING_OUT = /clipboard|camera|microphone|midi/;
const CHANGE_BUDGET_TOKENS = 200;

const EmulateInput = z.strictObject({
  device: z.string().optional().describe('Size, touch and user agent, as "iPhone 15" or "Pixel 7 landscape".'),
  viewport: z.string().optional().describe("Such as 1024x768."),
  userAgent: z
    .string()
    .regex(/^[ -~]+$/, "Give one line of ASCII")
    .optional(),
  colorScheme: z.enum(["light", "dark"]).optional(),
  reducedMotion: flag("Prefer reduced motion."),
  contrast: z.enum(["more", "less", "forced", "normal"]).optional(),
  print: flag("Use print styles."),
  locale: z.string().optional().describe("Such as de-DE."),
  timezone: z.string().optional().describe("Such as Asia/Tokyo."),
  geolocation: z.string().optional().describe("Latitude,longitude. It also grants the permission."),
  permissions: z
    .array(z.string())
    .optional()
    .describe(`Grant these: ${PERMISSIONS.join(", ")}.`),
  offline: flag("Cut off the network."),
  network: z.enum(["3g", "slow-4g", "fast-4g", "none"]).optional().describe("Throttle the network."),
  cpu: z.number().min(1).max(20).optional().describe("Slow the CPU by this factor."),
});

interface Emulated {
  emulating: string[];
  changes: string[];
  /** The page was loaded under another user agent or locale. */
  needsReload: boolean;
}

export const emulate = pageCommand({
  name: "emulate",
  summary: "Give this tab another device, size, theme, locale, place or network, adding to what it already emulates.",
  input: EmulateInput,
  examples: [
    'emulate --device "iPhone 15"',
    "emulate --viewport 1024x768 --color-scheme dark",
    "emulate --network slow-4g --cpu 4",
  ],
  uses: "own tab",
  needs({ permissions = [], geolocation }) {
    // Without a made-up place, the page would learn the real one.
    const asked = splitCommas(permissions).filter(
      (name) => REACHING_OUT.test(name) || (name === "geolocation" && !geolocation),
    );
    const known = PERMISSIONS.filter((name) => asked.includes(name));
    return known.length > 0
      ? { tier: "full", purpose: `let this tab's pages use ${known.join(", ")}`, everySite: true }
      : { tier: "act" };
  },
  run: (input, context) => change(context, emulationWith(context.turn.tab.emulation, input)),
  render: ({ emulating, changes, needsReload }, spell) =>
    [
      `emulating ${emulating.join(", ") || "nothing"}`,
      ...changes,
      ...(needsReload ? [`the page was loaded with the earlier user agent or locale: ${spell("reload")}`] : []),
    ].join("\n"),
});

export const emulateReset = pageCommand({
  name: "emulate reset",
  summary: "Undo all emulation in this tab.",
  input: z.strictObject({}),
  examples: ["emulate reset"],
  needs: toAct,
  run: (_, context) => change(context, {}),
  render: emulate.render,
});

async function change({ turn, quiet }: PageContext, emulation: EmulationState): Promise<Emulated> {
  const { tab } = turn;
  const before = tab.emulation;
  await applyEmulation(turn, emulation);
  const emulating = describeEmulation(emulation);
  if (tab.url === "about:blank") return { emulating, changes: [], needsReload: false };
  await comeToRest(turn);
  const difference = new Difference(tab.refs, tab.seen.lines, tab.view.lines);
  const changes = quiet || difference.isEmpty ? [] : difference.show(CHANGE_BUDGET_TOKENS).lines;
  tab.markSeen();
  return {
    emulating,
    changes,
    needsReload: before.userAgent?.text !== emulation.userAgent?.text || before.locale !== emulation.locale,
  };
}

function emulationWith(before: EmulationState, input: z.output<typeof EmulateInput>): EmulationState {
  const { device, viewport, userAgent, print, locale, timezone, geolocation, permissions, offline, network, cpu } =
    input;
  const next: EmulationState = { ...before, ...(device === undefined ? {} : findDevice(device)) };
  if (viewport !== undefined)
    next.screen = { scale: 1, mobile: false, touch: false, ...next.screen, ...parseSize(viewport) };
  if (userAgent !== undefined) next.userAgent = { text: userAgent };
  if (print !== undefined) next.media = print ? "print" : undefined;
  if (locale !== undefined)
    next.locale = checked(locale, "a locale", "de-DE", () => Intl.getCanonicalLocales(locale.replace("_", "-"))[0]);
  if (timezone !== undefined) {
    const resolve = (): string => new Intl.DateTimeFormat("en", { timeZone: timezone }).resolvedOptions().timeZone;
    next.timezone = checked(timezone, "a time zone", "Asia/Tokyo", () =>
      /^[a-z]/i.test(timezone) ? resolve() : undefined,
    );
  }
  if (geolocation !== undefined) next.geolocation = parsePlace(geolocation);
  if (offline !== undefined) next.offline = offline;
  if (network !== undefined) Object.assign(next, { network: NETWORKS[network], networkName: network });
  if (cpu !== undefined) next.cpuSlowdown = cpu;
  const granted = splitCommas(permissions ?? []).map((name) =>
    checked(name, "a permission", PERMISSIONS.join(", "), () => PERMISSIONS.find((known) => known === name)),
  );
  next.permissions = [...new Set([...(before.permissions ?? []), ...granted, ...(geolocation ? ["geolocation"] : [])])];
  next.mediaFeatures = { ...before.mediaFeatures, ...mediaFeaturesOf(input) };
  return next;
}

function mediaFeaturesOf({
  colorScheme,
  reducedMotion,
  contrast,
}: z.output<typeof EmulateInput>): Record<string, string> {
  const features: Record<string, string> = {};
  if (colorScheme) features["prefers-color-scheme"] = colorScheme;
  if (reducedMotion !== undefined) features["prefers-reduced-motion"] = reducedMotion ? "reduce" : "no-preference";
  if (contrast) {
    features["prefers-contrast"] = { more: "more", less: "less", forced: "more", normal: "no-preference" }[contrast];
    features["forced-colors"] = contrast === "forced" ? "active" : "none";
  }
  return features;
}

function checked<Value>(given: string, what: string, example: string, read: () => Value | undefined): Value {
  try {
    const value = read();
    if (value !== undefined) return value;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw usageError(`${JSON.stringify(given)} is not ${what}.`, { goal: `Write it like ${example}` });
}

function parseSize(text: string): { width: number; height: number } {
  const [width = 0, height = 0] = (/^(\d+)\s*[x×,]\s*(\d+)$/i.exec(text.trim()) ?? []).slice(1).map(Number);
  const isSane = [width, height].every((side) => side >= 100 && side <= 10_000);
  return checked(text, "a size between 100x100 and 10000x10000", "1024x768", () =>
    isSane ? { width, height } : undefined,
  );
}

function parsePlace(text: string): EmulationState["geolocation"] {
  const [latitude = Number.NaN, longitude = Number.NaN] = (/^(-?[\d.]+)\s*,\s*(-?[\d.]+)$/.exec(text.trim()) ?? [])
    .slice(1)
    .map(Number);
  const isOnEarth = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
  return checked(text, "a latitude and a longitude", "48.86,2.35", () =>
    isOnEarth ? { latitude, longitude } : undefined,
  );
}
