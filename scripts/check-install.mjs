// npm run check:install [-- --test-name-pattern=…]: installs the package in each supported way, and runs a job with it.
// It needs the npm registry, so it is not part of `npm test`.

import { provideNpmPackages } from "./lib/npm-packages.mjs";
import { handOver, runScript } from "./lib/processes.mjs";
import { root } from "./lib/project.mjs";
import { provideBrowser, provideBuild } from "./lib/tiller.mjs";

await runScript(() => {
  provideBuild();
  provideBrowser();
  provideNpmPackages(`${root}/test`);
  return handOver(process.execPath, ["--test", ...process.argv.slice(2), "test/clients/install.check.ts"], {
    cwd: root,
  });
});
