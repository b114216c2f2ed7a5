import { execFile, execFileSync } from "node:child_process";
import { chmod, chown, copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { findGitea } from "../../scripts/lib/gitea.ts";
import { skipUnless } from "./availability.ts";
import { jsonApi } from "./json-api.ts";
import { freePort, startServerProcess } from "./server-process.ts";

const MISSING = "Gitea is not installed; `npm test` gets it where micromamba is on PATH";
const USER = "skipper";
const PASSWORD = "Reef-the-main-42";

export const skipWithoutGitea = skipUnless(findGitea(), MISSING);

/** An empty Gitea with one administrator. `api` takes paths under /api/v1 and is signed in as that user. */
export async function startGitea() {
  const installed = findGitea();
  if (!installed) throw new Error(MISSING);

  // Gitea refuses to run as root, and `nobody` may be shut out of both the checkout and root's TMPDIR.
  const owner = process.getuid?.() === 0 ? nobody() : undefined;
  const folder = await mkdtemp(join(owner ? "/tmp" : tmpdir(), "tiller-gitea-"));
  const removeFolder = () => rm(folder, { recursive: true, force: true, maxRetries: 5 });
  try {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const config = join(folder, "app.ini");
    const program = owner ? join(folder, basename(installed)) : installed;
    await writeFile(config, settings(port));
    if (owner) {
      await copyFile(installed, program);
      await chmod(program, 0o755);
      for (const path of [folder, config]) await chown(path, owner.uid, owner.gid);
    }

    const options = { ...owner, cwd: folder, env: { PATH: process.env.PATH, HOME: folder } };
    const place = ["--work-path", folder, "--config", config];
    const gitea = (...args: string[]) => promisify(execFile)(program, [...place, ...args], options);
    await gitea("migrate");
    const account = ["--username", USER, "--password", PASSWORD, "--email", `${USER}@example.com`];
    await gitea("admin", "user", "create", ...account, "--admin", "--must-change-password=false");
    const stopServer = await startServerProcess([program, ...place, "web"], options, `${url}/api/healthz`);

    return {
      url,
      user: USER,
      password: PASSWORD,
      api: jsonApi(`${url}/api/v1`, { authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}` }),
      stop: () => stopServer().then(removeFolder),
    };
  } catch (error) {
    await removeFolder();
    throw error;
  }
}

function nobody() {
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

function settings(port: number): string {
  return `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true

[database]
DB_TYPE = sqlite3

[security]
INSTALL_LOCK = true

[cron.update_checker]
ENABLED = false

[log]
LEVEL = Warn
`;
}
