import { cancelled, tillerError } from "../base/errors.ts";
import { downloadChrome } from "./download.ts";
import { findBrowser } from "./find.ts";
import { installChromiumPackage } from "./package-manager.ts";

export interface InstalledBrowser {
  path: string;
  source: "found" | "package-manager" | "chrome-for-testing";
}

/** Makes sure that there is a browser. A system package comes first, as it brings its libraries and gets updates. */
export async function installBrowser(
  progress: (message: string) => void,
  signal: AbortSignal,
): Promise<InstalledBrowser> {
  const found = findBrowser();
  if (found) return { path: found, source: "found" };

  try {
    await installChromiumPackage(progress, signal);
  } catch (error) {
    if (signal.aborted) throw cancelled();
    progress(`The package manager did not install Chromium: ${reason(error)}.`);
  }
  const packaged = findBrowser();
  if (packaged) return { path: packaged, source: "package-manager" };

  try {
    return { path: await downloadChrome(progress, signal), source: "chrome-for-testing" };
  } catch (error) {
    if (signal.aborted) throw cancelled();
    throw tillerError(
      "no-browser",
      `No browser was found, and Chrome for Testing could not be installed: ${reason(error)}.`,
      { goal: "Install Chrome, Chromium or Edge, or set CHROME_PATH to its executable" },
    );
  }
}

function reason(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.trim().replace(/\s+/g, " ").replace(/\.$/, "");
}
