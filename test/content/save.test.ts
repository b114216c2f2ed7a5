import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { basename, join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { eventually, openPage } from "../support/page.ts";
import { sandboxFor } from "../support/sandbox.ts";

const attachment =
  (name: string, body: string | Buffer, headers = {}) =>
  (_, response) =>
    response
      .writeHead(200, {
        "content-disposition": `attachment; filename="${name}"`,
        "content-type": "application/zip",
        ...headers,
      })
      .end(body);

const filesIn = (folder: string) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ name }) => name)
    : [];

test("a click's download is waited for: repeated, from a blob, and from a new tab", async (t) => {
  const body = randomBytes(20_000_000);
  const { run, tiller, evaluate, sandbox } = await openPage(
    t,
    `<a href="/big">Big</a> <a href="/small" target="_blank">Popup</a> <button id="idle">Idle</button>
    <button onclick="Object.assign(document.createElement('a'), { href: window.url = window.URL.createObjectURL(new Blob(['a,b'])), download: 'rows.csv' }).click()">Export</button>`,
    { "/big": attachment("big.zip", body), "/small": attachment("../../small.zip", "small") },
  );

  const [first, second] = [
    await run("download", { target: "text=Big" }),
    await run("download", { target: "text=Big" }),
  ];
  assert.deepEqual(
    [basename(first.path), first.size, first.type, basename(second.path)],
    ["big.zip", body.length, "application/zip", "big-2.zip"],
  );
  assert.ok(readFileSync(second.path).equals(body));

  const blob = await run("download", { target: "text=Export", path: "data/mine.csv" });
  assert.deepEqual(blob, { path: join(sandbox.workspace, "data/mine.csv"), size: 3, type: "text/csv" });
  assert.equal(readFileSync((await run("download", { target: await evaluate("url") })).path, "utf8"), "a,b");

  const popup = await run("download", { target: "text=Popup", path: "data/" });
  assert.equal(join(popup.path, ".."), join(sandbox.workspace, "data"));
  assert.equal(readFileSync(popup.path, "utf8"), "small");
  await assert.rejects(tiller.call("download", { target: "#idle", timeout: 1500 }), {
    code: "no-effect",
    inputSent: true,
  });
});

test("any address is saved with the session's cookies, even one that a browser would show", async (t) => {
  const { run, site, tiller } = await openPage(t, `<script>document.cookie = "in=yes; samesite=strict"</script>`, {
    "/moved": (_, response) => response.writeHead(302, { location: "/raw.txt" }).end(),
    "/raw.txt": (request, response) =>
      response
        .writeHead(200, { "content-type": "text/plain", "content-security-policy": "sandbox" })
        .end(request.headers.cookie),
    "/once": attachment("once.zip", "once"),
  });
  const before = await run("tabs");

  const raw = await run("download", { target: `${site.url}/moved` });
  assert.deepEqual([basename(raw.path), raw.type, readFileSync(raw.path, "utf8")], ["raw.txt", "text/plain", "in=yes"]);
  assert.equal((await run("download", { target: `${site.url}/once` })).size, 4);
  assert.equal(site.saw("/once").length, 1);
  assert.equal(readFileSync((await run("download", { target: "data:text/plain,inline" })).path, "utf8"), "inline");
  await assert.rejects(tiller.call("download", { target: `${site.url}/missing` }), { message: /answered 404/ });
  assert.deepEqual(await run("tabs"), before);
});

test("a slow download outlives its temporary tab, and has no name until it is whole", async (t) => {
  let open: ServerResponse;
  const { tiller, site, sandbox } = await openPage(t, "", {
    "/slow.zip": (_, response) => {
      open = response;
      response.writeHead(200, { "content-type": "application/zip" }).write(Buffer.alloc(100_000));
    },
  });
  let hadName: boolean;
  const onProgress = () => {
    hadName ??= existsSync(join(sandbox.workspace, "slow.zip"));
    if (!open.writableEnded) open.end("end");
  };

  const { data } = await tiller.call("download", { target: `${site.url}/slow.zip`, path: "slow.zip" }, { onProgress });

  assert.deepEqual([hadName, data.size], [false, 100_003]);
});

