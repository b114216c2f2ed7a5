// Signs in or out, kills every process of the browser a moment later, and sees what the next one remembers.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isRunning } from "../../src/base/processes.ts";
import { eventually } from "../support/eventually.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";

/** `after` is a time that the documentation promises, so the test waits for it and for no condition. */
export async function signInAndOutAcrossKills(
  t,
  { rounds = 1, firefox = false, after = 2000, unchecked = [] } = {},
): Promise<void> {
  const sandbox = sandboxFor(t, { firefox });
  const page = (cookies: string[], script: string) => (_, response) =>
    response.writeHead(200, { "content-type": "text/html", "set-cookie": cookies }).end(`<script>${script}</script>`);
  const site = await serve(t, {
    "/": "Home",
    "/in": page(
      ["kept=1; Max-Age=9999; HttpOnly", "session=1"],
      'localStorage.token = 1; document.cookie = "script=1; max-age=9999"',
    ),
    "/out": page(
      ["kept=; Max-Age=0", "session=; Max-Age=0"],
      'localStorage.clear(); document.cookie = "script=; max-age=0"',
    ),
  });
  const tiller = sandbox.connect();
  t.after(() => tiller.disconnect());

  async function rememberedAfter(path: string): Promise<string[]> {
    await tiller.call("open", { url: site.url + path, timeout: 60_000 });
    await sleep(after);
    const pid = sandbox.browserPids().at(-1);
    process.kill(-pid, "SIGKILL");
    await eventually(() => assert.ok(!isRunning(pid)));
    await eventually(() => tiller.call("open", { url: site.url, timeout: 60_000 }));
    const cookies = site.requests.findLast(({ url }) => url === "/").headers.cookie?.split("; ") ?? [];
    const stored = (await tiller.call("eval", { expression: "Object.keys(localStorage)" })).data;
    return checked([...cookies, ...stored]).sort();
  }

  const checked = (names: string[]): string[] => names.filter((name) => !unchecked.includes(name));
  const signedIn = checked(["kept=1", "script=1", "session=1", "token"]);
  for (let round = 1; round <= rounds; round++) {
    assert.deepEqual(await rememberedAfter("/in"), signedIn, `sign-in ${round}`);
    assert.deepEqual(await rememberedAfter("/out"), [], `sign-out ${round}`);
  }
}
