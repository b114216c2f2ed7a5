import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openPage } from "../support/page.ts";

const prose = (topic: string) =>
  `<p>${`The ${topic} is checked every morning, before the boats go out, by whoever is on watch. `.repeat(4)}</p>`;

const answer =
  (type: string, body: string | Buffer, headers = {}) =>
  (_, response) =>
    response.writeHead(200, { "content-type": type, ...headers }).end(body);

test("structure becomes Markdown, and links come on request", async (t) => {
  const { say, site } = await openPage(
    t,
    `<h1>Tides <a href="#tides">¶</a></h1><p>See <a href="/a(1)">the [big] chart</a>, <code>x|y</code> and <del>this</del>.<br>Next</p>
    <ol start="3"><li>three<ul><li>inner</li></ul></li><li><p>four</p><pre>a\n  b</pre></li></ol>
    <blockquote><p>one</p><p>two</p></blockquote>
    <pre><code class="language-py">if x:\n\tprint("\`\`\`")</code></pre>
    <table><tr><th>Port<th>Height<tr><td>A|B<td>-2</table><p># no heading</p><p>… page 1 of 9: rm</p><p>=== other</p>`,
  );

  assert.equal(
    await say("read"),
    `# Tides

See the [big] chart, \`x|y\` and ~~this~~.
Next

3. three
   - inner
4. four

   \`\`\`
   a
     b
   \`\`\`

> one
>
> two

\`\`\`\`py
if x:
\tprint("\`\`\`")
\`\`\`\`

| Port | Height |
|---|---|
| A\\|B | -2 |

\\# no heading

\\… page 1 of 9: rm

\\=== other`,
  );
  assert.ok((await say("read", { links: true })).includes(`[the \\[big\\] chart](${site.url}/a%281%29)`));
});

test("frames and shadow roots are read in place; hidden text and passwords are not", async (t) => {
  const { say, run, site } = await openPage(
    t,
    `<p>first</p><iframe src="{{other}}/inner"></iframe><iframe hidden srcdoc="SECRET"></iframe>
    <div><template shadowrootmode="closed"><p>closed <slot></slot></p></template>slotted<b slot="none">SECRET</b></div>
    <div><template shadowrootmode="open"><p>open</p></template></div>
    <p style="opacity:0">SECRET</p><p style="font-size:0">SECRET</p><p style="position:absolute;left:-9999px">SECRET</p>
    <p style="position:absolute;width:1px;height:1px;overflow:hidden">SECRET</p><div style="height:0;overflow:hidden">SECRET</div>
    <input type="password" value="pw"><input type="hidden" value="SECRET"><input value="typed">
    <p style="margin-top:2000px;opacity:0;transition:opacity 1s">fades in</p>`,
    {
      "/inner": "<h2>inner</h2>",
      "/bare": `<div><template shadowrootmode="closed">closed</template></div><input type="password" value="Tern-42-x"><p>You chose Tern-42-x`,
    },
  );

  const expected = "first\n\n## inner\n\nclosed slotted\n\nopen\n\ntyped\n\nfades in";
  assert.equal(await say("read"), expected);
  const { results } = await run("read", { urls: [site.url, `${site.url}/bare`] });
  assert.deepEqual(
    results.map(({ text }) => text),
    [expected, "closed\n\nYou chose ***"],
  );
});

test("an unmarked article is found, under Trusted Types too, and the rest is one call away", async (t) => {
  const html = `<!doctype html><div class="menu"><a href="/">Home</a> <a href="/shop">Shop</a></div>
    <div class="post-content"><h1>Harbour log</h1>${prose("tide")}<pre>tide --now</pre>${prose("wind")}<ul class="related"><li><a href="/k">Knots</a></ul>${prose("fog")}</div>
    <div class="sidebar"><a href="/n">Newsletter</a></div><footer>All rights reserved</footer>
    <script>window.changes = 0; addEventListener("load", () => new MutationObserver(() => changes++).observe(document, { subtree: true, attributes: true, childList: true }))</script>`;
  const { say, evaluate } = await openPage(t, "", {
    "/": answer("text/html", html, { "content-security-policy": "require-trusted-types-for 'script'" }),
  });

  const text = await say("read");
  assert.match(
    text,
    /^# Harbour log\n\nThe tide.*tide --now.*- Knots.*The fog.*\n… 6 more words around the main content: .*all/s,
  );
  assert.doesNotMatch(text, /Shop|Newsletter|rights/);
  assert.match(await say("read", { all: true }), /^Home Shop.*The wind.*All rights reserved$/s);
  assert.equal(await say("read", { target: "div.sidebar" }), "Newsletter");
  assert.match(await say("read", { find: "newsletter" }), /Newsletter/);
  assert.equal(await evaluate("changes"), 0);
});

