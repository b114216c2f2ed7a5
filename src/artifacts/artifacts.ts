// Files that Tiller makes for the caller.
import { randomUUID } from "node:crypto";
import { copyFile, mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import sanitize from "sanitize-filename";
import writeFileAtomic from "write-file-atomic";
import { systemCode } from "../base/errors.ts";
import { artifactFolder, makePrivateFolder, type Places } from "../base/paths.ts";

/** Creates an empty file under a name that was free, so that two calls never get the same one. */
async function claimName(folder: string, wanted: string): Promise<string> {
  const { name, ext } = parse(sanitize(wanted, { replacement: "_" }).replace(/^\.+/, "_").slice(-150) || "download");
  for (let copy = 1; ; copy++) {
    const path = join(makePrivateFolder(folder), copy === 1 ? name + ext : `${name}-${copy}${ext}`);
    try {
      await (await open(path, "wx")).close();
      return path;
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
    }
  }
}

export function newArtifact(places: Places, kind: string, extension: string): Promise<string> {
  const stamp = new Date().toISOString().replace(/\D/g, "").slice(2, 14);
  return claimName(artifactFolder(places), `${kind}-${stamp}.${extension}`);
}

export function keepDownload(places: Places, file: string, suggestedName: string): Promise<string> {
  return moveFile(file, makePrivateFolder(join(artifactFolder(places), "downloads")), suggestedName, true);
}

/** Moves a file to a path, or into a folder under a free name. It takes that name only once it is all there. */
export async function moveFile(file: string, place: string, name: string, isFolder: boolean): Promise<string> {
  const intoFolder = isFolder || (await stat(place).catch(() => undefined))?.isDirectory();
  const folder = intoFolder ? place : dirname(place);
  const staged = join(folder, `.${randomUUID()}.partial`);
  try {
    await mkdir(folder, { recursive: true });
    await rename(file, staged).catch((error) =>
      systemCode(error) === "EXDEV" ? copyFile(file, staged) : Promise.reject(error),
    );
    const path = intoFolder ? await claimName(folder, name) : place;
    await rename(staged, path);
    return path;
  } finally {
    await Promise.allSettled([rm(file), rm(staged)]);
  }
}

export async function writeOutput(path: string, content: string | Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, content, { fsync: false });
}

export function showSize(bytes: number): string {
  const unit = Math.min(Math.floor(Math.log10(Math.max(Math.abs(bytes), 1)) / 3), 4);
  return `${Number((bytes / 1000 ** unit).toFixed(1))} ${["B", "kB", "MB", "GB", "TB"][unit]}`;
}
