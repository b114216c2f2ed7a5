// Files that go in by other ways than a plain input, and files that a server gives only once.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { eventually, inPersonsBrowser, openPage } from "../support/page.ts";
import { onFirefox } from "../support/sandbox.ts";

function write({ sandbox }, name: string, content = "content"): string {
  const path = join(sandbox.workspace, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

test("upload drops files on a zone, and refuses an element that takes none", async (t) => {
  const page = await openPage(
    t,
    `<section ondragover="event.preventDefault()" ondrop="event.preventDefault(); send(event.dataTransfer.files)"><p>Drop them here</p></section>
    <p>Plain words</p><script>async function send(files) { for (const file of files) fetch("/got?" + file.name + "=" + await file.text()) }</script>`,
    { "/got": "" },
  );
  const files = [write(page, "a.txt", "one"), write(page, "b.txt", "two")];
  assert.match(await page.say("upload", { target: "text=Drop them", files }), /^dropped "a.txt", "b.txt"/);
  await eventually(() => page.site.saw("/got?a.txt=one").length + page.site.saw("/got?b.txt=two").length === 2);
  await assert.rejects(page.run("upload", { target: "text=Plain", files }), {
    code: "wrong-element",
    message: /no drop/,
  });
});

test("upload gives a folder whole, unless it holds credentials or the input takes files", async (t) => {
  const page = await openPage(t, `<input id="folder" type="file" webkitdirectory><input id="plain" type="file">`);
  const album = dirname(write(page, "album/cover.txt"));
  write(page, "album/2027/may.txt");
  const uploading = page.run("upload", { target: "#folder", files: [album] });
  if (inPersonsBrowser() || onFirefox()) return assert.rejects(uploading, { code: "unsupported" });
  await uploading;
  const chosen = "[...folder.files].map((file) => file.webkitRelativePath).sort().join()";
  await eventually(async () => (await page.evaluate(chosen)) === "album/2027/may.txt,album/cover.txt");
  await assert.rejects(page.run("upload", { target: "#plain", files: [album] }), {
    code: "usage",
    message: /not a folder/,
  });
  write(page, "album/.env");
  await assert.rejects(page.run("upload", { target: "#folder", files: [album] }), {
    code: "not-permitted",
    message: /\.env/,
  });
});

test("a PDF that comes only once is saved from its first answer", async (t) => {
  const asked: string[] = [];
  const once = (request, response) => {
    const isFirst = !asked.includes(request.url);
    asked.push(request.url);
    const headers = {
      "content-type": "application/pdf",
      "content-disposition": 'inline; filename="may.pdf"',
      "cache-control": "no-store",
    };
    if (isFirst) response.writeHead(200, headers).end(`%PDF-1.4 ${request.method} ${request.url}`);
    else response.writeHead(200, { "content-type": "text/html" }).end("Expired");
  };
  const page = await openPage(
    t,
    `<form method="post" action="/once?form"><button>Invoice</button></form><a href="/once?link">Receipt</a>
    <form method="post" action="/page"><button>Other</button></form>`,
    { "/once": once, "/page": "<h1>Thanks</h1>" },
  );
  for (const [target, content] of [
    ["text=Invoice", "POST /once?form"],
    ["text=Receipt", "GET /once?link"],
    [`${page.site.url}/once?address`, "GET /once?address"],
  ]) {
    const { path } = await page.run("download", { target });
    assert.match(path, /may.*\.pdf$/);
    assert.equal(readFileSync(path, "utf8"), `%PDF-1.4 ${content}`);
  }
  assert.equal(asked.length, 3);
  const refusal = await page.run("download", { target: "text=Other" }).catch((error) => error);
  assert.deepEqual([refusal.code, refusal.remedy.command], ["no-effect", "snapshot"]);
});

test("an attachment is read in the encoding that it declares", async (t) => {
  const headers = { "content-type": "text/csv; charset=Shift_JIS", "content-disposition": "attachment" };
  const page = await openPage(t, "", {
    "/a.csv": (_, response) => response.writeHead(200, headers).end(Buffer.from("938c8b9e", "hex")),
  });
  assert.match(await page.say("read", { target: `${page.site.url}/a.csv` }), /東京/);
});
