// The socket is the lock: of several daemons that start at once, only one can bind it.
import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import type { Server } from "node:net";
import { systemCode } from "../../base/errors.ts";
import { lock } from "../../base/locked-file.ts";
import { Link } from "../../contract/socket/link.ts";

/** Gives false if another daemon is already there. */
export async function claimSocket(server: Server, path: string): Promise<boolean> {
  if (await tryToListen(server, path)) return true;
  if (await isAnswering(path)) return false;
  // A daemon was killed and left its socket. Two that both removed it could remove each other's new one.
  using _held = await lock(path);
  if (await isAnswering(path)) return false;
  rmSync(path, { force: true });
  return await tryToListen(server, path);
}

async function tryToListen(server: Server, path: string): Promise<boolean> {
  try {
    await once(server.listen(path), "listening");
  } catch (error) {
    if (systemCode(error) === "EADDRINUSE") return false;
    throw error;
  }
  if (process.platform !== "win32") chmodSync(path, 0o600);
  return true;
}

async function isAnswering(path: string): Promise<boolean> {
  const link = await Link.open(path);
  link?.socket.destroy();
  return link !== undefined;
}
