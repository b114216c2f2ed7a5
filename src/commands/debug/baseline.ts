import { join } from "node:path";
import * as z from "zod";
import { newArtifact, writeOutput } from "../../artifacts/artifacts.ts";
import { type ErrorData, TillerError, tillerError, usageError } from "../../base/errors.ts";
import { artifactFolder, type Places, shortHash } from "../../base/paths.ts";
import { quote } from "../../base/text.ts";
import { first } from "../../debug/budget.ts";
import { applyEmulation } from "../../debug/conditions/emulation.ts";
import { baselineNames, type Resolve, readPicture, readRecord, saveBaseline } from "../../debug/looks/baselines.ts";
import { type Comparison, compareShots, showComparison, showPercent } from "../../debug/looks/compare.ts";
import { decode, type Shot, takeShot } from "../../debug/looks/shot.ts";
import { inTemporaryTab } from "../../reading/temporary-tab.ts";
import { navigate } from "../../tab/act/navigate.ts";
import { showUrl } from "../../tab/happenings.ts";
import { spellLine } from "../../tab/see/lines.ts";
import { observe } from "../../tab/settle/observe.ts";
import type { Turn } from "../../tab/turn.ts";
import { toUrl } from "../address.ts";
import { inAnyTab, pageCommand, type SessionContext, sessionCommand, toRead } from "../define.ts";
import { flag } from "../inputs.ts";
import { All } from "./shared.ts";

const LIMIT_MS = 45_000;
const TEXT_BUDGET_TOKENS = 800;
const MAX_EDITS = 2000;

const Name = z
  .string()
  .regex(/^\w[\w.-]{0,79}$/, "Use letters, digits, dots and dashes")
  .describe("Such as home-mobile.");
const Folder = z.string().min(1).optional().describe("Keep baselines in this folder, to commit them.");
const Full = flag("The whole page, not only the viewport.");
const Masks = z.array(z.string().min(1)).default([]).describe("Ignore all that matches these targets.");
const Threshold = z
  .number()
  .min(0)
  .max(100)
  .default(0)
  .describe("Fail if more than this percentage of pixels changed.");

function resolver({ files, home, settings, caller }: SessionContext, given: string | undefined): Resolve {
  const folder = given ?? join(artifactFolder({ home, settings }), "baselines", shortHash(caller.workspace.join()));
  return (file) => files.forWriting(join(folder, file));
}

async function withDiffImage(
  places: Places,
  { image, ...comparison }: Comparison & { image?: Buffer },
): Promise<Comparison & { path?: string }> {
  if (!image) return comparison;
  const path = await newArtifact(places, "diff", "png");
  await writeOutput(path, image);
  return { ...comparison, path };
}

function pastThreshold(
  { percent, threshold }: { percent: number; threshold: number },
  remedy: ErrorData["remedy"],
): ErrorData | undefined {
  const message = `${showPercent(percent)} of the pixels changed, and the threshold is ${threshold}%.`;
  return percent > threshold ? { code: "mismatch", message, inputSent: false, remedy } : undefined;
}

function requireMasks(unmatched: string[]): void {
  if (unmatched[0] === undefined) return;
  const remedy = { goal: "See what is there", command: "snapshot" };
  throw tillerError("not-found", `The mask ${quote(unmatched[0])} matches nothing that is drawn.`, remedy);
}

export const baselineSave = pageCommand({
  name: "baseline save",
  summary: "Save a picture of the page, with animations and the caret stilled, to compare with later.",
  input: z.strictObject({ name: Name, full: Full, mask: Masks, folder: Folder }),
  positionals: ["name"],
  examples: ["baseline save home", "baseline save home --full --mask .clock"],
  limit: LIMIT_MS,
  needs: toRead,
  async run({ name, full = false, mask, folder }, context) {
    const { png, area, masks, unmatched } = await takeShot(context.turn, full, mask);
    requireMasks(unmatched);
    const url = context.secrets.mask(context.turn.tab.url);
    // A ref does not outlast its page, so only its box is kept.
    const maskTargets = mask.filter((target) => !target.startsWith("@"));
    const baseline = { version: 1 as const, url, savedAt: new Date().toISOString(), full, area, masks, maskTargets };
    return {
      name,
      path: await saveBaseline(resolver(context, folder), name, baseline, png),
      width: area.width,
      height: area.height,
    };
  },
  render: ({ name, path, width, height }) => `saved ${name} ${width}x${height}: ${path}`,
});

