import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { serve } from "../../support/site.ts";
import { may, me, person, REFUSED } from "./shared.ts";

test("with no grant an agent reads the tab on screen, and learns nothing of any other", async (t) => {
  const site = await serve(t, {
    "/": "<title>Recipes</title><h1>Soup</h1><button>Like</button>",
    "/bank": "<title>Savings</title><h1>Balance</h1>",
  });
  const bank = await me.openTab(`${site.otherUrl}/bank`);
  await me.openTab(site.url);
  person.grant(may("another", "act", ["localhost"]));
  const { say, run } = person.agent(t, "guest");

  assert.match(await say("snapshot"), /"Recipes".*\nh1 "Soup"/);
  assert.ok(existsSync((await run("screenshot")).path));
  const listed = await run("tabs");
  assert.deepEqual(
    listed.map(({ title }) => title),
    ["Recipes"],
  );
  const told = [await say("tabs"), await say("windows")];
  for (const id of ["t1", "t2", "t3", "t4"].filter((id) => id !== listed[0].tab))
    told.push(await run("tab", { id }).then(assert.fail, JSON.stringify));
  assert.doesNotMatch(told.join(), /Savings|bank|localhost/);
  await assert.rejects(run("click", { target: 'button "Like"' }), REFUSED);
  await assert.rejects(run("open", { url: site.url }), REFUSED);
  await assert.rejects(run("read", { urls: [`${site.otherUrl}/bank`] }), REFUSED);

  await me.api((id) => chrome.tabs.update(id, { active: true }), bank);
  const followed = await say("snapshot");
  assert.match(followed, /h1 "Balance"/);
  assert.doesNotMatch(followed, /Soup/);
});

test("text answers leave out what the person typed, and show what the agent wrote", async (t) => {
  const site = await serve(t, {
    "/": `<main><h1>Mail</h1><form><label>Subject <input id=a oninput="this.setAttribute('value', this.value)"></label>
      <textarea id=b aria-label=Body></textarea><div id=c contenteditable role=textbox aria-label=Draft></div></form>
      <table><tr><th>Note<tr><td><input id=d aria-label=Note></table><iframe src="{{other}}/frame"></iframe></main>`,
    "/frame": "<input aria-label=Framed><script>document.querySelector('input').value = 'private-frame'</script>",
  });
  await me.openTab(site.url);
  const page = await me.pageAt(`${site.url}/`);
  for (const id of "abcd") {
    await page.run((id) => document.getElementById(id).focus(), id);
    await page.session.send("Input.insertText", { text: `private-${id}` });
  }
  const { say, run } = person.agent(t, "reader");

  const answers = [];
  for (const [command, input] of [
    ["snapshot", { all: true }],
    ["read", {}],
    ["forms", {}],
    ["table", {}],
    ["find", { text: "Draft" }],
    ["get", { what: "attr", target: "#a", attr: "value" }],
    ...["main", "#a", "#b", "#c"].flatMap((target) =>
      ["text", "html", "value"].map((what) => ["get", { what, target }]),
    ),
  ])
    answers.push(await say(command, input));
  assert.doesNotMatch(answers.join("\n"), /private/);
  assert.match(answers[0], /textbox "Subject" @e\d+ = "\*\*\*".*textbox "Framed" @e\d+ = "\*\*\*"/s);
  assert.deepEqual(await page.run(() => [a.value, c.textContent]), ["private-a", "private-c"]);

  person.grant(may("reader"));
  await run("fill", { target: "#a", text: "Lunch" });
  await run("fill", { target: "#c", text: "At noon" });
  const written = await say("snapshot");
  assert.match(written, /"Subject" @e\d+ = "Lunch".*"At noon"/s);
  assert.doesNotMatch(written, /private/);
});
