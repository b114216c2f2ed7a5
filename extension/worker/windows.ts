// Arranges tabs and windows, without changing which tab the person is looking at.
import { refusal, type TillerError } from "../../src/base/errors.ts";
import type { ExtensionApi } from "../../src/contract/extension/api.ts";
import type { Handlers } from "../../src/contract/extension/peer.ts";
import { requireRunning } from "./relay.ts";
import { describeTab, frontWindow, granted, isGranted, isOnScreen, requireReach, survey } from "./tabs.ts";

type WindowApi = Pick<ExtensionApi, "windows" | "workArea" | "placeWindow" | "openTabs" | "moveTab" | "groupTabs">;

function refused(message: string, goal: string): TillerError {
  return refusal(message, { goal });
}

function requireGrant(): void {
  requireRunning();
  if (granted.act.length === 0)
    throw refused("No agent may act in this browser.", "A person can grant it in Tiller's popup");
}

function requireMovable(tab: number, wouldHide: boolean): void {
  requireRunning();
  requireReach(tab, "act");
  if (wouldHide && isOnScreen(tab)) throw refused("That would take away the tab on screen.", "Leave that tab out");
}

export const windowApi: Handlers<WindowApi> = {
  async windows() {
    const [windows, groups] = await Promise.all([
      chrome.windows.getAll({ populate: true, windowTypes: ["normal"] }),
      chrome.tabGroups.query({}),
      survey(),
    ]);
    const groupOf = ({ groupId }: chrome.tabs.Tab) => {
      const group = groups.find(({ id }) => id === groupId);
      return group && { name: group.title ?? "", color: group.color, collapsed: group.collapsed };
    };
    return windows.map(({ id = -1, left = 0, top = 0, width = 0, height = 0, state, tabs = [] }) => ({
      id,
      left,
      top,
      width,
      height,
      state: state === "normal" || state === "minimized" ? state : "maximized",
      tabs: tabs.map((tab) => ({ ...describeTab(tab), group: groupOf(tab) })),
    }));
  },

  async workArea() {
    const [displays, front] = await Promise.all([chrome.system.display.getInfo(), frontWindow()]);
    const { left = 0, top = 0, width = 0, height = 0 } = front ?? {};
    const [x, y] = [left + width / 2, top + height / 2];
    const holding = displays.find(
      ({ bounds: b }) => x >= b.left && x < b.left + b.width && y >= b.top && y < b.top + b.height,
    );
    const display = holding ?? displays[0];
    if (!display) throw new Error("The browser knows of no display.");
    return display.workArea;
  },

  async placeWindow(window, { state, ...bounds }) {
    requireGrant();
    if (Object.keys(bounds).length > 0) await chrome.windows.update(window, { state: "normal", ...bounds });
    if (state) await chrome.windows.update(window, { state });
  },

  async openTabs(urls, window) {
    requireGrant();
    if (!urls.every(isGranted)) throw refused("An address is not on a granted host.", "Leave it out");
    if (window === null) {
      const { id = -1, tabs = [] } = (await chrome.windows.create({ url: urls, focused: false })) ?? {};
      return { window: id, tabs: tabs.map((tab) => tab.id ?? -1) };
    }
    const tabs = await Promise.all(urls.map((url) => chrome.tabs.create({ url, windowId: window, active: false })));
    return { window, tabs: tabs.map((tab) => tab.id ?? -1) };
  },

  async moveTab(tab, { index, window }) {
    const { windowId } = await chrome.tabs.get(tab);
    requireMovable(tab, window !== undefined && window !== windowId);
    await chrome.tabs.move(tab, { index, windowId: window });
  },

  async groupTabs(tabs, group) {
    const tabIds = tabs as [number, ...number[]];
    const found = await Promise.all(tabs.map((tab) => chrome.tabs.get(tab)));
    await survey();
    const windowId = found[0]?.windowId;
    const [named] = group
      ? (await chrome.tabGroups.query({ windowId })).filter(({ title }) => title === group.name)
      : [];
    const members = named ? await chrome.tabs.query({ groupId: named.id }) : [];
    const collapsed = group?.collapsed === true;
    for (const { id = -1, windowId: from } of [...found, ...members])
      requireMovable(id, collapsed || (group !== null && from !== windowId));
    if (!group) return chrome.tabs.ungroup(tabIds);
    const id = await chrome.tabs.group(
      named ? { tabIds, groupId: named.id } : { tabIds, createProperties: { windowId } },
    );
    await chrome.tabGroups.update(id, { title: group.name, color: group.color, collapsed: group.collapsed });
  },
};
