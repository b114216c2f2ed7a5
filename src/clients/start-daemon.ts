import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, fstatSync, ftruncateSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { type ErrorData, systemCode, TillerError, tillerError } from "../base/errors.ts";
import { type Environment, logFile, makePrivateFolder } from "../base/paths.ts";
import { builtFile } from "../contract/catalogue/build.ts";

const MAX_LOG_BYTES = 1_000_000;
/** Left to itself, a busy daemon grows this part of its heap by over 100 MB that hold only garbage. */
const YOUNG_HEAP = "--max-semi-space-size=8";

/** Resolves once a daemon of that name is listening, whether this one or a rival. */
export async function startDaemon(home: string, name: string, env: Environment, node: string): Promise<void> {
  const logPath = logFile(home, name);
  makePrivateFolder(dirname(logPath));
  const log = openSync(logPath, "a", 0o600);
  if (fstatSync(log).size > MAX_LOG_BYTES) ftruncateSync(log);
  const child = spawn(node, [YOUNG_HEAP, builtFile("daemon.js"), name], {
    cwd: home,
    env: { ...env, TILLER_HOME: home },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", log, "pipe"],
  });
  closeSync(log);
  child.unref();

  const failed = (why: string, goal = `See ${logPath}`): TillerError =>
    tillerError("daemon", `The daemon did not start: ${why}.`, { goal });
  const said = await once(child, "spawn")
    .then(() => text(child.stdio[3] as Readable))
    .catch((error: Error) => {
      if (systemCode(error) !== "ENOENT") throw failed(error.message);
      throw failed(`${node} was not found`, "Install Node 26 or later, and put it on the PATH");
    });
  if (!said.endsWith("\n")) throw failed("it ended without a word");
  if (said !== "\n") throw new TillerError(JSON.parse(said) as ErrorData);
}
