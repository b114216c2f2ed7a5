import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "../support/page.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { person, refused, sharedSandbox } from "./support.ts";

const sandbox = sharedSandbox();
const pages = {
  "/": `<h1>Granted</h1><a href="{{other}}/private">Leave</a><input id="own">
    <iframe src="{{other}}/private" style="position: fixed; left: 300px; top: 200px"></iframe>
    <iframe srcdoc="<p>Inline</p>" sandbox></iframe>`,
  "/private": `<title>Payroll</title><body style="margin: 0" onmousedown="fetch('/touched')" onkeydown="fetch('/touched')">
    <input aria-label="Salary" style="width: 300px; height: 100px"><p>Payroll</p><script>console.error("Payroll")</script>`,
  "/file": (_, response) => response.writeHead(200, { "content-disposition": "attachment" }).end("Payroll"),
  "/away": ({ headers }, response) =>
    response.writeHead(302, { location: `http://${headers.host.replace("127.0.0.1", "localhost")}/private` }).end(),
};

test("the command line narrows a grant freely, and widens none without a person", async (t) => {
  const { cli, tiller, home } = sandboxFor(t);
  const codeOf = async (line: string) => (await cli(line.split(" "))).code;
  assert.equal(
    await tiller(
      "grants",
      "set",
      "bot",
      "--own-only",
      "--hosts",
      "https://Shop.test/a,b?c",
      "localhost:3000,*.docs.test",
    ),
    `"bot" now has act on shop.test, localhost:3000, *.docs.test (not in the person's own browser)`,
  );
  for (const wider of [
    "set bot --tier full --own-only",
    "set bot --hosts localhost --own-only",
    "set bot",
    "remove bot",
    "set new",
  ])
    assert.equal(await codeOf(`grants ${wider}`), 3, wider);
  assert.equal(await codeOf("grants set bot --tier full --yes"), 2);
  assert.equal(await codeOf("grants set bot --hosts file:///etc"), 2);
  await tiller("grants", "remove", "bot", "--hosts", "shop.test");
  await tiller("grants", "set", "bot", "--tier", "read", "--hosts", "api.docs.test");
  const { stdout } = await cli(["grants"], { env: { TILLER_AGENT: "bot" } });
  assert.equal(stdout, '"bot": read on api.docs.test\nyou are "bot", with read on api.docs.test');

  writeFileSync(join(home, "grants.json"), '\ufeff{"grants": [{"agent": "*", "tier": "read", "hosts": ["*"]},]}\r\n');
  const denied = await cli(["open", "localhost:1"]);
  assert.deepEqual(
    [denied.code, denied.stderr],
    [
      3,
      `open needs the act tier, and the agent "cli" has read on any host. A person can allow it, on those hosts only and in place of all others, by approving: tiller grants set cli --tier act --hosts localhost:1`,
    ],
  );
  writeFileSync(join(home, "grants.json"), '{"grants": [{"agent": "*", "tier": "reed", "hosts": []}]}');
  assert.match((await cli(["open", "localhost:1"])).stderr, /grants\.json: grants\.0\.tier/);
  writeFileSync(join(home, "grants.json"), "\n");
  assert.match((await cli(["open", "localhost:1"])).stderr, /grants\.json: It is empty\./);
});

test("a change holds from the next command, and the remedy of a refusal lifts it", async (t) => {
  const site = await serve(t, pages);
  const agent = sandbox.agent(t);
  await agent.grant("act", site.url);
  await agent.call("open", { url: site.url });
  const url = `${site.otherUrl}/private?direct`;
  const { remedy } = await agent.call("open", { url }).catch((error) => error);
  assert.deepEqual(site.saw("/private?direct"), []);
  await assert.rejects(agent.call(remedy.command, remedy.input, person("no")), refused(/did not agree/));
  await assert.rejects(agent.call("open", { url }), refused());
  await agent.call(remedy.command, remedy.input, person("once"));
  assert.match(await agent.say("open", { url }), /Payroll/);
  await agent.call("grants set", { agent: agent.name, tier: "read" });
  await assert.rejects(agent.call("reload"), refused(/needs the act tier/));
  await agent.call("grants remove", { agent: agent.name }, person("once"));
  await agent.call("reload");
});

