import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "../support/page.ts";
import { onFirefox } from "../support/sandbox.ts";

test("a message of over 100 MB is left out, and the tab goes on", { skip: onFirefox() }, async (t) => {
  const { run, say } = await openPage(t, "<p>Small</p>");
  await run("eval", { expression: 'console.log("x".repeat(1.1e8))', timeout: 60_000 });
  assert.match(await say("console"), /over 100 MB was left out/);
  await assert.rejects(run("eval", { expression: 'throw "x".repeat(1.1e8)', timeout: 60_000 }), { code: "too-large" });
});

test("each of 400 same-origin frames is read", async (t) => {
  const { say, site } = await openPage(t, "", {
    "/many": Array.from({ length: 400 }, (_, index) => `<iframe src="/frame?${index}" height="40"></iframe>`).join(""),
    "/frame": `<div id="item"></div><script>item.textContent = "Item " + location.search.slice(1);
      item.onclick = () => item.textContent = "Hit"</script>`,
  });
  const timeout = 180_000;
  await say("open", { url: `${site.url}/many`, timeout });
  await say("wait", { text: "Item 399", timeout });
  assert.equal((await say("snapshot", { all: true, timeout })).match(/clickable "Item \d+"/g)?.length, 400);
  assert.match(await say("click", { target: "text=Item 399", timeout }), /Hit/);
});
