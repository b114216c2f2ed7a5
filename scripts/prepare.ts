// Builds what is published: the bundles and the library's types. Pi installs a clone without its development
// dependencies, so those are then fetched into a temporary copy and never add to the installed size.
import { cpSync, existsSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { provideNpmPackages } from "./lib/npm-packages.ts";
import { note, runScript, runStep } from "./lib/processes.ts";
import { root } from "./lib/project.ts";

const NOT_NEEDED = new Set([".git", ".cache", "node_modules", "dist", "test", "bench"]);
const dist = join(root, "dist");

function buildFrom(source: string): void {
  const run = (...args: string[]) => runStep(process.execPath, args, { cwd: source });
  run("scripts/types.ts", join(dist, "types"));
  run("scripts/build.ts", dist);
}

await runScript(() => {
  if (existsSync(join(root, "node_modules", "esbuild"))) return buildFrom(root);
  note("Building Tiller from source, once.");
  using copy = mkdtempDisposableSync(join(tmpdir(), "tiller-build-"));
  cpSync(root, copy.path, { recursive: true, filter: (path) => !NOT_NEEDED.has(relative(root, path)) });
  // A global install passes this down to the npm that its scripts start.
  delete process.env.npm_config_global;
  provideNpmPackages(copy.path);
  buildFrom(copy.path);
});
