import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { listeningProxy } from "../support/proxy.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";

/** Signs in and downloads on loopback, and then listens for that long, since silence is no condition to wait for. */
export async function expectSilence(t, { firefox = false }, milliseconds: number): Promise<void> {
  const proxy = await listeningProxy(t);
  const { tiller, cli } = sandboxFor(t, { firefox, config: { proxy: { server: proxy.url } } });
  const site = await serve(t, {
    "/": '<form><input type="password" aria-label="Password"><button>Go</button></form><a href="/file">Get</a>',
    "/file": (_, response) =>
      response.writeHead(200, { "content-disposition": "attachment; filename=a.zip" }).end("PK"),
  });
  await tiller("open", site.url, "--timeout", "60000");
  await tiller("batch", "fill label=Password Long-k9x2-word", "click text=Go", "click text=Get");
  await sleep(milliseconds);
  assert.deepEqual(proxy.asked, []);

  await cli(["open", "http://shop.test/"]);
  assert.match(proxy.asked.join(), /shop\.test/, "the browser does use this proxy");
}
