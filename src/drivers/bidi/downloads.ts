import { readdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Download } from "../exporter.ts";
import { headerMap } from "./network.ts";
import type { PageParts } from "./parts.ts";

/** A page's downloads. The protocol can neither cancel one nor tell its progress, so both go by its files. */
export class Downloads {
  /** While this is set, it takes each download in place of the page's `download` event. */
  divert: ((download: Download) => void) | undefined;
  readonly #folder: string;
  readonly #running = new Map<Download, (path: string | undefined) => void>();

  constructor({ incoming, events }: PageParts, folder: string) {
    this.#folder = folder;
    let lastDocument: { url: string; type: string; total: number } | undefined;
    incoming.on("network.responseStarted", ({ navigation, response: { url, mimeType, headers } }) => {
      const length = Object.entries(headerMap(headers)).find(([name]) => /^content-length$/i.test(name))?.[1];
      if (navigation) lastDocument = { url, type: mimeType.split(";")[0] ?? "", total: Number(length) || 0 };
    });
    incoming.on("browsingContext.downloadWillBegin", ({ url, suggestedFilename }) => {
      const download = this.#begin(url, suggestedFilename, lastDocument?.url === url ? lastDocument : {});
      if (this.divert) this.divert(download);
      else events.emit("download", download);
    });
    incoming.on("browsingContext.downloadEnd", (event) => {
      const path = (event.status === "complete" && event.filepath) || undefined;
      const fromThere = [...this.#running.keys()].filter(({ url }) => url === event.url);
      const download = fromThere.find(({ suggestedName }) => path?.endsWith(suggestedName)) ?? fromThere[0];
      if (download) void this.#end(download, path);
      // One that was given up before it had a file has gone on to its end.
      else if (path && dirname(path) === folder) rm(path).catch(() => {});
    });
  }

  /** Resolves when the running downloads have ended, and is undefined if there are none. */
  get finishing(): Promise<unknown> | undefined {
    return this.#running.size > 0 ? Promise.all([...this.#running.keys()].map(({ finished }) => finished)) : undefined;
  }

  abandon(): void {
    for (const download of this.#running.keys()) void this.#end(download, undefined);
  }

  #begin(url: string, suggestedName: string, { type, total = 0 }: { type?: string; total?: number }): Download {
    const { promise: finished, resolve: finish } = Promise.withResolvers<string | undefined>();
    const received = (): number =>
      Math.max(0, ...this.#filesOf(suggestedName).map((file) => statSync(file, { throwIfNoEntry: false })?.size ?? 0));
    const download: Download = {
      url,
      suggestedName,
      type,
      finished,
      get progress() {
        return { received: received(), total };
      },
      cancel: () => this.#end(download, undefined),
    };
    this.#running.set(download, finish);
    return download;
  }

  async #end(download: Download, path: string | undefined): Promise<void> {
    const finish = this.#running.get(download);
    if (!this.#running.delete(download)) return;
    if (!path) await Promise.allSettled(this.#filesOf(download.suggestedName).map((file) => rm(file)));
    finish?.(path);
  }

  /** Firefox holds the name `report.pdf` with an empty file, and writes to `report.RANDOM.pdf.part`. */
  #filesOf(name: string): string[] {
    const isPart = (file: string): boolean => file.replace(/\.[\w-]{8}(?=\.)/, "") === `${name}.part`;
    try {
      return readdirSync(this.#folder).flatMap((file) =>
        file === name || isPart(file) ? join(this.#folder, file) : [],
      );
    } catch {
      // A browser on another machine has its own folder.
      return [];
    }
  }
}