test("a download that breaks off or is given up leaves no file", async (t) => {
  const start = (response) =>
    response
      .writeHead(200, { "content-type": "application/zip", "content-length": 9_000_000 })
      .write(Buffer.alloc(1_000_000));
  let open: ServerResponse;
  const { tiller, site, sandbox } = await openPage(t, "", {
    "/cut.zip": (_, response) => {
      start(response);
      response.socket.end();
    },
    "/endless.zip": (_, response) => {
      open = response;
      start(response);
    },
  });
  const before = filesIn(join(sandbox.home, "artifacts"));

  await assert.rejects(tiller.call("download", { target: `${site.url}/cut.zip`, path: "cut.zip" }), {
    message: /failed, and nothing was kept/,
  });
  const controller = new AbortController();
  const onProgress = (message: string) => /of 9 MB$/.test(message) && controller.abort();
  await assert.rejects(
    tiller.call("download", { target: `${site.url}/endless.zip` }, { signal: controller.signal, onProgress }),
    { code: "cancelled" },
  );

  await eventually(() => open.destroyed && filesIn(join(sandbox.home, "artifacts")).length === before.length);
  assert.ok(!existsSync(join(sandbox.workspace, "cut.zip")));
});

test("saved HTML and MHTML hold the page as it is now, without its secrets", async (t) => {
  const secret = `Zq8-${"long-secret-".repeat(8)}é`;
  const { run, say, tiller } = await openPage(
    t,
    `<h1>Café</h1><div><template shadowrootmode="closed"><p>in shadow</p></template></div>
    <input type="password" value="${secret}"><p hidden data-copy="${secret}"></p><i data-copy="${secret}"></i><script>document.currentScript.remove(); document.body.append("added")</script>`,
    {},
    { isolated: true },
  );
  await assert.rejects(tiller.call("save", { format: "html", path: "index.ts" }), { code: "usage" });
  const paths = [
    (await run("save", { format: "html", path: "copy.html" })).path,
    (await run("save", { format: "mhtml", path: "copy.mhtml" })).path,
  ];

  const [html, mhtml] = paths.map((path) => readFileSync(path, "utf8").replaceAll("=\r\n", ""));
  assert.doesNotMatch(html + mhtml, /long-secret/);
  assert.match(mhtml, /multipart\/related.*Caf=C3=A9.*in=20shadow.*added/s);
  await run("open", { url: paths[0], quiet: true });
  assert.match(await say("read"), /# Café\s+in shadow\s+added/);
  // No script runs in an MHTML page, and so no timer.
  assert.match(await say("open", { url: paths[1] }), /h1 "Café"/);
  assert.match(await say("audit", { timeout: 30_000 }), /document-title/);
});

test("a very tall screenshot comes as tiles that add up to it", async (t) => {
  const { tiller } = await openPage(
    t,
    `<body style="margin:0"><div style="height:4000px;background:linear-gradient(red,blue)"></div>`,
  );

  const { data, images } = await tiller.call("screenshot", { full: true });

  const tiles = images.map((image) => PNG.sync.read(Buffer.from(image.data, "base64")));
  assert.deepEqual(
    tiles.map(({ height }) => height),
    [1334, 1334, 1332],
  );
  assert.ok(Buffer.concat(tiles.map((tile) => tile.data)).equals(PNG.sync.read(readFileSync(data.path)).data));
  assert.equal(readFileSync(data.tiles[2], "base64"), images[2].data);
  assert.equal((await tiller.call("screenshot")).images.length, 1);
});

test("artifacts are listed and cleaned, sparing running downloads and whatever links lead to", async (t) => {
  const { tiller, home, workspace } = sandboxFor(t);
  const folder = join(home, "artifacts");
  assert.match(await tiller("artifacts", "list"), /^0 files/);
  mkdirSync(join(folder, "downloads/.partial"), { recursive: true });
  for (const name of ["old.png", "downloads/new.zip", "downloads/.partial/running"])
    writeFileSync(join(folder, name), "12345");
  utimesSync(join(folder, "old.png"), 0, 0);

  assert.match(await tiller("artifacts", "list"), /^2 files, 10 B.*\n"downloads\/new.zip" 5 B.*\n"old.png" 5 B 1970/);
  assert.equal(await tiller("artifacts", "clean", "--older-than", "7"), "deleted 1 file, 5 B");
  writeFileSync(join(workspace, "mine.txt"), "");
  symlinkSync(workspace, join(folder, "link"));
  await tiller("artifacts", "clean");
  assert.deepEqual([filesIn(folder), filesIn(workspace)], [["running"], ["mine.txt"]]);
});
