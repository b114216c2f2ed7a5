import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { unzipSync } from "fflate";
import { registrationsFor } from "../../src/browsers/native-host.ts";
import { framesOf, nativeReader } from "../../src/drivers/extension/native.ts";
import { reachOf } from "../../src/drivers/extension/relayed-methods.ts";
import { sandboxFor } from "../support/sandbox.ts";

const MANIFEST = "NativeMessagingHosts/dev.tiller.host.json";

test("install registers each browser that has been run, pins the id, and uninstall undoes it", async (t) => {
  const { cli, tiller, root } = sandboxFor(t, { homeName: "it's a $home" });
  assert.match((await cli(["extension", "install"])).stderr, /No Chromium-family browser has been run/);
  assert.match((await cli(["--mode", "existing", "snapshot"])).stderr, /tiller extension install/);
  const folders = ["google-chrome", "BraveSoftware/Brave-Browser"].map((name) => join(root, ".config", name));
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  const manifests = () => folders.map((folder) => JSON.parse(readFileSync(join(folder, MANIFEST), "utf8")));

  const said = await tiller("extension", "install");

  assert.match(said, /for Chrome, Brave\n.*Load unpacked/);
  assert.ok(existsSync(join(said.split("\n").at(-1), "manifest.json")));
  assert.equal(await tiller("extension", "path"), said.split("\n").at(-1));
  for (const { allowed_origins } of manifests())
    assert.deepEqual(allowed_origins, ["chrome-extension://epldajeemcddlmhfjldlkalcliblgifo/"]);
  await tiller("extension", "install", "--id", "a".repeat(32));
  const [{ allowed_origins, path }] = manifests();
  assert.deepEqual(allowed_origins, [`chrome-extension://${"a".repeat(32)}/`]);

  await tiller("extension", "uninstall");
  assert.deepEqual([path, ...folders.map((folder) => join(folder, MANIFEST))].filter(existsSync), []);
});

test("a host that cannot start tells the extension why", async (t) => {
  const { tiller, root, home } = sandboxFor(t, { homeName: "it's a $home" });
  await tiller("extension", "install", "--user-data-dir", root);
  writeFileSync(join(home, "config.json"), "{ broken");
  const host = spawn(JSON.parse(readFileSync(join(root, MANIFEST), "utf8")).path, { env: {} });
  const heard = [];
  host.stdout.on(
    "data",
    nativeReader((batch) => heard.push(...batch)),
  );

  const [hello] = framesOf({ event: "hello", data: { protocol: 1, profile: { id: "a", switches: [] } } });
  host.stdin.write(hello);
  await once(host, "close");

  assert.equal(heard[0].event, "fault");
  assert.match(heard[0].data, /it's a \$home\/config\.json: Line 1/);
});

test("macOS has a manifest in each browser's folder, and Windows a registry key", (t) => {
  const { root, home } = sandboxFor(t);
  const mac = join(root, "Library/Application Support/Google/Chrome");
  for (const folder of [mac, join(root, "Microsoft/Edge/User Data")]) mkdirSync(folder, { recursive: true });
  const on = (platform) => registrationsFor(home, { HOME: root, LOCALAPPDATA: root }, undefined, platform);

  assert.deepEqual(on("darwin"), [{ browser: "Chrome", manifest: join(mac, MANIFEST) }]);
  assert.deepEqual(
    on("win32").map(({ key }) => key),
    ["HKCU\\Software\\Microsoft\\Edge\\NativeMessagingHosts\\dev.tiller.host"],
  );
});

test("the store's zip has every file that its manifest names, and no key", (t) => {
  const zip = join(sandboxFor(t).root, "store.zip");
  execFileSync(process.execPath, [join(import.meta.dirname, "../../scripts/pack-extension.ts"), zip]);

  const files = unzipSync(readFileSync(zip));

  const { key, background, action, icons } = JSON.parse(Buffer.from(files["manifest.json"]).toString());
  assert.equal(key, undefined);
  for (const name of [background.service_worker, action.default_popup, ...Object.values(icons)])
    assert.ok(files[name], name);
});

test("methods that reach past the tab are not relayed, whatever is switched on", () => {
  const everything = ["scripts", "network", "cookies", "clipboard"];
  for (const method of [
    "Network.getAllCookies",
    "Storage.getCookies",
    "Target.createTarget",
    "Target.attachToTarget",
    "DOM.setFileInputFiles",
    "constructor",
  ])
    assert.throws(() => reachOf(method, {}, everything), { code: "unsupported" });
});

test("a batch of any size arrives whole, in messages under 1 MiB, however the stream is cut", async () => {
  const text = fc.tuple(
    fc.string({ unit: "binary", minLength: 1, maxLength: 4 }),
    fc.constantFrom(1, 100_000, 400_000),
  );
  const property = fc.property(text, fc.integer({ min: 1000, max: 200_000 }), ([unit, times], cut) => {
    const batch = [{ text: `"${unit}😀`.repeat(times) }];
    const frames = framesOf(batch);
    assert.ok(frames.every(({ length }) => length - 4 <= 2 ** 20));
    const heard = [];
    const read = nativeReader((message) => heard.push(message));
    const stream = Buffer.concat(frames);
    for (let at = 0; at < stream.length; at += cut) read(stream.subarray(at, at + cut));
    if (frames.length > 1) assert.ok(heard.every((piece) => piece.isWellFormed()));
    assert.deepEqual(frames.length > 1 ? JSON.parse(heard.join("")) : heard[0], batch);
  });
  await fc.assert(property, { seed: 7, numRuns: 12 });
});
