import { tillerError } from "../../base/errors.ts";
import { count, quote } from "../../base/text.ts";
import type { Bounds, ChromeWindow, WindowState } from "../../contract/extension/api.ts";
import type { PersonalBrowser } from "../../drivers/personal-browser.ts";
import type { SessionContext } from "../define.ts";

export function personalBrowserOf({ sites }: SessionContext): PersonalBrowser {
  if (sites.personal) return sites.personal;
  throw tillerError("unsupported", "Tabs and windows can be arranged only in the person's own browser.", {
    goal: "Use the mode existing",
  });
}

export interface ShownWindow extends Bounds {
  window: string;
  state: WindowState;
  /** Only the tabs that the caller may see are listed. */
  tabs: { tab: string; position: number; group?: string }[];
  hidden: number;
}

/** The session's id for each tab that the caller may see, by the browser's number for it. */
function visibleTabs(context: SessionContext): Map<number | undefined, string> {
  const { tabs, permissions, access } = context;
  const personal = personalBrowserOf(context);
  return new Map([
    ...tabs.others.filter((other) => permissions.allowsTab(other)).map(({ key, id }) => [Number(key), id] as const),
    ...tabs.all
      .filter((tab) => access.allowsTab(tab))
      .map(({ driver, id }) => [personal.numberOf(driver), id] as const),
  ]);
}

export async function shownWindows(context: SessionContext): Promise<ShownWindow[]> {
  const ids = visibleTabs(context);
  return (await personalBrowserOf(context).windows()).map(({ id, tabs: all, ...place }) => {
    const tabs = all.flatMap(({ id, group }, index) => {
      const tab = ids.get(id);
      return tab ? { tab, position: index + 1, group: group?.name } : [];
    });
    return { window: `w${id}`, ...place, tabs, hidden: all.length - tabs.length };
  });
}

const MAX_NAMED = 30;

export function renderWindows(windows: ShownWindow[]): string {
  const lines = windows.map(({ window, left, top, width, height, state, tabs, hidden }) => {
    const named = tabs
      .slice(0, MAX_NAMED)
      .map(({ tab, group }) => (group === undefined ? tab : `${tab} in ${quote(group)}`));
    const others = hidden + tabs.length - named.length;
    const held = [...named, ...(others > 0 ? [count(others, "other tab")] : [])].join(", ");
    return `${window} ${width}x${height} at ${left},${top}${state === "normal" ? "" : ` ${state}`}: ${held}`;
  });
  return lines.join("\n") || "no windows";
}

export async function windowNamed(name: string, context: SessionContext): Promise<ChromeWindow> {
  const window = (await personalBrowserOf(context).windows()).find(
    ({ id }) => `w${id}` === name || String(id) === name,
  );
  if (window) return window;
  const remedy = { goal: "List them", command: "windows" };
  throw tillerError("not-found", `There is no window ${name}.`, remedy);
}
