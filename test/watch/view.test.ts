import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { WebSocket } from "ws";
import { refused, sharedSandbox } from "../access/support.ts";
import { eventually } from "../support/eventually.ts";
import { serve } from "../support/site.ts";
import { startView, visit } from "./support.ts";

const sandbox = sharedSandbox();
const at = (top: number) => `style="position: fixed; left: 100px; top: ${top}px; width: 300px; height: 50px"`;

/** An agent on that page, and a person who is looking at its session. */
async function watched(t, html: string, pages = {}) {
  const [site, agent] = [await serve(t, { "/": html, ...pages }), sandbox.agent(t)];
  await agent.call("open", { url: site.url });
  const { link } = await startView(sandbox);
  const person = await visit(t, sandbox, link);
  await person.page.locator(`.session ::-p-text(${agent.name})`).click();
  await person.page.waitForSelector("#picture[src]");
  return { site, agent, person, link };
}

test("it shows the picture, tabs, commands and errors as they happen, and page text stays text", async (t) => {
  const markup = "<img src=x id=injected>";
  const { agent, person, site } = await watched(
    t,
    `<title>${markup}</title><body style="background: #00f"><input type="password"><script>console.error("${markup}"); fetch("/missing")</script>`,
    { "/green": `<title>Second</title><body style="background: #0f0">` },
  );
  const showsColour = (channel: number) =>
    person.page.waitForFunction(
      (index) => {
        const canvas = new OffscreenCanvas(1, 1).getContext("2d");
        canvas.drawImage(document.querySelector("#picture"), 600, 400, 1, 1, 0, 0, 1, 1);
        return canvas
          .getImageData(0, 0, 1, 1)
          .data.slice(0, 3)
          .every((value, at) => value > 128 === (at === index));
      },
      {},
      channel,
    );
  await showsColour(2);
  await person.sees("#tabs", /<img src=x id=injected>/);
  await person.sees("#errors", /<img src=x id=injected>.*GET \/missing 404/);
  await agent.call("fill", { target: "input", text: "agent-Pw71-typed" });
  await assert.rejects(agent.call("click", { target: "#absent", timeout: 1 }));
  await person.sees("#commands", /open.*fillinput.*click#absent.*Nothing matches/s);
  assert.doesNotMatch(await person.textOf("body"), /Pw71/);
  assert.equal(await person.page.$("#injected"), null);

  await agent.call("tab new", { url: `${site.otherUrl}/green` });
  await showsColour(1);
  await person.page.locator(".tab ::-p-text(t1)").click();
  await showsColour(2);
  assert.match(await agent.say("tabs"), /"Second".* current/);
});

test("a person signs in while the agent waits, and their password stays theirs", async (t) => {
  const { agent, person, site } = await watched(
    t,
    `<iframe src="{{other}}/form" style="position: fixed; inset: 0; border: 0; width: 100%; height: 100%"></iframe>`,
    {
      "/form": `<form onsubmit="fetch('/in?' + btoa(user.value + ':' + word.value)); said.textContent = 'Got ' + word.value; word.value = ''; return false">
      <input id="user" ${at(100)}><input id="word" type="password" ${at(200)}><button hidden></button></form><p id="said"></p>
      <button ${at(300)} onclick="said.append(confirm('Stay signed in?') ? ' and stays' : '')">Stay</button>`,
    },
  );
  await person.clickAt(200, 325);
  await person.press("Take over");
  await person.sees("#control", /Hand back/);
  await assert.rejects(agent.call("snapshot", { timeout: 50 }), {
    message: /A person has taken over/,
    inputSent: false,
  });
  const waiting = agent.say("snapshot");

  await person.clickAt(200, 125);
  await person.page.keyboard.type("Adx");
  await person.page.keyboard.press("Backspace");
  await person.page.keyboard.sendCharacter("ä");
  await person.page.keyboard.press("Tab");
  await person.clickAt(200, 225);
  await person.page.keyboard.type("Tern-42!\n");
  await eventually(() => assert.equal(atob(site.saw("/in")[0].url.slice(4)), "Adä:Tern-42!"), 20_000);
  await person.clickAt(200, 325);
  await person.sees("#page-dialog", /Stay signed in\?/);
  await person.press("OK");
  await person.press("Hand back");

  const answer = await waiting;
  assert.match(answer, /a person took over this session, and has handed it back/);
  assert.match(answer, /"Got \*\*\* and stays"/);
  assert.doesNotMatch(await agent.say("read"), /Tern-42/);

  await person.press("Take over");
  await person.sees("#control", /Hand back/);
  await person.page.close();
  assert.match(await agent.say("snapshot"), /handed it back/);
});

test("a password that a person goes back to shorten, and a code in six boxes, are in no log", async (t) => {
  const { agent, person, site } = await watched(
    t,
    `<form onsubmit="send(word.value); word.value = ''; return false">
      <input id="user" ${at(100)}><input id="word" type="password" ${at(200)}><button hidden></button></form>
    <p id="boxes" oninput="event.target.nextElementSibling?.focus(); if (code().length === 6) send(code()), this.remove()">
      <input maxlength="1" autocomplete="one-time-code" ${at(300)}>${'<input maxlength="1">'.repeat(5)}</p>
    <script>
      const code = () => [...boxes.children].map(({ value }) => value).join("");
      function send(said) {
        console.log("sending", said);
        fetch("/in", { method: "POST", body: JSON.stringify({ said }) });
      }
    </script>`,
  );
  await person.press("Take over");
  await person.sees("#control", /Hand back/);
  await person.clickAt(200, 225);
  await person.page.keyboard.type("Tern-by-42!x");
  await person.clickAt(200, 125);
  await person.clickAt(200, 225);
  for (const key of ["End", "Backspace", "Enter"] as const) await person.page.keyboard.press(key);
  await person.clickAt(200, 325);
  await person.page.keyboard.type("482913");
  await eventually(() => assert.equal(site.saw("/in").length, 2), 20_000);
  await person.press("Hand back");

  assert.match(await agent.say("console"), /^log "sending \*\*\*"\nlog "sending \*\*\*"$/m);
  const { entries } = JSON.parse(readFileSync((await agent.call("har")).data.path, "utf8")).log;
  const bodies = entries.flatMap(({ request }) => request.postData?.text ?? []);
  assert.deepEqual(bodies, ['{"said":"***"}', '{"said":"***"}']);
});

test("a running wait sees what the person does, and their steps go into a workflow", async (t) => {
  const { agent, person, site } = await watched(t, "<h1>Start</h1>", {
    "/next": `<body style="height: 300vh" onscroll="fetch('/scrolled')"><button ${at(100)} onclick="this.after('Welcome'); window.open('/popup')">In</button>`,
    "/popup": "<title>Popup</title>",
  });
  await agent.call("workflow record", { name: "by-hand" });
  const waiting = agent.say("wait", { text: "Welcome", timeout: 30_000 });
  await person.sees("#commands", /wait/);
  await person.press("Take over");
  await person.sees("#control", /Hand back/);
  await person.page.locator("#address").click({ count: 3 });
  await person.page.keyboard.type(`${site.url}/next\n`);
  await person.sees("#tabs", /next/);
  await person.page.hover("#picture");
  await eventually(async () => {
    await person.page.mouse.wheel({ deltaY: 20 });
    assert.ok(site.saw("/scrolled").length > 0);
  }, 20_000);
  await person.clickAt(200, 125);
  assert.match(await waiting, /a person has taken over/);
  await person.sees('.tab[aria-current="true"]', /Popup/);
  await person.press("Hand back");
  await agent.call("workflow stop");
  assert.match(await agent.say("workflow show", { name: "by-hand" }), /click.*"In"/);
});

for (const command of ["batch", "workflow replay"]) {
  test(`a running ${command} waits for the person before its next step, whatever that step is`, async (t) => {
    const { agent, person } = await watched(t, `<button ${at(100)} onclick="this.after('Welcome')">In</button>`);
    const heard = [];
    const steps = [{ do: "wait", text: "Welcome", timeout: 30_000 }, { do: "tab new" }];
    const folder = join(sandbox.workspace, ".tiller/workflows");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "patient.json"), JSON.stringify({ version: 1, steps }));
    const input = command === "batch" ? { steps } : { name: "patient" };
    const running = agent.say(command, input, { onProgress: (message) => heard.push(message) });
    await person.sees("#commands", /step 1 of 2/);
    await person.press("Take over");
    await person.sees("#control", /Hand back/);
    await person.clickAt(200, 125);
    await eventually(() => assert.match(heard.at(-1), /waiting for a person/), 20_000);
    assert.match(await sandbox.tiller("sessions"), new RegExp(`${agent.name} fresh 1 tab `));

    await person.press("Hand back");

    assert.match(await running, command === "batch" ? /\[2\] tab new.*handed it back/s : /replayed patient: 2 steps/);
    assert.equal((await agent.run("tabs")).length, 2);
  });
}

