import * as z from "zod";
import { showSize } from "../../artifacts/artifacts.ts";
import { listArtifacts, removeArtifacts } from "../../artifacts/inventory.ts";
import { artifactFolder } from "../../base/paths.ts";
import { count, quote } from "../../base/text.ts";
import { loadSettings } from "../../settings/settings.ts";
import { localCommand } from "../define.ts";
import { flag } from "../inputs.ts";

const LISTED = 30;
const DAY_MS = 86_400_000;

const sizeOf = (files: { size: number }[]): number => files.reduce((sum, { size }) => sum + size, 0);

export const artifactsList = localCommand({
  name: "artifacts list",
  summary: "List the screenshots, downloads and other files in the artifact folder, newest first.",
  input: z.strictObject({ all: flag(`More than the newest ${LISTED}.`) }),
  examples: ["artifacts list"],
  readOnly: true,
  async run({ all }, { home, env }) {
    const places = { home, settings: loadSettings(home, env) };
    const files = await listArtifacts(places);
    return {
      folder: artifactFolder(places),
      total: files.length,
      size: sizeOf(files),
      files: all ? files : files.slice(0, LISTED),
    };
  },
  render: ({ folder, total, size, files }, spell) =>
    [
      `${count(total, "file")}, ${showSize(size)}, in ${folder}`,
      ...files.map((file) => `${quote(file.name)} ${showSize(file.size)} ${file.modified.slice(0, 16)}Z`),
      ...(total > files.length ? [`… ${total - files.length} older: ${spell("artifacts list", { all: true })}`] : []),
    ].join("\n"),
});

export const artifactsClean = localCommand({
  name: "artifacts clean",
  summary: "Delete the files in the artifact folder, of every session.",
  input: z.strictObject({ olderThan: z.number().min(0).optional().describe("Only those older than this many days.") }),
  examples: ["artifacts clean", "artifacts clean --older-than 7"],
  async run({ olderThan }, { home, env }) {
    const removed = await removeArtifacts(
      { home, settings: loadSettings(home, env) },
      olderThan ? Date.now() - olderThan * DAY_MS : Number.POSITIVE_INFINITY,
    );
    return { removed: removed.length, size: sizeOf(removed) };
  },
  render: ({ removed, size }) => `deleted ${count(removed, "file")}, ${showSize(size)}`,
});
