// The daemon's process: `node daemon.js NAME`. It writes one line, empty or an error, once it is listening or cannot.
import { closeSync, writeSync } from "node:fs";
import { asTillerError } from "../base/errors.ts";
import { makePrivateFolder, tillerHome } from "../base/paths.ts";
import { endpointKindOfDaemon } from "../contract/socket/control.ts";
import { loadSettings } from "../settings/settings.ts";
import { Engine } from "./pipeline/engine.ts";
import { serveEngine } from "./server/serve.ts";
import { attachedSource, launchedSource } from "./sessions/browser-source.ts";

const STARTER = 3;

async function start(name: string): Promise<boolean> {
  const home = makePrivateFolder(tillerHome());
  const kind = endpointKindOfDaemon(name);
  const source = kind ? attachedSource(home, name, kind) : launchedSource(home, name);
  const engine = new Engine(home, name, loadSettings(home, process.env), source);
  return (await serveEngine(engine, () => process.exit(0))) !== undefined;
}

function tellStarter(line: string): void {
  try {
    writeSync(STARTER, `${line}\n`);
    closeSync(STARTER);
  } catch {
    // The client has gone, and others may still want this daemon.
  }
}

// One page's surprise must not cost every session its tabs.
process.on("uncaughtException", (error) => console.error(new Date().toISOString(), error));

try {
  const isServing = await start(process.argv[2] ?? "");
  tellStarter("");
  if (!isServing) process.exit(0);
} catch (error) {
  tellStarter(JSON.stringify(asTillerError(error)));
  process.exit(1);
}
