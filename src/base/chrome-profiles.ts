// The profiles of the person's own Chrome whose extension has connected. Each one's daemon writes its own record.
import { globSync } from "node:fs";
import { join } from "node:path";
import { isRunning, readRecord } from "./processes.ts";

export interface ChromeProfile {
  /** The extension makes it once, and keeps it in that profile. */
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
  return globSync("*.json", { cwd: folder })
    .sort()
    .flatMap((name) => {
      const record = readRecord<ChromeProfileRecord>(join(folder, name));
      if (!record || !isRunning(record.pid)) return [];
      return { id: record.id, label: record.label, daemon: daemonOfChrome(record.id) };
    });
}
