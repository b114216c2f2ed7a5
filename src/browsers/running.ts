// Finds the person's own browser, once they have turned on chrome://inspect/#remote-debugging.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../base/paths.ts";
import { dataFolders } from "./data-folders.ts";

/** The browser that started last comes first. The file that names a socket stays when its browser has ended. */
export function advertisedSockets(env: Environment, folder?: string): string[] {
  return (folder ? [folder] : dataFolders(env).map((one) => one.folder))
    .flatMap((one) => {
      try {
        const file = join(one, "DevToolsActivePort");
        const [, port, path] = /^(\d+)\s+(\/\S*)/.exec(readFileSync(file, "utf8")) ?? [];
        return port ? { url: `ws://127.0.0.1:${port}${path}`, at: statSync(file).mtimeMs } : [];
      } catch {
        return [];
      }
    })
    .sort((a, b) => b.at - a.at)
    .map(({ url }) => url);
}
