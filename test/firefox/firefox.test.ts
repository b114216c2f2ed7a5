// What is particular to Firefox: its lifetime, its network, and what it refuses.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { findBrowser } from "../../src/browsers/find.ts";
import { unpack } from "../../src/browsers/firefox-session.ts";
import { eventually } from "../support/page.ts";
import { FIREFOX, sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { isRunning, noteTaker } from "./support.ts";

const skip = !FIREFOX && "Firefox is not installed";

test("session cookies outlive a close and a killed daemon, old tabs stay shut, and Firefox is not left behind", {
  skip,
}, async (t) => {
  const sandbox = sandboxFor(t, { firefox: true });
  const site = await serve(t, {
    "/set": (request, response) =>
      response.setHeader("set-cookie", `${request.url.split("?")[1]}=1; HttpOnly`).end("set"),
    "/who": (request, response) => response.end(`has ${request.headers.cookie?.match(/\w+(?==)/g)}`),
  });

  await sandbox.tiller("open", `${site.url}/set?first`);
  await sandbox.tiller("close");
  assert.match(await sandbox.tiller("open", `${site.url}/who`), /has first"/);
  await sandbox.tiller("open", `${site.url}/set?second`);
  const folder = join(sandbox.home, "profiles/default/firefox");
  const recovery = join(folder, "sessionstore-backups/recovery.jsonlz4");
  await eventually(() => existsSync(recovery) && unpack(readFileSync(recovery)).includes('"name":"second"'));
  process.kill(sandbox.daemonPid("profile-default"), "SIGKILL");
  await eventually(() => !sandbox.browserPids().some(isRunning));

  assert.match(await sandbox.tiller("open", `${site.url}/who`), /has first,second/);
  assert.equal(site.saw("/set").length, 2);
  assert.ok(!existsSync(join(sandbox.home, "profiles/default/Default")));
});

test("the URL cage holds, and a local page cannot show a file that is not allowed", { skip }, async (t) => {
  const [open, caged] = await Promise.all([serve(t, { "/": '<a href="/" target="_blank">Pop</a>' }), serve(t, {})]);
  const sandbox = sandboxFor(t, { firefox: true, config: { allowedUrlPattern: [open.url, "file://*/*"] } });
  const tiller = sandbox.connect({ mode: "fresh" });
  t.after(() => tiller.disconnect());
  const worker = (source: string) => `URL.createObjectURL(new Blob([${JSON.stringify(source)}]))`;
  const socket = (url: string) => `new WebSocket("${url.replace("http", "ws")}")`;
  const routes = {
    fetch: (url) => `fetch("${url}", { mode: "no-cors" }).catch(() => {})`,
    beacon: (url) => `navigator.sendBeacon("${url}")`,
    frame: (url) => `document.body.appendChild(document.createElement("iframe")).src = "${url}"`,
    socket,
    "shared-fetch": (url) => `new SharedWorker(${worker(`fetch("${url}")`)})`,
    "shared-socket": (url) => `new SharedWorker(${worker(socket(url))})`,
  };

  await tiller.call("open", { url: open.url });
  for (const [name, route] of Object.entries(routes)) {
    // The allowed address goes last, so its arrival shows that the other has had its chance.
    for (const { url } of [caged, open])
      await tiller.call("eval", {
        expression: `window.kept = [window.kept, ${route(`${url}/${name}`)}]; 0`,
        quiet: true,
      });
    await eventually(() => open.saw(`/${name}`).length > 0, name);
  }
  for (const { url } of [caged, open]) {
    await tiller.call("eval", { expression: `document.links[0].href = "${url}/popup"` });
    await tiller.call("click", { target: "a" });
  }
  await eventually(() => open.saw("/popup").length > 0);
  assert.deepEqual(caged.requests, []);
  assert.equal((await tiller.call("eval", { expression: "typeof RTCPeerConnection" })).data, "undefined");

  writeFileSync(join(sandbox.home, "private.html"), "Private words");
  writeFileSync(join(sandbox.workspace, "own.html"), "Own words");
  const frames = `<iframe src="own.html"></iframe><iframe src="${join(sandbox.home, "private.html")}"></iframe>`;
  writeFileSync(join(sandbox.workspace, "page.html"), frames);
  const shown = (await tiller.call("open", { url: "page.html" })).text + (await tiller.call("snapshot")).text;
  assert.match(shown, /Own words/);
  assert.doesNotMatch(shown, /Private/);
});

test("TILLER_BROWSER beats a CHROME_PATH for Chromium, Firefox calls nobody, does its part or refuses by name, and recovers from a crash", {
  skip,
}, async (t) => {
  const proxy = await noteTaker(t);
  const site = await serve(t, {
    "/": `<body style="margin: 0; height: 2000px; background: #f00"><p id="p"></p>
      <button onclick="p.append('click ')" ondblclick="p.append('double ')">Press</button>
      <div draggable="true">Card</div><div id="wall">Wall</div>
      <script>fetch("/api", { method: "POST", body: "asked" }); console.warn("%s of", "one", { a: [1] })</script>`,
    "/api": (_, response) => response.setHeader("content-type", "text/plain").end("answered"),
  });
  const sandbox = sandboxFor(t, { firefox: true, config: { proxy: { server: proxy.url } } });
  const env = { PATH: `${sandbox.root}:${process.env.PATH}`, CHROME_PATH: findBrowser() };
  const tiller = sandbox.connect({ mode: "fresh", env: { ...sandbox.env, ...env } });
  t.after(() => tiller.disconnect());
  const run = async (command: string, input?: object) => (await tiller.call(command, input)).data;
  const say = async (command: string, input?: object) => (await tiller.call(command, input)).text;

  await run("open", { url: site.url });
  assert.match(await run("eval", { expression: "navigator.userAgent" }), /Firefox/);
  await run("click", { target: "button" });
  await run("click", { target: "button" });
  assert.equal(await run("get", { what: "text", target: "#p" }), "click click");
  assert.match(await say("console"), /warning "one of \{\\"a\\":\[1\]\}"/);
  const [id] = /^\d+(?= POST)/m.exec(await say("network"));
  assert.match(await say("network", { id: Number(id) }), /"asked"[\s\S]*"answered"/);

  await run("route", { pattern: "/api", responseHeader: "Access-Control-Allow-Origin: *", times: 1 });
  const crossing = { expression: `fetch("${site.otherUrl}/api").then((r) => r.text(), () => "refused")`, quiet: true };
  assert.deepEqual([await run("eval", crossing), await run("eval", crossing)], ["answered", "refused"]);

  await run("screenshot", { path: "whole.png", full: true });
  const { width, height, data } = PNG.sync.read(readFileSync(join(sandbox.workspace, "whole.png")));
  assert.deepEqual([width, height >= 2000, ...data.subarray(-4)], [1280, true, 255, 0, 0, 255]);
  await run("save", { format: "pdf", path: "page.pdf" });
  assert.equal(readFileSync(join(sandbox.workspace, "page.pdf"), "latin1").slice(0, 5), "%PDF-");

  await assert.rejects(run("drag", { from: "text=Card", to: "#wall" }), {
    code: "no-effect",
    message: /Nothing there took/,
  });
  for (const [command, input, name] of [
    ["save", { format: "mhtml" }, /MHTML/],
    ["clipboard read", {}, /the clipboard/],
    ["trace start", {}, /tracing/],
    ["press", { key: "F13" }, /the key F13/],
  ] as const)
    await assert.rejects(run(command, input), { code: "unsupported", message: name });
  assert.deepEqual(proxy.asked, []);

  const processes = execFileSync("ps", ["-A", "-o", "pid=,pgid=,comm="], { encoding: "utf8" });
  for (const [, pid] of processes.matchAll(new RegExp(`(\\d+) +${sandbox.browserPids()[0]} +Isolated Web`, "g")))
    process.kill(Number(pid), "SIGKILL");
  if (process.platform !== "linux") return;
  await eventually(() =>
    run("snapshot").then(
      () => false,
      ({ message }) => /crashed/.test(message),
    ),
  );
  assert.match(await say("reload"), /button "Press"/);
});
