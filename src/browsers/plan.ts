// Turns the settings into what one launch needs, whichever browser it is.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../base/decode.ts";
import { type TillerError, tillerError } from "../base/errors.ts";
import { artifactFolder, makePrivateFolder, profileFolder } from "../base/paths.ts";
import type { BrowserDriver, BrowserOptions } from "../drivers/driver.ts";
import type { Settings } from "../settings/settings.ts";
import { chooseBrowser } from "./choose.ts";
import { type FoundBrowser, snapOf } from "./find.ts";
import type { BrowserProcess } from "./process.ts";
import { homeInSnap, prepareProfile, scratchProfile } from "./profile.ts";

/** Marks a `userDataDir` that was empty when Tiller first used it. */
const OWN_MARK = "tiller-profile";

export interface ProxyPlan {
  server: URL;
  bypass: string[];
  /** Nothing goes around it: neither loopback, nor WebRTC, nor a look-up of a name. */
  isCage: boolean;
}

export interface Launch extends FoundBrowser {
  settings: Settings;
  folder: string;
  /** The profile was made without Tiller, so its cookies may be locked with the system's keyring. */
  isForeignProfile: boolean;
  proxy?: ProxyPlan;
  options: BrowserOptions;
}

/** How one family of browsers is started. */
export interface Family {
  start(launch: Launch): Promise<{
    process: BrowserProcess;
    connecting: Promise<(BrowserDriver & { loadExtension(path: string): Promise<void> }) | undefined>;
  }>;
  startPlain(launch: Launch, url: string): Promise<BrowserProcess>;
}

export async function planLaunch(
  home: string,
  profile: string | undefined,
  settings: Settings,
  cage?: string,
): Promise<Launch> {
  const browser = await chooseBrowser(settings);
  const proxy = planProxy(settings.proxy, cage);

  const snap = snapOf(browser.executable);
  const place = snap ? homeInSnap(home, snap) : home;
  // A snap may be unable to write to the folder that the settings name.
  const reachable = snap ? { ...settings, artifactFolder: undefined } : settings;
  const options = {
    ...browserOptions(place, reachable),
    viewport: settings.headed ? undefined : settings.viewport,
    isPersistent: profile !== undefined,
  };
  const given = profile && settings.userDataDir;
  const isForeignProfile = given ? !claim(given) : false;
  let folder: string;
  if (!profile) folder = await scratchProfile(place);
  else if (browser.kind === "firefox")
    folder = makePrivateFolder(join(given || profileFolder(place, profile), "firefox"));
  else folder = given || (await prepareProfile(place, profile));
  return { ...browser, settings, folder, isForeignProfile, proxy, options };
}

/** What holds for any browser, launched or attached. */
export function browserOptions(home: string, settings: Settings): BrowserOptions {
  return {
    downloadFolder: join(artifactFolder({ home, settings }), "downloads", ".partial"),
    initScripts: settings.initScripts.map((path) => decodeText(readFileSync(path), path)),
  };
}

function claim(folder: string): boolean {
  const mark = join(folder, OWN_MARK);
  if (readdirSync(makePrivateFolder(folder)).length === 0) writeFileSync(mark, '{"version":1}\n');
  return existsSync(mark);
}

export function planProxy(given: Settings["proxy"], cage: string | undefined): ProxyPlan | undefined {
  const refuse = (message: string, goal: string): TillerError => tillerError("bad-config", message, { goal });
  if (cage && given) throw refuse("The URL cage is the browser's proxy, so proxy cannot be set too.", "Remove one");
  if (cage) return { server: new URL(`http://${cage}`), bypass: [], isCage: true };
  if (!given) return undefined;
  const { server: address, bypass = [] } = given;
  const server = URL.parse(address.includes("://") ? address : `http://${address}`);
  if (!server?.hostname || !/^(https?|socks[45]):$/.test(server.protocol))
    throw refuse("The setting proxy is not a proxy's address.", "Write it like http://HOST:PORT or socks5://HOST:PORT");
  if (server.username)
    throw refuse("Tiller cannot sign in to a proxy.", "Use a proxy without a password, or a local one that adds it");
  return { server, bypass, isCage: false };
}
