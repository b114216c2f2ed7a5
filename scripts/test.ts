// npm test [-- FILES, FOLDERS or --options=of-node:test]. With --slow, it runs *.slow.ts in place of *.test.ts.
import { existsSync, globSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { provideApplications } from "./lib/applications.ts";
import { provideNpmPackages } from "./lib/npm-packages.ts";
import { handOver, note, runScript } from "./lib/processes.ts";
import { callerFolder, root } from "./lib/project.ts";
import { provideBrowser, provideBuild } from "./lib/tiller.ts";

const tests = join(root, "test");
const isSlow = process.argv.includes("--slow");
const pattern = isSlow ? "*.slow.ts" : "*.test.ts";

await runScript(async () => {
  const args = process.argv.slice(2).filter((arg) => arg !== "--slow");
  const options = args.filter((arg) => arg.startsWith("-"));
  const paths = args.filter((arg) => !arg.startsWith("-")).map((path) => resolve(callerFolder, path));
  const files = (paths.length > 0 ? paths : [tests]).flatMap(testFiles);
  if (files.length === 0) {
    note(`There is no ${pattern} file to run.`);
    return isSlow && paths.length === 0 ? 0 : 1;
  }

  provideBuild();
  provideBrowser();
  // A slow test keeps its heavy packages in its own folder, so that `npm test` never installs them.
  for (const folder of new Set([tests, ...(isSlow ? files.map(dirname) : [])]))
    if (existsSync(join(folder, "package.json"))) provideNpmPackages(folder);
  await provideApplications();

  return handOver(["--test", "--test-concurrency=2", ...options, ...files], root);
});

function testFiles(path: string): string[] {
  if (!existsSync(path)) throw new Error(`There is no ${path}.`);
  if (!statSync(path).isDirectory()) return [path];
  const found = globSync(`**/${pattern}`, { cwd: path, exclude: ["**/node_modules"] });
  return found.sort().map((file) => join(path, file));
}
