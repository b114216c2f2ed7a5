import assert from "node:assert/strict";
import { test } from "node:test";
import { startShop } from "../apps/shop.ts";
import { openPage, withoutRefs } from "../support/page.ts";

/** The same calls for both twins. */
async function examine(t, faulty: boolean) {
  const { url, stop } = await startShop({ faulty });
  t.after(stop);
  const { say, evaluate } = await openPage(t, "<h1>Start</h1>");
  const ask = async (command: string, input?: object) => withoutRefs(await say(command, input));
  await say("emulate", { viewport: "375x700" });
  await say("open", { url, until: faulty ? "No offer today" : "Rope at half price", timeout: 60_000 });
  await evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
  const vitals = await ask("vitals");
  await say("click", { target: 'button "Pay"' });
  const answers = {
    vitals,
    triage: await ask("triage"),
    audit: await ask("audit"),
    css: await ask("css", { target: ".stock" }),
  };
  const requote = () => say("click", { target: 'button "Requote"' });
  await requote();
  await say("heap");
  await requote();
  await requote();
  return { ...answers, heap: await ask("heap", { growth: true }) };
}

test("each fault planted in a Vite and React app is named with its source or element", async (t) => {
  const { triage, vitals, audit, css, heap } = await examine(t, true);

  assert.match(triage, /TypeError.*'percent'\)" at \/src\/Cart\.tsx:14:\d+ in totalOf/);
  assert.match(triage, /GET \S+\/offer CORS .*no Access-Control-Allow-Origin header/);
  assert.match(triage, /overflow paragraph .*"p\.stock" by 533px/);
  assert.match(css, /"width: 900px" in "\.stock" \S*src\/shop\.css:12/);
  assert.match(vitals, /CLS 0\.[1-9]\d* \S+: .*"p\.stock" moved \d+px.*pushed by .*"p\.offer"/);
  assert.match(heap, /"Quote" \+2000 .* from \/src\/Cart\.tsx:7:1 held by "variable recentQuotes → Array\[\]"/);
  assert.match(audit, /^critical label: .*\n textbox .*"input#coupon"$/);
});

test("its healthy twin has none reported", async (t) => {
  const { triage, vitals, audit, heap } = await examine(t, false);

  assert.equal(triage, "no errors, failed requests or layout faults");
  assert.match(vitals, /^CLS 0 good$/m);
  assert.equal(audit, "no findings");
  assert.match(heap, /no class has grown notably$/m);
});
