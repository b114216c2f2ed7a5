import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Emitter } from "../../src/base/emitter.ts";
import { watchDownloads } from "../../src/drivers/cdp/downloads.ts";

// A real browser does this only now and then, so its events are played here.
test("a download that is cancelled after it got its final name leaves no file", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tiller-downloads-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const browser = new Emitter();
  const { promise: begun, resolve: announce } = Promise.withResolvers();
  watchDownloads(browser, folder, () => ({ exporter: { announce } }));

  browser.emit("Browser.downloadWillBegin", { guid: "one" });
  writeFileSync(join(folder, "one"), "whole");
  browser.emit("Browser.downloadProgress", { guid: "one", state: "canceled" });

  assert.equal(await (await begun).finished, undefined);
  assert.deepEqual(readdirSync(folder), []);
});
