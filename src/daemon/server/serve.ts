import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { makePrivateFolder, pidFile, runFolder, socketPath } from "../../base/paths.ts";
import { pageScript } from "../../drivers/page-script.ts";
import { flushAudit } from "../../policy/audit.ts";
import type { Engine } from "../pipeline/engine.ts";
import { claimSocket } from "./listen.ts";
import { DaemonServer } from "./server.ts";

/**
 * Makes this process the daemon of the engine's name, or gives undefined if there is one already.
 * `onEnd` comes once it has stopped: when idle, by `daemon stop`, by a signal, or by the server's own `stop`.
 */
export async function serveEngine(engine: Engine, onEnd: () => void): Promise<DaemonServer | undefined> {
  const { home, name } = engine;
  const listener = createServer();
  const server = new DaemonServer(engine, () => {
    rmSync(pidFile(home, name), { force: true });
    listener.close();
    flushAudit();
    onEnd();
  });
  listener.on("connection", (socket) => server.accept(socket));
  makePrivateFolder(runFolder(home));
  if (!(await claimSocket(listener, socketPath(home, name)))) return undefined;
  writeFileSync(pidFile(home, name), String(process.pid));
  // Now, because an upgrade may replace the file with one that does not match this code.
  pageScript();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => void server.stop(`Tiller's daemon was stopped by ${signal}`));
  return server;
}
