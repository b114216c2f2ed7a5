import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "../support/page.ts";

test("emulation reaches the page, its frames and the server, and reset undoes all of it", async (t) => {
  const { say, evaluate, site, tiller } = await openPage(
    t,
    `<meta name="viewport" content="width=device-width"><h1>Here</h1><iframe src="{{other}}/inner"></iframe>`,
    { "/inner": `<script>document.write(Intl.DateTimeFormat().resolvedOptions().timeZone)</script>` },
  );
  const state = `({
    screen: [innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0],
    iPhone: navigator.userAgent.includes("iPhone"),
    media: ["(prefers-color-scheme: dark)", "(prefers-reduced-motion)", "(prefers-contrast: more)", "print"].map((query) => matchMedia(query).matches),
    place: [navigator.language, (1234.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone],
    allowed: await Promise.all(["geolocation", "notifications"].map(async (name) => (await navigator.permissions.query({ name })).state === "granted")),
    online: navigator.onLine })`;
  const before = await evaluate(state);

  assert.match(await say("emulate", { device: "iphone 15" }), /^emulating iPhone 15 393x659\n[\s\S]*reload/);
  await say("emulate", { colorScheme: "dark", reducedMotion: true, contrast: "more", print: true, locale: "de-DE" });
  await say("emulate", { timezone: "Asia/Tokyo", geolocation: "48.86,2.35", permissions: "notifications", cpu: 2 });
  assert.match(await say("reload", { until: "Asia/Tokyo" }), /Asia\/Tokyo/);
  assert.match(site.requests.findLast(({ url }) => url === "/").headers["accept-language"], /^de-DE/);
  assert.equal(
    await evaluate("new Promise((done) => navigator.geolocation.getCurrentPosition((p) => done(p.coords.latitude)))"),
    48.86,
  );
  await say("emulate", { network: "slow-4g" });
  assert.equal(await evaluate(`const began = Date.now(); await fetch("/inner"); Date.now() - began > 500`), true);
  await say("emulate", { offline: true });
  assert.equal(await evaluate(`fetch("/inner").then(() => "loaded", () => "failed")`), "failed");
  assert.deepEqual(await evaluate(state), {
    screen: [393, 3, true],
    iPhone: true,
    media: [true, true, true, true],
    place: ["de-DE", "1.234,5", "Asia/Tokyo"],
    allowed: [true, true],
    online: false,
  });

  await say("emulate reset");
  await say("reload");
  assert.deepEqual(await evaluate(state), before);
  for (const input of [
    { device: "Nokia" },
    { viewport: "5x5" },
    { timezone: "Mars/Base" },
    { locale: "no such" },
    { geolocation: "91,0" },
    { permissions: "all" },
  ]) {
    await assert.rejects(tiller.call("emulate", input), { code: "usage" });
  }
  assert.equal(await say("emulate"), "emulating nothing");
});
