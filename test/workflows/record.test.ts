import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "../support/eventually.ts";
import { DID, project, SHOP, siteWith } from "./support.ts";

const { sandbox, call, cli, read, fileOf, record, person } = project();
const PASSWORD = "tr0ub4dor-and-3";
writeFileSync(join(sandbox.workspace, "invoice.txt"), "42");

const stepsOf = async (name: string) => (await call("workflow show", { name })).text.split("\n");

function assertNowhere(secret: string) {
  const folders = [join(sandbox.workspace, ".tiller"), join(sandbox.home, "recordings")];
  for (const entry of folders.flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true })))
    if (entry.isFile())
      assert.ok(!readFileSync(join(entry.parentPath, entry.name), "utf8").includes(secret), entry.name);
}

test("the agent's commands replay with other values, and its refs and its password are not kept", async (t) => {
  const site = await siteWith(t, SHOP);
  const { text: page } = await call("open", { url: site.url });
  await call("workflow record", { name: "agent" });
  await assert.rejects(call("workflow record", { name: "second" }), { message: "The recording agent is running." });
  await call("fill", { target: /"Email" (@e\d+)/.exec(page)[1], text: "ada@example.com" });
  await assert.rejects(call("click", { target: "text=Nothing", timeout: 0 }));
  await call("click", { target: "#pw" });
  await call("type", { text: `${PASSWORD}\n` });
  await call("eval", { expression: "document.title" });
  await call("select", { target: "#country", options: ["New Zealand"] });
  await call("click", { target: "text=Save" });
  await call("click", { target: "tr:nth-child(3) button" });
  await call("click", { target: "text=Clear" });
  await call("dialog", { answer: "dismiss" });
  assert.deepEqual((await call("workflow status")).data, {
    recording: true,
    interrupted: false,
    name: "agent",
    steps: 9,
  });
  const stopped = await call("workflow stop");

  assert.match(stopped.text, /parameters: email, country\n.*secret set.*agent-password/);
  assert.deepEqual(await stepsOf("agent"), [
    'email = "ada@example.com"',
    'country = "New Zealand"',
    `1. open "${site.url}/"`,
    '2. fill textbox "Email" "{{email}}"',
    '3. click textbox "Password"',
    '4. fill textbox "Password" submit secret "agent-password" → "/orders" "Orders"',
    '5. select combobox "Country" ["{{country}}"]',
    '6. click button "Save" → "Saved"',
    '7. click button "Ship" in "Cy"',
    '8. click button "Clear"',
    '9. dialog "dismiss"',
  ]);
  assertNowhere(PASSWORD);
  assert.doesNotMatch(readFileSync(fileOf("agent"), "utf8"), /@e\d/);

  site.take();
  await assert.rejects(call("workflow replay", { name: "agent" }), { message: /needs the secret agent-password/ });
  await call("secret set", { name: "agent-password", origin: site.url, value: "another-one" });
  await assert.rejects(call("workflow replay", { name: "agent", set: ["emial=x"] }), {
    message: /Did you mean.*email/,
  });
  const replayed = await cli(
    "workflow",
    "replay",
    "agent",
    "--set",
    "email=a=b,c@example.com",
    "--set",
    "country=France",
  );
  assert.equal(replayed.code, 0, replayed.stderr);
  assert.match(replayed.stdout, /^replayed agent: 9 steps\nt\d+ "Orders" \S+$/);
  assert.deepEqual(site.take(), ["sign in a=b,c@example.com another-one", "save  fr false", "ship Cy", "clear false"]);
});

test("what a person does by hand is replayed: in frames, shadow roots, dialogs and popups too", async (t) => {
  const site = await siteWith(t, SHOP);
  await call("open", { url: `${site.url}/help` });
  const tabAt = await person(t);
  const page = await tabAt(`${site.url}/help`);
  await call("workflow record", { name: "hand" });

  await page.goto(site.url);
  await page.click("#email");
  await page.keyboard.type("adx");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("a");
  await page.keyboard.press("Tab");
  await page.keyboard.type(PASSWORD);
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  await page.focus("#country");
  await page.keyboard.press("ArrowDown");
  await page.click("label:has(#gift)");
  // The agent lends a hand, and is not heard twice.
  await call("fill", { target: "#note", text: "Ring twice" });
  await page.click("button");
  await page.click("tr:nth-child(2) button");
  await page.click("#host >>> button");
  await (await page.waitForFrame(`${site.otherUrl}/frame`)).locator("button").click();
  page.once("dialog", (dialog) => dialog.accept());
  await page.click("::-p-text(Clear)");
  await (await page.$("[type=file]")).uploadFile(join(sandbox.workspace, "invoice.txt"));
  await page.click("a");
  const popup = await tabAt(`${site.url}/help`);
  await popup.locator("button").click();
  await call("workflow stop");
  await popup.close();

  const done = site.take();
  assert.equal(done.length, 8, done.join("\n"));
  assert.deepEqual((await stepsOf("hand")).slice(3), [
    `1. open "${site.url}/"`,
    '2. fill textbox "Email" "{{email}}"',
    '3. press "Tab"',
    '4. fill textbox "Password" submit secret "hand-password" → "/orders" "Orders"',
    '5. select combobox "Country" ["{{country}}"]',
    '6. check checkbox "Gift"',
    '7. fill textbox "Note" "{{note}}"',
    '8. click button "Save" → "Saved"',
    '9. click button "Ship" in "Bob \\"B\\""',
    '10. click button "Inner"',
    '11. click button "Pay"',
    '12. click button "Clear"',
    '13. dialog "accept"',
    '14. upload button "Invoice" ["invoice.txt"]',
    '15. click link "Help"',
    '16. click button "Thanks" in tab 2',
  ]);
  assertNowhere(PASSWORD);
  await call("secret set", { name: "hand-password", origin: site.url, value: PASSWORD });
  await call("workflow replay", { name: "hand" });
  assert.deepEqual(site.take(), done);
  await call("tab close");
});

