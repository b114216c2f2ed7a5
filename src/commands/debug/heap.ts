import * as z from "zod";
import { showSize, writeOutput } from "../../artifacts/artifacts.ts";
import { tillerError, usageError } from "../../base/errors.ts";
import { clip, quote } from "../../base/text.ts";
import { Heap, type HeapFile, type Tally } from "../../debug/quality/heap.ts";
import { maskedJson } from "../../debug/quality/mask-json.ts";
import { inTemporaryPage } from "../../debug/quality/temporary-page.ts";
import { Sources, showPlace } from "../../debug/sources.ts";
import { type PageDriver, supported } from "../../drivers/driver.ts";
import { maskingNote } from "../../policy/masking/masker.ts";
import type { Tab } from "../../tab/tab.ts";
import type { Turn } from "../../tab/turn.ts";
import { toUrl } from "../address.ts";
import { sessionCommand } from "../define.ts";
import { flag } from "../inputs.ts";
import { OutputPath, planOutput, urlForOwnBrowser } from "./shared.ts";

const MAX_SNAPSHOT_LENGTH = 400_000_000;
const SHOWN_CLASSES = 8;
/** Less than this comes and goes in any page that is in use. */
const NOTABLE_GROWTH: Tally = { bytes: 100_000, count: 500 };
const NOTABLE_DETACHED = 10;

interface ClassLine extends Tally {
  name: string;
  source?: string;
  heldBy?: string;
}

const LIMIT_MS = 120_000;

type Earlier = Pick<Heap, "classes" | "bytes" | "lastId">;

export const heap = sessionCommand({
  name: "heap",
  summary: "Save a heap snapshot that DevTools opens, and show the largest classes or what has grown since the last.",
  input: z.strictObject({
    url: z.string().min(1).optional().describe("Load this in a temporary profile, in place of the current tab."),
    growth: flag("Compare with this tab's last snapshot, and show what holds on to the new objects."),
    path: OutputPath,
  }),
  positionals: ["url"],
  examples: ["heap", "heap --growth", "heap localhost:3000"],
  limit: LIMIT_MS,
  needs: ({ url }, { cwd }) => ({ tier: "act", url: url && toUrl(url, cwd) }),
  async run({ url, growth, path: given }, context) {
    const { tabs, operation, settings, state } = context;
    const claim = await planOutput(context, given, "heap", "heapsnapshot");
    const tab = url === undefined ? tabs.requireCurrent() : undefined;
    const before = growth && tab ? state.of(tab).heap : undefined;
    if (growth && (!before || before.page !== tab?.journal.page)) {
      throw usageError("There is no earlier snapshot of this page to compare with.", {
        goal: "Take one, use the page, and ask again",
        command: "heap",
      });
    }
    const json = await (tab
      ? context.takeTurn(snapshotOfTab, LIMIT_MS)
      : inTemporaryPage(settings, urlForOwnBrowser(url ?? "", context), operation.signal, snapshotOf));
    const path = await claim();
    const file = JSON.parse(json) as HeapFile;
    const masker = await context.fileMasker();
    // The strings come last, and only they can hold a secret.
    await writeOutput(
      path,
      `${json.slice(0, json.indexOf('"strings":'))}"strings":${maskedJson(file.strings, masker)}}`,
    );
    const now = new Heap(file);
    const { bytes } = now;
    const saved = { path, bytes, masked: masker.places || undefined };
    if (tab) state.of(tab).heap = { classes: now.classes, bytes, lastId: now.lastId, page: tab.journal.page };
    if (tab && before) return { ...saved, grewBy: bytes - before.bytes, classes: await growthOf(tab, now, before) };
    const classes: ClassLine[] = [...now.classes].map(([name, { count, bytes }]) => ({ name, count, bytes }));
    return { ...saved, grewBy: undefined, classes: classes.sort((a, b) => b.bytes - a.bytes).slice(0, SHOWN_CLASSES) };
  },
  render({ path, bytes, grewBy, classes, masked }) {
    const sign = grewBy === undefined ? "" : "+";
    const change = grewBy === undefined ? "" : ` (${grewBy < 0 ? "" : "+"}${showSize(grewBy)})`;
    return [
      path,
      `${showSize(bytes)} in objects${change}${classes.length === 0 ? "; no class has grown notably" : ""}`,
      ...classes.map(
        ({ name, count, bytes, source, heldBy }) =>
          ` ${quote(clip(name, 80))} ${sign}${count} ${sign}${showSize(bytes)}${source ? ` from ${source}` : ""}${heldBy ? ` held by ${quote(clip(heldBy, 200))}` : ""}`,
      ),
      ...maskingNote(masked),
    ].join("\n");
  },
});

function snapshotOfTab(turn: Turn): Promise<string> {
  turn.access.requireAll(turn.tab.journal.frameOrigins());
  return turn.wait(snapshotOf(turn.page));
}

async function snapshotOf({ inspector }: PageDriver): Promise<string> {
  const json = await supported(inspector, "heap snapshots").heapSnapshot(MAX_SNAPSHOT_LENGTH);
  if (json !== undefined) return json;
  throw tillerError("too-large", "The heap's snapshot is over 400 MB.", { goal: "Reload, and take it sooner" });
}

async function growthOf(tab: Tab, now: Heap, { classes: before, lastId }: Earlier): Promise<ClassLine[]> {
  const sources = new Sources(tab);
  const grown = [...now.classes]
    .map(([name, { count, bytes }]) => ({
      name,
      count: count - (before.get(name)?.count ?? 0),
      bytes: bytes - (before.get(name)?.bytes ?? 0),
    }))
    .filter(
      ({ name, count, bytes }) =>
        count >= 0 &&
        bytes > 0 &&
        (bytes >= NOTABLE_GROWTH.bytes ||
          count >= (name.startsWith("Detached") ? NOTABLE_DETACHED : NOTABLE_GROWTH.count)),
    )
    .sort((a, b) => b.bytes - a.bytes);
  return Promise.all(
    grown.slice(0, SHOWN_CLASSES).map(async (line) => {
      const { origin, heldBy } = now.specimenOf(line.name, lastId);
      const script = origin && (await sources.scripts()).find(({ id }) => id === origin.scriptId);
      const source = script && showPlace(await sources.ofScript({ ...origin, url: script.url }), tab.url);
      return { ...line, source, heldBy };
    }),
  );
}
