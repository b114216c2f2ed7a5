// What the settings say of routing. This is loaded only when there are some, so that no other call pays for zod.
import { asTillerError, type ErrorData } from "../base/errors.ts";
import { toUrl } from "../commands/address.ts";
import { daemonOfEndpoint } from "../contract/socket/control.ts";
import type { Mode } from "../contract/socket/messages.ts";
import { endpointOf, profileOf } from "../settings/destination.ts";
import { resolveSettings } from "../settings/settings.ts";
import { siteModes } from "../settings/site-modes.ts";
import type { SettingSources } from "../settings/sources.ts";

export interface Preferences {
  mode?: Mode;
  profile?: string;
  /** This daemon holds the endpoint that the settings attach to. */
  daemon?: string;
  /** This mode is remembered for the site that the call opens. */
  siteMode?: Mode;
  /** A failure comes as data, because the CLI's bundle has an error class of its own. */
  error?: ErrorData;
}

export function readPreferences(home: string, sources: SettingSources, cwd: string, address?: string): Preferences {
  try {
    const { settings } = resolveSettings(sources);
    const endpoint = endpointOf(settings);
    return {
      mode: settings.mode,
      profile: profileOf(settings),
      daemon: endpoint && daemonOfEndpoint(endpoint, ""),
      siteMode: address === undefined ? undefined : siteModes(home).get(new URL(toUrl(address, cwd)).host),
    };
  } catch (error) {
    return { error: asTillerError(error).toJSON() };
  }
}
