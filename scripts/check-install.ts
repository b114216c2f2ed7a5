// npm run check:install [-- --test-name-pattern=…]: installs the package in each supported way, and runs a job with it.
// It needs the npm registry, so it is not part of `npm test`.
import { join } from "node:path";
import { provideNpmPackages } from "./lib/npm-packages.ts";
import { handOver, runScript } from "./lib/processes.ts";
import { root } from "./lib/project.ts";
import { provideBrowser, provideBuild } from "./lib/tiller.ts";

await runScript(() => {
  provideBuild();
  provideBrowser();
  provideNpmPackages(join(root, "test"));
  return handOver(["--test", ...process.argv.slice(2), "test/clients/install.check.ts"], root);
});
