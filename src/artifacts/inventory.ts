// What the artifact folder holds.
import { lstat, readdir, rm, rmdir } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { systemCode } from "../base/errors.ts";
import { artifactFolder, type Places } from "../base/paths.ts";

/** A partial download that nothing has written to for this long was left by a browser that died. */
const ABANDONED_MS = 3_600_000;

export interface Artifact {
  path: string;
  /** The path from the artifact folder. */
  name: string;
  size: number;
  modified: string;
}

const isPartial = ({ name }: Artifact): boolean => name.split(sep).includes(".partial");

export async function listArtifacts(places: Places): Promise<Artifact[]> {
  const files = await filesIn(artifactFolder(places), artifactFolder(places));
  return files.filter((file) => !isPartial(file)).sort((a, b) => b.modified.localeCompare(a.modified));
}

/** Spares downloads that are under way. */
export async function removeArtifacts(places: Places, before: number): Promise<Artifact[]> {
  const root = artifactFolder(places);
  const old = (await filesIn(root, root)).filter(
    (file) => Date.parse(file.modified) < (isPartial(file) ? Math.min(before, Date.now() - ABANDONED_MS) : before),
  );
  for (const { path } of old) await rm(path, { force: true });
  const folders = new Set(old.flatMap((file) => (isPartial(file) ? [] : dirname(file.path))));
  folders.delete(root);
  // Only the empty ones go.
  await Promise.allSettled([...folders].map((folder) => rmdir(folder)));
  return old;
}

/** A symbolic link counts as a file, and is not followed. */
async function filesIn(folder: string, root: string): Promise<Artifact[]> {
  const unlessGone = (error: unknown): undefined | Promise<never> =>
    systemCode(error) === "ENOENT" ? undefined : Promise.reject(error);
  const files: Artifact[] = [];
  for (const entry of (await readdir(folder).catch(unlessGone)) ?? []) {
    const path = join(folder, entry);
    const stats = await lstat(path).catch(unlessGone);
    if (stats?.isDirectory()) files.push(...(await filesIn(path, root)));
    else if (stats)
      files.push({ path, name: relative(root, path), size: stats.size, modified: stats.mtime.toISOString() });
  }
  return files;
}
