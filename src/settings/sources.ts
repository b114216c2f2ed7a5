// Where a caller's settings are. Every CLI call runs this, so it parses none of them and loads no library.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Environment, gitWorkTree } from "../base/paths.ts";

export interface SettingsFile {
  path: string;
  kind: "config" | "pi" | "trusted project" | "untrusted project";
  /** Changes when the file does. */
  stamp: string;
}

export interface SettingSources {
  /** The one that wins comes last. */
  files: SettingsFile[];
  env: Environment;
}

export const SETTING_VARIABLES = {
  CHROME_PATH: "executablePath",
  TILLER_BROWSER: "defaultBrowser",
  SEARXNG_URL: "searxngUrl",
} as const;

/** A window opens on the caller's screen, whichever screen the daemon was started from. */
export const DISPLAY_VARIABLES = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"];

/** What Pi decided for the project that it runs in, which may hold for one run only: `yes:FOLDER` or `no:FOLDER`. */
export const PI_TRUST_VARIABLE = "TILLER_PI_TRUST";

export const configFile = (home: string): string => join(home, "config.json");
export const siteModesFile = (home: string): string => join(home, "site-modes.json");

export function settingSources(home: string, env: Environment, cwd?: string): SettingSources {
  const piFolder = withHome(env.PI_CODING_AGENT_DIR || "~/.pi/agent", env);
  const files = [found(configFile(home), "config"), found(join(piFolder, "settings.json"), "pi")];
  for (const folder of cwd ? new Set([cwd, gitWorkTree(cwd) ?? cwd]) : []) {
    const file = found(join(folder, ".pi", "settings.json"), "untrusted project");
    if (!file) continue;
    files.push(isTrusted(folder, piFolder, env) ? { ...file, kind: "trusted project" } : file);
    break;
  }
  const names = [...Object.keys(SETTING_VARIABLES), ...DISPLAY_VARIABLES, "HOME"];
  return {
    files: files.filter((file) => file !== undefined),
    env: Object.fromEntries(names.map((name) => [name, env[name] || undefined])),
  };
}

export function withHome(path: string, env: Environment): string {
  return /^~([\\/]|$)/.test(path) ? join(env.HOME || homedir(), path.slice(1)) : path;
}

function found(path: string, kind: SettingsFile["kind"]): SettingsFile | undefined {
  const file = (stamp: string): SettingsFile => ({ path, kind, stamp });
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Most of Pi's files say nothing of Tiller.
    if (!stats || (kind !== "config" && !(stats.isFile() && readFileSync(path).includes('"tiller"')))) return undefined;
    return file(`${stats.ino}:${stats.size}:${stats.mtimeMs}`);
  } catch {
    // Whoever reads Tiller's own file says what is wrong with it, and Pi reports on its own.
    return kind === "config" ? file("unreadable") : undefined;
  }
}

/** The nearest folder that the person has decided on in Pi counts. In doubt, a project is not trusted. */
function isTrusted(project: string, piFolder: string, env: Environment): boolean {
  const [, answer, decided] = /^(yes|no):(.+)$/s.exec(env[PI_TRUST_VARIABLE] ?? "") ?? [];
  try {
    const real = realpathSync(project);
    if (decided && realpathSync(decided) === real) return answer === "yes";
    const decisions = JSON.parse(new TextDecoder().decode(readFileSync(resolve(piFolder, "trust.json"))));
    for (let folder = real; ; folder = dirname(folder)) {
      if (typeof decisions[folder] === "boolean") return decisions[folder];
      if (dirname(folder) === folder) return false;
    }
  } catch {
    return false;
  }
}
