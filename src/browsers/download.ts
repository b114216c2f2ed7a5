import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { setGlobalProxyFromEnv } from "node:http";
import { join } from "node:path";
import { makePrivateFolder } from "../base/paths.ts";
import { unlessAborted } from "../base/time.ts";
import { downloadedExecutable, downloadsFolder } from "./find.ts";

/** Downloads the stable Chrome for Testing and gives the path of its executable. */
export async function downloadChrome(progress: (message: string) => void, signal: AbortSignal): Promise<string> {
  const { Browser, BrowserPlatform, Cache, detectBrowserPlatform, install, resolveBuildId } = await import(
    "@puppeteer/browsers"
  );
  const browser = Browser.CHROME;
  const platform = detectBrowserPlatform();
  if (!platform || platform === BrowserPlatform.LINUX_ARM) {
    throw new Error(`there is no build for ${process.platform} on ${process.arch}`);
  }

  // The library asks through Node's global agents, which ignore HTTPS_PROXY unless they are told.
  using _proxy = { [Symbol.dispose]: setGlobalProxyFromEnv() };
  const buildId = await unlessAborted(signal, resolveBuildId(browser, platform, "stable"));
  progress(`Downloading Chrome for Testing ${buildId}.`);

  // It is unpacked aside and moved when whole, so that an interrupted download is never taken for a browser.
  const cacheDir = mkdtempSync(join(makePrivateFolder(downloadsFolder()), "partial-"));
  try {
    const downloadProgressCallback = reportEachTenth(progress);
    // The library takes no signal, so a cancelled download is abandoned rather than stopped.
    await unlessAborted(signal, install({ browser, platform, buildId, cacheDir, downloadProgressCallback }));
    const unpacked = new Cache(cacheDir).installationDir(browser, platform, buildId);
    assertStarts(downloadedExecutable(unpacked));
    const destination = join(downloadsFolder(), buildId);
    if (!existsSync(downloadedExecutable(destination))) {
      rmSync(destination, { recursive: true, force: true });
      renameSync(unpacked, destination);
    }
    return downloadedExecutable(destination);
  } finally {
    rmSync(cacheDir, { recursive: true, force: true, maxRetries: 3 });
  }
}

function reportEachTenth(progress: (message: string) => void): (bytes: number, totalBytes: number) => void {
  let reported = 0;
  return (bytes, totalBytes) => {
    const tenths = Math.floor((10 * bytes) / totalBytes);
    if (!Number.isFinite(tenths) || tenths <= reported) return;
    reported = tenths;
    progress(`Downloaded ${tenths * 10}% of ${Math.round(totalBytes / 1e6)} MB.`);
  };
}

/** The Linux archive relies on system libraries that a server often lacks. */
function assertStarts(executable: string): void {
  if (process.platform !== "linux") return;
  const { status, stderr, error } = spawnSync(executable, ["--version"], { encoding: "utf8", timeout: 30_000 });
  if (status !== 0)
    throw new Error(`it does not start here (${error?.message ?? stderr.replace(`${executable}: `, "")})`);
}
