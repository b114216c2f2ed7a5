// Tells Chromium-family browsers how to start Tiller's native-messaging host.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { chromeFolder } from "../base/chrome-profiles.ts";
import { changeFile, jsonText } from "../base/locked-file.ts";
import { type Environment, logFile, makePrivateFolder } from "../base/paths.ts";
import { builtFile } from "../contract/catalogue/build.ts";
import { shellWord } from "../contract/catalogue/spelling.ts";
import { HOST_NAME } from "../contract/extension/api.ts";
import { readJsonFile } from "../settings/json-file.ts";
import { dataFolders } from "./data-folders.ts";

const Registration = z.strictObject({ browser: z.string(), manifest: z.string(), key: z.string().optional() });
export type Registration = z.output<typeof Registration>;

const Installed = z.strictObject({
  version: z.literal(1).default(1),
  registrations: z.array(Registration).default([]),
});

const installedFile = (home: string): string => join(chromeFolder(home), "installed.json");
const launcherFile = (home: string): string =>
  join(chromeFolder(home), process.platform === "win32" ? "host.cmd" : "host");

export const extensionFolder = (): string => builtFile("extension");

/** The browser makes the id from the key in the manifest, so it is the same on every machine. */
export function unpackedId(): string {
  const { key } = JSON.parse(readFileSync(join(extensionFolder(), "manifest.json"), "utf8")) as { key: string };
  const hash = createHash("sha256").update(Buffer.from(key, "base64")).digest("hex");
  return hash.slice(0, 32).replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)));
}

/** Gives the registration for one data folder if it is named, else one for each browser that has been run. */
export function registrationsFor(
  home: string,
  env: Environment,
  userDataDir: string | undefined,
  platform = process.platform,
): Registration[] {
  const at = (browser: string, folder: string, key: string): Registration =>
    platform === "win32"
      ? {
          browser,
          manifest: join(chromeFolder(home), `${HOST_NAME}.json`),
          key: `HKCU\\Software\\${key}\\NativeMessagingHosts\\${HOST_NAME}`,
        }
      : { browser, manifest: join(folder, "NativeMessagingHosts", `${HOST_NAME}.json`) };
  // On Windows every browser of the family falls back on Chrome's key.
  if (userDataDir) return [at(userDataDir, userDataDir, "Google\\Chrome")];
  return dataFolders(env, platform).flatMap(({ name, folder, key }) =>
    existsSync(folder) ? at(name, folder, key) : [],
  );
}

export async function register(home: string, registrations: Registration[], id: string): Promise<void> {
  const path = launcherFile(home);
  makePrivateFolder(chromeFolder(home));
  writeFileAtomic.sync(path, launcherScript(home), { mode: 0o700 });
  const manifest = {
    name: HOST_NAME,
    description: "Tiller",
    path,
    type: "stdio",
    allowed_origins: [`chrome-extension://${id}/`],
  };
  await changeFile(installedFile(home), () =>
    listOf([...installed(home).filter((one) => !isAmong(registrations, one)), ...registrations]),
  );
  for (const { manifest: file, key } of registrations) {
    await changeFile(file, () => jsonText(manifest));
    if (key) execFileSync("reg", ["add", key, "/ve", "/t", "REG_SZ", "/d", file, "/f"], { stdio: "ignore" });
  }
}

/** Removes the given registrations, or all that were made, and returns those that it removed. */
export async function unregister(home: string, only?: Registration[]): Promise<Registration[]> {
  let gone: Registration[] = [];
  if (!existsSync(chromeFolder(home))) return gone;
  await changeFile(installedFile(home), () => {
    const all = installed(home);
    gone = all.filter((one) => !only || isAmong(only, one));
    const kept = all.filter((one) => !gone.includes(one));
    for (const key of new Set(gone.flatMap((one) => one.key ?? [])))
      execFileSync("reg", ["delete", key, "/f"], { stdio: "ignore" });
    for (const { manifest } of gone)
      if (!kept.some((one) => one.manifest === manifest)) rmSync(manifest, { force: true });
    if (kept.length > 0) return listOf(kept);
    for (const file of [installedFile(home), launcherFile(home)]) rmSync(file, { force: true });
    return undefined;
  });
  return gone;
}

const installed = (home: string): Registration[] => readJsonFile(installedFile(home), Installed).registrations;

const isAmong = (list: Registration[], { manifest, key }: Registration): boolean =>
  list.some((one) => one.manifest === manifest && one.key === key);

const listOf = (registrations: Registration[]): string => jsonText({ version: 1, registrations });

/** A browser that was started from the desktop has neither the shell's PATH nor its TILLER_HOME. */
function launcherScript(home: string): string {
  const node = /^node/i.test(basename(process.execPath)) ? process.execPath : "node";
  const [host, log] = [builtFile("host.js"), logFile(home, "chrome")];
  makePrivateFolder(dirname(log));
  if (process.platform !== "win32")
    return `#!/bin/sh\nexport TILLER_HOME=${shellWord(home)}\nexec ${shellWord(node)} ${shellWord(host)} 2>> ${shellWord(log)}\n`;
  const literal = (text: string): string => text.replaceAll("%", "%%");
  // A log that one host has open could not be opened by another profile's.
  return `@echo off\r\nchcp 65001 >nul <nul\r\nset "TILLER_HOME=${literal(home)}"\r\n"${literal(node)}" "${literal(host)}"\r\n`;
}
