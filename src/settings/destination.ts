// Which browser the settings give to a new session.
import { tillerError } from "../base/errors.ts";
import { isFolderProfile, profileOfFolder } from "../base/session-record.ts";
import type { Endpoint } from "../contract/socket/control.ts";
import type { Settings } from "./schema.ts";

export function endpointOf({
  wsEndpoint,
  browserUrl,
  endpointHeaders,
  autoConnect,
  userDataDir,
}: Settings): Endpoint | undefined {
  const url = wsEndpoint ?? browserUrl;
  if (url) return { kind: "debugging", url, headers: endpointHeaders };
  return autoConnect ? { kind: "running", folder: userDataDir } : undefined;
}

/** With `autoConnect`, the folder is that of the person's own browser, which Tiller must never launch. */
const ownFolder = ({ userDataDir, autoConnect }: Settings): string | undefined =>
  autoConnect ? undefined : userDataDir;

export function profileOf(settings: Settings): string | undefined {
  const folder = ownFolder(settings);
  return folder ? profileOfFolder(folder) : settings.profile;
}

/** `userDataDir` stands for one profile, and the others keep their own folders. */
export function forProfile(settings: Settings, profile: string | undefined): Settings {
  return profile && isFolderProfile(profile) && profile === profileOf(settings)
    ? settings
    : { ...settings, userDataDir: undefined };
}

export function requireFolderOf(profile: string, { userDataDir }: Settings): void {
  if (userDataDir || !isFolderProfile(profile)) return;
  throw tillerError("bad-config", "This session was opened with a userDataDir that the settings here do not have.", {
    goal: "Run the command where they do, or start anew",
    command: "close",
  });
}
