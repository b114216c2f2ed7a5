import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { PageDriver } from "../driver.ts";
import type { Download } from "../exporter.ts";
import type { CdpSession } from "./connection.ts";

/** By a page's events: who takes its downloads in their place. */
export const diversions = new WeakMap<PageDriver["events"], (download: Download) => void>();

export function watchDownloads(
  root: CdpSession,
  folder: string,
  pageOf: (frame: string) => PageDriver | undefined,
): void {
  const running = new Map<string, { download: Download; finish(path: string | undefined): void }>();
  root.on("Browser.downloadWillBegin", ({ guid, frameId, url, suggestedFilename }) => {
    let finish: (path: string | undefined) => void = () => {};
    const finished = new Promise<string | undefined>((resolve) => {
      finish = resolve;
    });
    const download: Download = { url, suggestedName: suggestedFilename, finished };
    running.set(guid, { download, finish });
    ids.set(download, guid);
    const events = pageOf(frameId)?.events;
    const take = events && diversions.get(events);
    if (take) take(download);
    else events?.emit("download", download);
  });
  const fail = (guid: string): void => {
    const { finish } = running.get(guid) ?? {};
    const ended = (): void => finish?.(undefined);
    const remove = (name: string): Promise<void> => rm(join(folder, name), { force: true });
    // A download that broke off is kept by the browser for resuming, which nobody here can ask for.
    remove(`${guid}.crdownload`)
      // One that is cancelled as it completes may already have its final name.
      .then(() => remove(guid))
      .then(ended, ended);
  };
  root.on("Browser.downloadProgress", ({ guid, state, receivedBytes, totalBytes }) => {
    const entry = running.get(guid);
    if (entry) entry.download.progress = { received: receivedBytes, total: totalBytes };
    if (state === "inProgress") return;
    if (state === "completed") entry?.finish(join(folder, guid));
    else fail(guid);
    running.delete(guid);
  });
  root.on("detached", () => {
    for (const guid of running.keys()) fail(guid);
  });
}

const ids = new WeakMap<Download, string>();

export const guidOf = (download: Download): string => ids.get(download) ?? "";
