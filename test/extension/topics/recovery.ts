import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { connectedProfiles } from "../../../src/base/chrome-profiles.ts";
import { eventually } from "../../support/eventually.ts";
import { serve } from "../../support/site.ts";
import { may, me, person } from "./shared.ts";

test("another extension's frame is named as the cause", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tiller-test-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const resources = [{ resources: ["menu.html"], matches: ["<all_urls>"] }];
  writeFileSync(
    join(folder, "manifest.json"),
    JSON.stringify({ manifest_version: 3, name: "Passwords", version: "1", web_accessible_resources: resources }),
  );
  writeFileSync(join(folder, "menu.html"), "<p>Saved logins</p>");
  const { id } = await person.browser.root.send("Extensions.loadUnpacked", { path: folder });
  const site = await serve(t, {
    "/": `<input onfocus="document.body.append(Object.assign(document.createElement('iframe'), { src: 'chrome-extension://${id}/menu.html' }))">`,
  });
  person.grant(may("ada"));
  const { run } = person.agent(t, "ada");
  await run("open", { url: site.url });

  const using = run("click", { target: "input" }).then(() => run("wait", { text: "never" }));

  await assert.rejects(using, { message: /Another extension.*its own frame/ });
  await run("close");
  await eventually(async () => assert.deepEqual(await me.tabs({ url: "http://*/*" }), []));
});

test("a session gets its tabs back after the service worker restarts", async (t) => {
  const site = await serve(t, { "/": "<input aria-label=Note>" });
  person.grant(may("ada"));
  const { run, say } = person.agent(t, "ada");
  await run("open", { url: site.url });
  await run("fill", { target: "input", text: "kept" });
  const daemon = () => person.sandbox.daemonPid(`chrome-${me.id}`);
  const earlier = daemon();

  await me.popup.session.send("ServiceWorker.enable");
  await me.popup.session.send("ServiceWorker.stopAllWorkers");
  await eventually(() => assert.notEqual(daemon(), earlier));

  assert.match(await say("snapshot"), /textbox "Note" @e\d+ = "kept"/);
  await run("close");
  await eventually(async () => assert.deepEqual(await me.tabs({ url: "http://*/*" }), []));
});

test("a profile keeps its id and label over a restart of the browser, and with two a call must name one", async (t) => {
  const site = await serve(t, { "/work": "<h1>Payroll</h1>", "/home": "<h1>Garden</h1>" });
  await me.popup.run(() => Object.assign(document.getElementById("label"), { value: "work" }).onchange());
  await person.restartBrowser();
  const work = person.browser.profile;
  assert.deepEqual(
    connectedProfiles(person.sandbox.home).map(({ id, label }) => [id, label]),
    [[me.id, "work"]],
  );

  const home = await person.browser.addProfile("Profile 1");
  await work.openTab(`${site.url}/work`);
  await home.openTab(`${site.url}/home`);

  const unnamed = await person.sandbox.cli(["--mode", "existing", "snapshot"]);
  assert.equal(unnamed.code, 2);
  assert.match(unnamed.stderr, /Several browser profiles are connected/);
  assert.match(await person.sandbox.tiller("profiles"), new RegExp(`(?=.*work)(?=.*${home.id})`, "s"));
  assert.match(await person.agent(t, "ada", { profile: "work" }).say("snapshot"), /Payroll/);
  assert.match(await person.agent(t, "bob", { profile: home.id }).say("snapshot"), /Garden/);
});