test("scrolls, double clicks, drags, closed roots and buttons that show under the pointer are heard", async (t) => {
  const site = await siteWith(t, {
    "/": `${DID}<style>li button { display: none } li:hover button { display: inline }</style>
      <p ondblclick="did('double')">Rename me</p><div id="host" style="width: 60px"></div>
      <ul>${["Milk", "Eggs"].map((name) => `<li>${name} <button onclick="did('drop ${name}')">Drop</button>`).join("")}</ul>
      <p id="card" style="user-select: none" onpointerdown="window.held = true">Card</p>
      <p id="bin" onpointerup="if (window.held) did('binned'), arm()">Bin</p>
      <div id="list" style="height: 80px; overflow: auto" onscrollend="did('list', this.scrollTop)"><p style="height: 900px; margin: 0">Long</div>
      <script>function arm() {
        document.onclick = ({ target }) => target.matches("html") && did(document.body.className = "shut");
        onkeydown = (event) => event.preventDefault() ?? did(event.key);
      }
      host.attachShadow({ mode: "closed" }).innerHTML = '<button style="width: 60px" onclick="did(\\'closed\\')">Hid</button>'</script>`,
  });
  await call("open", { url: site.url });
  const page = await (await person(t))(`${site.url}/`);
  await call("workflow record", { name: "gestures" });
  // Neither is the page's business.
  await page.mouse.click(900, 650);
  await page.keyboard.press("F6");
  await page.click("p", { count: 2 });
  await page.click("#host");
  await page.hover("li:last-child");
  await page.click("li:last-child button");
  await page.hover("#card");
  await page.mouse.down();
  await page.hover("#bin");
  await page.mouse.up();
  await page.mouse.click(900, 650);
  await page.keyboard.press("F6");
  await page.hover("#list");
  await page.mouse.wheel({ deltaY: 120 });
  const expected = ["double", "closed", "drop Eggs", "binned", "shut", "F6", "list 120"];
  const seen: string[] = [];
  const hasSeenAll = () => eventually(() => assert.deepEqual(seen.push(...site.take()) && seen, expected), 15_000);
  await hasSeenAll();
  await call("workflow stop");

  seen.length = 0;
  const { text } = await call("workflow replay", { name: "gestures" });
  await hasSeenAll();
  assert.match(text, /"Drop" in "Eggs": found by hovering/);
  assert.equal(read("gestures").steps[2].target.name, "Hid");
});

test("every step of a replay passes through policy, and what a person does on another host is not recorded", async (t) => {
  const site = await siteWith(t, SHOP);
  await record("two-hosts", [
    { do: "open", url: `${site.url}/help` },
    { do: "open", url: `${site.otherUrl}/help` },
    { do: "click", target: "button" },
  ]);
  await call("open", { url: `${site.url}/orders` });
  const page = await (await person(t))(`${site.url}/orders`);
  site.take();
  const limited = sandbox.connect({ session: "test", mode: "fresh", agent: "limited" });
  t.after(() => limited.disconnect());
  await limited.call("grants set", { agent: "limited", tier: "act", hosts: ["127.0.0.1"], ownOnly: true });

  await limited.call("workflow record", { name: "limited" });
  await (await page.waitForFrame(`${site.otherUrl}/frame`)).locator("button").click();
  await page.click("tr button");
  await limited.call("workflow stop");
  assert.deepEqual(site.take(), ["frame", "ship Ada"]);
  assert.deepEqual((await stepsOf("limited")).slice(1), ['2. click button "Ship" in "Ada"']);

  await assert.rejects(limited.call("workflow replay", { name: "two-hosts" }), {
    code: "not-permitted",
    message: /step 2 of 3/,
  });
  assert.deepEqual(site.take(), []);
});

test("a recording outlives its session", async (t) => {
  await call("workflow record", { name: "closed" });
  await call("open", { url: (await siteWith(t, SHOP)).url });
  await call("close");
  await eventually(async () => assert.equal((await call("workflow status")).data.interrupted, true));
  assert.equal((await call("workflow stop")).data.steps, 1);
});

test("a recording outlives a killed daemon", async (t) => {
  const site = await siteWith(t, SHOP);
  await call("workflow record", { name: "crash" });
  await call("open", { url: site.url });
  await call("fill", { target: "#pw", text: PASSWORD });
  assertNowhere(PASSWORD);
  const pidFile = readdirSync(join(sandbox.home, "run")).find((file) => file.endsWith(".pid"));
  process.kill(sandbox.daemonPid(pidFile.slice(0, -".pid".length)), "SIGKILL");

  await eventually(async () =>
    assert.match((await cli("workflow", "status")).stdout, /^crash was cut short after 2 steps/),
  );
  assert.match((await cli("workflow", "record", "other")).stderr, /crash was cut short and is not saved yet/);
  assert.match((await cli("workflow", "stop")).stdout, /saved crash, 2 steps/);
  assert.equal(read("crash").steps[1].secret, "crash-password");
  assert.equal((await cli("workflow", "status")).stdout, "not recording");
});
