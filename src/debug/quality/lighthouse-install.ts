// Lighthouse is too large to come with Tiller, so it is fetched on request into TILLER_HOME.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { cancelled, systemCode, TillerError } from "../../base/errors.ts";
import { type Environment, makePrivateFolder } from "../../base/paths.ts";
import { clip } from "../../base/text.ts";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
/** Lighthouse 13 needs Node 22.19. */
const VERSION = major > 22 || (major === 22 && minor >= 19) ? "13.8.0" : "12.8.2";
const OLDEST_VERSION = "12.8.2";

const folderOf = (home: string, version: string): string => join(home, "tools", `lighthouse-${version}`);

/** The script of an installed Lighthouse that this Node can run. */
export function findLighthouse(home: string): string | undefined {
  return [VERSION, OLDEST_VERSION]
    .map((version) => join(folderOf(home, version), "node_modules/lighthouse/cli/index.js"))
    .find(existsSync);
}

export async function installLighthouse(home: string, env: Environment, signal: AbortSignal): Promise<string> {
  // Under another name until it is whole.
  const partial = await mkdtemp(join(makePrivateFolder(join(home, "tools")), ".partial-"));
  try {
    await writeFile(
      join(partial, "package.json"),
      JSON.stringify({ private: true, dependencies: { lighthouse: VERSION } }),
    );
    const args = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    await promisify(execFile)("npm", args, { cwd: partial, env, signal, shell: process.platform === "win32" }).catch(
      (error: Error & { stderr?: string }) => {
        if (signal.aborted) throw cancelled();
        const reason =
          systemCode(error) === "ENOENT"
            ? "npm is not on PATH"
            : clip((error.stderr || error.message).split("\n", 2).join(" "), 300);
        throw new TillerError({
          code: "unsupported",
          message: `Lighthouse could not be installed: ${reason}.`,
          remedy: { goal: "Check that npm can reach its registry" },
        });
      },
    );
    await rm(folderOf(home, VERSION), { recursive: true, force: true });
    await rename(partial, folderOf(home, VERSION));
    return VERSION;
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
