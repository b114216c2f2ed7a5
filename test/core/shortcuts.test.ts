// Work is skipped where nothing can have changed. These are the changes that must get past that.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { applyPatch } from "../../src/tab/see/frame.ts";
import { ItemIndex, itemsOf } from "../../src/tab/see/item-index.ts";
import { openPage, withoutRefs } from "../support/page.ts";

const rows = (total) =>
  Array.from(
    { length: total },
    (_, n) =>
      `<tr id="r${n}"><td><input type="checkbox" aria-label="Pick ${n}"><td>Order ${n}<td><a href="#${n}">Open</a>`,
  ).join("");

test("a change of text does not hide what the page does a frame, a task or a scroll later", async (t) => {
  const { say } = await openPage(
    t,
    `<p id="now">0</p><p id="later">0</p>
    <button onclick="now.textContent = 'a'; requestAnimationFrame(() => later.textContent = 'frame')">Frame</button>
    <button onclick="now.textContent = 'b'; setTimeout(() => later.textContent = 'timer')">Timer</button>
    <button onclick="now.textContent = 'c'; post()">Message</button>
    <button onclick="now.textContent = 'd'; list.scrollTop += 20">Scroll</button>
    <div id="list" style="height: 50px; overflow: auto" onscroll="later.textContent = 'scroll'"><p style="height: 500px">List</p></div>
    <script>function post() {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => requestAnimationFrame(() => later.textContent = "message");
      port2.postMessage(0) }</script>`,
  );

  for (const name of ["Frame", "Timer", "Message", "Scroll", "Frame"])
    assert.match(await say("click", { target: `text=${name}` }), new RegExp(`\\+ "${name.toLowerCase()}"`));
});

test("nor does it hide what a response brings", async (t) => {
  const { say } = await openPage(
    t,
    `<p id="out">Idle</p><button onclick="out.textContent = 'Loading'; load()">Load</button>
    <script>let loads = 0; async function load() {
      const text = await (await fetch("/data")).text();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => out.textContent = text + ++loads;
      port2.postMessage(0) }</script>`,
    { "/data": (_, response) => response.end("Got ") },
  );

  for (const load of [1, 2, 3]) assert.match(await say("click", { target: "button" }), new RegExp(`\\+ "Got ${load}"`));
});

test("a frame that has been still is heard when it changes, and after that too", async (t) => {
  const { say, evaluate } = await openPage(t, '<iframe src="{{other}}/inner"></iframe>', {
    "/inner": `<p id="out">Calm</p><script>onmessage = ({ data }) => {
      out.textContent = data; setTimeout(() => top.postMessage(0, "*")) }</script>`,
  });

  for (const word of ["First", "Second"]) {
    await say("get", { what: "count", target: "p" });
    const script = `new Promise((done) => { onmessage = () => done(); frames[0].postMessage("${word}", "*") })`;
    const told = (await say("eval", { expression: script })) + (await say("get", { what: "count", target: "p" }));
    assert.match(told, new RegExp(`\\+ +"${word}"`));
  }
  assert.equal(await evaluate("frames.length"), 1);
});

