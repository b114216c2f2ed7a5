// Lays the files of settings over each other, and the environment over them.
import { dirname, resolve } from "node:path";
import type { Environment } from "../base/paths.ts";
import { checkJson, parseJsonFile, refuseRepeatedKeys } from "./json-file.ts";
import { PROTECTIVE_SETTINGS, ROUTE_SETTINGS, type SettingName, Settings } from "./schema.ts";
import { SETTING_VARIABLES, type SettingSources, type SettingsFile, settingSources, withHome } from "./sources.ts";

export { Settings };

export interface ResolvedSettings {
  settings: Settings;
  /** The file or the variable that each came from. The rest are defaults. */
  origins: Partial<Record<SettingName, string>>;
  /** What was left out, and why. */
  warnings: string[];
}

/** Without `cwd`, no project has a say. */
export function loadSettings(home: string, env: Environment, cwd?: string): Settings {
  return resolveSettings(settingSources(home, env, cwd)).settings;
}

export function resolveSettings({ files, env }: SettingSources): ResolvedSettings {
  const resolved: ResolvedSettings = { settings: Settings.parse({}), origins: {}, warnings: [] };
  const set = (name: SettingName, value: unknown, origin: string | undefined): void => {
    Object.assign(resolved.settings, { [name]: value });
    resolved.origins[name] = origin;
  };
  for (const file of files) {
    if (file.kind === "untrusted project") {
      resolved.warnings.push(`${file.path} is not used, because the project is not trusted in Pi`);
      continue;
    }
    const { values, names } = readLayer(file, env);
    if (names.some((name) => ROUTE_SETTINGS.includes(name) && values[name]))
      for (const name of ROUTE_SETTINGS) set(name, Settings.shape[name].parse(undefined), undefined);
    // Credentials for one endpoint must not go to another.
    if (names.includes("browserUrl") || names.includes("wsEndpoint")) set("endpointHeaders", undefined, undefined);
    for (const name of names) {
      if (file.kind === "trusted project" && PROTECTIVE_SETTINGS.includes(name))
        resolved.warnings.push(`${name} in ${file.path} is not used, because no project can set it`);
      else
        set(
          name,
          name === "browsers" ? { ...resolved.settings.browsers, ...values.browsers } : values[name],
          file.path,
        );
    }
  }
  for (const [variable, name] of Object.entries(SETTING_VARIABLES))
    if (env[variable]) set(name, env[variable], variable);
  return resolved;
}

function readLayer({ path, kind }: SettingsFile, env: Environment): { values: Settings; names: SettingName[] } {
  const whole = parseJsonFile(path);
  refuseRepeatedKeys(path, kind === "config" ? undefined : "tiller");
  const given = (kind === "config" ? whole : (whole as { tiller?: unknown }).tiller) ?? {};
  const values = checkJson(path, given, Settings);
  const base = kind === "trusted project" ? dirname(dirname(path)) : dirname(path);
  return { values: withFullPaths(values, base, env), names: Object.keys(given) as SettingName[] };
}

function withFullPaths(values: Settings, base: string, env: Environment): Settings {
  const full = (path: string): string => resolve(base, withHome(path, env));
  // A bare name is looked for on the PATH.
  const program = (path: string): string => (/[\\/]/.test(path) ? full(path) : path);
  const { executablePath, ffmpegPath, userDataDir, artifactFolder, extensions, initScripts, browsers } = values;
  return {
    ...values,
    executablePath: executablePath && program(executablePath),
    ffmpegPath: ffmpegPath && program(ffmpegPath),
    userDataDir: userDataDir && full(userDataDir),
    artifactFolder: artifactFolder && full(artifactFolder),
    extensions: extensions.map(full),
    initScripts: initScripts.map(full),
    browsers: Object.fromEntries(
      Object.entries(browsers).map(([name, one]) => [name, { ...one, executablePath: program(one.executablePath) }]),
    ),
  };
}
