// npm run typecheck
import { join } from "node:path";
import { provideNpmPackages } from "./lib/npm-packages.ts";
import { handOver, runScript } from "./lib/processes.ts";
import { root } from "./lib/project.ts";

/** The project in scripts/ takes in bench/ too. */
const PROJECTS = [".", "src/page", "src/clients/view/page", "extension", "scripts"];

await runScript(async () => {
  // The benchmark's types come from its own packages, and from those of the tests whose servers it uses.
  for (const folder of [".", "test", "bench"]) provideNpmPackages(join(root, folder));
  for (const project of PROJECTS) {
    const code = await handOver(["node_modules/typescript/bin/tsc", "-p", project], root);
    if (code !== 0) return code;
  }
  return 0;
});
