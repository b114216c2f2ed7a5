import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { eventually } from "../../support/eventually.ts";
import { serve } from "../../support/site.ts";
import { may, me, person } from "./shared.ts";

test("tabs are moved and grouped, and a layout comes back without its queries", async (t) => {
  const site = await serve(t, { "/a": "<title>A</title>", "/b": "<title>B</title>", "/mine": "" });
  const [a, b] = [await me.openTab(`${site.url}/a?q=hidden#part`), await me.openTab(`${site.url}/b`)];
  await me.openTab(`${site.otherUrl}/mine`);
  person.grant(may("ada"));
  const { run, say } = person.agent(t, "ada");
  await run("read", { urls: [`${site.url}/b`] });
  const ids = (await run("tabs")).map(({ tab }) => tab);
  const [{ window }] = await run("windows");
  const place = async () =>
    (({ left, top, width, height }) => ({ left, top, width, height }))(await me.api(() => chrome.windows.getCurrent()));

  await run("tab move", { id: ids[1], position: 1 });
  assert.equal((await me.tabs({ index: 0 }))[0].id, b);
  await run("tab group", { name: "Notes", ids, color: "green" });
  await run("windows place", { window, left: 40, top: 30, width: 900, height: 700 });
  const { path } = await run("windows save", { name: "desk" });
  assert.doesNotMatch(readFileSync(path, "utf8"), /hidden|part|localhost/);
  await me.api((id) => chrome.tabs.remove(id), a);
  await run("windows arrange", { how: "columns" });
  await eventually(async () => assert.ok((await place()).width > 1500));

  assert.match(await say("windows restore", { name: "desk" }), /opening 1 tab: 1 window with 2 tabs/);

  const [{ id: groupId }] = await me.api(() => chrome.tabGroups.query({ title: "Notes", color: "green" }));
  await eventually(async () => {
    assert.deepEqual((await me.tabs({ groupId })).map(({ url }) => url).sort(), [`${site.url}/a`, `${site.url}/b`]);
    assert.deepEqual(await place(), { left: 40, top: 30, width: 900, height: 700 });
  });
});
