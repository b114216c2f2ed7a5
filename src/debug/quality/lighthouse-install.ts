// Lighthouse is too large to come with Tiller, so it is fetched on request into TILLER_HOME.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtempDisposable, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { cancelled, systemCode, tillerError } from "../../base/errors.ts";
import { type Environment, makePrivateFolder } from "../../base/paths.ts";
import { clip } from "../../base/text.ts";

const VERSION = "13.8.0";

const folderIn = (home: string): string => join(home, "tools", `lighthouse-${VERSION}`);

/** Gives the script of the installed Lighthouse, if there is one. */
export function findLighthouse(home: string): string | undefined {
  const script = join(folderIn(home), "node_modules/lighthouse/cli/index.js");
  return existsSync(script) ? script : undefined;
}

export async function installLighthouse(home: string, env: Environment, signal: AbortSignal): Promise<string> {
  // The folder gets its real name only when it is whole, so that an interrupted install is never used.
  await using partial = await mkdtempDisposable(join(makePrivateFolder(join(home, "tools")), ".partial-"));
  await writeFile(
    join(partial.path, "package.json"),
    JSON.stringify({ private: true, dependencies: { lighthouse: VERSION } }),
  );
  const args = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  await promisify(execFile)("npm", args, { cwd: partial.path, env, signal, shell: process.platform === "win32" }).catch(
    (error: Error & { stderr?: string }) => {
      if (signal.aborted) throw cancelled();
      const reason =
        systemCode(error) === "ENOENT"
          ? "npm is not on PATH"
          : clip((error.stderr || error.message).split("\n", 2).join(" "), 300);
      throw tillerError("unsupported", `Lighthouse could not be installed: ${reason}.`, {
        goal: "Check that npm can reach its registry",
      });
    },
  );
  await rm(folderIn(home), { recursive: true, force: true });
  await rename(partial.path, folderIn(home));
  return VERSION;
}