test("on a large page, changes are seen wherever they are and however they are made", async (t) => {
  const { say, site, evaluate } = await openPage(t, "", {
    "/grid": `<style>#hide:checked ~ table #r700 { display: none } .tip { display: none } tr:hover .tip { display: inline }</style>
      <input type="checkbox" id="hide" aria-label="Hide">
      <button onclick="r500.querySelector('input').checked = true">Pick</button>
      <button onclick="grow()">Grow</button><table>${rows(800)}</table>
      <script>function grow() {
        const part = document.createElement("div");
        part.innerHTML = "<span>Listening</span><div></div>";
        part.firstChild.addEventListener("click", () => {});
        part.lastChild.attachShadow({ mode: "closed" }).innerHTML = "<button>Hidden away</button>";
        r1.cells[1].append(part) }</script>`,
  });

  assert.doesNotMatch(await say("open", { url: `${site.url}/grid`, quiet: true }), /Order/);
  assert.equal(await say("wait", { text: "Order 799" }), "");
  assert.equal(withoutRefs(await say("click", { target: 'button "Pick"' })), '+ checkbox "Pick 500" @ checked');
  assert.match(await say("check", { target: "#hide" }), /- row "Order 700"|- row .*"Order 700"/);
  const grown = await say("click", { target: 'button "Grow"' });
  assert.match(grown, /clickable "Listening" @e\d+/);
  assert.match(grown, /button "Hidden away" @e\d+/);

  await evaluate("void r600.cells[1].addEventListener('click', () => {})");
  assert.match(await say("snapshot", { target: "#r600" }), /clickable "Order 600" @e\d+/);
  assert.match(await say("get", { what: "count", target: "b" }), /^0$/m);
  await evaluate("void (r9.cells[1].firstChild.before(document.createElement('span')))");
  await say("get", { what: "count", target: "b" });
  await evaluate("void (r9.cells[1].firstChild.attachShadow({ mode: 'open' }).innerHTML = '<b>Late</b>')");
  assert.match(await say("get", { what: "count", target: "b" }), /1$/);
});

test("a rule that is added later gives its text to a name", async (t) => {
  const { say, evaluate } = await openPage(
    t,
    "<style>a::after { color: red }</style><button></button><button>Other</button>",
  );

  await evaluate(`document.styleSheets[0].insertRule("button:first-of-type::before { content: 'Close' }", 0)`);

  assert.match(await say("snapshot"), /button "Close"/);
});

test("a select's options are listed again only when they change", async (t) => {
  const { say } = await openPage(
    t,
    `<select aria-label="Size" onchange="if (value === 'L') add(new Option('XL'))"><option>S<option>M<option>L</select>`,
  );
  const choose = async (option) => withoutRefs(await say("select", { target: "select", options: [option] }));

  assert.equal(await choose("M"), '+ combobox "Size" @ = "M"');
  assert.equal(await choose("L"), '+ combobox "Size" @ = "L" of "S" "M" "L" "XL"');
});

test("an index that is patched equals one that is made afresh", async () => {
  let lastId = 0;
  const part = fc.record({
    kind: fc.constantFrom("control", "control", "control", "control", "heading"),
    name: fc.constantFrom("a", "b"),
    context: fc.option(fc.constantFrom(["x"], ["y"]), { nil: undefined }),
  });
  const shape = fc.array(part, { maxLength: 2 });
  const lineOf = (parts) => ({
    depth: 0,
    parts: ["text", ...parts.map((one) => ({ ...one, id: ++lastId, role: "r" }))],
  });
  const step = fc.oneof(fc.record({ line: shape }), fc.record({ from: fc.nat(12), length: fc.nat(6) }));
  let updates = 0;

  await fc.assert(
    fc.property(fc.array(shape, { maxLength: 12 }), fc.array(step, { maxLength: 5 }), (shapes, steps) => {
      const before = shapes.map(lineOf);
      const within = (at) => Math.min(at, before.length);
      const patch = steps.map(({ line, from, length }) =>
        line ? lineOf(line) : [within(from), within(from + length)],
      );
      const index = new ItemIndex(before);
      for (const { id } of before.flatMap(itemsOf)) index.soleTwinOf(index.placed(id));

      const { lines, dropped, added } = applyPatch(before, patch);
      assert.deepEqual(
        lines,
        patch.flatMap((one) => (Array.isArray(one) ? before.slice(...one) : one)),
      );
      if (!index.update(lines, dropped, added)) return;
      updates++;
      const [fresh, old] = [new ItemIndex(lines), new ItemIndex(before)];
      for (const { id } of [...before, ...lines].flatMap(itemsOf)) {
        const placed = fresh.placed(id) ?? old.placed(id);
        assert.deepEqual([index.placed(id), index.soleTwinOf(placed)], [fresh.placed(id), fresh.soleTwinOf(placed)]);
      }
    }),
    { seed: 20_270, numRuns: 1500 },
  );
  assert.ok(updates > 200, `only ${updates} patches were small enough`);
});
