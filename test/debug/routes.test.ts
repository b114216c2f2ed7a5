import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { fitsPattern } from "../../src/contract/page/modules/pattern.ts";
import { eventually, inPersonsBrowser, openPage } from "../support/page.ts";

const fetchText = (url: string, options = "{}") =>
  `fetch("${url}", ${options}).then(async (r) => r.status + " " + await r.text(), () => "failed")`;

test("routes block, mock, redirect, delay and change headers, until they end", async (t) => {
  const { say, evaluate, site, sandbox } = await openPage(t, "<h1>Shop</h1>", {
    "/a.txt": (_, response) => response.writeHead(200, { "cache-control": "max-age=600" }).end("real a"),
    "/b.txt": "real b",
  });
  assert.equal(await evaluate(fetchText("/a.txt")), "200 real a");

  await say("route", { pattern: "*.txt", block: true });
  assert.equal(await evaluate(fetchText("/a.txt")), "failed");
  assert.match(await say("network", { failed: true }), /a route.* blocked it/);
  await say("route", { pattern: "/a.txt", status: 503, body: "down", times: 1 });
  assert.equal(await evaluate(fetchText("/a.txt")), "503 down");
  assert.match(await say("route list"), /^1 "\*\.txt" blocks for \d+ s, 1 hit$/m);
  assert.equal(await say("route clear"), "cleared 1 route");
  assert.equal(site.saw("/a.txt").length, 1);

  await say("route", { pattern: "/a.txt", redirect: `${site.url}/b.txt` });
  await say("route", { pattern: "/b.txt", header: "X-Debug: 1", delay: 200, times: 1 });
  const timed = `const began = Date.now(); [await ${fetchText("/a.txt")}, Date.now() - began >= 200]`;
  assert.deepEqual(await evaluate(timed), ["200 real b", true]);
  assert.equal(site.saw("/b.txt")[0].headers["x-debug"], "1");

  writeFileSync(join(sandbox.workspace, "user.json"), '\ufeff{"name":"Zoë"}\r\n');
  await say("route", { pattern: "/api/user", method: "put", file: "user.json" });
  const put = `fetch("${site.otherUrl}/api/user", { method: "PUT", headers: { "x-a": "1" } }).then((r) => r.json())`;
  assert.deepEqual(await evaluate(put), { name: "Zoë" });

  await say("route clear");
  await say("route", { pattern: "/b.txt", block: true, expires: 1 });
  await eventually(async () => (await say("route list")).endsWith("no routes"));
  assert.equal(await evaluate(fetchText("/b.txt")), "200 real b");
});

test("a route changes a real response's headers, so that a CORS or CSP fix can be tried", async (t) => {
  const { say, evaluate, site } = await openPage(t, "<h1>Shop</h1>", {
    "/api": (_, response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("real")),
    "/moved": (_, response) => response.writeHead(302, { location: "/strict" }).end(),
    "/strict": (_, response) =>
      response
        .writeHead(200, {
          "content-type": "text/html",
          "content-encoding": "gzip",
          "content-security-policy": "script-src 'none'",
          "set-cookie": ["one=1", "two=2"],
        })
        .end(gzipSync("<title>kept out</title><script>document.title = 'ran ' + document.cookie</script>")),
  });
  const put = fetchText(`${site.otherUrl}/api`, `{ method: "PUT" }`);
  assert.equal(await evaluate(put), "failed");
  const responseHeader = ["Access-Control-Allow-Origin: *", "Access-Control-Allow-Methods: PUT"];
  await say("route", { pattern: "/api", responseHeader, times: 1 });
  assert.equal(await evaluate(put), "200 real");
  assert.equal(await evaluate(put), "failed");

  assert.match(await say("open", { url: `${site.url}/strict` }), /"kept out"/);
  await say("route", { pattern: "*", responseHeader: "Content-Security-Policy:" });
  assert.match(await say("open", { url: `${site.url}/moved` }), /"ran one=.*; two=/);
  const reachingLoopback = `fetch("${site.otherUrl}/api", { mode: "no-cors" }).then(({ type }) => type)`;
  // An extension cannot grant that, so the browser would ask the person.
  if (!inPersonsBrowser()) assert.equal(await evaluate(reachingLoopback), "opaque");
  await say("route", { pattern: "*", responseHeader: "Content-Security-Policy: connect-src 'none'" });
  await say("reload");
  assert.equal(await evaluate(fetchText("/api")), "failed");
});

test("a route belongs to one tab, and bad ones are refused", async (t) => {
  const { say, evaluate, site, tiller } = await openPage(t, "<h1>Shop</h1>", { "/b.txt": "real b" });
  await say("route", { pattern: "b.txt", block: true });
  await say("tab new", { url: site.url });
  assert.equal(await evaluate(fetchText("/b.txt")), "200 real b");

  for (const input of [
    {},
    { block: true, status: 500 },
    { header: "X: a\r\nY: b" },
    { redirect: "file:///x" },
    { status: 299 },
  ]) {
    await assert.rejects(tiller.call("route", { pattern: "x", ...input }), { code: "usage" });
  }
});

test("a pattern means what the same regular expression would", async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^[ab*]{0,7}$/), fc.stringMatching(/^[ab]{0,9}$/), (pattern, text) => {
      assert.equal(fitsPattern(pattern, text), new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(text));
    }),
    { seed: 8, numRuns: 2000 },
  );
});
