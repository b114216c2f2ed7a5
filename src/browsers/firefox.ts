import { readlink } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { tillerError } from "../base/errors.ts";
import { makePrivateFolder } from "../base/paths.ts";
import { BidiBrowser } from "../drivers/bidi/browser.ts";
import { supported } from "../drivers/driver.ts";
import { webSocketTransport } from "../drivers/websocket.ts";
import { firefoxPreferences } from "./firefox-preferences.ts";
import { keepOnlySessionCookies } from "./firefox-session.ts";
import type { Family, Launch } from "./plan.ts";
import { BrowserProcess } from "./process.ts";

const LISTENING = /WebDriver BiDi listening on (ws:\S+)\s/;
/** The Firefox of a daemon that was killed holds its profile for a moment longer. */
const PROFILE_WAIT_MS = 6000;
const TOOLBAR_HEIGHT = 90;
const ENVIRONMENT = {
  // Without this, a release build ignores the preference that stops it from fetching its remote settings.
  MOZ_REMOTE_SETTINGS_DEVTOOLS: "1",
  MOZ_CRASHREPORTER_DISABLE: "1",
};

export const firefox: Family = {
  async start(launch) {
    const { settings, options } = launch;
    makePrivateFolder(options.downloadFolder);
    const size = [`--width=${settings.viewport.width}`, `--height=${settings.viewport.height + TOOLBAR_HEIGHT}`];
    const flags = ["--remote-debugging-port=0", ...size, ...(settings.headed ? [] : ["--headless"])];
    const process = await run(launch, settings.headed, flags);
    process.endWithUs();
    const connecting = process.printed(LISTENING).then(async (match) => {
      if (!match) return undefined;
      return BidiBrowser.start(await webSocketTransport(`${match[1]}/session`), options, settings.acceptInsecureCerts);
    });
    return { process, connecting };
  },
  startPlain: (launch, url) => run(launch, true, ["--url", url]),
};

async function run({ executable, folder, proxy }: Launch, headed: boolean, flags: string[]): Promise<BrowserProcess> {
  if (proxy?.server.protocol === "https:") supported(undefined, "a proxy that is reached over HTTPS");
  await untilUnlocked(folder);
  await writeFileAtomic(join(folder, "user.js"), firefoxPreferences({ headed, proxy }), { fsync: false });
  await keepOnlySessionCookies(folder);
  const stays = process.platform === "win32" ? ["--wait-for-browser"] : [];
  return new BrowserProcess(executable, ["--no-remote", "--profile", folder, ...stays, ...flags], { env: ENVIRONMENT });
}

/** On Linux the lock is a link that names its holder. Firefox itself would put up a dialog, and wait. */
async function untilUnlocked(folder: string): Promise<void> {
  for (const giveUpAt = performance.now() + PROFILE_WAIT_MS; performance.now() < giveUpAt; await sleep(100)) {
    const holder = (await readlink(join(folder, "lock")).catch(() => "")).split("+")[1];
    const program = holder ? await readlink(`/proc/${holder}/exe`).catch(() => "") : "";
    if (!/firefox/i.test(program)) return;
  }
  throw tillerError("no-browser", `Another Firefox has the profile ${folder} open.`, { goal: "Close that one" });
}
