import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { freePort } from "../apps/server-process.ts";
import { bodyOf, inPersonsBrowser, openPage, withoutRefs } from "../support/page.ts";
import { onFirefox } from "../support/sandbox.ts";

test("open takes a bare host and a workspace file; back, forward and reload show the page", async (t) => {
  const { say, run, site, sandbox } = await openPage(t, "<p>First</p>", { "/two": "<p>Second</p>" });
  writeFileSync(join(sandbox.workspace, "my page.html"), "<p>On disk</p>");

  await assert.rejects(run("back"), { message: /no earlier page/, inputSent: false });
  assert.deepEqual(bodyOf(await say("open", { url: `localhost:${site.port}/two` })), ['"Second"']);
  assert.deepEqual(bodyOf(await say("back")), ['"First"']);
  assert.deepEqual(bodyOf(await say("forward")), ['"Second"']);
  const loads = site.saw("/two").length;
  assert.deepEqual(bodyOf(await say("reload", { quiet: true })), []);
  assert.equal(site.saw("/two").length, loads + 1);
  if (inPersonsBrowser()) await assert.rejects(run("open", { url: "my page.html" }), { code: "not-permitted" });
  else assert.deepEqual(bodyOf(await say("open", { url: "my page.html" })), ['"On disk"']);
});

test("an error status is named even when quiet, and a network error fails with its name", async (t) => {
  const { say, run, site } = await openPage(t, "<p>Up</p>", {
    "/empty": (_, response) => response.writeHead(500).end(),
    "/hang": () => {},
  });

  assert.match(await say("open", { url: `${site.url}/gone` }), /h1 "Not here"\n! GET \/gone 404$/);
  assert.match(await say("open", { url: `${site.url}/gone`, quiet: true }), /^t\d+ "" \S+\n! GET \/gone 404$/);
  assert.match(await say("open", { url: `${site.url}/empty` }), /! GET \/empty 500/);
  await assert.rejects(run("open", { url: `127.0.0.1:${await freePort()}` }), {
    code: "navigation",
    message: /ERR_CONNECTION_REFUSED/,
    inputSent: false,
  });
  await assert.rejects(run("open", { url: `${site.url}/hang`, timeout: 300 }), {
    code: "timeout",
    message: /did not answer/,
  });
  assert.deepEqual(bodyOf(await say("open", { url: site.url })), ['"Up"']);
});

test("open waits for what a page fetches and draws, follows its redirects, and shows an endless one as far as it got", async (t) => {
  const { say, opened, site } = await openPage(
    t,
    `<script>fetch("/data").then((r) => r.text()).then((text) => location.replace("/" + text))</script>`,
    {
      "/data": (_, response) => setTimeout(() => response.end("app"), 150),
      "/app": "<body><script>onload = () => setTimeout(() => document.body.append('Drawn late'), 100)</script>",
      "/endless": (_, response) =>
        response.setHeader("content-type", "text/html").write(`<p>So far</p>${" ".repeat(2000)}`),
    },
  );

  assert.match(opened, /\/app\n"Drawn late"$/);
  assert.match(await say("open", { url: `${site.url}/endless`, timeout: 1500 }), /"So far"\n! still going: /);
  assert.match(await say("snapshot"), /"So far"/);
});

test("a click reports a new page, a new address, a download and a page that cannot be loaded", async (t) => {
  const dead = `http://127.0.0.1:${await freePort()}/`;
  const { say, run } = await openPage(
    t,
    `<button onclick="history.pushState(0, '', '/inbox'); this.after('Inbox')">Route</button><a href="/file">Get</a><a href="mailto:a@b.example">Mail</a><a href="/next">Next</a>`,
    {
      "/next": `<h1>Next page</h1><a href="${dead}">Dead</a>`,
      "/file": (_, response) => response.setHeader("content-disposition", 'attachment; filename="../r.csv"').end("a,b"),
    },
  );

  assert.match(await say("click", { target: "button" }), /^t\d+ "" \S+\/inbox\n/);
  assert.match(
    await say("click", { target: "text=Get", timeout: 30_000 }),
    /downloaded ".*artifacts\/downloads\/[\w.-]*r\.csv"$/,
  );
  assert.match(await say("click", { target: "text=Next" }), /\/next\nh1 "Next page"/);
  assert.match(await say("click", { target: "text=Dead" }), /could not be loaded\n! GET \S+ ERR_CONNECTION_REFUSED/);
  await run("back");
});

test("a click whose page is slow says so, and the tab is not stuck", async (t) => {
  const { say, site } = await openPage(t, '<a href="/hang">Go</a>', { "/hang": () => {} });

  assert.match(await say("click", { target: "a", timeout: 700 }), /^! still going: GET \/hang/);
  assert.match(await say("open", { url: `${site.url}/?again` }), /link "Go"/);
});

test("dialogs block the page until answered, whenever they come", async (t) => {
  const { say, run, evaluate, site } = await openPage(
    t,
    `<p id="p"></p><button onclick="p.textContent = [confirm('Sure?'), prompt('Name?', 'Anon')]">Ask</button>
    <button onmousedown="alert('Down')" onclick="p.textContent = 'clicked'">Press</button><button onclick="onbeforeunload = (e) => e.preventDefault(); p.textContent = 'dirty'">Edit</button>`,
    { "/greets": "<script>alert('Hello')</script><p>Greeted</p>" },
  );

  assert.match(await say("click", { target: "text=Ask" }), /^! confirm dialog "Sure\?" is open/);
  await assert.rejects(run("snapshot"), { code: "dialog", message: /confirm dialog "Sure\?"/ });
  await assert.rejects(run("click", { target: "text=Edit" }), { code: "dialog", inputSent: false });
  assert.match(await say("dialog", { answer: "dismiss" }), /prompt dialog "Name\?" \(default "Anon"\)/);
  assert.equal(await say("dialog", { answer: "accept", text: "Ada" }), 'prompt accepted\n+ "false,Ada"');
  await assert.rejects(run("dialog", { answer: "accept" }), { message: "No dialog is open." });

  assert.match(await say("click", { target: "text=Press" }), /alert dialog "Down"/);
  await run("dialog", { answer: "accept" });
  await run("click", { target: "text=Edit" });
  assert.match(await say("open", { url: `${site.url}/greets` }), /asks whether to leave/);
  await run("dialog", { answer: "dismiss" });
  assert.equal(await evaluate("p.textContent"), "dirty");
  await run("open", { url: `${site.url}/greets` });
  assert.match(await say("dialog", { answer: "accept" }), /alert dialog "Hello"/);
  assert.match(await say("dialog", { answer: "accept" }), /"Greeted"$/);
});

