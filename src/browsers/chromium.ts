import { existsSync } from "node:fs";
import { type Environment, shortSocketFolder } from "../base/paths.ts";
import { CdpBrowser } from "../drivers/cdp/browser.ts";
import { pipeTransport } from "../drivers/cdp/transport.ts";
import { chromiumFlags, profileFlags } from "./chromium-flags.ts";
import type { Family } from "./plan.ts";
import { BrowserProcess } from "./process.ts";

/** Linux allows 107 bytes for a socket's path, and the browser adds up to 57 to this folder for its own. */
const MAX_TEMP_FOLDER_BYTES = 50;

function environment(): Environment {
  const { TMPDIR } = process.env;
  if (process.platform !== "linux" || !TMPDIR) return {};
  return Buffer.byteLength(TMPDIR) <= MAX_TEMP_FOLDER_BYTES && existsSync(TMPDIR)
    ? {}
    : { TMPDIR: shortSocketFolder() };
}

export const chromium: Family = {
  async start(launch) {
    const process = new BrowserProcess(launch.executable, chromiumFlags(launch), { env: environment(), pipes: true });
    return { process, connecting: CdpBrowser.connect(pipeTransport(...process.pipes), launch.options) };
  },
  // In the background, it would stay when its last window has closed.
  startPlain: async (launch, url) =>
    new BrowserProcess(launch.executable, [...profileFlags(launch), "--disable-background-mode", "--", url], {
      env: environment(),
    }),
};
