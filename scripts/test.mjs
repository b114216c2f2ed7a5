// npm test [-- FILES, FOLDERS or --options=of-node:test]
import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { provideChromedriver } from "./lib/chromedriver.mjs";
import { provideProgram } from "./lib/debian-packages.mjs";
import { provideFfmpeg } from "./lib/ffmpeg.mjs";
import { provideFirefox } from "./lib/firefox.mjs";
import { provideGitea } from "./lib/gitea.mjs";
import { provideNpmPackages } from "./lib/npm-packages.mjs";
import { handOver, note, runScript } from "./lib/processes.mjs";
import { callerFolder, isCi, root } from "./lib/project.mjs";
import { providePythonDocs } from "./lib/python-docs.mjs";
import { provideScreen } from "./lib/screen.mjs";
import { provideSearx } from "./lib/searx.mjs";
import { provideBrowser, provideBuild } from "./lib/tiller.mjs";

const APPLICATIONS = {
  "the Python documentation": providePythonDocs,
  Firefox: provideFirefox,
  ffmpeg: provideFfmpeg,
  Gitea: provideGitea,
  searx: provideSearx,
  Xvfb: provideScreen,
  chromedriver: provideChromedriver,
  tmux: () => provideProgram("tmux", "-V"),
};

await runScript(async () => {
  const args = process.argv.slice(2);
  const options = args.filter((arg) => arg.startsWith("-"));
  const paths = args.filter((arg) => !arg.startsWith("-")).map((path) => resolve(callerFolder, path));
  const files = (paths.length > 0 ? paths : [join(root, "test")]).flatMap(testFiles);
  if (files.length === 0) throw new Error("There is no *.test.ts file to run.");

  provideBuild();
  provideBrowser();
  provideNpmPackages(join(root, "test"));
  await provideApplications();

  return handOver(process.execPath, ["--test", "--test-concurrency=2", ...options, ...files], {
    cwd: root,
  });
});

async function provideApplications() {
  for (const [name, provide] of Object.entries(APPLICATIONS)) {
    try {
      await provide();
    } catch (error) {
      const problem = `Could not get ${name}. ${error.message}`;
      if (isCi) throw new Error(problem);
      note(`${problem}\nThe tests that need it will be skipped.`);
    }
  }
}

function testFiles(path) {
  if (!existsSync(path)) throw new Error(`There is no ${path}.`);
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => (entry.isDirectory() ? entry.name !== "node_modules" : entry.name.endsWith(".test.ts")))
    .flatMap((entry) => testFiles(join(path, entry.name)));
}
