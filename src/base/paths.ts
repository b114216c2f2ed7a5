import { existsSync, lstatSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { tillerError } from "./errors.ts";

export type Environment = Record<string, string | undefined>;

// macOS allows 104 bytes for a socket's path, and Linux 108.
const MAX_SOCKET_PATH_BYTES = 100;

export function tillerHome(env: Environment = process.env): string {
  return env.TILLER_HOME ? resolve(env.TILLER_HOME) : join(homedir(), ".tiller");
}

export function makePrivateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** What decides where Tiller's files go. */
export interface Places {
  home: string;
  settings: { artifactFolder?: string };
}

/** It is a subfolder, because `artifacts clean` empties it and the folder that was named may hold a person's files. */
export const artifactFolder = ({ home, settings }: Places): string =>
  settings.artifactFolder ? join(settings.artifactFolder, "tiller") : join(home, "artifacts");
export const profileFolder = (home: string, profile: string): string => join(home, "profiles", profile);
export const logFile = (home: string, daemon: string): string => join(home, "logs", `${daemon}.log`);
export const runFolder = (home: string): string => join(home, "run");

/** Marks a daemon as running wherever its socket is, and holds its process id. */
export const pidFile = (home: string, daemon: string): string => join(runFolder(home), `${daemon}.pid`);

export function socketPath(home: string, daemon: string): string {
  const natural = join(runFolder(home), `${daemon}.sock`);
  if (process.platform === "win32") return `\\\\.\\pipe\\tiller-${shortHash(natural)}`;
  if (Buffer.byteLength(natural) <= MAX_SOCKET_PATH_BYTES) return natural;
  return join(shortSocketFolder(), `${shortHash(natural)}.sock`);
}

/** This is not under TMPDIR, which can be long too, and can differ between two callers of one daemon. */
export function shortSocketFolder(): string {
  const uid = process.getuid?.();
  const folder = makePrivateFolder(`/tmp/tiller-${uid}`);
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === uid && (stats.mode & 0o077) === 0) return folder;
  throw tillerError(
    "daemon",
    `TILLER_HOME or TMPDIR is too long for a socket, and ${folder} is not private to this user.`,
    { goal: "Remove that folder, or set a shorter one" },
  );
}

/** This is FNV-1a, because loading node:crypto would cost every CLI call several milliseconds. */
export function shortHash(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}

export function gitWorkTree(start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}
