// Starting a download and waiting for its end.
import { showSize } from "../artifacts/artifacts.ts";
import { hasCode, tillerError } from "../base/errors.ts";
import { quote, seconds } from "../base/text.ts";
import { unlessAborted, within } from "../base/time.ts";
import { CONTENT } from "../contract/page/modules/content.ts";
import type { NetworkRequest } from "../drivers/capture.ts";
import { supported } from "../drivers/driver.ts";
import { type Download, discard } from "../drivers/exporter.ts";
import type { Access } from "../tab/access/access.ts";
import { admitDownload } from "../tab/access/downloads.ts";
import { navigate } from "../tab/act/navigate.ts";
import { showUrl } from "../tab/happenings.ts";
import type { Operation } from "../tab/operation.ts";
import type { Frame } from "../tab/see/frame.ts";
import type { Tab } from "../tab/tab.ts";
import type { Turn } from "../tab/turn.ts";
import { PDF } from "./files.ts";
import { inTemporaryTab } from "./temporary-tab.ts";

const STALL_MS = 60_000;
const CHECK_MS = 250;

/** Takes the first download of the tabs that it watches. */
export class DownloadTrap {
  caught: Download | undefined;
  readonly #releases = new Map<Tab, () => void>();
  readonly #access: Access;

  constructor(access: Access) {
    this.#access = access;
  }

