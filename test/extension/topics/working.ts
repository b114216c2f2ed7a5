import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { eventually } from "../../support/eventually.ts";
import { serve } from "../../support/site.ts";
import { may, me, person, REFUSED, watchFocus } from "./shared.ts";

test("two agents work in collapsed groups of their own, and the active tab never changes", async (t) => {
  const site = await serve(t, {
    "/mine": "<title>Mine</title>",
    "/": `<title>Work</title><input aria-label=Name><iframe src="{{other}}/frame"></iframe><a href="/more" target=_blank>More</a>
      <button onclick="document.body.style.background = document.querySelector('input').value">Paint</button>
      <button onclick="document.title = confirm('Sure?')">Ask</button><script>onbeforeunload = (event) => event.preventDefault()</script>`,
    "/frame": `<button onclick="fetch('/clicked')">Inner</button>`,
    "/more": "<title>More</title><main><h1>More to read</h1></main>",
  });
  await me.openTab(`${site.url}/mine`);
  person.grant(may("ada", "act", ["127.0.0.1", "localhost"]), may("bob"));
  const [ada, bob] = [person.agent(t, "ada"), person.agent(t, "bob")];
  const places = async () =>
    (await me.tabs()).map(({ id, index, active, groupId }) => ({ id, index, active, groupId }));
  const placesBefore = await places();
  const focusChanges = await watchFocus();

  await Promise.all([ada.run("open", { url: site.url }), bob.run("open", { url: `${site.url}/more` })]);
  for (const [colour, pixel] of [
    ["red", [255, 0, 0]],
    ["blue", [0, 0, 255]],
    ["lime", [0, 255, 0]],
  ]) {
    await ada.run("fill", { target: "label=Name", text: colour });
    await ada.run("click", { target: 'button "Paint"' });
    const { data } = PNG.sync.read(readFileSync((await ada.run("screenshot")).path));
    assert.deepEqual([...data.subarray(-4, -1)], pixel);
  }
  await ada.run("click", { target: 'button "Inner"' });
  await eventually(() => assert.equal(site.saw("/clicked").length, 1));
  assert.match(await ada.say("click", { target: 'link "More"' }), /new tab t\d+ \S+\/more/);
  assert.match(await ada.say("click", { target: 'button "Ask"' }), /confirm dialog/);
  await ada.run("dialog", { answer: "accept" });
  assert.match(
    await bob.say("read", { urls: [`${site.url}/more?a`, `${site.url}/more?b`] }),
    /More to read.*More to read/s,
  );

  const groups = await me.api(() => chrome.tabGroups.query({}));
  const sizes = await Promise.all(
    groups.map(async ({ id, title, collapsed }) => [title, collapsed, (await me.tabs({ groupId: id })).length]),
  );
  assert.deepEqual(sizes.sort(), [
    ["ada · ada", true, 2],
    ["bob · bob", true, 1],
  ]);
  assert.deepEqual(
    (await bob.run("tabs")).map(({ title }) => title),
    ["More", "Mine"],
  );
  await me.popup.shows(/bob\s+More/);
  await Promise.all([ada.run("close"), bob.run("close")]);
  await eventually(async () => assert.deepEqual(await places(), placesBefore));
  assert.deepEqual(await focusChanges(), []);
});

test("a tab that a script opens is put behind the person's again", async (t) => {
  const site = await serve(t, {
    "/": `<button onclick="window.open('/next')">Go</button>`,
    "/next": "<h1>Next</h1>",
    "/mine": "",
  });
  const mine = await me.openTab(`${site.url}/mine`);
  person.grant(may("ada"));
  const { say } = person.agent(t, "ada");
  await say("open", { url: site.url });

  const [, id] = /new tab (t\d+)/.exec(await say("click", { target: "text=Go" }));

  assert.match(await say("tab", { id }), /h1 "Next"/);
  assert.deepEqual(
    (await me.tabs({ active: true })).map((tab) => tab.id),
    [mine],
  );
});

