import { rm } from "node:fs/promises";
import { within } from "../base/time.ts";

const CANCEL_MS = 6000;

/** Ways to get a page or a file out of the browser. */
export interface Exporter {
  pdf(): Promise<Uint8Array>;
  mhtml(): Promise<string>;
  /** Until the returned function is called, the page's downloads go to `take` and raise no `download` event. */
  divertDownloads(take: (download: Download) => void): () => void;
}

export interface Download {
  url: string;
  suggestedName: string;
  /** The media type that the server gave, where the browser tells. */
  type?: string;
  /** The counts are bytes, and are updated in place. `total` is 0 while unknown. */
  progress?: { received: number; total: number };
  /** Resolves to the finished file, under a name of the browser's choosing, or to nothing if it failed. */
  finished: Promise<string | undefined>;
  cancel?(): Promise<void>;
}

/** Cancels a download, and removes its file if it ends all the same. */
export async function discard(download: Download): Promise<void> {
  const removed = download.finished.then((file) => (file ? rm(file, { force: true }) : undefined)).catch(() => {});
  await download.cancel?.();
  await within(CANCEL_MS, removed);
}
