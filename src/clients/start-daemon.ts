import { spawn } from "node:child_process";
import { closeSync, fstatSync, ftruncateSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type { Readable } from "node:stream";
import { type ErrorData, systemCode, TillerError } from "../base/errors.ts";
import { type Environment, logFile, makePrivateFolder } from "../base/paths.ts";
import { builtFile } from "../contract/catalogue/build.ts";

const MAX_LOG_BYTES = 1_000_000;
/** Left to itself, a busy daemon grows this part of its heap by over 100 MB that hold only garbage. */
const YOUNG_HEAP = "--max-semi-space-size=8";

/** Resolves once a daemon of that name is listening, whether this one or a rival. */
export function startDaemon(home: string, name: string, env: Environment, node: string): Promise<void> {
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

  return new Promise((resolve, reject) => {
    let said = "";
    const report = child.stdio[3] as Readable;
    const fail = (why: string, goal = `See ${logPath}`): void =>
      reject(
        new TillerError({
          code: "daemon",
          message: `The daemon did not start: ${why}.`,
          remedy: { goal },
        }),
      );
    child.on("error", (error) =>
      systemCode(error) === "ENOENT"
        ? fail(`${node} was not found`, "Install Node 26 or later, and put it on the PATH")
        : fail(error.message),
    );
    report.setEncoding("utf8").on("data", (text: string) => {
      said += text;
      if (!said.endsWith("\n")) return;
      report.destroy();
      if (said === "\n") resolve();
      else reject(new TillerError(JSON.parse(said) as ErrorData));
    });
    report.on("end", () => fail("it ended without a word")).on("error", (error) => fail(error.message));
  });
}
