// What an agent with no grant may do to an application on this machine, and what it is told elsewhere.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../support/site.ts";
import { sharedSandbox } from "./support.ts";

const sandbox = sharedSandbox();
const PERSISTENT = { mode: "persistent" };

/** Gives the grant that the call's refusal names. */
async function remedyOf(call: Promise<unknown>): Promise<string> {
  const { code, remedy } = await call.then(
    () => assert.fail("it was allowed"),
    (error) => error,
  );
  assert.equal(code, "not-permitted");
  return `${remedy.input.tier} on ${remedy.input.hosts}`;
}

test("storage, request and http-auth need no approval on loopback, and cookies still do", async (t) => {
  const site = await serve(t, {
    "/": '<script>localStorage.theme = "dark"; document.cookie = "sid=1"</script>',
    "/staff": ({ headers }, response) =>
      response
        .writeHead(headers.authorization ? 200 : 401, { "www-authenticate": "Basic", "content-type": "text/html" })
        .end("Staff"),
  });
  const agent = sandbox.agent(t, PERSISTENT);
  await agent.call("open", { url: site.url });
  await agent.call("storage set", { area: "local", key: "size", value: "large" });
  assert.match(await agent.say("storage"), /"theme" = "dark"/);
  await agent.call("http-auth", { origin: site.url, username: "ada", password: "Long-k9x2-word" });
  assert.equal((await agent.run("request", { url: `${site.url}/staff` })).status, 200);
  assert.equal(site.saw("/staff")[0].headers.cookie, "sid=1");
  assert.equal(await remedyOf(agent.call("cookies clear")), `full on 127.0.0.1:${site.port}`);
});

test("elsewhere only http-auth is free, and a refusal names the one site", async (t) => {
  const agent = sandbox.agent(t, PERSISTENT);
  await agent.call("open", { url: "about:blank" });
  await agent.call("route", { pattern: "http://shop.test/*", body: "<h1>Shop</h1>" });
  await agent.call("open", { url: "http://shop.test/" });
  await agent.call("http-auth", { origin: "http://shop.test", username: "ada", password: "Long-k9x2-word" });
  assert.equal(await remedyOf(agent.call("storage")), "full on shop.test");
  assert.equal(
    await remedyOf(agent.call("request", { url: "http://localhost.shop.test/" })),
    "full on localhost.shop.test",
  );

  await agent.grant("full", "shop.test");
  assert.match(await agent.say("storage"), /no keys/);
});

test("a grant holds on loopback too, and its refusals keep the hosts that it names", async (t) => {
  const site = await serve(t, { "/": "Home" });
  const host = `127.0.0.1:${site.port}`;
  const agent = sandbox.agent(t, PERSISTENT);
  await agent.grant("act", host, "shop.test");
  await agent.call("open", { url: site.url });
  await agent.call("http-auth", { origin: site.url, username: "ada", password: "Long-k9x2-word" });
  assert.equal(await remedyOf(agent.call("storage")), `full on ${host},shop.test`);
  const elsewhere = { origin: "http://bank.test", username: "ada", password: "Long-k9x2-word" };
  assert.equal(await remedyOf(agent.call("http-auth", elsewhere)), `act on ${host},shop.test,bank.test`);
});
