import { addAbortListener } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type TillerError, tillerError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { within } from "../base/time.ts";
import type { BrowserDriver } from "../drivers/driver.ts";
import type { Settings } from "../settings/settings.ts";
import { chromium } from "./chromium.ts";
import { type Family, type Launch, planLaunch } from "./plan.ts";
import { START_LIMIT_MS } from "./process.ts";
import { isHeld, removeFolder } from "./profile.ts";

export { chooseBrowser } from "./choose.ts";

/** The browser of a daemon that was killed holds its profile for a moment longer. */
const PROFILE_WAIT_MS = 3000;

export interface RunningBrowser {
  driver: BrowserDriver;
  /** Resolves when it has written its cookies and its processes are gone. */
  close(): Promise<void>;
}

const familyOf = async ({ kind }: Launch): Promise<Family> =>
  kind === "firefox" ? (await import("./firefox.ts")).firefox : chromium;

/** With no profile, nothing that the browser stores outlives it. With a cage's address, it connects to nothing else. */
export async function launchBrowser(
  home: string,
  profile: string | undefined,
  settings: Settings,
  cage?: string,
): Promise<RunningBrowser> {
  const launch = await planLaunch(home, profile, settings, cage);
  const family = await familyOf(launch);
  const giveUpAt = performance.now() + PROFILE_WAIT_MS;
  for (;;) {
    const { process: browser, connecting } = await family.start(launch);
    const driver = await within(
      START_LIMIT_MS,
      connecting.catch(() => undefined),
    );
    const close = async (): Promise<void> => {
      // Only the browser's own way of closing writes its cookies; a signal loses them.
      await browser.end(driver?.close());
      if (!profile) await removeFolder(launch.folder);
    };
    if (driver) {
      for (const path of settings.extensions) {
        await driver.loadExtension(path).catch(async (error: Error) => {
          await close();
          throw refusedExtension(path, error);
        });
      }
      return { driver, close };
    }
    const failure = await browser.failure();
    await close();
    if (!profile || !browser.foundProfileInUse || performance.now() > giveUpAt) throw failure;
    await sleep(100);
  }
}

/** A window on the profile with no automation, for a person to sign in. Resolves when they close it. */
export async function launchPlainWindow(
  home: string,
  profile: string,
  settings: Settings,
  url = "about:blank",
  signal?: AbortSignal,
): Promise<void> {
  const launch = await planLaunch(home, profile, settings);
  const browser = await (await familyOf(launch)).startPlain(launch, url);

  using _aborting = signal && addAbortListener(signal, () => browser.interrupt());
  await browser.ended;
  await browser.end();
  signal?.throwIfAborted();
  // A browser that finds another on the profile hands it the address, and exits as if all were well.
  if (!browser.exitedWell || (await isHeld(launch.folder))) throw await browser.failure();
}

function refusedExtension(path: string, { message }: Error): TillerError {
  return tillerError(
    "bad-config",
    `The browser did not load the extension ${path} (${clip(message.replace(/\.$/, ""), 200)}).`,
    { goal: "Under extensions, give the folder of an unpacked extension for this browser" },
  );
}
