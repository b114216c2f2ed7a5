import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tillerError } from "../../base/errors.ts";
import { unlessAborted } from "../../base/time.ts";
import { launchBrowser } from "../../browsers/launch.ts";
import type { PageDriver } from "../../drivers/driver.ts";
import { pageLoaded } from "../../drivers/page-loaded.ts";
import type { Settings } from "../../settings/settings.ts";
import { showUrl } from "../../tab/happenings.ts";

export async function inTemporaryFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "tiller-"));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Loads a URL in a browser of its own, which has nobody's cookies and is gone afterwards. */
export function inTemporaryPage<Result>(
  settings: Settings,
  url: string,
  signal: AbortSignal,
  use: (page: PageDriver) => Promise<Result>,
): Promise<Result> {
  return inTemporaryFolder(async (folder) => {
    const browser = await launchBrowser(folder, undefined, { ...settings, headed: false });
    try {
      const loading = browser.driver.newPage().then((page) => load(page, url));
      return await unlessAborted(signal, loading.then(use));
    } finally {
      await browser.close();
    }
  });
}

async function load(page: PageDriver, url: string): Promise<PageDriver> {
  page.events.on("dialog", (dialog) => dialog && page.answerDialog(false).catch(() => {}));
  const loaded = pageLoaded(page);
  const { error } = await page.navigate(url);
  if (error) {
    const message = `Cannot load ${showUrl(url)}: ${error.replace(/^net::/, "")}.`;
    throw tillerError("navigation", message, { goal: "Check the address and the server" });
  }
  await loaded;
  return page;
}
