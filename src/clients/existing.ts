// Which of the person's Chrome profiles a call with `--mode existing` goes to.
import { type ChromeProfile, connectedProfiles } from "../base/chrome-profiles.ts";
import { tillerError, usageError } from "../base/errors.ts";

/** `profile` is an id or a label. */
export function existingDaemon(home: string, profile?: string): string {
  const connected = connectedProfiles(home);
  if (connected.length === 0) {
    throw tillerError("no-browser", "No browser is connected through Tiller's extension.", {
      goal: "Ask the person to start their browser, or to set the extension up",
      command: "extension install",
    });
  }
  const matching = profile === undefined ? connected : connected.filter((one) => isCalled(one, profile));
  const [only, ...others] = matching;
  if (only && others.length === 0) return only.daemon;
  const remedy = { goal: "Give the label or the id of one as the profile" };
  if (only) throw usageError(`Several browser profiles are connected: ${list(matching)}.`, remedy);
  throw tillerError(
    "no-browser",
    `No connected browser profile is called ${JSON.stringify(profile)}. Connected: ${list(connected)}.`,
    remedy,
  );
}

const isCalled = ({ id, label }: ChromeProfile, name: string): boolean =>
  id === name || label?.toLowerCase() === name.toLowerCase();

const list = (profiles: ChromeProfile[]): string =>
  profiles.map(({ id, label }) => (label ? `${label} (${id})` : id)).join(", ");
