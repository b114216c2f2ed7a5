// The profiles of the person's own Chrome whose extension has connected. Each one's daemon writes its own record.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "./errors.ts";
import { isRunning } from "./processes.ts";

export interface ChromeProfile {
  /** Made by the extension once, and kept in that profile. */
  id: string;
  /** What the person called it in the popup. */
  label?: string;
  daemon: string;
}

export interface ChromeProfileRecord {
  version: 1;
  id: string;
  label?: string;
  pid: number;
}

export const daemonOfChrome = (id: string): string => `chrome-${id}`;
export const chromeOfDaemon = (daemon: string): string | undefined => /^chrome-(.+)/.exec(daemon)?.[1];

export const chromeFolder = (home: string): string => join(home, "chrome");
export const connectedFolder = (home: string): string => join(chromeFolder(home), "connected");
export const connectedFile = (home: string, id: string): string => join(connectedFolder(home), `${id}.json`);

export function connectedProfiles(home: string): ChromeProfile[] {
  const folder = connectedFolder(home);
  return (unlessMissing(() => readdirSync(folder)) ?? [])
    .filter((name) => name.endsWith(".json"))
    .sort()
    .flatMap((name) => {
      const record = unlessMissing(() => JSON.parse(readFileSync(join(folder, name), "utf8")) as ChromeProfileRecord);
      if (!record || !isRunning(record.pid)) return [];
      return { id: record.id, label: record.label, daemon: daemonOfChrome(record.id) };
    });
}

/** A record only describes a running daemon, so a damaged one is as good as none. */
function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof SyntaxError || systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}
