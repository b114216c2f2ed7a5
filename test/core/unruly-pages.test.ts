// Pages that reload, hold many frames, give huge values or download by themselves.
import assert from "node:assert/strict";
import { globSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, openPage } from "../support/page.ts";
import { onFirefox } from "../support/sandbox.ts";

const codeOf = (call: Promise<unknown>): Promise<string> =>
  call.then(
    () => "ok",
    ({ code, message }) => (code === "internal" ? message : code),
  );

test("commands on a page that keeps reloading work, or say that it was replaced", async (t) => {
  const { tiller } = await openPage(
    t,
    `<h1>Again</h1><button onclick="1">Go</button><iframe srcdoc="<b>In</b>"></iframe>
    <script>if (sessionStorage.on) setTimeout(() => location.reload(), 10 + Math.random() * 80)</script>`,
  );
  await tiller.call("eval", { expression: "sessionStorage.on = 1; location.reload()", timeout: 1000 }).catch(() => {});
  const calls = [
    ["snapshot"],
    ["screenshot"],
    ["screenshot", { full: true }],
    ["read"],
    ["click", { target: "text=Go" }],
  ];
  for (const [command, input] of [...calls, ...calls])
    assert.match(await codeOf(tiller.call(command, { ...input, timeout: 1000 })), /^(ok|stale|not-found|timeout)$/);
});

test("a page's same-origin frames are each read with their own listeners", async (t) => {
  const frames = Array.from({ length: 12 }, (_, index) => `<iframe src="/frame?${index}" height="40"></iframe>`);
  const { say } = await openPage(t, frames.join(""), {
    "/frame": `<div id="item"></div><script>item.textContent = "Item " + location.search.slice(1);
      item.${onFirefox() ? "onclick = (" : 'addEventListener("click", '}() => item.textContent = "Hit")</script>`,
  });
  assert.equal((await say("snapshot", { all: true })).match(/clickable "Item \d+"/g)?.length, 12);
  assert.match(await say("click", { target: "text=Item 11" }), /Hit/);
});

test("an open that a close overtakes says so", async (t) => {
  const { tiller, site } = await openPage(t, "<h1>Here</h1>", {}, { isolated: true });
  for (let round = 0; round < 3; round++) {
    const calls = [
      tiller.call("tab new", { url: site.url }),
      tiller.call("close"),
      tiller.call("open", { url: site.url }),
    ];
    for (const code of await Promise.all(calls.map(codeOf))) assert.match(code, /^(ok|tab-closed|stale|browser-lost)$/);
  }
  assert.match((await tiller.call("open", { url: site.url })).text, /Here/);
});

test("a value of over 50 MB is refused, however the script gives it", async (t) => {
  const { evaluate, run } = await openPage(t, "<p>Small</p>");
  const refusal = { code: "too-large", message: /limit of 50 MB/ };
  const huge = '"x".repeat(6e7)';
  for (const script of [
    huge,
    `const text = ${huge}; text`,
    `await ${huge}`,
    `return ${huge}`,
    `() => ${huge}`,
    `({ a: new Map([[1, [${huge}]]]) })`,
    'Array(100).fill({ shared: "x".repeat(1e6) })',
    "Array(1e9)",
  ])
    await assert.rejects(evaluate(script), refusal, script);
  assert.equal((await evaluate('"x".repeat(1e6)')).length, 1e6);
  await evaluate(`void document.querySelector("p").setAttribute("data-big", ${huge})`);
  await assert.rejects(run("get", { what: "attr", target: "p", attr: "data-big" }), refusal);
});

test("measuring a script's value changes nothing that the script means", async (t) => {
  const { evaluate } = await openPage(t, "<p>Small</p>");
  const values = {
    "if (true) { 1 } // not; this": 1,
    "if (false)\n7": null,
    "var kept = 2; function twice() { return kept * 2 }": null,
    "[1, 2]\n.length; kept, kept + 1": 3,
    "let reads = 0; ({ get count() { return ++reads } })": { count: 1 },
    "window.Map = function () {}; ({ still: [1] })": { still: [1] },
  };
  for (const [script, value] of Object.entries(values)) assert.deepEqual(await evaluate(script), value, script);
  assert.equal(await evaluate("twice()"), 4);
});

test("what a page downloads unasked is limited in size and number, and download is not", async (t) => {
  const attachment = (name: string) => ({ "content-disposition": `attachment; filename=${name}` });
  let isCutOff = false;
  const { say, run, sandbox, site } = await openPage(
    t,
    `<a href="/endless">Endless</a><a href="/huge">Huge</a>
    <button onclick="for (let n = 0; n < 23; n++) document.body.append(Object.assign(document.createElement('iframe'), { src: '/small?' + n }))">Many</button>`,
    {
      "/small": ({ url }, response) => response.writeHead(200, attachment(`small-${url.split("?")[1]}.bin`)).end("x"),
      "/huge": (_, response) => {
        response.writeHead(200, { ...attachment("huge.bin"), "content-length": 8e8 }).write(Buffer.alloc(1e6));
        response.on("close", () => {
          isCutOff = true;
        });
      },
      "/endless": (_, response) => {
        response.writeHead(200, attachment("endless.bin"));
        for (let part = 0, zeros = Buffer.alloc(1e6); part < 210; part++) response.write(zeros);
        response.end();
      },
    },
  );
  const folder = join(sandbox.home, "artifacts", "downloads");
  const files = (pattern: string) => globSync([pattern, `.partial/${pattern}`], { cwd: folder });
  async function hear(target: string, expected: RegExp): Promise<void> {
    const said = [await say("click", { target })];
    await eventually(async () => said.push(await say("tabs")) && expected.test(said.join()), `${expected}`);
  }

  await hear("text=Huge", /"huge\S+" was cancelled, as a page may save only 200 MB unasked: download .*\/huge/);
  if (!onFirefox()) await eventually(() => isCutOff);
  await hear("text=Endless", /"endless\S+" was cancelled/);
  await eventually(() => files("*.*").length === 0);
  await hear("text=Many", /and any after it were cancelled, as a page may save only 20 files/);
  await eventually(() => files("small*").length === 20 && globSync(".partial/*", { cwd: folder }).length === 0);
  assert.equal(statSync((await run("download", { target: `${site.url}/endless` })).path).size, 21e7);
});
