import { stat } from "node:fs/promises";
import * as z from "zod";
import { keepDownload, moveFile, showSize } from "../../artifacts/artifacts.ts";
import { hasCode, TillerError, tillerError, usageError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { CONTENT } from "../../contract/page/modules/content.ts";
import type { Download } from "../../drivers/exporter.ts";
import {
  atAddress,
  DownloadTrap,
  downloadFrom,
  finish,
  forceDownload,
  lastPageRequest,
  savingPdfs,
  typeOf,
} from "../../reading/downloads.ts";
import { inTemporaryTab } from "../../reading/temporary-tab.ts";
import { click } from "../../tab/act/pointer.ts";
import { showUrl } from "../../tab/happenings.ts";
import type { Handle } from "../../tab/see/frame.ts";
import { locate } from "../../tab/see/locate.ts";
import { parseTarget } from "../../tab/see/target.ts";
import type { Tab } from "../../tab/tab.ts";
import { type Turn, unlessGone } from "../../tab/turn.ts";
import { toUrl } from "../address.ts";
import { onCurrentTab, type SessionContext, sessionCommand } from "../define.ts";
import { isAddress } from "./target-or-url.ts";

/** A server may take a while to make the file that a click asks for. */
const START_LIMIT_MS = 30_000;
/** With nothing under way in the tab, a download that has not begun by now will not. */
const IDLE_MS = 3000;
const PROGRESS_EVERY_MS = 1000;

interface Saved {
  path: string;
  size: number;
  type: string;
}

/** These exist only in a page, which is where they are fetched. */
const isInPage = (url: string): boolean => /^(blob|data):/i.test(url);

export const download = sessionCommand({
  name: "download",
  summary:
    "Save the file behind a link, a button, an image or a URL, wait for its end, and give its path, size and type.",
  input: z.strictObject({
    target: z.string().min(1).describe("An element, or a URL, which is fetched with the session's cookies."),
    path: z.string().min(1).optional().describe("A file or a folder; by default the artifact folder."),
  }),
  positionals: ["target", "path"],
  examples: ["download @e8", "download example.com/report.pdf reports/"],
  limit: 3_600_000,
  uses: ({ target }) => (isAddress(target) && !/^blob:/i.test(target) ? "own tab" : "current tab"),
  needs: ({ target }, { cwd }) => ({
    tier: "act",
    url: isAddress(target) && !/^blob:/i.test(target) ? toUrl(target, cwd) : undefined,
  }),
  async run({ target, path: given }, context): Promise<Saved> {
    const place = given && (await context.files.forWriting(given));
    const save = async (started: Download): Promise<Saved> => {
      const name = context.secrets.mask(started.suggestedName);
      const file = await finish(started, context.operation, progressReporter(name, context));
      const path = await (place
        ? moveFile(file, place, name, /[/\\]$/.test(given))
        : keepDownload(context, file, name));
      return { path, size: (await stat(path)).size, type: await typeOf(started) };
    };
    if (isAddress(target)) {
      const url = toUrl(target, context.caller.cwd);
      if (url.startsWith("file:"))
        throw usageError(`${showUrl(url)} is a file already.`, { goal: "Copy it, or give an http or https address" });
      if (url.startsWith("blob:")) return save(await onCurrentTab(context, (turn) => fromBlob(turn, url)));
      return save(await fromAddress(context, url));
    }
    const started = await onCurrentTab(context, (turn) => fromElement(turn, target, context), START_LIMIT_MS);
    if (typeof started !== "string") return save(started);
    // As a step, so that the address passes through policy.
    const answer = await context.step("download", { target: started, path: given, timeout: context.operation.timeout });
    if (answer.ok) return answer.data as Saved;
    throw new TillerError(answer.error);
  },
  render: ({ path, size, type }) => `${quote(path)} ${showSize(size)} ${type}`,
});

function fromAddress(context: SessionContext, url: string): Promise<Download> {
  if (isInPage(url)) return inTemporaryTab(context, (turn) => forceDownload(turn, url));
  return atAddress(context, url, async (turn, started) => started ?? forceDownload(turn, turn.tab.url));
}

async function fromBlob(turn: Turn, url: string): Promise<Download> {
  const { origin } = new URL(url);
  const owner = turn.tab.view.frames.find(({ latest }) => latest && new URL(latest.url).origin === origin);
  if (owner) return downloadFrom(turn, owner, url);
  const remedy = { goal: "Switch to the tab that made it", command: "tabs" };
  throw tillerError("not-found", `${showUrl(url)} was not made by the page in this tab.`, remedy);
}

/** The download, or the address to get it from. */
async function fromElement(turn: Turn, target: string, context: SessionContext): Promise<Download | string> {
  const handle = await locate(turn, parseTarget(target));
  const url = await turn.wait(handle.frame.document.module(CONTENT).shownFile(handle.item.id));
  if (!url) return byClicking(turn, handle, context);
  return isInPage(url) ? downloadFrom(turn, handle.frame, url) : url;
}

async function byClicking(turn: Turn, handle: Handle, { tabs }: SessionContext): Promise<Download> {
  const { tab, operation } = turn;
  const label = turn.label(handle);
  const [tabsBefore, urlBefore] = [tabs.all, tab.url];
  const newTabs = (): Tab[] => tabs.all.filter((one) => !tabsBefore.includes(one) && !tabs.temporary.has(one.driver));
  using trap = new DownloadTrap(turn.access).watch(tab);
  using _saving = await savingPdfs(turn);
  // A link with a target starts its download in the tab that it opens.
  const stopAdopting = tab.events.on("changed", () => {
    for (const popup of newTabs()) trap.watch(popup);
  });
  try {
    await unlessGone(click(turn, handle));
    const idleAt = operation.patience(IDLE_MS);
    const isBusy = (one: Tab): boolean =>
      one.activity.isLeaving || one.activity.unfinished(turn.startedAt, one.url).length > 0;
    let busyAt = performance.now();
    await turn.until(operation.deadline, () => {
      if ([tab, ...newTabs()].some(isBusy)) busyAt = performance.now();
      return trap.caught !== undefined || performance.now() > Math.max(idleAt, busyAt + IDLE_MS / 3);
    });
  } catch (error) {
    if (!trap.caught || !hasCode(error, "dialog", "tab-closed")) throw error;
  } finally {
    stopAdopting();
  }
  if (trap.caught) return trap.caught;
  const shown = newTabs()[0]?.url ?? (tab.url === urlBefore ? undefined : tab.url);
  throw tillerError(
    "no-effect",
    `${label} was clicked, and ${shown ? `led to ${showUrl(shown)} in place of a download` : "started no download"}.`,
    // Asking for a form's answer by its address would give another page.
    shown && lastPageRequest(newTabs()[0] ?? tab)?.method !== "POST"
      ? { goal: "To save that", command: "download", input: { target: shown } }
      : { goal: "See what it did", command: "snapshot" },
  );
}

function progressReporter(name: string, { progress }: SessionContext): (received: number, total: number) => void {
  let toldAt = -Infinity;
  return (received, total) => {
    if (performance.now() - toldAt < PROGRESS_EVERY_MS) return;
    toldAt = performance.now();
    progress(`${quote(name)} ${showSize(received)}${total ? ` of ${showSize(total)}` : ""}`);
  };
}