export const baselineCompare = pageCommand({
  name: "baseline compare",
  summary: "Compare the page with a baseline: the share of pixels changed, the elements there, and a diff image.",
  input: z.strictObject({ name: Name, threshold: Threshold, mask: Masks, folder: Folder }),
  positionals: ["name"],
  examples: ["baseline compare home", "baseline compare home --threshold 0.5"],
  limit: LIMIT_MS,
  needs: toRead,
  async run({ name, threshold, mask, folder }, context) {
    const { turn } = context;
    const resolve = resolver(context, folder);
    const saved = { ...(await readRecord(resolve, name)), picture: await readPicture(resolve, name) };
    const shot = await takeShot(turn, saved.full, [...saved.maskTargets, ...mask]);
    requireMasks(shot.unmatched.filter((target) => mask.includes(target)));
    const wasScrolledTo = shot.area.y === saved.area.y ? undefined : saved.area.y;
    // What a remedy needs to save it again in the same way.
    const again = { name, full: saved.full, mask: saved.maskTargets, folder };
    return {
      ...(await withDiffImage(context, await compareShots(turn, saved, shot))),
      threshold,
      wasScrolledTo,
      again,
    };
  },
  render: (data) =>
    [
      ...showComparison(data),
      ...(data.wasScrolledTo === undefined ? [] : [`! the baseline was taken scrolled to y=${data.wasScrolledTo}`]),
    ].join("\n"),
  failure: (data) =>
    pastThreshold(data, { goal: "If the change is meant", command: "baseline save", input: data.again }),
});

export const baselineList = sessionCommand({
  name: "baseline list",
  summary: "List this workspace's baselines.",
  input: z.strictObject({ folder: Folder, all: All }),
  examples: ["baseline list"],
  readOnly: true,
  limit: LIMIT_MS,
  needs: inAnyTab("read"),
  async run({ folder, all }, context) {
    const resolve = resolver(context, folder);
    const baselines = [];
    for (const name of await baselineNames(resolve)) {
      const { url, savedAt, area } = await readRecord(resolve, name);
      baselines.push({ name, url, savedAt, width: area.width, height: area.height });
    }
    return { baselines, all };
  },
  render({ baselines, all }) {
    const lines = baselines.map(
      ({ name, url, savedAt, width, height }) => `${name} ${width}x${height} ${savedAt.slice(0, 16)}Z ${showUrl(url)}`,
    );
    return first(lines, all).join("\n") || "no baselines";
  },
});

export const diff = sessionCommand({
  name: "diff",
  summary: "Load two URLs in a temporary tab and compare their pixels and their text.",
  input: z.strictObject({
    before: z.string().min(1).describe("A URL."),
    after: z.string().min(1).describe("Another."),
    full: Full,
    mask: Masks,
    threshold: Threshold,
    all: All,
  }),
  positionals: ["before", "after"],
  examples: ["diff localhost:3000 localhost:3001 --full"],
  limit: LIMIT_MS,
  needs: ({ before, after }, { cwd }) => ({ tier: "act", urls: [toUrl(before, cwd), toUrl(after, cwd)] }),
  async run({ before, after, full = false, mask, threshold, all }, { tabs, operation, caller, home, settings }) {
    if (mask.some((target) => target.startsWith("@")))
      throw usageError("A ref means nothing on another page.", { goal: "Mask by CSS" });
    const emulation = tabs.current?.driver.inspector && tabs.current.emulation;
    async function visit(turn: Turn, url: string): Promise<{ shot: Shot; lines: string[] }> {
      const { error } = await observe(turn, { quiet: true }, () => navigate(turn, toUrl(url, caller.cwd)));
      if (error) throw new TillerError({ ...error, inputSent: false });
      const shot = await takeShot(turn, full, mask);
      return { shot, lines: turn.tab.view.lines.map(({ line }) => spellLine(line, () => undefined)) };
    }
    const compare = async (turn: Turn) => {
      if (emulation) await applyEmulation(turn, emulation);
      const [old, now] = [await visit(turn, before), await visit(turn, after)];
      requireMasks(old.shot.unmatched.filter((target) => now.shot.unmatched.includes(target)));
      const comparison = await withDiffImage(
        { home, settings },
        await compareShots(turn, { ...old.shot, picture: await decode(old.shot.png) }, now.shot),
      );
      // The tab is about to go, and its refs with it.
      const regions = comparison.regions.map((region) => ({
        ...region,
        element: region.element?.replace(/ @e\d+(?= "|$)/, ""),
      }));
      return { ...comparison, regions, text: await changedLines(old.lines, now.lines), threshold, all };
    };
    return inTemporaryTab({ tabs, operation }, compare, LIMIT_MS);
  },
  render: (data) => [...showComparison(data), ...first(data.text, data.all, TEXT_BUDGET_TOKENS)].join("\n"),
  failure: (data) => pastThreshold(data, null),
});

async function changedLines(before: string[], after: string[]): Promise<string[]> {
  const { diffArrays } = await import("diff");
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!changes) return [`the text differs in more than ${MAX_EDITS} lines`];
  return changes.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => `${added ? "+" : "-"} ${line}`) : [],
  );
}
