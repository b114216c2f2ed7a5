// Gets the content of a tab or of an address, whatever kind of thing it is.
import { rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { showSize } from "../artifacts/artifacts.ts";
import { tillerError } from "../base/errors.ts";
import { type Download, discard } from "../drivers/exporter.ts";
import { showUrl } from "../tab/happenings.ts";
import type { Operation } from "../tab/operation.ts";
import type { Handle } from "../tab/see/frame.ts";
import { follow } from "../tab/settle/follow.ts";
import { type Settled, settle } from "../tab/settle/settle.ts";
import type { TabSet } from "../tab/tab-set.ts";
import type { Turn } from "../tab/turn.ts";
import { type Content, contentOf } from "./blocks.ts";
import { atAddress, downloadFrom, finish, forceDownload, lastPageRequest, typeOf } from "./downloads.ts";
import { blocksOfFile, hasText, MAX_READ_BYTES, PDF, tooLargeToRead } from "./files.ts";
import { inTemporaryTab } from "./temporary-tab.ts";

/** A page that is still blank once it has settled gets this long to draw itself. */
const FIRST_TEXT_MS = 1000;

interface Reader {
  tabs: TabSet;
  operation: Operation;
  links?: boolean;
  findMain?: boolean;
}

export interface Source extends Content {
  url: string;
  /** Says what a file is that has no text. */
  file?: string;
  /** What the page was still waiting for when it was read. */
  unfinished?: string[];
}

export async function readTab(turn: Turn, reader: Reader, scope?: Handle): Promise<Source> {
  const { url, unreachable } = turn.tab;
  if (unreachable) {
    const remedy = { goal: "Try again", command: "reload" };
    throw tillerError("navigation", `${showUrl(url)} could not be loaded.`, remedy);
  }
  const content = await contentOf(turn, scope, { links: reader.links, findMain: reader.findMain });
  const { type } = content;
  if (type !== PDF) return { ...content, url, file: hasText(type) ? undefined : type };
  if (lastPageRequest(turn.tab)?.method === "POST") {
    const remedy = { goal: "Go back, give the form's button to download, and read that file", command: "back" };
    throw tillerError("unsupported", "This PDF is a form's answer, and the browser does not hand it over.", remedy);
  }
  const blob = url.startsWith("blob:") ? await downloadFrom(turn, await turn.mainFrame(), url) : undefined;
  return inTemporaryTab(reader, async (own) => {
    if (url.startsWith("file:"))
      return { ...content, url, blocks: await blocksOfFile(own, fileURLToPath(url), type, url) };
    return readDownload(own, Object.assign(blob ?? (await forceDownload(own, url)), { type }), url);
  });
}

export function readAddress(url: string, reader: Reader): Promise<Source> {
  return atAddress(reader, url, async (turn, download) => {
    if (download) return readDownload(turn, download, url);
    const { answers, unfinished } = await awaitPage(turn);
    if (!answers) {
      const remedy = { goal: "Allow longer", command: "read", input: { urls: [url], timeout: 60_000 } };
      throw tillerError("timeout", `${showUrl(url)} did not finish loading.`, remedy);
    }
    let source: Source | undefined;
    await turn.poll(turn.operation.soon(FIRST_TEXT_MS), async (tries) => {
      await (tries === 0 ? prepare(turn) : turn.look("changes"));
      source = await readTab(turn, reader);
      return source.blocks.length > 0 || !source.type.includes("html") || undefined;
    });
    return { ...(source ?? (await readTab(turn, reader))), unfinished: unfinished.length > 0 ? unfinished : undefined };
  });
}

/** Following takes a look at the page, which one that has nothing left to do is spared. */
async function awaitPage(turn: Turn): Promise<Settled> {
  const settled = await settle(turn, turn.startedAt);
  const hasWork =
    settled.works?.some(({ scheduled }) => scheduled?.timers.length) ||
    turn.tab.activity.streams.exchanges(turn.startedAt, true).length > 0;
  return hasWork && settled.unfinished.length === 0 ? follow(turn, {}, { quiet: true }, () => true) : settled;
}

/** What reading needs of a look at the page. The rest of one is a snapshot, which costs more than the reading. */
async function prepare(turn: Turn): Promise<void> {
  const main = await turn.mainFrame();
  await turn.wait(main.document.discover());
  turn.tab.services.secrets.addFromPage(await turn.call(main, "secrets"));
}

async function readDownload(turn: Turn, download: Download, url: string): Promise<Source> {
  const type = await typeOf(download);
  if (!hasText(type)) {
    await discard(download);
    const total = download.progress?.total;
    return { url, type, title: download.suggestedName, blocks: [], file: total ? `${type}, ${showSize(total)}` : type };
  }
  const file = await finish(download, turn.operation, (received, total) => {
    if (Math.max(received, total) > MAX_READ_BYTES) throw tooLargeToRead(url);
  });
  const declared = Object.entries(lastPageRequest(turn.tab)?.detail?.wire().received ?? {});
  const charset = /charset="?([\w-]+)/i.exec(declared.find(([name]) => /^content-type$/i.test(name))?.[1] ?? "")?.[1];
  try {
    return { url, type, title: download.suggestedName, blocks: await blocksOfFile(turn, file, type, url, charset) };
  } finally {
    await rm(file, { force: true });
  }
}
