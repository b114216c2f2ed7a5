// Finding, choosing and launching browsers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { pack, unpack } from "../../src/browsers/firefox-session.ts";
import { kindOf } from "../../src/browsers/kinds.ts";
import { runnable } from "../../src/drivers/bidi/evaluate.ts";
import { eventually } from "../support/page.ts";
import { FIREFOX, sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { isRunning, noteTaker } from "./support.ts";

const onLinux = { skip: process.platform !== "linux" && "It uses Linux's ways to find a browser" };

function write(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

test("a kind is told from each system's id and path", () => {
  const kinds = {
    chrome: [
      "google-chrome.desktop",
      "com.google.Chrome",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    ],
    "chrome-beta": ["com.google.chrome.beta", "/opt/google/chrome-beta/chrome"],
    "chrome-dev": [
      "google-chrome-unstable.desktop",
      "/Applications/Google Chrome Dev.app/Contents/MacOS/Google Chrome Dev",
    ],
    "chrome-canary": ["com.google.Chrome.canary", "C:\\Google\\Chrome SxS\\Application\\chrome.exe"],
    chromium: ["org.chromium.Chromium", "/home/a/firefox/chromium"],
    edge: ["com.microsoft.edgemac", "microsoft-edge.desktop"],
    opera: ["com.operasoftware.Opera", "opera_opera.desktop"],
    yandex: ["ru.yandex.desktop.yandex-browser", "C:\\Yandex\\YandexBrowser\\Application\\browser.exe"],
    firefox: ["firefox_firefox.desktop", "org.mozilla.firefox", "/usr/bin/firefox-esr"],
    undefined: ["com.apple.Safari", "/home/a/firefox/launcher", "/srv/operations/chrome"],
  };
  for (const [kind, texts] of Object.entries(kinds))
    for (const text of texts) assert.equal(String(kindOf(text)), kind, text);
});

test("browsers lists what is here, and marks the one that the settings pick", onLinux, async (t) => {
  const sandbox = sandboxFor(t);
  const bin = join(sandbox.root, "bin");
  for (const name of ["vivaldi", "google-chrome-beta", "microsoft-edge"]) write(join(bin, name), "#!/bin/sh\n");
  write(join(bin, "xdg-mime"), "#!/bin/sh\necho vivaldi-stable.desktop\n");
  const list = (config: object, env = {}) => {
    writeFileSync(join(sandbox.home, "config.json"), JSON.stringify(config));
    return sandbox.cli(["browsers"], { env: { PATH: bin, CHROME_PATH: "", ...env } });
  };
  const inUse = async (config: object, env = {}) => /^(\S+).*in use/m.exec((await list(config, env)).stdout)?.[1];

  assert.match((await list({ defaultBrowser: "system" })).stdout, /^vivaldi +\S+vivaldi \(in use, system default\)$/m);
  assert.equal(await inUse({ channel: "beta" }), "chrome-beta");
  assert.equal(
    await inUse({ defaultBrowser: "vivaldi" }, { TILLER_BROWSER: "edge", CHROME_PATH: "/x/chromium" }),
    "edge",
  );
  assert.equal(
    await inUse({ defaultBrowser: "work", browsers: { work: { executablePath: join(bin, "vivaldi") } } }),
    "work",
  );
  assert.match((await list({ defaultBrowser: "firefx" })).stderr, /no browser "firefx"\. Did you mean firefox\?/);
  const missing = await sandbox.cli(["open", "about:blank"], {
    env: { PATH: bin, TILLER_BROWSER: "yandex", CHROME_PATH: "" },
  });
  assert.match(missing.stderr, /The browser yandex was not found/);
});

test(
  "a browser that starts itself again is used and closed, and a snap is kept to its own folder",
  onLinux,
  async (t) => {
    const sandbox = sandboxFor(t, { firefox: false });
    const site = await serve(t, {
      "/": '<script>document.write("had " + document.cookie); document.cookie = "a=1"</script>',
    });
    // Like the real one, it is a link to `snap`, and its first process ends at once.
    const snap = write(join(sandbox.root, "usr/snap"), `#!/bin/sh\n${sandbox.env.CHROME_PATH} "$@" &\n`);
    const env = { CHROME_PATH: join(sandbox.root, "chromium") };
    symlinkSync(snap, env.CHROME_PATH);

    assert.match((await sandbox.cli(["open", site.url], { env })).stdout, /"had"/);
    await sandbox.tiller("close");
    await eventually(() => !sandbox.browserPids().some(isRunning));
    assert.match((await sandbox.cli(["open", site.url], { env })).stdout, /"had a=/);
    const [place] = readdirSync(join(sandbox.root, "snap/chromium/common"));
    assert.ok(existsSync(join(sandbox.root, "snap/chromium/common", place, "profiles/default/Local State")));
  },
);

for (const firefox of [false, true]) {
  const skip = firefox && !FIREFOX && "Firefox is not installed";
  test(`${firefox ? "Firefox" : "Chromium"} takes a proxy, a folder, an extension, a script and any certificate`, {
    skip,
  }, async (t) => {
    const sandbox = sandboxFor(t, { firefox });
    const at = (name: string) => join(sandbox.root, name);
    const certificate = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"];
    execFileSync("openssl", [...certificate, "-keyout", at("key"), "-out", at("cert")], { stdio: "ignore" });
    const secure = createServer({ key: readFileSync(at("key")), cert: readFileSync(at("cert")) }, (_, response) =>
      response.setHeader("content-type", "text/html").end("<body><script>document.write(window.early)</script>"),
    );
    await once(secure.listen(0, "127.0.0.1"), "listening");
    t.after(() => secure.close().closeAllConnections());
    const scripts = [{ matches: ["*://*/*"], js: ["content.js"] }];
    const manifest = {
      manifest_version: 3,
      name: "Test",
      version: "1",
      host_permissions: ["*://*/*"],
      content_scripts: scripts,
    };
    write(at("extension/manifest.json"), JSON.stringify(manifest));
    write(at("extension/content.js"), 'document.body.append(" and extended")');
    const config = {
      proxy: { server: (await noteTaker(t)).url },
      userDataDir: at("data"),
      acceptInsecureCerts: true,
      extensions: [at("extension")],
      initScripts: [write(at("early.js"), '\ufeffwindow.early = "Scripted" // first\r\n')],
    };
    writeFileSync(join(sandbox.home, "config.json"), JSON.stringify(config));

    const url = `https://127.0.0.1:${(secure.address() as { port: number }).port}`;
    assert.match(await sandbox.tiller("open", url, "--until", "extended"), /"Scripted and extended"/);
    assert.match(await sandbox.tiller("open", "http://shop.test/"), /From the proxy/);
    writeFileSync(
      join(sandbox.home, "grants.json"),
      JSON.stringify({ version: 1, grants: [{ agent: "cli", tier: "full", hosts: ["*"] }] }),
    );
    assert.match(await sandbox.tiller("request", "http://shop.test/"), /From the proxy/);
    assert.match(await sandbox.tiller("request", url), /window.early/);
    assert.ok(existsSync(at(firefox ? "data/firefox/cookies.sqlite" : "data/Default")));
  });
}

test("a script is given a console's freedoms where the protocol has none", async () => {
  const values = {
    "const a = await 2\na * 3": 6,
    "let n = 0; for (const one of [1, 2]) { n += await one } n;": 3,
    "const f = await ((x) => x + 1)\n(4)\nf": 5,
    "if (await false)\n7": undefined,
    "await 'a;b' // note": "a;b",
    "if (true) return 8; 9": 8,
  };
  for (const [source, value] of Object.entries(values))
    assert.equal(await runInNewContext(runnable(source)), value, source);
});

test("a session file reads back as written, and a damaged one is only ever out of range", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 600, size: "max" }), fc.uint8Array(), (text, noise) => {
      assert.equal(unpack(pack(text)), text);
      try {
        unpack(Buffer.concat([pack(text).subarray(0, 12), noise]));
      } catch (error) {
        assert.ok(error instanceof RangeError);
      }
    }),
    { seed: 6 },
  );
});
