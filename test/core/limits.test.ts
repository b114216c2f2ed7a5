import assert from "node:assert/strict";
import { test } from "node:test";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { openPage } from "../support/page.ts";

const PATIENT = { timeout: 100_000 };

test("a frozen tab is said to be so, holds up no other, and can be left", async (t) => {
  const { say, run, site } = await openPage(
    t,
    '<button onclick="setTimeout(() => { for (;;); })">Spin</button>',
    { "/calm": "<p>Calm</p>" },
    { isolated: true },
  );

  assert.match(await say("click", { target: "button", timeout: 500 }), /still going: a script/);
  await assert.rejects(run("snapshot", { timeout: 0 }), { code: "timeout", message: /not answering/ });
  assert.match(await say("tab new", { url: `${site.otherUrl}/calm` }), /"Calm"/);
  assert.equal((await run("tabs")).length, 2);
  assert.match(await say("tab", { id: "t1", timeout: 0 }), /not answering/);
  assert.match(await say("open", { url: `${site.url}/calm` }), /"Calm"/);
});

test("a frozen frame is marked, and the page around it still works", async (t) => {
  const { say, evaluate } = await openPage(
    t,
    `<button onclick="this.textContent = 'Done'">Go</button><iframe title="Ad" src="{{other}}/ad"></iframe>`,
    {
      "/ad":
        "<p>Buy</p><script>onmessage = () => { top.postMessage(0, '*'); setTimeout(() => { for (;;); }) }</script>",
    },
    { isolated: true },
  );
  await evaluate(
    "new Promise((resolve) => { onmessage = () => setTimeout(resolve, 100); frames[0].postMessage(0, '*') })",
  );

  assert.match(await say("click", { target: "button" }), /\+ button "Done"/);
  assert.match(await say("snapshot"), /iframe "Ad" @e\d+ not-responding/);
});

test("a flood of console lines is bounded, and the answer says what was dropped", async (t) => {
  const { say } = await openPage(
    t,
    `<button onclick="for (let n = 0; n < 3000; n++) console.error('fault ' + n)">Flood</button>`,
  );

  const answer = await say("click", { target: "button", ...PATIENT });
  const log = await say("console");

  assert.ok(encode(answer).length < 100 && /2997 more errors/.test(answer), answer);
  assert.ok(encode(log).length < 4000 && /2000 .*dropped/.test(log) && log.includes("fault 2999"), log.slice(0, 300));
});

test("a page of 200,000 elements gets budgeted answers", async (t) => {
  const rows = Array.from(
    { length: 50_000 },
    (_, n) => `<div><b>${n}</b><i>row</i><a href="#${n}">open</a></div>`,
  ).join("");
  const { say, site } = await openPage(t, "", {
    "/big": `<button onclick="last.textContent = 'Changed'">Go</button>${rows}<p id="last">End</p>`,
  });

  const opened = await say("open", { url: `${site.url}/big`, ...PATIENT });

  assert.ok(encode(opened).length < 2500, opened);
  assert.equal(await say("click", { target: "button", ...PATIENT }), '- "End"\n+ "Changed"');
  assert.match(await say("find", { text: "49999", ...PATIENT }), /"49999row" link "open" @e\d+/);
});

test("2,000 levels are shown and clicked, and much deeper is refused by name", async (t) => {
  const { say, run, evaluate } = await openPage(
    t,
    `<body><script>function nest(levels) {
    let inner = Object.assign(document.createElement("button"), { textContent: "Deep", onclick: (e) => e.target.textContent = "Hit" });
    while (levels--) { const outer = document.createElement("div"); outer.append(inner); inner = outer }
    document.body.replaceChildren(inner) } nest(2000)</script>`,
  );

  assert.match(await say("click", { target: "text=Deep", ...PATIENT }), /\+ button "Hit"/);
  await assert.rejects(
    async () => {
      await evaluate("nest(2600)");
      await run("snapshot", PATIENT);
    },
    { code: "too-large", message: /over 2500 levels/ },
  );
});

test("a press that the page is too busy to confirm is not passed off as a click", async (t) => {
  const { say } = await openPage(
    t,
    "<button onpointerup=\"requestAnimationFrame(() => { for (const end = Date.now() + 4000; Date.now() < end; ); }); style.color = 'red'\">Go</button>",
  );
  assert.match(await say("click", { target: "button", timeout: 1500 }), /did not say in time whether the press landed/);
});
