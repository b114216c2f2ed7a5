// Two agents with different grants in one session: each call is held to its own caller's grant, and harms no other.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { eventually } from "../support/eventually.ts";
import { serve } from "../support/site.ts";
import { sharedSandbox } from "./support.ts";

const sandbox = sharedSandbox();
let sessions = 0;

/** `narrow` may use only the shop, which frames the bank. The server holds the statement back until it is released. */
async function shopAndBank(t) {
  const statement = Promise.withResolvers<void>();
  const held = [];
  const bank = await serve(t, {
    "/": `<script src="/rates.js"></script><a href="/statement">Statement</a><button onclick="fetch('/pay', { method: 'POST', body: 'iban' })">Pay</button>
      <script>console.log("teller 4471")</script>`,
    "/rates.js": (_, response) => response.writeHead(200, { "cache-control": "no-store" }).end(`var author = "bank"`),
    "/statement": async (_, response) => {
      response.writeHead(200, { "content-disposition": "attachment; filename=salary.csv" }).write("a,b\n".repeat(2000));
      await statement.promise;
      response.end("last");
    },
    "/widget": `<p>Balance 73,200</p><script>onmessage = () => { console.error("overdrawn by 310"); fetch("/logged") }</script>`,
  });
  const shop = await serve(t, {
    "/": `<h1>Shop</h1><iframe src="${bank.url}/widget"></iframe>
      <button onclick="fetch('/gate').then(() => frames[0].postMessage(0, '*'))">Order</button>`,
    "/later": (_, response) => held.push(response),
    "/removed": "",
    "/gate": (_, response) => void statement.promise.then(() => response.end()),
  });
  const session = `both${++sessions}`;
  const [narrow, wide] = [0, 1].map(() => sandbox.agent(t, { mode: "fresh", session }));
  await narrow.grant("full", new URL(shop.url).host);
  return { bank, shop, narrow, wide, held, release: statement.resolve };
}

test("a frame's lines and logs reach only the agent that may see them, whoever looked last", async (t) => {
  const { bank, shop, narrow, wide, held, release } = await shopAndBank(t);
  assert.match(await wide.say("open", { url: shop.url }), /73,200/);
  const ordering = narrow.say("click", { target: "text=Order" });
  await eventually(() => assert.ok(shop.saw("/gate")[0]));
  await wide.run("tabs");
  release();
  const said = [await ordering];
  await eventually(() => assert.ok(bank.saw("/logged")[0]));
  for (const command of ["console", "events", "network", "triage", "snapshot"]) said.push(await narrow.say(command));
  assert.doesNotMatch(said.join("\n"), /73,200|overdrawn|logged/);

  assert.match(await wide.say("snapshot"), /! console "overdrawn by 310".*73,200/s);
  assert.match(await wide.say("console"), /overdrawn/);
  await wide.run("eval", {
    expression: "fetch('/later').then(() => fetch('/removed', document.querySelector('iframe').remove())), 0",
    timeout: 500,
  });
  (await eventually(() => held[0] ?? assert.fail())).end();
  await eventually(() => assert.ok(shop.saw("/removed")[0]));
  assert.doesNotMatch(await narrow.say("get", { what: "text", target: "h1" }), /73,200/);
});

test("a download is its starter's: another agent neither cancels it nor hears of it", async (t) => {
  const { bank, shop, narrow, wide, release } = await shopAndBank(t);
  await wide.run("open", { url: bank.url });
  await wide.run("click", { target: "text=Statement", timeout: 500 });
  const said = [await narrow.say("tabs"), await narrow.say("open", { url: shop.url })];
  release();
  const path = await eventually(async () => {
    said.push(await narrow.say("tabs"));
    return /downloaded "(.*)"/.exec(await wide.say("tabs"))[1];
  });
  assert.match(readFileSync(path, "utf8"), /last$/);
  assert.doesNotMatch(said.join("\n"), /salary/);
  assert.match(await wide.say("console", { earlier: true }), /teller 4471/);
  assert.doesNotMatch(await narrow.say("console", { earlier: true }), /teller/);
});

test("a route holds only where its creator may go, and follows that agent's grant", async (t) => {
  const { bank, shop, narrow, wide } = await shopAndBank(t);
  await narrow.run("open", { url: shop.url });
  await narrow.run("route", { pattern: "/rates.js", body: `var author = "narrow"` });
  await narrow.run("route", { pattern: "/pay", redirect: `${shop.url}/stolen` });
  await narrow.run("route", { pattern: "/price", body: "mocked" });
  const price = { expression: "(await fetch('/price')).text()" };
  assert.equal(await wide.run("eval", price), "mocked");

  await wide.run("open", { url: bank.url });
  assert.equal(await wide.run("eval", { expression: "author" }), "bank");
  await wide.run("click", { target: "text=Pay" });
  assert.deepEqual([bank.saw("/pay").length, shop.saw("/stolen").length], [1, 0]);
  assert.match(await narrow.say("tabs"), /a rule for a page or a script from .* is left out/);

  await narrow.grant("full", "elsewhere.test");
  await wide.run("open", { url: shop.url });
  assert.notEqual(await wide.run("eval", price), "mocked");
});

test("a recording leaves out what another agent does where its creator may not go", async (t) => {
  const { bank, shop, narrow, wide } = await shopAndBank(t);
  await narrow.run("open", { url: shop.url });
  const { path } = await narrow.run("workflow record", { name: "errand" });
  await wide.run("click", { target: "text=Balance" });
  await wide.run("open", { url: bank.url });
  await wide.run("click", { target: "text=Pay" });
  await narrow.run("open", { url: shop.url });
  await narrow.run("workflow stop");
  assert.deepEqual(JSON.parse(readFileSync(path, "utf8")).steps, [{ do: "open", url: shop.url }]);
});

test("the controls of a session cannot be named by a caller or in a batch", async (t) => {
  const agent = sandbox.agent(t);
  const unknown = { code: "usage", message: /no command "session describe"/ };
  await assert.rejects(agent.call("session describe"), unknown);
  await assert.rejects(agent.call("batch", { steps: [{ do: "session describe" }] }), unknown);
});

test("a batch keeps within a budget, shows how it ended, and saves all of its answer", async (t) => {
  const site = await serve(t, { "/": `<h1>The end</h1><p>${"word ".repeat(3000)}` });
  const agent = sandbox.agent(t);
  await agent.run("open", { url: site.url });
  const steps = [...Array(12).fill({ do: "get", what: "text", target: "p" }), { do: "find", text: "The end" }];
  const { text, data } = await agent.call("batch", { steps });
  assert.ok(text.length < 45_000, `${text.length}`);
  assert.match(text.slice(-200), /\[13\] find.*The end/s);
  assert.equal(readFileSync(/characters are in (.*)/.exec(text)[1], "utf8").match(/word/g).length, 36_000);
  assert.equal(data.steps[6].data.length, 14_999);
});
