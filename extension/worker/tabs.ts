// What tabs there are, whose they are, and how far agents may reach into each.

import { refusal } from "../../src/base/errors.ts";
import { type ChromeTab, type GrantedHosts, WITHHELD } from "../../src/contract/extension/api.ts";
import type { Reach } from "../../src/drivers/extension/relayed-methods.ts";
import { coversUrl, webOrigin } from "../../src/policy/hosts.ts";

const RANK: Record<Reach, number> = { upkeep: 0, read: 1, act: 2 };

/** By tab: the session that it was opened for, which is empty until the host says. */
export const owners = new Map<number, string>();
export const granted: GrantedHosts = { act: [], full: [] };

let known = new Map<number, chrome.tabs.Tab>();
let onScreen: number | undefined;
let surveying: Promise<void> = Promise.resolve();
let hasChanged = true;

/** They outlast the worker but not the browser, as tab ids do. */
export async function loadOwners(): Promise<void> {
  const stored = await chrome.storage.session.get<{ owners?: [number, string][] }>("owners");
  for (const [tab, session] of stored.owners ?? []) owners.set(tab, session);
}

export function setOwner(tab: number, session: string | undefined): void {
  if (session === undefined) owners.delete(tab);
  else owners.set(tab, session);
  hasChanged = true;
  void chrome.storage.session.set({ owners: [...owners] });
}

export function setGranted(hosts: GrantedHosts): void {
  Object.assign(granted, hosts);
  hasChanged = true;
}

export function survey(): Promise<void> {
  surveying = Promise.all([chrome.tabs.query({}), frontWindow()]).then(([tabs, front]) => {
    known = new Map(tabs.map((tab) => [tab.id ?? -1, tab]));
    const isShown = front && front.state !== "minimized";
    onScreen = isShown ? tabs.find(({ active, windowId }) => active && windowId === front.id)?.id : undefined;
    hasChanged = true;
  });
  return surveying;
}

/** Resolves when every change that has been heard of is known in full. */
export const surveyed = (): Promise<void> => surveying;

export function frontWindow(): Promise<chrome.windows.Window | undefined> {
  return chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => undefined);
}

export function watchTabs(): void {
  const { tabs, windows } = chrome;
  const changes = [tabs.onCreated, tabs.onRemoved, tabs.onActivated, tabs.onAttached, tabs.onMoved, tabs.onReplaced];
  for (const event of [...changes, windows.onFocusChanged, windows.onBoundsChanged])
    event.addListener(() => void survey());
  tabs.onRemoved.addListener((tab) => owners.has(tab) && setOwner(tab, undefined));
  tabs.onUpdated.addListener((id, _, tab) => {
    known.set(id, tab);
    hasChanged = true;
  });
}

export const titleOf = (tab: number): string => known.get(tab)?.title ?? "";
export const isOnScreen = (tab: number): boolean => tab === onScreen;
export const isGranted = (url: string): boolean => webOrigin(url) !== undefined && coversUrl(granted.act, url);

export function mayReach(tab: number, wanted: Reach): boolean {
  // A tab that has shown nothing yet goes by where it is heading.
  const url = known.get(tab)?.url || (known.get(tab)?.pendingUrl ?? "");
  const reach = owners.has(tab) || isGranted(url) ? "act" : tab === onScreen && webOrigin(url) ? "read" : "upkeep";
  return RANK[reach] >= RANK[wanted];
}

export function requireReach(tab: number, wanted: Reach): void {
  if (mayReach(tab, wanted)) return;
  throw refusal(`That tab is ${wanted === "read" ? "neither on screen nor" : "not"} on a granted host.`, {
    goal: "Ask the person to show the page, or to grant its host in Tiller's popup",
  });
}

export function describeTab({ id = -1, windowId, url, title = "", pinned }: chrome.tabs.Tab): ChromeTab {
  const facts = mayReach(id, "read") ? { url: url || "about:blank", title } : { url: WITHHELD, title: "" };
  return {
    id,
    window: windowId,
    ...facts,
    isOnScreen: id === onScreen && facts.url !== WITHHELD,
    isPinned: pinned,
    owner: owners.get(id),
  };
}

export function tabsIfChanged(): ChromeTab[] | null {
  if (!hasChanged) return null;
  hasChanged = false;
  return [...known.values()].map(describeTab);
}
