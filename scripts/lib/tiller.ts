import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { provideNpmPackages } from "./npm-packages.ts";
import { note, runStep } from "./processes.ts";
import { cliPath, root } from "./project.ts";

const BUILD_INPUTS = ["src", "extension", "launch", "scripts", "package.json", "package-lock.json"];

/** Installs the dependencies and builds, each only if it is missing or out of date. */
export function provideBuild(): void {
  provideNpmPackages(root);
  const lastEdit = Math.max(...BUILD_INPUTS.map((input) => lastChange(join(root, input))));
  if (existsSync(cliPath) && statSync(cliPath).mtimeMs >= lastEdit) return;
  note("Building Tiller.");
  runStep(process.execPath, [join("scripts", "build.ts")], { cwd: root });
}

/** This is silent when there is a browser already. Progress and errors come on stderr. */
export function provideBrowser(): void {
  runStep(process.execPath, [cliPath, "install"], { stdio: ["ignore", "ignore", 2] });
}

/** A folder's own time counts too, since that is the only trace of a deleted file. */
function lastChange(path: string): number {
  const stats = statSync(path);
  const children = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...children.map((name) => lastChange(join(path, name))));
}
