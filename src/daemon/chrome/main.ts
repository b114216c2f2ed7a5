// The native-messaging host. The browser starts one for each profile that has the extension, and it is that profile's daemon.
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { type ChromeProfileRecord, chromeFolder, connectedFile, connectedFolder } from "../../base/chrome-profiles.ts";
import { asTillerError, tillerError } from "../../base/errors.ts";
import { makePrivateFolder, tillerHome } from "../../base/paths.ts";
import { EXTENSION_PROTOCOL, type ExtensionEvents, type Profile } from "../../contract/extension/api.ts";
import { ExtensionBrowser } from "../../drivers/extension/browser.ts";
import { connectExtension } from "../../drivers/extension/native.ts";
import { loadSettings } from "../../settings/settings.ts";
import { serveEngine } from "../server/serve.ts";
import type { DaemonServer } from "../server/server.ts";
import { ChromeEngine } from "./engine.ts";
import { Popup } from "./popup.ts";

/** After a restart of the extension, this profile's last daemon may take a moment to end. */
const CLAIMS = 20;
const CLAIM_PAUSE_MS = 250;
const GONE = "The connection to the person's browser ended";

const extension = connectExtension(process.stdin, process.stdout);
let server: DaemonServer | undefined;

function refuse(message: string): never {
  throw tillerError("daemon", message);
}

async function start({ protocol, profile }: ExtensionEvents["hello"]): Promise<void> {
  if (protocol !== EXTENSION_PROTOCOL) refuse("The extension is from another version of Tiller. Reload or update it.");
  const home = makePrivateFolder(tillerHome());
  const settings = loadSettings(home, process.env);
  const downloadFolder = mkdtempSync(join(makePrivateFolder(chromeFolder(home)), "downloads-"));
  process.on("exit", () => rmSync(downloadFolder, { recursive: true, force: true }));
  const browser = new ExtensionBrowser(extension, profile, { downloadFolder, viewport: settings.viewport });
  const popup = new Popup(home, extension, browser);
  const engine = new ChromeEngine(home, settings, browser, popup);
  const file = connectedFile(home, profile.id);
  const record = ({ id, label }: Profile): void => {
    makePrivateFolder(connectedFolder(home));
    writeFileAtomic.sync(
      file,
      JSON.stringify({ version: 1, id, label, pid: process.pid } satisfies ChromeProfileRecord),
    );
  };
  extension.events.on("profile", (changed) => {
    browser.profile = changed;
    if (server) record(changed);
  });
  popup.catchUp();
  for (let claim = 0; !server; claim++) {
    if (claim === CLAIMS) refuse("A copy of this browser profile is connected already.");
    if (claim > 0) await setTimeout(CLAIM_PAUSE_MS);
    server = await serveEngine(engine, () => {
      rmSync(file, { force: true });
      process.exit(0);
    });
  }
  record(browser.profile);
  extension.tell("ready", null);
}

function end(): void {
  extension.close(tillerError("browser-lost", `${GONE}.`));
  if (server) void server.stop(GONE);
  else process.exit(0);
}

// Standard output belongs to the browser. One page's surprise must not cost every session its tabs.
process.on("uncaughtException", (error) => console.error(new Date().toISOString(), error));
process.stdin.on("end", end);
process.stdout.on("error", end);
extension.events.on("hello", (hello) =>
  start(hello).catch((error) => {
    extension.tell("fault", asTillerError(error).message);
    setImmediate(() => process.stdout.write("", () => process.exit(1)));
  }),
);