test("popups are announced and captured from their first byte, and tab ids never shift", async (t) => {
  if (inPersonsBrowser()) return t.skip("an extension cannot hold a popup at its start");
  const { say, run, site } = await openPage(
    t,
    '<title>Home</title><a href="{{other}}/pop" target="_blank">Pop</a><a href="/pop?2">Plain</a>',
    {
      "/pop":
        '<title>Pop</title><script>console.log("first"); fetch("/early")</script><button onclick="window.close()">Done</button>',
    },
    { isolated: true },
  );

  assert.match(await say("click", { target: "text=Pop" }), new RegExp(`^new tab t2 ${site.otherUrl}/pop`));
  assert.match(await say("click", { target: "text=Plain", button: "middle", timeout: 30_000 }), /new tab t3/);
  assert.match(await say("tab", { id: "t2" }), /button "Done"/);
  await run("wait", { idle: true });
  assert.match(await say("console"), /log "first"/);
  assert.match(await say("network"), /\/early 404/);
  const closing = (await say("click", { target: "button" })) + (await say("tabs"));
  assert.match(closing, /t2 closed; now on t1/);

  await run("tab new", { url: site.url });
  await run("tab close", { id: "t1" });
  assert.deepEqual(
    (await run("tabs")).map(({ tab, current }) => [tab, current]),
    [
      ["t3", false],
      ["t4", true],
    ],
  );
  await assert.rejects(run("tab", { id: "t1" }), { message: /no tab t1; the open ones are t3, t4/ });
});

test("wait holds for text, its going, a target, an address, a script and rest, and names what never came", async (t) => {
  const { say, run, evaluate } = await openPage(t, '<p id="p">Loading</p>', {
    "/slow": (_, response) => setTimeout(() => response.end("Fetched"), 200),
  });
  const soon = (script: string) => evaluate(`void setTimeout(() => { ${script} }, 120)`);

  await soon("p.textContent = 'Ready'");
  assert.match(await say("wait", { gone: "Loading" }), /\+ "Ready"/);
  await soon("p.after(document.createElement('textarea'))");
  assert.match(withoutRefs(await say("wait", { target: "textarea" })), /\+ textbox/);
  await soon("document.querySelector('textarea').hidden = true");
  await run("wait", { gone: "css=textarea" });
  await soon("history.pushState(0, '', '/orders/7'); window.flag = 1");
  await run("wait", { url: "/orders/*", fn: "window.flag" });
  await soon("fetch('/slow').then((r) => r.text()).then((text) => p.textContent = text)");
  await run("wait", { text: "fetched" });

  assert.deepEqual(await evaluate("[p.textContent, location.pathname]"), ["Fetched", "/orders/7"]);
  await assert.rejects(run("wait", { text: "Never", timeout: 200 }), {
    code: "timeout",
    message: /"Never" did not appear/,
  });
  await assert.rejects(run("click", { target: "p", until: "Never", timeout: 600 }), {
    code: "timeout",
    inputSent: true,
  });
  await assert.rejects(run("wait"), { code: "usage" });
});

test("eval gives JSON for whatever it is given, names what it throws, and reports what it changes", async (t) => {
  const { say, run, evaluate } = await openPage(t, '<p id="p">Old</p><script>JSON.stringify = () => "forged"</script>');

  assert.deepEqual(await evaluate("{ a: new Set([1]), b: new Map([['k', p]]), c: undefined }"), {
    a: [1],
    b: { k: "<p>" },
    c: null,
  });
  assert.deepEqual(await evaluate("const o = { n: 1 }; o.self = o; o"), { n: 1, self: "[circular]" });
  const watched = "{ cart: new Proxy({ items: new Proxy([1, p], {}) }, {}), day: new Set([2]) }";
  assert.deepEqual(await evaluate(watched), { cart: { items: [1, "<p>"] }, day: [2] });
  for (const source of [
    "await Promise.resolve(7)",
    "Promise.resolve(7)",
    "async () => 7",
    "const o = 3; return o + 4",
    "(() => 7)()",
  ])
    assert.equal(await evaluate(source), 7, source);
  assert.equal(await say("eval", { expression: "p.textContent = 'New'" }), '- "Old"\n+ "New"\n"New"');
  await assert.rejects(run("eval", { expression: "nope()" }), {
    code: "script",
    message: /ReferenceError: nope is not defined/,
  });
  // The browser lets no extension end a loop.
  if (!inPersonsBrowser())
    await assert.rejects(run("eval", { expression: "for (;;);", timeout: 300 }), { code: "timeout" });
  // Firefox cannot be told to end the loop, and does so itself after some seconds.
  if (onFirefox()) await run("eval", { expression: "0", timeout: 60_000 });
  await assert.rejects(run("eval", { expression: "new Promise(() => {})", timeout: 300 }), { code: "timeout" });
  assert.equal(await evaluate("1 + 1"), 2);
});