test("a note arrives with the ref of what was pointed at, and pointing clicks nothing", async (t) => {
  const { agent, person } = await watched(t, `<button ${at(100)} onclick="document.title += 'pressed'">Pay</button>`);
  await person.press("Point");
  await person.clickAt(200, 125);
  await person.sees("#note-target", /button "Pay"/);
  await person.page.keyboard.type('Too "wide"\n');
  await person.sees("#toast", /next answer/);
  const [, ref] = /^! the person watching left a note on button "Pay" (@e\d+) in t1: "Too \\"wide\\""$/m.exec(
    await agent.say("tabs"),
  );
  await agent.call("click", { target: ref });
  assert.equal(await agent.run("eval", { expression: "document.title" }), "pressed");
});

test("an approval that no client can ask goes to the view, where grants are edited too", async (t) => {
  const { agent, person } = await watched(t, "<input type=file>");
  const files = [sandbox.write("outside.txt", "x", sandbox.root)];
  const upload = () => agent.call("upload", { target: "input", files });
  const declined = assert.rejects(upload(), refused(/did not agree/));
  await person.sees("#approvals", /outside\.txt/);
  await person.press("Refuse");
  await declined;
  await person.sees("#approvals", /^$/);
  await Promise.all([upload(), person.press("Allow once")]);
  assert.equal(await agent.run("eval", { expression: "document.querySelector('input').files.length" }), 1);

  await person.press("Grants");
  await person.page.type("#grant-agent", agent.name);
  await person.page.select("#grant-tier", "read");
  await person.page.type("#grant-hosts", "*\n");
  await person.sees("#grant-list", /read on \*/);
  await assert.rejects(agent.call("reload"), refused(/act tier/));
  await person.press("Remove");
  await person.press("Allow once");
  await person.sees("#grant-list", /^$/);
  await agent.call("reload");
  await person.press("Done");

  const abandoned = assert.rejects(upload(), refused());
  await person.sees("#approvals", /outside\.txt/);
  await person.press("Close the view");
  await abandoned;
});

