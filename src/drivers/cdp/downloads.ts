import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Download } from "../exporter.ts";
import type { CdpSession } from "./connection.ts";
import type { CdpExporter } from "./exporter.ts";

export function watchDownloads(
  root: CdpSession,
  folder: string,
  pageOf: (frame: string) => { exporter: CdpExporter } | undefined,
): void {
  const running = new Map<string, { download: Download; finish(path: string | undefined): void }>();
  root.on("Browser.downloadWillBegin", ({ guid, frameId, url, suggestedFilename }) => {
    const { promise: finished, resolve: finish } = Promise.withResolvers<string | undefined>();
    const download: Download = { url, suggestedName: suggestedFilename, finished };
    running.set(guid, { download, finish });
    pageOf(frameId)?.exporter.announce(download, guid);
  });
  const fail = async (guid: string): Promise<void> => {
    const entry = running.get(guid);
    // The browser keeps a broken download for resuming, and one that is cancelled as it completes has its final name.
    for (const name of [`${guid}.crdownload`, guid]) await rm(join(folder, name)).catch(() => {});
    entry?.finish(undefined);
  };
  root.on("Browser.downloadProgress", ({ guid, state, receivedBytes, totalBytes }) => {
    const entry = running.get(guid);
    if (entry) entry.download.progress = { received: receivedBytes, total: totalBytes };
    if (state === "inProgress") return;
    if (state === "completed") entry?.finish(join(folder, guid));
    else void fail(guid);
    running.delete(guid);
  });
  root.on("detached", () => running.keys().forEach(fail));
}
