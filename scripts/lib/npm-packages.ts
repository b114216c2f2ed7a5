import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { note, runStep } from "./processes.ts";
import { readJson, root } from "./project.ts";

type Packages = Record<string, { version: string; optional?: boolean }>;

// No package here needs its install script: the native programs all come as optional dependencies.
const INSTALL = [
  "install",
  "--no-save",
  "--include=dev",
  "--include=optional",
  "--ignore-scripts",
  "--no-audit",
  "--no-fund",
  "--loglevel=error",
];

/** Brings a folder's node_modules in line with its lockfile. */
export function provideNpmPackages(folder: string): void {
  if (matchesLockfile(folder)) return;
  note(`Installing the packages of ${relative(root, join(folder, "package.json"))}.`);
  const npmScript = process.env.npm_execpath;
  if (npmScript?.endsWith("npm-cli.js")) runStep(process.execPath, [npmScript, ...INSTALL], { cwd: folder });
  else runStep("npm", INSTALL, { cwd: folder, shell: process.platform === "win32" });
}

function matchesLockfile(folder: string): boolean {
  // npm writes this record last, so an interrupted install has none.
  const record = join(folder, "node_modules", ".package-lock.json");
  const lockfile = join(folder, "package-lock.json");
  if (!existsSync(record) || !existsSync(lockfile)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(lockfile)).every(([path, { version, optional }]) => {
    if (path === "") return true;
    return installed[path] ? installed[path].version === version : optional;
  });
}

function packagesIn(lockfile: string): Packages {
  return readJson<{ packages: Packages }>(lockfile).packages;
}
