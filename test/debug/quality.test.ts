import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Heap } from "../../src/debug/quality/heap.ts";
import { eventually, openPage, withoutRefs } from "../support/page.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";

test("audit covers frames and metadata, and its refs can be acted on", async (t) => {
  const { say, evaluate } = await openPage(
    t,
    `<main><h1>One</h1><h1>Two</h1><h4>Deep</h4><p style="color: #bbb">Faint</p><iframe title="Form" src="{{other}}/form"></iframe></main>`,
    { "/form": `<button onclick="this.textContent = 'Done'" style="width: 30px; height: 30px"></button>` },
  );
  await eventually(async () => (await say("snapshot")).includes("button"));
  const before = await evaluate("[document.documentElement.outerHTML, typeof axe]");

  const report = await say("audit");
  assert.deepEqual([...report.matchAll(/^\w+ ([\w-]+):/gm)].map(([, rule]) => rule).sort(), [
    "button-name",
    "color-contrast",
    "document-title",
    "heading-order",
    "html-has-lang",
    "meta-description",
    "one-h1",
    "viewport-missing",
  ]);
  assert.match(report, /"Faint" @e\d+: #bbbbbb on #ffffff is 1\.9\d:1, and needs 4\.5:1/);
  assert.deepEqual(await evaluate("[document.documentElement.outerHTML, typeof axe]"), before);
  assert.match(await say("click", { target: /^critical button-name.*\n button (@e\d+)/.exec(report)[1] }), /Done/);
});

test("a slow handler is named by vitals and by a trace, which holds no credentials", async (t) => {
  const { say, run, tiller } = await openPage(t, `<h1>Report</h1><button>Sum</button><script src="/sum.js"></script>`, {
    "/sum.js": `document.querySelector("button").onclick = function sum() { crunch(); fetch("/?token=url-4c5d6e7f") };
function crunch() { for (const end = Date.now() + 400; Date.now() < end; ); }`,
  });
  await assert.rejects(tiller.call("trace stop"), { code: "usage" });
  await say("trace start");
  await assert.rejects(tiller.call("trace start"), { code: "usage" });
  await say("click", { target: 'button "Sum"' });

  const { path, longest } = await run("trace stop");
  const task = longest.find(({ trigger }) => trigger === "click event");
  assert.ok(task.milliseconds >= 390);
  assert.deepEqual([task.hottest.name, task.hottest.line], ["crunch", 2]);
  const text = readFileSync(path, "utf8");
  assert.ok(JSON.parse(text).traceEvents.some(({ name }) => name === "TracingStartedInBrowser"));
  assert.match(text, /token=\*\*\*/);
  assert.doesNotMatch(text, /url-4c5d/);

  await eventually(async () => (await say("vitals")).includes("sum.js"));
  const vitals = withoutRefs(await say("vitals"));
  assert.match(
    vitals,
    /^INP \d+ ms (needs-improvement|poor): button "Sum" @; \d+ ms in "sum" of \/sum\.js; .*handlers \d+ ms/m,
  );
  assert.match(vitals, /^LCP \d+ ms \S+: h1 "Report" @/m);
  assert.match(vitals, /^FCP \d+ ms.*\nTTFB \d+ ms/m);
});

test("what the engine holds only while it compiles is not counted as the page's", () => {
  const strings = ["", "(Global handles)", "(Handle scope)", "the page's text", "a script's source"];
  const node = (type: number, name: number, size: number, edges: number) => [type, name, name, size, edges];
  const edgeTo = (index: number) => [0, 0, index * 5];
  const meta = {
    node_fields: ["type", "name", "id", "self_size", "edge_count"],
    node_types: [["synthetic", "string"]],
    edge_fields: ["type", "name_or_index", "to_node"],
    edge_types: [["element"]],
  };
  const nodes = [node(0, 0, 0, 2), node(0, 1, 0, 1), node(0, 2, 0, 2), node(1, 3, 40, 0), node(1, 4, 9000, 0)].flat();
  const edges = [1, 2, 3, 3, 4].flatMap(edgeTo);
  const { classes } = new Heap({ snapshot: { meta }, nodes, edges, strings, locations: [] });
  assert.deepEqual([...classes], [["(string)", { count: 1, bytes: 40 }]]);
});

test("heap finds detached elements, masks secrets, and loads a URL without the session's cookies", async (t) => {
  const { say, run, evaluate, site, tiller } = await openPage(
    t,
    `<input type="password" aria-label="Password"><script>document.cookie = "sid=1"; window.kept = []</script>`,
  );
  await assert.rejects(tiller.call("heap", { growth: true }), { code: "usage" });
  await say("fill", { target: "input", text: "pw-31aa41bb59" });
  await say("heap");
  await evaluate(
    `kept.push(document.querySelector("input").value); for (let n = 0; n < 50; n++) kept.push(document.createElement("table")); 0`,
  );

  const { path, classes } = await run("heap", { growth: true });
  const tables = classes.find(({ name }) => name === "Detached <table>");
  assert.equal(tables?.count, 50, JSON.stringify(classes));
  assert.match(tables.heldBy, /Window\.kept → Array\[\]/);
  const { snapshot, nodes, strings } = JSON.parse(readFileSync(path, "utf8"));
  assert.equal(nodes.length, snapshot.node_count * snapshot.meta.node_fields.length);
  assert.ok(!strings.join().includes("pw-31aa"));

  assert.match(await say("heap", { url: `${site.url}/?alone` }), /\.heapsnapshot\n.* in objects\n "/);
  assert.equal(site.saw("/?alone")[0].headers.cookie, undefined);
});

test("lighthouse says how to get it, and webmcp how to switch it on", async (t) => {
  const { cli, say } = await openPage(t, "<h1>Plain</h1>");
  const { code, stderr } = await cli(["lighthouse"]);
  assert.equal(code, 1);
  assert.match(stderr, /not installed.*tiller install lighthouse/);
  assert.match(await say("webmcp list").catch(({ remedy }) => remedy.goal), /^no tools$|--enable-features=WebMCP/);
});

test("a page's WebMCP tools are listed and called", async (t) => {
  const { url } = await serve(t, {
    "/": `<h1>List</h1><script>(document.modelContext ?? navigator.modelContext).registerTool({
      name: "add", description: "Adds an item", inputSchema: { type: "object", properties: { text: { type: "string" } } },
      execute({ text }) { if (!text) throw new Error("no text"); document.body.append(text); return { added: text } } })</script>`,
  });
  const { tiller, cli } = sandboxFor(t, { config: { chromeArgs: ["--enable-features=WebMCP"] } });
  await tiller("open", url);
  if ((await tiller("eval", "'modelContext' in document || 'modelContext' in navigator")) !== "true")
    return t.skip("this browser has no WebMCP");

  assert.match(await tiller("webmcp", "list"), /^"add" "Adds an item"\n input .*"text"/);
  assert.match(await tiller("webmcp", "call", "add", '{"text":"Rope"}'), /^result .*added.*Rope.*\n\+ "Rope"$/);
  assert.match((await cli(["webmcp", "call", "add"])).stderr, /The tool failed: .*no text/);
  assert.match((await cli(["webmcp", "call", "ad"])).stderr, /no tool "ad"/);
  assert.equal((await cli(["webmcp", "call", "add", "{text"])).code, 2);
});

test("no browser is started outside the URL cage", async (t) => {
  const site = await serve(t, { "/": "<h1>Inside</h1>" });
  const { cli } = sandboxFor(t, { config: { allowedUrlPattern: [`${site.url}/*`] } });

  for (const command of ["heap", "lighthouse"]) {
    const { code, stderr } = await cli([command, site.url]);
    assert.equal(code, 3);
    assert.match(stderr, /browser of its own/);
  }
  assert.equal(site.requests.length, 0);
});