test("a click, a redirect or a script that leaves the granted hosts gains nothing", async (t) => {
  const site = await serve(t, pages);
  const agent = sandbox.agent(t);
  await agent.grant("act", "127.0.0.1");
  await agent.call("open", { url: site.url });
  const as = ["--session", agent.name, "--mode", "fresh"];
  for (const leave of [
    ["click", 'link "Leave"', "--until", "Payroll"],
    ["open", `${site.url}/away`],
    ["eval", `location = "${site.otherUrl}/private"`],
    ["batch", "click text=Leave", "fill input 1"],
  ]) {
    const { code, stdout, stderr } = await sandbox.cli([...as, ...leave], { env: { TILLER_AGENT: agent.name } });
    assert.equal(code, 3, stdout + stderr);
    assert.match(stderr, /is on localhost:\d+, and the agent "agent\d+" has act on 127\.0\.0\.1/);
    assert.doesNotMatch(stdout + stderr + (await agent.say("tabs")), /Payroll|Salary/);
    await assert.rejects(agent.call("snapshot"), refused());
    await assert.rejects(agent.call("press", { key: "a" }), refused());
    const back = await agent.say("back");
    assert.match(back, /h1 "Granted"/);
    assert.doesNotMatch(back + (await agent.say("console", { all: true })), /Payroll|Salary/);
  }
  assert.deepEqual(site.saw("/touched"), []);

  await assert.rejects(agent.call("download", { target: `${site.url}/away` }));
  assert.doesNotMatch(
    JSON.stringify(await agent.call("read", { urls: [`${site.url}/away`] }).catch(String)),
    /Payroll/,
  );
  await agent.call("eval", { expression: `document.links[0].href = "${site.otherUrl}/file"` });
  assert.match(await agent.say("click", { target: "text=Leave" }), /! a download from localhost:\d+ is left out/);
});

test("a frame from another host is not shown and gets no input", async (t) => {
  const site = await serve(t, pages);
  const agent = sandbox.agent(t);
  const [, ref] = /textbox "Salary" (@e\d+)/.exec(await agent.say("open", { url: site.url }));
  await agent.grant("act", "127.0.0.1");

  const snapshot = await agent.say("snapshot");
  assert.match(snapshot, /! a frame from localhost:\d+ is left out/);
  assert.match(snapshot, /"Inline"/);
  assert.doesNotMatch((await agent.say("snapshot")) + (await agent.say("read")), /Payroll|Salary/);
  await assert.rejects(agent.call("get", { what: "value", target: ref }), refused(/frame is from localhost/));
  await assert.rejects(agent.call("fill", { target: ref, text: "1" }), refused());
  await assert.rejects(agent.call("click", { target: "350,250" }), refused());
  await assert.rejects(agent.call("mouse", { action: "down", point: "350,250" }), { ...refused(), inputSent: false });
  await agent.call("eval", { expression: "document.querySelector('iframe').focus()" });
  await assert.rejects(agent.call("type", { text: "1" }), refused());
  for (const [command, input] of [["screenshot"], ["save", { format: "pdf" }], ["save", { format: "mhtml" }]])
    await assert.rejects(agent.call(command, input), refused(/would include a frame from localhost/));
  await agent.call("fill", { target: "#own", text: "fine" });
  await agent.call("emulate", { device: "iPhone 15" });
  await assert.rejects(agent.call("click", { target: "iframe[src]" }), refused(/frame at that point/));
  await agent.call("emulate reset");
  assert.deepEqual(site.saw("/touched"), []);

  await agent.grant("act", "127.0.0.1", "localhost");
  await agent.call("click", { target: 'textbox "Salary"' });
  await eventually(() => site.saw("/touched").length > 0);
});

test("a network rule cannot run code as a host that is not granted", async (t) => {
  const site = await serve(t, pages);
  const agent = sandbox.agent(t);
  await agent.grant("full", "127.0.0.1");
  await agent.call("route", { pattern: `${site.otherUrl}/private`, body: "<script>fetch('/touched')</script>" });
  assert.match(await agent.say("open", { url: site.url }), /! a rule for a page or a script from localhost/);
  assert.deepEqual([site.saw("/private").length, site.saw("/touched").length], [1, 0]);
});

test("a network rule cannot open the responses of a host that is not granted", async (t) => {
  const site = await serve(t, { "/": "", "/salary.txt": "90000" });
  const agent = sandbox.agent(t);
  await agent.grant("full", "127.0.0.1");
  await agent.call("open", { url: site.url });
  await agent.call("route", { pattern: "salary", responseHeader: "Access-Control-Allow-Origin: *" });
  const expression = `fetch("${site.otherUrl}/salary.txt").then((response) => response.text(), () => "refused")`;
  assert.equal(await agent.run("eval", { expression }), "refused");

  await agent.grant("full", "127.0.0.1", "localhost");
  assert.equal(await agent.run("eval", { expression }), "90000");
});
