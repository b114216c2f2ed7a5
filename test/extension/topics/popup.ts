import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { byName, inFull, reachOf } from "../../../src/drivers/extension/relayed-methods.ts";
import { TIMER_SCRIPT } from "../../../src/drivers/timer-script.ts";
import { eventually } from "../../support/eventually.ts";
import { serve } from "../../support/site.ts";
import { may, me, person, REFUSED } from "./shared.ts";

const NO_XDOTOOL = spawnSync("xdotool", ["version"]).error !== undefined && "xdotool is not installed";

test("the popup's switches hold whatever the grant says, and cookies stay within the granted hosts", async (t) => {
  const site = await serve(t, {
    "/": "<script>document.cookie = location.hostname === 'localhost' ? 'private=1' : 'granted=1'</script>",
    "/api": "answered",
    "/timer": `<button onclick="setTimeout(() => this.after('Rung'), 700)">Ring</button>`,
  });
  await me.openTab(site.otherUrl);
  person.grant(may("ada", "full"));
  const { say, run } = person.agent(t, "ada");
  await run("open", { url: site.url });
  const uses = {
    scripts: ["eval", { expression: "6 * 7" }],
    cookies: ["cookies", { all: true }],
    network: ["request", { url: `${site.url}/api` }],
    clipboard: ["clipboard read"],
  };
  for (const [name, call] of Object.entries(uses))
    await assert.rejects(run(...call), { code: "not-permitted", message: new RegExp(`"${name}" permission`) });
  // The timer script needs no switch, and nothing else can be run under its name.
  await run("open", { url: `${site.url}/timer` });
  assert.match(await say("click", { target: "button" }), /Rung/);
  const [method] = byName("Page.addScriptToEvaluateOnNewDocument", { source: TIMER_SCRIPT });
  assert.deepEqual(inFull(method, { source: "alert()" })[1], { source: TIMER_SCRIPT });
  const lengthened = byName("Page.addScriptToEvaluateOnNewDocument", { source: `${TIMER_SCRIPT} alert()` });
  assert.throws(() => reachOf(...lengthened, []), { message: /"scripts" permission/ });

  for (const name of ["scripts", "cookies", "network"]) await me.turn(name);

  assert.equal(await run(...uses.scripts), 42);
  assert.match(await say(...uses.network), /answered/);
  const cookies = await say(...uses.cookies);
  assert.match(cookies, /granted/);
  assert.doesNotMatch(cookies, /private/);
  await assert.rejects(run("heap"), { code: "unsupported", message: /cannot take heap snapshots/ });
});

test("the person grants, approves and revokes in the popup", async (t) => {
  const site = await serve(t, { "/": "<title>Shop</title><input type=file>" });
  const { run, say } = person.agent(t, "cleo");
  await assert.rejects(run("open", { url: site.url }), REFUSED);
  await me.popup.shows(/Let the agent "cleo" have act on 127\.0\.0\.1:\d+\?/);
  await me.popup.run(() => [...document.querySelectorAll("#questions .card")].at(-1).querySelector(".primary").click());
  await eventually(() => run("open", { url: site.url }));

  const edit = (hosts) =>
    me.popup.run((hosts) => {
      const { elements } = document.querySelector("form");
      [elements[0].value, elements[1].value] = ["full", hosts];
      elements[1].dispatchEvent(new Event("input", { bubbles: true }));
    }, hosts);
  await edit("a^b");
  await me.popup.press("Save");
  await me.popup.shows(/is not a host/);
  await edit("127.0.0.1, https://example.com/login");
  await me.popup.press("Save");
  await eventually(async () => assert.match(await say("grants"), /"cleo": full on 127\.0\.0\.1, example\.com/));

  const outside = join(person.sandbox.root, "outside.txt");
  writeFileSync(outside, "text");
  const uploading = say("upload", { target: "input", files: [outside] });
  await me.popup.press("Once");
  assert.match(await uploading, /attached "outside.txt"/);

  await me.popup.press("Remove the grant of cleo");
  await eventually(() => assert.rejects(run("reload"), REFUSED));
});

test("the stop button detaches everything until the person resumes", async (t) => {
  const site = await serve(t, { "/": "<h1>Draft</h1>" });
  person.grant(may("ada"));
  const { run, say } = person.agent(t, "ada");
  await run("open", { url: site.url });
  const attached = async () =>
    (await me.api(() => chrome.debugger.getTargets())).filter(
      ({ url, attached }) => attached && url.startsWith(site.url),
    );
  assert.equal((await attached()).length, 1);

  await me.popup.press("Stop all");

  await eventually(async () => assert.deepEqual(await attached(), []));
  await assert.rejects(run("snapshot"), { code: "not-permitted", message: /The person stopped Tiller/ });
  await assert.rejects(run("open", { url: site.url }), REFUSED);
  await me.popup.press("Resume");
  assert.match(await eventually(() => say("snapshot")), /h1 "Draft"/);
});

test("when the person cancels debugging, Tiller stays detached and says so", { skip: NO_XDOTOOL }, async (t) => {
  const site = await serve(t, { "/": "<h1>Draft</h1>" });
  person.grant(may("ada"));
  const { run } = person.agent(t, "ada");
  await run("open", { url: site.url });
  const { left, top, width } = await me.api(() => chrome.windows.getCurrent());

  await eventually(async () => {
    // The cross at the end of the browser's debugging bar, once that has slid in.
    const click = ["mousemove", left + width - 31, top + 114, "click", 1].map(String);
    spawnSync("xdotool", click, { env: { ...process.env, DISPLAY: person.display } });
    assert.match(await me.popup.text(), /You cancelled debugging/);
  });

  await assert.rejects(run("snapshot"), { code: "not-permitted", message: /The person cancelled debugging/ });
  await assert.rejects(run("open", { url: site.url }), REFUSED);
  await me.popup.press("Resume");
  await me.popup.shows(/^Connected/m);
});