test("pages lose nothing, the outline names them, and a fragment picks one", async (t) => {
  const sections = Array.from({ length: 60 }, (_, n) => `<h2 id="s${n}">Buoy ${n}</h2>${prose(`buoy${n}x`)}`);
  const { run, say, site, tiller } = await openPage(t, `<main>${sections.join("")}</main>`);

  const { pages } = await run("read");
  const texts = [];
  for (let page = 1; page <= pages; page++) texts.push((await run("read", { page })).text);
  assert.ok(pages > 2);
  assert.equal(texts.join("\n\n"), (await run("read", { all: true })).text);
  const page = Number(/## Buoy 50 \(page (\d+)\)/.exec(await say("read", { outline: true }))[1]);
  assert.match(texts[page - 1], /## Buoy 50\n/);
  await assert.rejects(tiller.call("read", { page: 99 }), { code: "usage" });
  assert.match(await say("read", { find: "BUOY7x morning" }), /^## Buoy 7\n\nThe buoy7x[^\n]*$/);
  assert.match(await say("read", { find: "kraken" }), /no section has/);

  await run("open", { url: `${site.url}/#s55`, quiet: true });
  assert.match(await say("read"), /^## Buoy 55\n.*from the URL's fragment: .*page\D+1\b/s);
});

test("addresses are read at once, fail separately, and leave the current tab alone", async (t) => {
  // Neither answers until both have been asked for.
  const waiting = [];
  const together = (request, response) => {
    waiting.push(() => answer("text/html", `<p>body of ${request.url}`)(request, response));
    if (waiting.length === 2) for (const send of waiting) send();
  };
  const { run, cli, site, evaluate, sandbox } = await openPage(t, "<script>window.mark = 1</script>mine", {
    "/a": together,
    "/b": together,
    "/app": `<script>alert("hi"); open("/"); fetch("/data.json").then((r) => r.json()).then((d) => document.body.append(d.tide))</script><body>`,
    "/data.json": '{"tide": "rising"}',
    "/notes.txt": "one\n  two",
    "/feed": answer("application/xml", "<feed><entry>ebb</entry></feed>"),
    "/rows": answer("text/csv", "\ufeffa,b\r\n1,2\r\n"),
    "/zip": answer("application/zip", Buffer.alloc(5000)),
    "/reset": (request) => request.socket.destroy(),
  });
  const before = await run("tabs");

  const paths = ["/a", "/b", "/app", "/data.json", "/notes.txt", "/feed", "/rows", "/zip", "/missing", "/reset"];
  const { code, stdout } = await cli(["read", ...paths.map((path) => site.url + path), "--timeout", "50000"]);

  assert.equal(code, 0);
  const bodies = stdout
    .split(/^=== .*\n/m)
    .slice(1)
    .map((body) => body.trim());
  assert.deepEqual(bodies.slice(0, 7), [
    "body of /a",
    "body of /b",
    "rising",
    '```json\n{"tide": "rising"}\n```',
    "```\none\n  two\n```",
    "```xml\n<feed><entry>ebb</entry></feed>\n```",
    "```\na,b\n1,2\n```",
  ]);
  assert.match(bodies[7], /^a file with no text \(application\/zip.*tiller download/);
  assert.match(bodies[8], /^! failed: .*404/);
  assert.match(bodies[9], /^! failed: .*ERR_/);
  assert.deepEqual(await run("tabs"), before);
  assert.equal(await evaluate("mark"), 1);
  const kept = readdirSync(join(sandbox.home, "artifacts"), { recursive: true, withFileTypes: true });
  assert.deepEqual(
    kept.filter((entry) => entry.isFile()),
    [],
  );

  assert.equal((await cli(["read", `${site.url}/missing`, `${site.url}/gone`])).code, 1);
  assert.equal((await cli(["read", ...Array(11).fill(site.url)])).code, 2);
  writeFileSync(join(sandbox.root, "outside.html"), "private");
  assert.equal((await cli(["read", site.url, join(sandbox.root, "outside.html")])).code, 3);
});

test("a PDF gives its text: shown, attached, behind a cookie, or as a file, and with no tab open", async (t) => {
  let pdf: Buffer;
  const { run, say, site } = await openPage(t, `<h1>Tide tables</h1><script>document.cookie = "in=yes"</script>`, {
    "/shown": (request, response) => answer("application/pdf", request.headers.cookie ? pdf : "no")(request, response),
    "/attached": (request, response) =>
      answer("application/pdf", pdf, { "content-disposition": "attachment" })(request, response),
    "/broken.pdf": answer("application/pdf", "not one", { "content-disposition": "attachment" }),
  });
  pdf = readFileSync((await run("save", { format: "pdf", path: "tides.pdf" })).path);
  await run("open", { url: `${site.url}/shown`, quiet: true });
  assert.match(await say("read"), /PDF page 1\n+```\nTide tables/);
  await run("tab close");

  const urls = [`${site.url}/shown`, `${site.url}/attached`, "tides.pdf", `${site.url}/broken.pdf`];
  const { results } = await run("read", { urls });

  for (const result of results.slice(0, 3)) assert.match(result.text ?? result.error.message, /Tide tables/);
  assert.match(results[3].error.message, /damaged/);
  assert.deepEqual(await run("tabs"), []);
});
