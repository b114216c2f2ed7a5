import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Catalogue, CommandEntry } from "./catalogue.ts";

export interface Build {
  version: string;
  /** Differs whenever the daemon's code does. */
  id: string;
  catalogue: Catalogue;
}

/** Every bundle lies directly in `dist`, beside the files that the build makes. */
export function builtFile(name: string): string {
  return join(import.meta.dirname, name);
}

let build: Build | undefined;

export function thisBuild(): Build {
  build ??= JSON.parse(readFileSync(builtFile("build.json"), "utf8")) as Build;
  return build;
}

export const entryOf = (command: unknown): CommandEntry | undefined =>
  thisBuild().catalogue.find(({ name }) => name === command);
