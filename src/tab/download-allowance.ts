// Limits the downloads that no `download` command asked for, so that a page cannot fill the disk.
import { stat } from "node:fs/promises";
import { within } from "../base/time.ts";
import { type Download, discard } from "../drivers/exporter.ts";

export const MAX_FILES = 20;
export const MAX_BYTES = 200_000_000;
const CHECK_MS = 50;

export type DownloadLimit = "size" | "number";

/** What a session's pages may download between one input and the next. */
export class DownloadAllowance {
  /** The size of each download so far. One that was cancelled counts with none. */
  readonly #sizes = new Map<Download, number>();

  /** A page that is over the number may go on for ever, and only the first download past it is reported. */
  get isExceeded(): boolean {
    return this.#sizes.size > MAX_FILES;
  }

  /** Waits for a download's end. One that passes a limit is cancelled, and leaves no file. */
  async receive(download: Download): Promise<{ file?: string; limit?: DownloadLimit }> {
    this.#sizes.set(download, 0);
    if (this.isExceeded) return discard(download).then(() => ({ limit: "number" }));
    const ended = download.finished.then((file) => ({ file }));
    for (;;) {
      const end = await within(CHECK_MS, ended);
      const { received = 0, total = 0 } = download.progress ?? {};
      const whole = end?.file ? await stat(end.file).catch(() => undefined) : undefined;
      this.#sizes.set(download, end ? (whole?.size ?? 0) : Math.max(received, total));
      if (this.#sizes.values().reduce((sum, size) => sum + size) > MAX_BYTES) {
        this.#sizes.set(download, 0);
        return discard(download).then(() => ({ limit: "size" }));
      }
      if (end) return end;
    }
  }
}
