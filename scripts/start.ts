// npm start runs a short demonstration; npm start -- ARGS runs the command line.
import { runDemo } from "./lib/demo.ts";
import { handOver, messageOf, note, runScript } from "./lib/processes.ts";
import { callerFolder, cliPath } from "./lib/project.ts";
import { provideBrowser, provideBuild } from "./lib/tiller.ts";

await runScript(() => {
  const args = process.argv.slice(2);
  provideBuild();
  if (args.length === 0) {
    provideBrowser();
    return runDemo();
  }
  try {
    provideBrowser();
  } catch (error) {
    // Some commands need no browser, and the others say so themselves.
    note(messageOf(error));
  }
  return handOver([cliPath, ...args], callerFolder);
});
