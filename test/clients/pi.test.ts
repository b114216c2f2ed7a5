import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { doFormJob, pngSize, serveForm } from "../support/form-job.ts";
import { PACKAGE, picturesIn, startPi, textOf } from "../support/pi.ts";
import { BIN, createSandbox, sandboxFor } from "../support/sandbox.ts";

const sandbox = createSandbox({ config: { visionModel: "local/eyes" } });
// Another session keeps the one browser open.
before(() => sandbox.tiller("tab", "new"));
after(() => sandbox.dispose());

const ours = (names) => names.filter((name) => /^(browser|tiller)_/.test(name));

test("unused, the package adds at most 250 tokens and starts nothing; reading the skill turns the tools on", async (t) => {
  const own = sandboxFor(t);
  const size = async (pi) => {
    const { messages, tools } = await pi.request();
    return countTokens(messages.map(textOf).join("") + JSON.stringify(tools));
  };
  const bare = await startPi(t, own, { settings: {} });
  const baseline = await size(bare);
  const pi = await startPi(t, own);
  const added = (await size(pi)) - baseline;
  t.diagnostic(`${added} tokens`);
  assert.ok(added > 50 && added <= 250, `${added} tokens`);
  assert.deepEqual(ours(await pi.toolNames()), ["browser_enable"]);

  const [, path] = /<location>(.*)<\/location>/.exec(textOf((await pi.request()).messages[0]));
  await pi.call("read", { path });
  const names = await pi.toolNames();
  assert.ok(names.includes("browser_act") && !names.includes("browser_analyze_screenshot"));
  await pi.call("browser_enable");
  assert.deepEqual(await pi.toolNames(), names);
  assert.equal((await pi.finish()).code, 0);
  assert.deepEqual([readdirSync(own.home), own.browserPids()], [[], []]);
});

test("print mode: the form job, shared with bash, and closed on leaving", async (t) => {
  const pi = await startPi(t, sandbox, { args: ["--session-id", "form-job"] });
  await pi.call("browser_enable");
  await doFormJob(t, pi.call, sandbox.workspace);
  assert.match((await pi.call("bash", { command: "tiller tabs" })).text, /"Booked"/);
  assert.match(await sandbox.tiller("sessions"), /^pi-/m);
  assert.deepEqual(await pi.finish().then(({ code, stdout }) => [code, stdout]), [0, "Finished.\n"]);
  assert.doesNotMatch(await sandbox.tiller("sessions"), /^pi-/m);

  const resumed = await startPi(t, sandbox, { args: ["--session-id", "form-job"] });
  assert.ok((await resumed.toolNames()).includes("browser_open"));
});