test("a granted tab of the person's is used in the background, and is neither moved nor closed", async (t) => {
  const site = await serve(t, {
    "/": `<title>Board</title><button onclick="fetch('/done')">Done</button>`,
    "/mine": "",
  });
  const board = await me.openTab(site.url);
  await me.openTab(`${site.otherUrl}/mine`);
  person.grant(may("ada"));
  const { run } = person.agent(t, "ada");
  const focusChanges = await watchFocus();

  await run("tab", { id: (await run("tabs", { filter: "Board" }))[0].tab });
  await run("click", { target: "text=Done" });
  await assert.rejects(run("tab close"), REFUSED);
  await run("close");

  await eventually(() => assert.equal(site.saw("/done").length, 1));
  assert.equal((await me.api((id) => chrome.tabs.get(id), board)).groupId, -1);
  assert.deepEqual(await focusChanges(), []);
});

test("an upload of many messages arrives whole, and a download gives its file", async (t) => {
  const site = await serve(t, {
    "/": `<input type=file aria-label=File onchange="send(this.files[0])"><a href="/report">Report</a>
      <script>const send = async (file) => { const hash = await crypto.subtle.digest("SHA-256", await file.arrayBuffer());
        document.body.append([file.name, file.type, new Uint8Array(hash).toHex(), "hashed"].join(" ")) }</script>`,
    "/report": (_, response) =>
      response.writeHead(200, { "content-disposition": "attachment; filename=report.csv" }).end("a,b\n"),
  });
  const bytes = randomBytes(5 * 2 ** 20);
  writeFileSync(join(person.sandbox.workspace, "film.mp4"), bytes);
  person.grant(may("ada", "full"));
  const { say, run } = person.agent(t, "ada");
  await run("open", { url: site.url });

  const uploaded = await say("upload", { target: "input", files: ["film.mp4"], until: "hashed" });
  assert.ok(uploaded.includes(`film.mp4 video/mp4 ${createHash("sha256").update(bytes).digest("hex")}`), uploaded);

  const [path] = /\/\S+report\.csv/.exec(await say("download", { target: 'link "Report"' }));
  assert.equal(readFileSync(path, "utf8"), "a,b\n");
  assert.equal(readFileSync((await run("download", { target: `${site.url}/report` })).path, "utf8"), "a,b\n");
  assert.deepEqual(readdirSync(join(person.sandbox.root, "Downloads")), []);
});

test("a tab is no longer filmed after a command, though a frame of it is still watched", async (t) => {
  const site = await serve(t, { "/": `<iframe src="/still"></iframe>`, "/still": "Still" });
  person.grant(may("ada"));
  assert.match(await person.agent(t, "ada").say("open", { url: site.url }), /Still/);
  const [{ id }] = await me.tabs({ url: `${site.url}/` });
  // The browser refuses a second screencast.
  const film = () => me.api((tabId) => chrome.debugger.sendCommand({ tabId }, "Page.startScreencast"), id);
  await eventually(film, 20_000);
});

test("a PDF is read and saved, though its viewer detaches Tiller", async (t) => {
  let pdf: Buffer;
  const site = await serve(t, {
    "/": "<h1>Tide tables</h1>",
    "/tides": (_, response) => response.writeHead(200, { "content-type": "application/pdf" }).end(pdf),
  });
  const url = `${site.url}/tides`;
  person.grant(may("ada", "full"));
  const { run, say } = person.agent(t, "ada");
  await run("open", { url: site.url });
  pdf = readFileSync((await run("save", { format: "pdf", path: "made.pdf" })).path);

  assert.match(await say("read", { urls: [url] }), /PDF page 1\n+```\nTide tables/);
  assert.ok(readFileSync((await run("download", { target: url })).path).equals(pdf));
  await eventually(async () => assert.equal((await me.tabs({ url: `${site.url}/*` })).length, 1));

  await assert.rejects(say("open", { url, until: "never shown" }), { code: "stale", message: /went to a PDF/ });
  assert.match(await say("read"), /Tide tables/);
});

test("a trace names the page's long task", async (t) => {
  const site = await serve(t, {
    "/": `<button onclick="for (const end = Date.now() + 200; Date.now() < end; ); this.append('med')">Sum</button>`,
  });
  person.grant(may("ada", "full"));
  const { run, say } = person.agent(t, "ada");
  await run("open", { url: site.url });
  await run("trace start");
  await run("click", { target: "button" });
  assert.match(await say("trace stop", { path: "trace.json" }), /long task.*"click event"/s);
  assert.match(readFileSync(join(person.sandbox.workspace, "trace.json"), "utf8"), /EventDispatch/);
});