test("the link works once, only from its own origin, and reaches no answer and no file", async (t) => {
  const { code, stdout, stderr } = await sandbox.cli(["view"]);
  assert.deepEqual([code, stdout], [3, ""]);
  assert.match(stderr, /is for a person/);

  const { link, answer } = await startView(sandbox);
  const { origin, host, port, hash } = new URL(link);
  const [renamed] = await once(get(origin, { headers: { host: `localhost:${port}` } }), "response");
  assert.equal(renamed.resume().statusCode, 403);
  const [error] = await once(new WebSocket(`ws://${host}`, { origin: "http://localhost:3000" }), "error");
  assert.match(error.message, /403/);
  await (await visit(t, sandbox, origin)).sees("body", /has been used, or is not whole/);

  const person = await visit(t, sandbox, link);
  await person.sees("#sessions", /agent/);
  await person.page.reload();
  await person.sees("#sessions", /agent/);
  await (await visit(t, sandbox, link)).sees("body", /has been used/);

  const written = readdirSync(sandbox.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/scratch|profiles/.test(entry.parentPath))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  for (const text of [JSON.stringify(answer), ...written]) assert.ok(!text.includes(hash.slice(1)));
});

test("the view ends when a session comes to its page, with or without the link", async (t) => {
  const { agent, person, link } = await watched(t, "<input type=password>");
  await agent.call("fill", { target: "input", text: new URL(link).port });
  await agent.call("open", { url: new URL(link).origin });
  await person.sees("body", /closed to keep the agent from using it/);

  const unused = await startView(sandbox);
  await agent.call("open", { url: unused.link });
  await eventually(async () => assert.match(await agent.say("snapshot"), /closed to keep the agent/), 20_000);
});

test("daemon stop ends the view", async (t) => {
  const { person } = await watched(t, "<h1>Work</h1>");
  await sandbox.tiller("daemon", "stop");
  await person.sees("body", /Tiller was stopped/);
});