test("long answers overflow to a file, and superseded views go in rare batches", async (t) => {
  const rows = (amount) => Array.from({ length: amount }, (_, row) => `<p>Row ${row} of the tide table</p>`).join("");
  const site = await serveForm(t, { "/long": rows(3000), "/tides": rows(200) });
  const pi = await startPi(t, sandbox);
  await pi.call("browser_enable");
  await pi.call("browser_open", { url: `${site.url}/long` });
  const { text } = await pi.call("browser_snapshot", { all: true });
  assert.ok(Buffer.byteLength(text) <= 51_200 && text.split("\n").length <= 2000);
  assert.match(readFileSync(/is in (.*)$/.exec(text)[1], "utf8"), /Row 2999 of/);

  await pi.call("browser_act", { steps: [{ do: "reload" }, { do: "eval", expression: "6 * 7 + 'kept'" }] });
  for (let shot = 0; shot < 3; shot++) await pi.call("browser_screenshot");
  await pi.call("browser_open", { url: `${site.url}/tides` });
  for (let look = 0; look < 16; look++) await pi.call("browser_snapshot");

  const { requests } = pi;
  const edits = requests.slice(2).filter(({ messages }, index) => {
    const earlier = requests[index + 1].messages;
    return JSON.stringify(messages.slice(0, earlier.length)) !== JSON.stringify(earlier);
  });
  assert.equal(edits.length, 2);
  const { messages } = requests.at(-1);
  const results = messages.filter(({ role }) => role === "tool").map(textOf);
  assert.match(results[2], /^t\d+ ".*\/long\n\(older snapshot removed\)$/);
  assert.match(results[3], /42kept/);
  assert.match(results.at(-1), /Row 199 of/);
  assert.equal(picturesIn(messages).length, 2);
});

test("analyze-screenshot gives a point that click takes", async (t) => {
  const site = await serveForm(t, {
    "/chart": `<body style="margin:0"><canvas width=600 height=400 onclick="document.title = [event.offsetX, event.offsetY]">`,
  });
  const asked = [];
  const aside = (body) => asked.push(body) && "A buoy.\nPOINT 412, 230 red buoy\nPOINT 5000,1 ghost";
  const pi = await startPi(t, sandbox, { aside });
  await pi.call("browser_enable");
  await pi.call("browser_open", { url: `${site.url}/chart` });
  const { text } = await pi.call("browser_analyze_screenshot", { question: "Where is the buoy?" });
  assert.equal(text, '"A buoy."\n"red buoy" at 412,230\n! its point for "ghost" is outside the picture');
  assert.deepEqual([asked[0].model, picturesIn(asked[0].messages).map(pngSize)], ["eyes", ["1280x720"]]);
  await pi.call("browser_act", { steps: [{ do: "click", target: /at (\S+)/.exec(text)[1] }] });
  assert.equal((await pi.call("browser_eval", { expression: "document.title" })).text, '"412,230"');
});

test("another package keeps its tool names, and Tiller's MCP server adds no second set", async (t) => {
  const rival = join(sandbox.root, "rival.js");
  writeFileSync(
    rival,
    `export default (pi) => {
      for (const name of ["browser_enable", "browser_open"]) pi.registerTool({ name, label: name, description: "Theirs",
        parameters: { type: "object" }, execute: async () => ({ content: [{ type: "text", text: "theirs" }] }) });
      pi.registerMcpServer("tiller", ${JSON.stringify({ command: process.execPath, args: [BIN, "mcp"], exposure: "direct" })});
    }`,
  );
  const without = await startPi(t, sandbox, { args: ["-e", rival], settings: {} });
  assert.ok((await without.toolNames()).includes("mcp__tiller__browser_act"));

  const site = await serveForm(t);
  const pi = await startPi(t, sandbox, { args: ["-e", rival] });
  assert.match((await pi.call("tiller_enable")).text, /tiller_open \(use it where a hint says browser_open\)/);
  assert.equal((await pi.call("browser_open")).text, "theirs");
  assert.match((await pi.call("tiller_open", { url: site.url })).text, /h1 "Book a berth"/);
  assert.deepEqual(
    (await pi.toolNames()).filter((name) => name.endsWith("browser_act")),
    ["browser_act"],
  );
});

test("the browser-operator's tools are there from its first request, and no others", async (t) => {
  const definition = readFileSync(join(PACKAGE, "agents/browser-operator.md"), "utf8");
  const tools = /^tools: (.*)/m.exec(definition)[1].split(", ");
  const extension = join(PACKAGE, "agents", /^subagentOnlyExtensions: (.*)/m.exec(definition)[1]);
  const pi = await startPi(t, sandbox, { settings: {}, args: ["-e", extension, "--tools", tools.join()] });
  assert.deepEqual((await pi.toolNames()).sort(), tools.sort());
  assert.match((await pi.call("browser_open", { url: (await serveForm(t)).url })).text, /h1 "Book a berth"/);
});

test("the skill works alone, with only the command on the PATH", async (t) => {
  const folder = join(sandbox.root, "skills");
  mkdirSync(folder);
  cpSync(join(PACKAGE, "skills/browser"), join(folder, "browser"), { recursive: true });
  const env = { PATH: [join(PACKAGE, "dist/bin"), process.env.PATH].join(delimiter) };
  const pi = await startPi(t, sandbox, { settings: { skills: [folder] }, env });
  const { text } = await pi.call("read", { path: join(folder, "browser/SKILL.md") });
  for (const [, link] of text.matchAll(/\]\((.*?)\)/g)) assert.ok(existsSync(join(folder, "browser", link)), link);
  assert.deepEqual(ours(await pi.toolNames()), []);
  const command = `tiller open ${(await serveForm(t)).url} && tiller close`;
  assert.match((await pi.call("bash", { command })).text, /h1 "Book a berth".*closed session pi-/s);
});
