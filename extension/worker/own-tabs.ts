// Opens, groups and closes agents' tabs, and leaves the person looking at what they were looking at.
import type { Holder } from "../../src/contract/extension/api.ts";
import { frontWindow, owners, setOwner } from "./tabs.ts";

/** By window: the last tab that the person had before them, and the one before that. */
const recent = new Map<number, number[]>();
let focusedWindows: number[] = [];
let grouping: Promise<unknown> = Promise.resolve();

export async function watchFocus(): Promise<void> {
  const note = (window: number, tab: number): unknown =>
    recent.set(window, [tab, ...(recent.get(window) ?? [])].slice(0, 2));
  chrome.tabs.onActivated.addListener(({ windowId, tabId }) => note(windowId, tabId));
  chrome.windows.onRemoved.addListener((window) => recent.delete(window));
  chrome.windows.onFocusChanged.addListener((window) => {
    focusedWindows = [window, ...focusedWindows].slice(0, 2);
  });
  for (const { windowId, id = -1 } of await chrome.tabs.query({ active: true })) note(windowId, id);
  const front = await frontWindow();
  if (front?.focused && front.id !== undefined) focusedWindows = [front.id];
}

export const wasLatelyInFront = (tab: number): boolean => [...recent.values()].flat().includes(tab);

export async function openTab(): Promise<number> {
  const url = "about:blank";
  const front = await frontWindow();
  const tab = front
    ? await chrome.tabs.create({ url, windowId: front.id, active: false })
    : (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
  if (tab?.id === undefined) throw new Error("The browser opened no tab.");
  setOwner(tab.id, "");
  await chrome.tabs.update(tab.id, { autoDiscardable: false });
  return tab.id;
}

/** The browser brings to the front what a page opens, even from the background, and an extension can only undo that. */
export async function claimPopup(id: number): Promise<void> {
  setOwner(id, "");
  const { active, windowId } = await chrome.tabs.get(id);
  if (!active) return;
  const before = recent.get(windowId)?.find((tab) => tab !== id);
  if (before !== undefined) return void (await chrome.tabs.update(before, { active: true }));
  const window = focusedWindows.find((one) => one !== windowId);
  if (window !== undefined && window !== chrome.windows.WINDOW_ID_NONE)
    await chrome.windows.update(window, { focused: true });
}

export async function assignTab(tab: number, holder: Holder): Promise<void> {
  if (!owners.has(tab)) return;
  setOwner(tab, holder.session);
  // One at a time, or tabs that open at once would each start a group.
  const joined = grouping.then(() => joinGroup(tab, holder));
  grouping = joined.catch(() => {});
  await joined;
}

async function joinGroup(id: number, { agent, session }: Holder): Promise<void> {
  const { windowId, active, groupId } = await chrome.tabs.get(id);
  if (groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE && (await isAllOwn(groupId))) return;
  if ((await chrome.windows.get(windowId)).type !== "normal") return;
  const title = `${agent} · ${session}`;
  const existing = (await chrome.tabGroups.query({ windowId })).find((group) => group.title === title);
  if (existing) return void (await chrome.tabs.group({ tabIds: id, groupId: existing.id }));
  const group = await chrome.tabs.group({ tabIds: id, createProperties: { windowId } });
  await chrome.tabGroups.update(group, { title, color: "cyan", collapsed: !active });
}

async function isAllOwn(groupId: number): Promise<boolean> {
  return (await chrome.tabs.query({ groupId })).every(({ id = -1 }) => owners.has(id));
}
