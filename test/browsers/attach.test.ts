import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { eventually } from "../support/eventually.ts";
import { createSandbox } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { attachment, connectTo, FRAME_COUNTER, gateway, type Program, startProgram, UPLOAD_FORM } from "./support.ts";

const KEY = "Bearer hosted-key-71xq";
const sandbox = createSandbox({ firefox: false });
const dataFolder = join(sandbox.root, "their-data");
let browser: Program;
let outside: Awaited<ReturnType<typeof connectTo>>;
let port: string;

before(async () => {
  const flags = [
    "--headless",
    "--no-sandbox",
    "--password-store=basic",
    "--remote-debugging-port=0",
    `--user-data-dir=${dataFolder}`,
  ];
  browser = await startProgram(
    sandbox.env.CHROME_PATH,
    [...flags, "about:blank"],
    sandbox.env,
    /ws:\/\/[\d.]+:(\d+)\S+\n/,
  );
  port = browser.match[1];
  outside = await connectTo(browser.match[0].trim());
});

after(async () => {
  await browser.stop();
  await sandbox.dispose();
});

function session(t, options = {}) {
  const tiller = sandbox.connect({ session: `s${process.hrtime.bigint()}`, ...options });
  t.after(() => tiller.call("close").finally(() => tiller.disconnect()));
  const say = async (command: string, input = {}, more = {}) => {
    const { notices, text } = await tiller.call(command, input, more);
    return [...notices, text].join("\n");
  };
  const idOf = async (title: string) => (await tiller.call("tabs", { filter: title })).data[0].tab;
  return { call: tiller.call, say, idOf };
}

async function theirTab(t, url: string, title: string, options = {}) {
  const targetId = await outside.open(url, title, options);
  t.after(() => outside.send("Target.closeTarget", { targetId }));
  return targetId;
}

const titles = async () => (await outside.pages()).map(({ title }) => title);

test("an attached browser's tabs are used in place, and none is resized, raised or closed", async (t) => {
  const site = await serve(t, {
    "/": `<title>Theirs</title><iframe src="{{other}}/inner"></iframe><a href="/popup" target="_blank">More</a>
      <a href="/file">Get</a>${UPLOAD_FORM}`,
    "/inner": `<button onclick="fetch('/pressed'); this.textContent = 'Done'">Press</button>`,
    "/popup": "<title>Popup</title>",
    "/ours": "<title>Ours</title>",
    "/file": attachment("the report"),
  });
  await theirTab(t, site.url, "Theirs");
  const hosted = await gateway(t, port, KEY);
  const { call, say, idOf } = session(t);

  await assert.rejects(call("attach", { endpoint: hosted.host }), { code: "no-browser", message: /401/ });
  const attached = await say("attach", { endpoint: hosted.host, header: [`Authorization: ${KEY}`] });
  assert.match(attached, /attached to the browser at http:\/\/127[\s\S]*"Theirs"/);
  assert.match(await say("open", { url: `${site.url}/ours` }), /"Ours"/);
  const theirs = await idOf("Theirs");
  assert.match(await say("tab", { id: theirs }), /button "Press"/);
  await call("click", { target: 'button "Press"' });
  await eventually(() => assert.equal(site.saw("/pressed").length, 1));
  assert.match(await say("click", { target: 'link "More"' }), /new tab t\d+ .*\/popup/);
  writeFileSync(join(sandbox.workspace, "note.txt"), "hello");
  assert.match(await say("upload", { target: "input", files: ["note.txt"], until: "got hello" }), /got hello/);
  const { path } = (await call("download", { target: 'link "Get"' })).data;
  assert.equal(readFileSync(path, "utf8"), "the report");
  assert.equal((await call("screenshot")).images.length, 1);

  await assert.rejects(call("tab close", { id: theirs }), { code: "not-permitted" });
  await assert.rejects(call("tab close", { id: theirs, force: true }), { code: "not-permitted" });
  await call("close");
  await eventually(async () => assert.deepEqual((await titles()).sort(), ["Theirs", "about:blank"]));
  assert.doesNotMatch(
    hosted.messages.join(),
    /setDeviceMetrics|setWindowBounds|bringToFront|activateTarget|Browser\.close/,
  );
  for (const file of readdirSync(sandbox.home, { recursive: true, withFileTypes: true }).filter((one) => one.isFile()))
    assert.ok(!readFileSync(join(file.parentPath, file.name), "utf8").includes("hosted-key"), file.name);
});

test("a background tab draws at full speed, goes back through the cache, and gets its popup's download", async (t) => {
  const site = await serve(t, {
    "/": `<title>First</title><a href="/file" target="_blank">Get</a>${FRAME_COUNTER}`,
    "/next": "<title>Next</title>",
    "/file": attachment("the report"),
  });
  const { call, say } = session(t);
  await call("attach", { endpoint: port });
  await call("open", { url: site.url });
  assert.equal((await call("eval", { expression: "countFrames()" })).data, "drawn");

  await call("open", { url: `${site.url}/next` });
  const back = await say("back");
  assert.match(back, /"First"/);
  assert.doesNotMatch(back, /still going/);
  assert.equal(readFileSync((await call("download", { target: 'link "Get"' })).data.path, "utf8"), "the report");
});

