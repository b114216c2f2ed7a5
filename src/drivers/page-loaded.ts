import type { PageDriver } from "./driver.ts";

/** Resolves when a blank page has gone elsewhere and finished loading. */
export function pageLoaded({ events }: PageDriver): Promise<unknown> {
  let hasLeft = false;
  events.on("navigated", ({ url }) => {
    hasLeft ||= url !== "about:blank";
  });
  return events.next("loading", ({ isMain, phase }) => hasLeft && isMain && phase === "stopped");
}
