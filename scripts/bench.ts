// npm run bench [-- --help]
import { join } from "node:path";
import { provideNpmPackages } from "./lib/npm-packages.ts";
import { handOver, runScript } from "./lib/processes.ts";
import { root } from "./lib/project.ts";
import { providePythonDocs } from "./lib/python-docs.ts";
import { provideBrowser, provideBuild } from "./lib/tiller.ts";

await runScript(async () => {
  provideBuild();
  provideBrowser();
  for (const folder of ["test", "bench"]) provideNpmPackages(join(root, folder));
  await providePythonDocs();
  return handOver(["bench/run.ts", ...process.argv.slice(2)], root);
});
