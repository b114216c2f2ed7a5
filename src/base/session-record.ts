import { join } from "node:path";
import { usageError } from "./errors.ts";
import { shortHash } from "./paths.ts";
import { readRecord } from "./processes.ts";

/** Outlives a daemon, so that later calls find the session's browser and learn what was lost with it. */
export interface SessionRecord {
  version: 1;
  name: string;
  daemon: string;
  /** No ref or tab id below these may be handed out again. */
  nextRef: number;
  nextTab: number;
  /** A command chose its browser, which then counts for more than the environment. */
  moved?: boolean;
  /** Set when the daemon ended in good order. */
  ended?: { reason: string; url?: string };
}

/** The form of the name of a session or a profile. */
export const NAME = /^\w[\w.-]{0,63}$/;

export function checkedName<Name extends string | undefined>(kind: string, name: Name): Name {
  if (name === undefined || NAME.test(name)) return name;
  throw usageError(`${JSON.stringify(name)} is not a ${kind} name.`, {
    goal: "Use up to 64 letters, digits, dots, dashes and underscores",
  });
}

export const FRESH_DAEMON = "fresh";
/** Headed fresh sessions get a browser of their own, because restarting the other would cost its sessions their cookies. */
export const HEADED_FRESH_DAEMON = "fresh-headed";
/** The name that the setting `userDataDir` goes by. */
export const profileOfFolder = (folder: string): string => `folder.${shortHash(folder)}`;
export const isFolderProfile = (profile: string): boolean => profile.startsWith("folder.");
export const daemonOfProfile = (profile: string): string => `profile-${profile}`;
export const profileOfDaemon = (daemon: string): string | undefined => /^profile-(.+)/.exec(daemon)?.[1];
export const modeOfDaemon = (daemon: string) =>
  daemon.startsWith(FRESH_DAEMON) ? "fresh" : profileOfDaemon(daemon) ? "persistent" : "existing";

export const sessionFolder = (home: string): string => join(home, "sessions");
export const sessionFile = (home: string, name: string): string => join(sessionFolder(home), `${shortHash(name)}.json`);

export const readSessionRecord = (home: string, name: string): SessionRecord | undefined =>
  readRecord(sessionFile(home, name));
