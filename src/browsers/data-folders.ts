// Where the person's own Chromium-family browsers keep their data.
import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../base/paths.ts";

/** Each browser's data folder on Linux, macOS and Windows, and the key under which Windows finds its hosts. */
const BROWSERS: [name: string, linux: string, mac: string, windows: string, key: string][] = [
  ["Chrome", "google-chrome", "Google/Chrome", "Google/Chrome", "Google\\Chrome"],
  ["Chrome Beta", "google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta", "Google\\Chrome"],
  ["Chrome Dev", "google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev", "Google\\Chrome"],
  ["Chrome Canary", "google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS", "Google\\Chrome"],
  ["Chromium", "chromium", "Chromium", "Chromium", "Chromium"],
  ["Edge", "microsoft-edge", "Microsoft Edge", "Microsoft/Edge", "Microsoft\\Edge"],
  [
    "Brave",
    "BraveSoftware/Brave-Browser",
    "BraveSoftware/Brave-Browser",
    "BraveSoftware/Brave-Browser",
    "Google\\Chrome",
  ],
  ["Vivaldi", "vivaldi", "Vivaldi", "Vivaldi", "Google\\Chrome"],
];

/** Gives every browser's folder, whether it exists or not. */
export function dataFolders(
  env: Environment,
  platform = process.platform,
): { name: string; folder: string; key: string }[] {
  const user = env.HOME || homedir();
  return BROWSERS.map(([name, linux, mac, windows, key]) => {
    let folder = join(env.XDG_CONFIG_HOME || join(user, ".config"), linux);
    if (platform === "darwin") folder = join(user, "Library/Application Support", mac);
    if (platform === "win32") folder = join(env.LOCALAPPDATA ?? user, windows, "User Data");
    return { name, folder, key };
  });
}
