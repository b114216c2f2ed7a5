// A profile admits one browser, so showing it in a window means closing the one that runs, and bringing its tabs back.
import { setTimeout as sleep } from "node:timers/promises";
import { type TillerError, tillerError } from "../../base/errors.ts";
import { unlessAborted, within } from "../../base/time.ts";
import { launchPlainWindow } from "../../browsers/launch.ts";
import type { PageDriver } from "../../drivers/driver.ts";
import { pageLoaded } from "../../drivers/page-loaded.ts";
import { wallAt } from "../../tab/see/walls.ts";
import type { Tab } from "../../tab/tab.ts";
import { checkProfile } from "./browser-source.ts";
import { launchCaged } from "./caged-browser.ts";
import type { Session } from "./session.ts";
import type { SessionHost } from "./session-host.ts";

const QUIET_WAIT_MS = 15_000;
const LOAD_WAIT_MS = 8000;

/** Only a web page can be had again by its address alone. */
export function destinationOf(tab: Tab): string | undefined {
  const url = wallAt(tab)?.wanted ?? tab.url;
  return /^https?:/.test(url) ? url : undefined;
}

/** Runs `meanwhile` with no browser open. The tabs come back under their ids, whether it works or not. */
export async function restart(host: SessionHost, isWithPerson: boolean, meanwhile: () => Promise<void>): Promise<void> {
  if (host.pause) throw busy();
  const restarting = (async () => {
    // The command that asks for the restart counts as one.
    for (const giveUpAt = performance.now() + QUIET_WAIT_MS; host.working > 1; await sleep(50))
      if (performance.now() > giveUpAt) throw busy();
    const restorers = await Promise.all(host.sessions.map(putAway));
    await host.closeBrowser();
    try {
      await meanwhile();
    } finally {
      await Promise.all(restorers.map((restore) => restore()));
    }
  })().finally(() => {
    host.pause = undefined;
  });
  host.pause = { isWithPerson, over: restarting.catch(() => {}) };
  await restarting;
}

function busy(): TillerError {
  const message = "Another session is in the middle of a command in this browser.";
  return tillerError("timeout", message, { goal: "Try again when it has finished" });
}

/** Gives the function that brings the session's tabs back. */
async function putAway(session: Session): Promise<() => Promise<void>> {
  const { tabs } = session;
  const places = tabs.all.map((tab) => ({ id: tab.id, url: destinationOf(tab), isCurrent: tab === tabs.current }));
  await Promise.all(tabs.all.map((tab) => tabs.close(tab)));
  return async () => {
    if (!session.isOpen || places.length === 0) return;
    session.tell(
      "! the browser was restarted and this session's tabs were loaded again; old refs and unsent input are gone",
    );
    const reopen = async ({ id, url, isCurrent }: (typeof places)[number]): Promise<void> => {
      const tab = await tabs.open(id);
      if (isCurrent) tabs.select(tab);
      if (!url) return;
      const loaded = pageLoaded(tab.driver);
      const loading = tab.driver.navigate(url).then(({ error }) => (error ? undefined : loaded));
      await within(LOAD_WAIT_MS, loading);
    };
    await Promise.all(places.map(reopen));
  };
}

/** Resolves when the person has closed the window. */
export async function showToPerson(
  host: SessionHost,
  profile: string,
  url: string,
  plain: boolean,
  signal: AbortSignal,
): Promise<void> {
  const { home, settings } = host;
  checkProfile(home, profile, settings, host.launchContext);
  if (plain) return launchPlainWindow(home, profile, settings, url, signal);
  const { driver, close } = await launchCaged(home, profile, { ...settings, headed: true }, host.cage());
  try {
    const open = new Set<PageDriver>();
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    const watch = (page: PageDriver): void => {
      open.add(page);
      page.events.on("closed", () => open.delete(page) && open.size === 0 && end());
    };
    driver.events.on("closed", end);
    driver.events.on("page", ({ page }) => watch(page));
    const page = await driver.newPage();
    watch(page);
    // If it fails, the person sees why in the window.
    page.navigate(url).catch(() => {});
    await unlessAborted(signal, ended);
  } finally {
    await close();
  }
}
