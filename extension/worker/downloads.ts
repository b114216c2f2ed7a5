// Pairs each download that an agent's tab starts with the browser's own record of it, which alone knows the file.
import { Emitter } from "../../src/base/emitter.ts";
import type { ExtensionEvents } from "../../src/contract/extension/api.ts";
import { isAgentsDoing, relayEvents } from "./relay.ts";

const POLL_MS = 250;
/** The two announcements of one download come in either order, but close together. */
const PAIRING_MS = 3000;

interface Followed {
  tab: number;
  url: string;
  began: number;
  item?: number;
  isCancelled?: boolean;
}

export const downloadEvents = new Emitter<Pick<ExtensionEvents, "download">>();
const followed = new Map<string, Followed>();
const wakers = new Set<() => void>();

export function watchDownloads(): void {
  relayEvents.on("cdp", ({ tab, method, params }) => {
    if (method !== "Page.downloadWillBegin" || !isAgentsDoing(tab)) return;
    const { guid, url, suggestedFilename } = params as Record<"guid" | "url" | "suggestedFilename", string>;
    downloadEvents.emit("download", { tab, guid, beginning: { url, suggestedFilename }, received: 0, total: 0 });
    const download = { tab, url, began: Date.now() };
    followed.set(guid, download);
    void follow(guid, download);
  });
  const wake = (): void => {
    for (const one of wakers) one();
  };
  chrome.downloads.onCreated.addListener(wake);
  chrome.downloads.onChanged.addListener(wake);
}

export function cancelDownload(guid: string): void {
  const download = followed.get(guid);
  if (download) download.isCancelled = true;
}

/** Once its file has been moved, the browser's list would show it as deleted. */
export async function forgetDownload(guid: string): Promise<void> {
  const id = followed.get(guid)?.item;
  followed.delete(guid);
  if (id !== undefined) await chrome.downloads.erase({ id });
}

async function follow(guid: string, download: Followed): Promise<void> {
  while (true) {
    const changed = nextChange();
    const item = await itemOf(download);
    if (item?.state === "in_progress" && download.isCancelled) await chrome.downloads.cancel(item.id);
    const file = item?.state === "complete" ? item.filename : undefined;
    const failed = item ? item.state === "interrupted" : Date.now() - download.began > PAIRING_MS;
    const progress = { received: item?.bytesReceived ?? 0, total: Math.max(item?.totalBytes ?? 0, 0) };
    downloadEvents.emit("download", { tab: download.tab, guid, ...progress, file, failed });
    if (file || failed) return;
    await changed;
  }
}

async function itemOf(download: Followed): Promise<chrome.downloads.DownloadItem | undefined> {
  if (download.item !== undefined) return (await chrome.downloads.search({ id: download.item }))[0];
  const startedAfter = new Date(download.began - PAIRING_MS).toISOString();
  const items = await chrome.downloads.search({ startedAfter, orderBy: ["-startTime"] });
  const taken = [...followed.values()].map(({ item }) => item);
  const item = items.find(({ id, finalUrl }) => finalUrl === download.url && !taken.includes(id));
  download.item = item?.id;
  return item;
}

/** Progress raises no event. */
function nextChange(): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      wakers.delete(wake);
      resolve();
    };
    wakers.add(wake);
    setTimeout(wake, POLL_MS);
  });
}
