// npm run bench [-- --help]
import { join } from "node:path";
import { provideNpmPackages } from "./lib/npm-packages.mjs";
import { handOver, runScript } from "./lib/processes.mjs";
import { root } from "./lib/project.mjs";
import { providePythonDocs } from "./lib/python-docs.mjs";
import { provideBrowser, provideBuild } from "./lib/tiller.mjs";

await runScript(async () => {
  provideBuild();
  provideBrowser();
  provideNpmPackages(join(root, "test"));
  provideNpmPackages(join(root, "bench"));
  await providePythonDocs();
  return handOver(process.execPath, [join(root, "bench", "run.mjs"), ...process.argv.slice(2)]);
});
