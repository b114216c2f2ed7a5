// The settings in force in one daemon, whose callers may each have their own.
import { isDeepStrictEqual } from "node:util";
import { asTillerError } from "../../base/errors.ts";
import { LAUNCH_SETTINGS, type SettingName } from "../../settings/schema.ts";
import { type ResolvedSettings, resolveSettings, type Settings } from "../../settings/settings.ts";
import { DISPLAY_VARIABLES, type SettingSources } from "../../settings/sources.ts";

/** No browser that Tiller did not launch takes these. */
const FOR_OWN_BROWSERS: SettingName[] = ["proxy", "extensions", "chromeArgs", "acceptInsecureCerts"];
const FOR_ANY_BROWSER: SettingName[] = ["allowedUrlPattern", "blockedUrlPattern", "artifactFolder", "initScripts"];

export class LiveSettings {
  current: Settings;
  readonly #isOwnBrowser: boolean;
  readonly #select: (settings: Settings) => Settings;
  #last: { key: string; resolved: ResolvedSettings } | undefined;

  /** `select` leaves out what does not concern this daemon's browser. */
  constructor(first: Settings, isOwnBrowser: boolean, select = (settings: Settings) => settings) {
    this.#isOwnBrowser = isOwnBrowser;
    this.#select = select;
    this.current = select(first);
  }

  /** Takes a caller's settings, as far as a running browser can. Gives what the caller should know of the rest. */
  take(sources: SettingSources, isRunning: boolean): string[] {
    let resolved: ResolvedSettings;
    try {
      resolved = this.#resolve(sources);
    } catch (error) {
      if (!isRunning) throw error;
      return [`! the earlier settings stay in force: ${asTillerError(error).message}`];
    }
    const wanted = this.#select(resolved.settings);
    const differs = (name: SettingName): boolean => !isDeepStrictEqual(wanted[name], this.current[name]);
    const kept = isRunning ? (this.#isOwnBrowser ? LAUNCH_SETTINGS : FOR_ANY_BROWSER).filter(differs) : [];
    this.current = { ...wanted, ...Object.fromEntries(kept.map((name) => [name, this.current[name]])) };
    if (DISPLAY_VARIABLES.some((name) => sources.env[name])) showWindowsAt(sources);

    const unusable = this.#isOwnBrowser ? [] : FOR_OWN_BROWSERS.filter((name) => resolved.origins[name]);
    return [
      ...resolved.warnings,
      kept.length > 0 && `not in force until every session in this browser has closed: the new ${kept.join(", ")}`,
      unusable.length > 0 && `not in force, because Tiller did not launch this browser: ${unusable.join(", ")}`,
    ].flatMap((line) => (line ? `! ${line}` : []));
  }

  #resolve(sources: SettingSources): ResolvedSettings {
    const key = JSON.stringify(sources);
    if (this.#last?.key !== key) this.#last = { key, resolved: resolveSettings(sources) };
    return this.#last.resolved;
  }
}

function showWindowsAt({ env }: SettingSources): void {
  for (const name of DISPLAY_VARIABLES) {
    if (env[name]) process.env[name] = env[name];
    else delete process.env[name];
  }
}
