import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { note, runStep, succeeds } from "./processes.ts";
import { cacheFolder } from "./project.ts";

export interface CondaProgram {
  package: string;
  version: string;
  program: string;
}

const prefixOf = ({ package: name, version }: CondaProgram): string => join(cacheFolder, `${name}-${version}`);

export const condaExecutable = (wanted: CondaProgram): string =>
  join(prefixOf(wanted), "bin", wanted.program + (process.platform === "win32" ? ".exe" : ""));

/** Installs a program from conda-forge into the cache folder, unless it is there. The flags are micromamba's. */
export function provideCondaProgram(wanted: CondaProgram, ...flags: string[]): void {
  if (existsSync(condaExecutable(wanted))) return;
  if (!succeeds("micromamba", "--version")) throw new Error("It comes through micromamba, which is not on PATH.");
  note(`Installing ${wanted.package} ${wanted.version} from conda-forge.`);
  rmSync(prefixOf(wanted), { recursive: true, force: true });
  const place = ["--prefix", prefixOf(wanted), "--override-channels", "--channel", "conda-forge"];
  runStep("micromamba", ["create", "--yes", "--quiet", ...flags, ...place, `${wanted.package}=${wanted.version}`]);
}
