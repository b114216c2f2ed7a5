import { accessSync, constants, existsSync, lstatSync, mkdtempSync, readdirSync, renameSync, statSync } from "node:fs";
import { readlink, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { systemCode, tillerError } from "../base/errors.ts";
import { makePrivateFolder, profileFolder, shortHash } from "../base/paths.ts";
import { isRunning } from "../base/processes.ts";
import { NAME } from "../base/session-record.ts";

const FIRST_PREFERENCES = {
  // "Continue where you left off" is the one setting under which session cookies outlive the last window.
  session: { restore_on_startup: 1 },
  // The profile's password store has a fixed key, so the browser must not offer to keep passwords in it.
  credentials_enable_service: false,
};
/** What a browser needs of a profile, and whether each part is a folder. */
const NEEDED_PARTS = {
  ".": true,
  Default: true,
  "Local State": false,
  "Default/Preferences": false,
  "Default/Cookies": false,
};

/** A snap can write no hidden folder, and has a /tmp of its own, so this stands in for the home. */
export const homeInSnap = (home: string, snap: string): string =>
  join(homedir(), "snap", snap, "common", `tiller-${shortHash(home)}`);

/** Gives the folders of each profile: the one in the home, and one for each snap that has used it. */
export function storedProfiles(home: string): Map<string, string[]> {
  const namesIn = (folder: string): string[] =>
    existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
  const snaps = namesIn(join(homedir(), "snap")).map((snap) => homeInSnap(home, snap));
  const profiles = new Map<string, string[]>();
  for (const place of [home, ...snaps]) {
    for (const name of namesIn(profileFolder(place, "")).filter((one) => NAME.test(one)))
      profiles.set(name, [...(profiles.get(name) ?? []), profileFolder(place, name)]);
  }
  return profiles;
}

export function removeFolder(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 5 });
}

export async function prepareProfile(home: string, profile: string): Promise<string> {
  const folder = profileFolder(home, profile);
  const inner = makePrivateFolder(join(folder, "Default"));
  const preferences = join(inner, "Preferences");
  if (!existsSync(preferences)) await writeFileAtomic(preferences, JSON.stringify(FIRST_PREFERENCES));
  // That setting would also load the last run's tabs again, unasked.
  await removeFolder(join(inner, "Sessions"));
  return folder;
}

/** Each is named for its daemon's process, so that those which a killed daemon left can be told and removed. */
export async function scratchProfile(home: string): Promise<string> {
  const parent = makePrivateFolder(join(home, "scratch"));
  const left = readdirSync(parent).filter((name) => !isRunning(Number(name.split("-")[1])));
  await Promise.all(left.map((name) => removeFolder(join(parent, name))));
  return mkdtempSync(join(parent, `profile-${process.pid}-`));
}

/** Whether a Chromium holds the profile. Its lock is a link to HOST-PID, and on Windows a file that goes with it. */
export async function isHeld(folder: string): Promise<boolean> {
  if (process.platform === "win32") return existsSync(join(folder, "lockfile"));
  const holder = await readlink(join(folder, "SingletonLock")).catch(() => "");
  return isRunning(Number(holder.split("-").at(-1)));
}

/** What keeps a browser from using that profile. One that is not there yet is fine. */
export function profileProblem(folder: string): string | undefined {
  for (const [name, isFolder] of Object.entries(NEEDED_PARTS)) {
    const path = join(folder, name);
    try {
      if (!lstatSync(path, { throwIfNoEntry: false })) continue;
      if (statSync(path).isDirectory() !== isFolder) return `${path} is not a ${isFolder ? "folder" : "file"}`;
      accessSync(path, constants.R_OK | constants.W_OK | (isFolder ? constants.X_OK : 0));
    } catch (error) {
      return `${path} cannot be read and written (${systemCode(error)})`;
    }
  }
  return undefined;
}

/** Gives the new place of a profile that was moved aside. */
export function requireReadable(folder: string, mayMove: boolean): string | undefined {
  const problem = profileProblem(folder);
  if (!problem) return undefined;
  if (!mayMove) {
    throw tillerError("file", `The profile cannot be used: ${problem}.`, {
      goal: "Correct its owner and permissions, move it away, or name another profile",
    });
  }
  const aside = `${folder}.unreadable-${new Date().toISOString().replace(/\D/g, "")}`;
  renameSync(folder, aside);
  return aside;
}
