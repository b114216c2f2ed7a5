import { accessSync, constants, existsSync, globSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { tillerHome } from "../base/paths.ts";
import { KIND_NAMES, KINDS, type Kind, type KindName } from "./kinds.ts";

const MAX_LAUNCHER_SCRIPT_BYTES = 16_384;

export interface FoundBrowser {
  kind: KindName;
  executable: string;
}

/** Gives one of each kind that is installed, the most suitable first. A snap's confinement makes it a late choice. */
export function findBrowsers(): FoundBrowser[] {
  const rank = ({ kind, executable }: FoundBrowser): number => (kind === "firefox" ? 2 : snapOf(executable) ? 1 : 0);
  return KIND_NAMES.flatMap((kind) => {
    const executable = findKind(kind);
    return executable ? { kind, executable } : [];
  }).sort((a, b) => rank(a) - rank(b));
}

/** Gives the most suitable browser of the Chromium family. */
export function findBrowser(): string | undefined {
  return findBrowsers().find(({ kind }) => kind !== "firefox")?.executable;
}

/** Looks on PATH, in the system's usual places, and among Tiller's downloads. */
export function findKind(name: KindName): string | undefined {
  const kind = KINDS[name];
  const usable = [...onPath(kind), ...standardPlaces(kind), ...(name === "chrome" ? downloaded() : [])].filter(
    isUsable,
  );
  return usable.find((path) => !snapOf(path)) ?? usable[0];
}

/** Gives the name of the snap that a path starts. On Ubuntu, `chromium-browser` and `firefox` are scripts that start one. */
export function snapOf(path: string): string | undefined {
  if (process.platform !== "linux" || !existsSync(path)) return undefined;
  const target = realpathSync(path);
  if (basename(target) === "snap") return basename(path).split(".")[0];
  const isScript = statSync(target).size <= MAX_LAUNCHER_SCRIPT_BYTES;
  return /\/snap\/bin\/([\w-]+)/.exec(isScript ? readFileSync(target, "latin1") : "")?.[1];
}

/** This holds one folder for each downloaded version of Chrome for Testing, named after it. */
export function downloadsFolder(): string {
  return join(tillerHome(), "browsers");
}

/** Gives the executable inside an unpacked Chrome for Testing. */
export function downloadedExecutable(folder: string): string {
  if (process.platform === "win32") {
    return join(folder, process.arch === "ia32" ? "chrome-win32" : "chrome-win64", "chrome.exe");
  }
  if (process.platform === "darwin") {
    return macExecutable(join(folder, `chrome-mac-${process.arch}`), "Google Chrome for Testing");
  }
  return join(folder, "chrome-linux64", "chrome");
}

function onPath({ commands }: Kind): string[] {
  // A relative entry would let whichever project the caller is in supply the browser.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const extension = process.platform === "win32" ? ".exe" : "";
  return commands.flatMap((command) => folders.map((folder) => join(folder, command + extension)));
}

function standardPlaces({ linux = [], mac, windows }: Kind): string[] {
  if (process.platform === "darwin") {
    return ["/Applications", join(homedir(), "Applications")].map((folder) => macExecutable(folder, ...mac));
  }
  if (process.platform === "win32") {
    const folders = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].flatMap((name) => process.env[name] ?? []);
    return windows.flatMap((place) => folders.map((folder) => join(folder, ...place.split("\\"))));
  }
  return linux;
}

function macExecutable(folder: string, application: string, executable = application): string {
  return join(folder, `${application}.app`, "Contents", "MacOS", executable);
}

function downloaded(): string[] {
  const folder = downloadsFolder();
  return globSync("+([0-9.])", { cwd: folder })
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((version) => downloadedExecutable(join(folder, version)));
}

function isUsable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    // Ubuntu's script is there even when its snap is not.
    const snap = snapOf(path);
    return !snap || basename(realpathSync(path)) === "snap" || existsSync(`/snap/bin/${snap}`);
  } catch {
    return false;
  }
}
