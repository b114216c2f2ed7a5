import { isDeepStrictEqual } from "node:util";
import type { Emulation } from "../../inspector.ts";
import { type CdpSession, ignoreCdpError } from "../connection.ts";
import { type PageParts, setPermission } from "../parts.ts";

interface Setting {
  reads: (keyof Emulation)[];
  /** Cross-site frames follow the page by themselves. */
  pageOnly?: boolean;
  apply(session: CdpSession, emulation: Emulation, parts: PageParts): Promise<unknown>;
}

const SETTINGS: Setting[] = [
  {
    reads: ["screen"],
    pageOnly: true,
    apply(session, { screen }, { viewport }) {
      const size = screen ?? viewport;
      if (!size) return session.send("Emulation.clearDeviceMetricsOverride");
      const { width, height } = size;
      const metrics = { width, height, deviceScaleFactor: screen?.scale ?? 1, mobile: screen?.mobile ?? false };
      return session.send("Emulation.setDeviceMetricsOverride", metrics);
    },
  },
  {
    reads: ["screen"],
    apply: (session, { screen }) =>
      session.send("Emulation.setTouchEmulationEnabled", { enabled: screen?.touch ?? false, maxTouchPoints: 5 }),
  },
  {
    reads: ["userAgent", "locale"],
    apply: (session, { userAgent, locale }) =>
      session.send("Emulation.setUserAgentOverride", {
        userAgent: userAgent?.text ?? "",
        platform: userAgent?.platform,
        acceptLanguage: locale,
      }),
  },
  { reads: ["locale"], apply: (session, { locale }) => session.send("Emulation.setLocaleOverride", { locale }) },
  {
    reads: ["timezone"],
    apply: (session, { timezone = "" }) => session.send("Emulation.setTimezoneOverride", { timezoneId: timezone }),
  },
  {
    reads: ["media", "mediaFeatures"],
    apply: (session, { media = "", mediaFeatures = {} }) =>
      session.send("Emulation.setEmulatedMedia", {
        media,
        features: Object.entries(mediaFeatures).map(([name, value]) => ({ name, value })),
      }),
  },
  {
    reads: ["geolocation"],
    pageOnly: true,
    apply: (session, { geolocation }) =>
      geolocation
        ? session.send("Emulation.setGeolocationOverride", { ...geolocation, accuracy: 10 })
        : session.send("Emulation.clearGeolocationOverride"),
  },
  {
    reads: ["offline", "network"],
    apply: (session, { offline = false, network }) =>
      session.send("Network.emulateNetworkConditions", {
        offline,
        latency: network?.latency ?? 0,
        downloadThroughput: network?.download ?? -1,
        uploadThroughput: network?.upload ?? -1,
      }),
  },
  {
    reads: ["cpuSlowdown"],
    apply: (session, { cpuSlowdown = 1 }) => session.send("Emulation.setCPUThrottlingRate", { rate: cpuSlowdown }),
  },
];

const changedSettings = (before: Emulation, after: Emulation): Setting[] =>
  SETTINGS.filter(({ reads }) => reads.some((key) => !isDeepStrictEqual(before[key], after[key])));

export function emulator(parts: PageParts): (emulation: Emulation) => Promise<void> {
  const permit = permitter(parts);
  const applyToFrame = (frame: CdpSession, settings: Setting[]): Promise<unknown> =>
    Promise.all(
      settings.map(({ pageOnly, apply }) => !pageOnly && apply(frame, parts.emulation, parts).catch(ignoreCdpError)),
    );
  parts.eachFrameSession((frame) => void applyToFrame(frame, changedSettings({}, parts.emulation)));

  return async (next) => {
    const settings = changedSettings(parts.emulation, next);
    parts.emulation = next;
    await Promise.all([
      ...settings.map(({ apply }) => apply(parts.session, next, parts)),
      ...[...parts.frameSessions].map((frame) => frame !== parts.session && applyToFrame(frame, settings)),
      permit(next.permissions ?? []),
    ]);
  };
}

/** Permissions belong to a whole profile, so they are granted only to this tab's origin, and only while it is there. */
function permitter(parts: PageParts): (names: string[]) => Promise<void> {
  const { events } = parts;
  let granted: { origin?: string; names: string[] } = { names: [] };

  async function grant(origin: string | undefined, names: string[]): Promise<void> {
    const before = granted;
    granted = { origin, names };
    if (isDeepStrictEqual(before, granted)) return;
    const lapsed = before.names.filter((name) => origin !== before.origin || !names.includes(name));
    await Promise.all([
      ...lapsed.map((name) => before.origin && setPermission(parts, before.origin, name, "prompt")),
      ...names.map((name) => origin && setPermission(parts, origin, name, "granted")),
    ]);
  }
  const follow = (url: string): void =>
    void grant(/^https?:/.test(url) ? new URL(url).origin : undefined, granted.names).catch(ignoreCdpError);
  // Permissions follow the request, because the page may ask in its first script.
  events.on("request", ({ isMainDocument, url }) => isMainDocument && follow(url));
  events.on("navigated", ({ url }) => follow(url));
  events.on("closed", () => follow(""));
  return (names) => grant(granted.origin, names);
}
