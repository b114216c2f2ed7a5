import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
export const cliPath = join(root, "dist", "tiller.cjs");
export const cacheFolder = join(root, ".cache");

/** npm runs scripts in the project's root, and records here where it was called. */
export const callerFolder = process.env.INIT_CWD ?? process.cwd();

export const isCi = process.env.CI === "true";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

export const readJson = <Content>(...path: string[]): Content => JSON.parse(readFileSync(join(...path), "utf8"));
export const manifestOf = (folder: string): Manifest => readJson(folder, "package.json");