test("attaching takes the same messages with many tabs and a frozen one, which a person can have closed", async (t) => {
  const site = await serve(t, {
    "/": "<title>Many</title>",
    "/frozen":
      "<title>Frozen</title><script>setTimeout(() => { navigator.sendBeacon('/freezing'); for (;;); }, 500)</script>",
  });
  async function attachCounting() {
    const hosted = await gateway(t, port, KEY);
    const tiller = session(t);
    await tiller.call("attach", { endpoint: hosted.host, header: [`authorization: ${KEY}`] });
    return { ...tiller, count: hosted.messages.length };
  }
  const few = await attachCounting();
  await theirTab(t, `${site.otherUrl}/frozen`, "Frozen");
  await Promise.all(Array.from({ length: 6 }, () => theirTab(t, site.url, "Many")));
  await eventually(() => assert.equal(site.saw("/freezing").length, 1));

  const many = await attachCounting();

  assert.equal(many.count, few.count);
  assert.equal((await many.call("tabs", { filter: "many" })).data.length, 6);
  await many.call("tab close", { id: await many.idOf("Frozen"), force: true }, { onApprove: async () => "once" });
  await eventually(async () => assert.ok(!(await titles()).includes("Frozen")));
});

test("in the person's browser only the tab on screen can be read, even beside its twin", async (t) => {
  let visits = 0;
  const site = await serve(t, {
    "/": (_, response) => {
      const headers = { "content-type": "text/html", "cache-control": "no-store" };
      response.writeHead(200, headers).end(`<p>visit ${++visits}</p><title>Twin</title>`);
    },
    "/bank": "<title>Bank</title>",
  });
  const bank = await theirTab(t, `${site.url}/bank`, "Bank");
  await theirTab(t, site.url, "Twin");
  await theirTab(t, site.url, "Twin", { background: false });
  const [one, two] = [session(t), session(t)];
  await assert.rejects(one.call("attach", { running: true }), { code: "no-browser", message: /remote debugging/ });

  const attached = await one.say("attach", { running: true, userDataDir: dataFolder });

  assert.match(attached, /not listed: \d tabs/);
  assert.doesNotMatch(attached, /Bank/);
  assert.match(await one.say("snapshot"), /visit 2/);
  await assert.rejects(one.call("click", { target: "p" }), { code: "not-permitted" });
  await assert.rejects(one.call("open", { url: site.url }), { code: "not-permitted" });
  await two.call("attach", { running: true, userDataDir: dataFolder });
  assert.match(await two.say("snapshot"), /visit 2/);
  assert.match(await one.say("snapshot"), /visit 2/);
  await outside.send("Target.activateTarget", { targetId: bank });
  assert.match(await one.say("snapshot"), /"Bank"/);
});

test("the setting browserUrl attaches, the cage holds for attached pages, and what cannot hold is said", async (t) => {
  const site = await serve(t, { "/": `<title>Caged</title><img src="/secret/a"><img src="/open">` });
  const config = join(sandbox.home, "config.json");
  t.after(() => rmSync(config));
  writeFileSync(
    config,
    JSON.stringify({
      browserUrl: `http://127.0.0.1:${port}`,
      blockedUrlPattern: [`${site.url}/secret/*`],
      chromeArgs: ["--lang=de"],
    }),
  );

  const opened = await session(t).say("open", { url: site.url });

  assert.ok((await titles()).includes("Caged"));
  assert.match(opened, /not for WebSockets/);
  assert.match(opened, /did not launch this browser: chromeArgs/);
  assert.deepEqual([site.saw("/open").length, site.saw("/secret").length], [1, 0]);
});

test("a connection that ends is reported, and never replaced by another browser", async (t) => {
  const hosted = await gateway(t, port, KEY);
  const { call, say } = session(t);
  await call("attach", { endpoint: hosted.host, header: [`authorization: ${KEY}`] });
  const daemon = readdirSync(join(sandbox.home, "run")).filter((name) => /^debugging.*pid$/.test(name));
  for (const name of daemon) process.kill(sandbox.daemonPid(name.slice(0, -4)), "SIGKILL");
  await eventually(async () => assert.match(await say("status"), /not open[\s\S]*attach again/));

  await assert.rejects(call("open", { url: "about:blank" }), { code: "browser-lost", message: /connection has ended/ });
});

test("a tab is gone by the time that it is called closed", async (t) => {
  const site = await serve(t, {
    "/": `<title>Slow to go</title><script>onpagehide = () => { for (const end = Date.now() + 300; Date.now() < end; ); }</script>`,
  });
  const { call } = session(t);
  await call("attach", { endpoint: port });
  await call("open", { url: site.url });
  assert.ok((await titles()).includes("Slow to go"));
  await call("tab close");
  assert.ok(!(await titles()).includes("Slow to go"));
});
