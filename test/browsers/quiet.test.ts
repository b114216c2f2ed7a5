// What reaches a proxy: nothing that was meant for this machine, and nothing that nobody asked for.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listeningProxy } from "../support/proxy.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { expectSilence } from "./quiet.ts";

test("a browser asks for nothing by itself as it starts", (t) => expectSilence(t, {}, 2000));

test("Tiller's own requests to this machine go around the environment's proxy", async (t) => {
  const proxy = await listeningProxy(t);
  const json = (value: object) => (_, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
  const site = await serve(t, {
    "/": '<script>document.cookie = "sid=1"</script>',
    "/search": json({ results: [] }),
    "/json/version": ({ headers }, response) =>
      json({ webSocketDebuggerUrl: `ws://${headers.host}/socket` })(undefined, response),
  });
  const { cli, tiller, env } = sandboxFor(t);
  Object.assign(env, { HTTP_PROXY: proxy.url, NODE_USE_ENV_PROXY: "1", SEARXNG_URL: site.url });

  await tiller("open", site.url);
  for (const host of ["127.0.0.1", "localhost", "app.localhost"])
    await tiller("request", `http://${host}:${site.port}/api`);
  await cli(["search", "anything"]);
  await cli(["--session", "other", "attach", site.url]);

  assert.deepEqual(proxy.asked, []);
  assert.equal(site.saw("/api")[0].headers.cookie, "sid=1");
  assert.deepEqual(
    ["/api", "/search", "/json/version", "/socket"].map((path) => site.saw(path).length),
    [3, 1, 1, 1],
  );
  await cli(["--mode", "fresh", "--session", "far", "request", "http://shop.test/"]);
  assert.match(proxy.asked.join(), /shop\.test/);
});
