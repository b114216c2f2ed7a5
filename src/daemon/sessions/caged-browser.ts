import { tillerError } from "../../base/errors.ts";
import { launchBrowser, type RunningBrowser } from "../../browsers/launch.ts";
import type { Cage } from "../../policy/cage.ts";
import type { Settings } from "../../settings/settings.ts";

/** The proxy sees every connection but not inside TLS; interception sees every path but not every connection. */
export async function launchCaged(
  home: string,
  profile: string | undefined,
  settings: Settings,
  cage: Cage | undefined,
): Promise<RunningBrowser> {
  if (!cage) return launchBrowser(home, profile, settings);
  const rival = settings.chromeArgs.find((flag) => /^--?(no-)?proxy-/.test(flag));
  if (rival) {
    const message = `config.json: the URL cage is the browser's proxy, so chromeArgs cannot have ${rival.split("=")[0]}.`;
    throw tillerError("bad-config", message, { goal: "Remove the flag or the URL patterns" });
  }
  const { startCageProxy } = await import("../../policy/cage-proxy.ts");
  const proxy = await startCageProxy(cage);
  let browser: RunningBrowser | undefined;
  const close = async (): Promise<void> => {
    await browser?.close();
    proxy.close();
  };
  try {
    browser = await launchBrowser(home, profile, settings, proxy.address);
    await browser.driver.intercept(cage.interceptor);
    return { driver: browser.driver, close };
  } catch (error) {
    await close();
    throw error;
  }
}
