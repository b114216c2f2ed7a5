// A session's recording so far, kept on disk so that a crash does not lose it.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { makePrivateFolder, shortHash } from "../base/paths.ts";
import { isRunning } from "../base/processes.ts";
import { readJsonFile } from "../settings/json-file.ts";
import { WorkflowSchema } from "./format.ts";

const DraftSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  /** The finished workflow goes to this path. */
  path: z.string(),
  /** Whether it may take the place of a workflow that is there. */
  replace: z.boolean().default(true),
  /** That of the daemon which is recording, if one still is. */
  pid: z.int().optional(),
  workflow: WorkflowSchema,
});

export type Draft = z.output<typeof DraftSchema>;

const folderOf = (home: string): string => join(home, "recordings");
const fileOf = (home: string, session: string): string => join(folderOf(home), `${shortHash(session)}.json`);

export function readDraft(home: string, session: string): Draft | undefined {
  const file = fileOf(home, session);
  return existsSync(file) ? readJsonFile(file, DraftSchema, "file") : undefined;
}

export function writeDraft(home: string, session: string, draft: Draft): void {
  makePrivateFolder(folderOf(home));
  writeFileAtomic.sync(fileOf(home, session), JSON.stringify(draft), { mode: 0o600, fsync: false });
}

export function removeDraft(home: string, session: string): void {
  rmSync(fileOf(home, session), { force: true });
}

export function isInterrupted({ pid }: Draft): boolean {
  return !isRunning(pid ?? 0);
}