  watch(tab: Tab): this {
    if (this.caught || this.#releases.has(tab)) return this;
    const release = supported(tab.driver.exporter, "downloads").divertDownloads((download) => {
      this.caught = admitDownload(this.#access, download);
      for (const watched of this.#releases.keys()) watched.changed();
      this[Symbol.dispose]();
    });
    this.#releases.set(tab, release);
    return this;
  }

  [Symbol.dispose](): void {
    for (const release of this.#releases.values()) release();
  }
}

/**
 * Until this is disposed of, a PDF that the tab or its popups go to is saved and not shown. Asking for it again would
 * not do, as a form's answer or a one-time link comes only once.
 */
export async function savingPdfs(turn: Turn, prefix = "http"): Promise<Disposable> {
  let isOn = true;
  const asAttachment = (real: Record<string, string>): Record<string, string> =>
    real["content-type"]?.toLowerCase().startsWith(PDF)
      ? { "content-disposition": `attachment${/;.*/s.exec(real["content-disposition"] ?? "")?.[0] ?? ""}` }
      : {};
  const stop = await turn.wait(
    turn.page.intercept({
      prefix,
      inherited: true,
      decide: ({ type, headers }) =>
        isOn && type === "document"
          ? { action: "continue", headers, responseHeaders: asAttachment, isFallback: true }
          : undefined,
    }),
  );
  return {
    [Symbol.dispose]() {
      isOn = false;
      stop().catch(() => {});
    },
  };
}

export const lastPageRequest = ({ journal }: Tab): NetworkRequest | undefined =>
  journal.network.entries.findLast(({ value }) => value.isMainDocument)?.value;

/** The address of the PDF that the tab last went to. */
export function pdfIn(tab: Tab): string | undefined {
  const request = lastPageRequest(tab);
  return request?.detail?.mimeType === PDF && /^https?:/.test(request.url) ? request.url : undefined;
}

/** Loads an address in a temporary tab. `use` gets the download, if the browser saves it rather than show it. */
export async function atAddress<Result>(
  where: Parameters<typeof inTemporaryTab>[0],
  url: string,
  use: (turn: Turn, download: Download | undefined) => Promise<Result>,
): Promise<Result> {
  const visited = await inTemporaryTab(where, async (turn) => {
    // In the person's browser, the PDF viewer takes the tab from us.
    const download = await visit(turn, url).catch((error) =>
      hasCode(error, "tab-closed") && pdfIn(turn.tab) ? undefined : Promise.reject(error),
    );
    const pdf = download ? undefined : pdfIn(turn.tab);
    return pdf === undefined ? { result: await use(turn, download) } : { pdf };
  });
  if (visited.pdf === undefined) return visited.result;
  return inTemporaryTab(where, async (turn) =>
    use(turn, Object.assign(await forceDownload(turn, visited.pdf), { type: PDF })),
  );
}

async function visit(turn: Turn, url: string): Promise<Download | undefined> {
  const { tab, operation } = turn;
  using trap = new DownloadTrap(turn.access).watch(tab);
  // Holding up only this address costs a page that is no PDF next to nothing.
  using _saving = url.startsWith("http") ? await savingPdfs(turn, url.replace(/#.*/s, "")) : undefined;
  const loading = navigate(turn, url);
  let isLoaded = false;
  const ended = (): void => {
    isLoaded = true;
    tab.changed();
  };
  loading.then(ended, ended);
  await turn.until(Number.POSITIVE_INFINITY, () => isLoaded || trap.caught !== undefined);
  if (!trap.caught && !(await loading).shows) await turn.until(operation.deadline, () => trap.caught !== undefined);
  if (!trap.caught) await arrival(turn);
  const status = lastPageRequest(tab)?.status ?? 0;
  if (trap.caught || status < 400) return trap.caught;
  const remedy = { goal: "See what it says", command: "open", input: { url } };
  throw tillerError("navigation", `${showUrl(url)} answered ${status}.`, remedy);
}

/** A navigation answers a moment before the tab hears of its new page. */
const arrival = (turn: Turn): Promise<boolean> =>
  turn.until(turn.operation.deadline, () => !turn.tab.activity.isLeaving);

/** Saves what a browser would rather show. It takes over the tab, which must be our own. */
export async function forceDownload(turn: Turn, url: string): Promise<Download> {
  // Only a page of the same origin may ask for that, and the site's own pages can forbid it.
  if (/^https?:/.test(url)) {
    const blank = new URL(`/blank-${Date.now()}`, url).href;
    const page = {
      action: "respond",
      status: 200,
      headers: { "content-type": "text/html" },
      body: '<link rel="icon" href="data:,">',
    } as const;
    const stop = await turn.wait(turn.page.intercept({ prefix: blank, decide: () => page }));
    await navigate(turn, blank).finally(stop);
    await arrival(turn);
  }
  return downloadFrom(turn, await turn.mainFrame(), url);
}

export async function downloadFrom(turn: Turn, frame: Frame, url: string): Promise<Download> {
  using trap = new DownloadTrap(turn.access).watch(turn.tab);
  await turn.wait(frame.document.module(CONTENT).startDownload(url));
  await turn.until(turn.operation.deadline, () => trap.caught !== undefined);
  if (trap.caught) return trap.caught;
  const remedy = { goal: "Check the address, or allow a longer timeout" };
  throw tillerError("timeout", `The download of ${showUrl(url)} did not start.`, remedy);
}

/** The finished file. If it fails, stalls or is given up, nothing of it is left. `onProgress` may throw to give up. */
export async function finish(
  download: Download,
  { signal, timeout }: Operation,
  onProgress: (received: number, total: number) => void,
): Promise<string> {
  const name = quote(download.suggestedName);
  const ended = download.finished.then((file) => ({ file }));
  let last = { received: 0, at: performance.now() };
  try {
    for (;;) {
      const end = await unlessAborted(signal, within(CHECK_MS, ended));
      if (end?.file) return end.file;
      const { received = 0, total = 0 } = download.progress ?? {};
      if (end) {
        const remedy = { goal: "Check the address, the server and the free disk space, and try again" };
        throw tillerError("navigation", `The download of ${name} failed, and nothing was kept.`, remedy);
      }
      if (received !== last.received) last = { received, at: performance.now() };
      if (timeout === undefined && performance.now() - last.at > STALL_MS) {
        const message = `The download of ${name} stood still at ${showSize(received)} for ${seconds(STALL_MS)}, and nothing was kept.`;
        throw tillerError("timeout", message, { goal: "Try again, with a timeout to wait longer" });
      }
      onProgress(received, total);
    }
  } catch (error) {
    await discard(download);
    throw error;
  }
}

/** The server's word counts, unless it says nothing. Then the file's name decides. */
export async function typeOf({ type, suggestedName }: Pick<Download, "type" | "suggestedName">): Promise<string> {
  const unknown = "application/octet-stream";
  if (type && type !== unknown) return type;
  return (await import("mime")).default.getType(suggestedName) ?? unknown;
}
