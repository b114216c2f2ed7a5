// Text and controls that a person sees plainly, though their markup hides them from a simple reading.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, openPage } from "../support/page.ts";

const PICTURE = { "/plan.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100"/>` };
const NOTES = `<script>var heard = []; const note = (word) => void heard.push(word)</script>`;

test("powers and formulas keep their meaning in every way of reading", async (t) => {
  const page = await openPage(
    t,
    `<p id="p">On the 1<sup>st</sup>, 10<sup>-3</sup> m<sup>2</sup> or 2<sup>n+1</sup> is
    <math><mn>2</mn><mfrac><mn>1</mn><mrow><mi>x</mi><mo>+</mo><msqrt><mi>y</mi></msqrt></mrow></mfrac></math></p>
    <p>So <span class="katex"><span style="position: absolute; clip: rect(1px, 1px, 1px, 1px)"><math><semantics><mi>q</mi>
    <annotation encoding="application/x-tex">\\frac{a}{b}</annotation></semantics></math></span><span aria-hidden="true">ba</span></span>`,
  );
  for (const [command, input] of [["snapshot"], ["read"], ["get", { what: "text", target: "#p" }]] as const) {
    const said = await page.say(command, input);
    assert.match(said, /1st, 10\^-3 m\^2 or 2\^\(n\+1\) is\s+\$2\(1\/\(x\+sqrt\(y\)\)\)\$/, command);
    if (!input) assert.match(said, /So["\s]+\$\\+frac\{a\}\{b\}\$"?$/, command);
  }
});

test("text that is folded or not yet drawn is read and found, but stays out of the snapshot", async (t) => {
  const page = await openPage(
    t,
    `<main><details><summary>Refunds</summary><p>Within <b>ten</b> days.</p><pre>refund --all</pre></details>
    <div style="height: 9000px"></div><section style="content-visibility: auto"><p>The <i>last</i> chapter</p></section></main>`,
  );
  assert.doesNotMatch(page.opened, /ten days/);
  assert.match(await page.say("read"), /Within ten days.*refund --all/s);
  assert.match(
    await page.say("find", { text: "ten days" }),
    /^under closed button "Refunds" @e\d+:\n"Within ten days."/,
  );
  assert.match(await page.run("get", { what: "text", target: "main" }), /^Refunds\s+The last chapter$/);
});

test("what a displayed script element hosts is seen", async (t) => {
  const page = await openPage(
    t,
    `<body><script>const host = document.body.appendChild(document.createElement("script")); host.style.display = "block";
    host.appendChild(document.createElement("x-overlay")).attachShadow({ mode: "open" }).innerHTML = "<h2>Build failed</h2>"</script>`,
  );
  assert.deepEqual(bodyOf(page.opened), ['h2 "Build failed"']);
  assert.match(await page.say("read"), /## Build failed/);
});

test("thin lines, curves, an image map's areas and a tab that its link fills are clicked", async (t) => {
  const page = await openPage(
    t,
    `${NOTES}<ul role="tablist"><li role="tab" style="border: 2px solid; width: 20px"><a href="#" style="display: block" onclick="note('tab')">B</a></ul>
    <svg width="400" height="220" fill="none" stroke="red" stroke-width="3">
      <line role="button" aria-label="Upright" x1="390" x2="390" y2="200" onclick="note('line')"/>
      <path role="button" aria-label="Wire" d="M7 3 Q 333 19 371 217" onclick="note('curve')"/></svg>
    <div style="height: 1500px"></div><img src="/plan.svg" usemap="#rooms" alt="Plan">
    <map name="rooms"><area shape="poly" coords="100,0,200,0,200,100" alt="Attic" href="#" onclick="note('area')"></map>`,
    PICTURE,
  );
  for (const target of ['tab "B"', 'button "Upright"', 'button "Wire"', 'link "Attic"'])
    await page.run("click", { target });
  assert.deepEqual(await page.evaluate("heard"), ["tab", "line", "curve", "area"]);
});

test("an icon with no label is told from the next by its class, id, picture or colour", async (t) => {
  const page = await openPage(
    t,
    `<style>button { width: 20px; height: 20px } .x1 { background: url(/img/paper-plane.svg) }</style>
    <button class="mail-row__star"></button><button id="removeItem"></button><button class="x1"></button>
    <button style="background: #08f"></button><button class="flex font-bold cursor-help items-center"></button>`,
  );
  const names = bodyOf(page.opened)
    .filter((line) => line.startsWith("button"))
    .map((line) => /"(.*)"/.exec(line)?.[1]);
  assert.deepEqual(names, ["star", "remove item", "paper plane", "#0088ff", undefined]);
});

test("a caret or a state in a name leaves a ref good, and another name does not", async (t) => {
  const page = await openPage(t, `${NOTES}<button id="b" onclick="note(this.textContent)">Inbox</button>`);
  const target = await page.refOf('button "Inbox"');
  const rename = (name: string) => ({ do: "eval", expression: `b.textContent = "${name}"` });
  for (const name of ["Inbox ▌", "Inbox (selected)"])
    await page.run("batch", { steps: [rename(name), { do: "click", target }] });
  await assert.rejects(page.run("batch", { steps: [rename("Outbox"), { do: "click", target }] }), { code: "stale" });
  assert.deepEqual(await page.evaluate("heard"), ["Inbox ▌", "Inbox (selected)"]);
});

test("find scrolls up through a chat that loads at its top", async (t) => {
  const page = await openPage(
    t,
    `<div id="chat" style="height: 400px; overflow: auto"></div><script>let n = 90;
    function more() { for (let i = 0; i < 30 && n; i++) chat.insertAdjacentHTML("afterbegin", '<p style="margin: 0">Line ' + n-- + " ends") }
    more(); chat.scrollTop = 9999; chat.onscroll = () => { if (chat.scrollTop < 30 && n) { more(); chat.scrollTop = 500 } }</script>`,
  );
  assert.match(await page.say("find", { text: "Line 5 ends", scroll: true, timeout: 30_000 }), /"Line 5 ends"/);
});
