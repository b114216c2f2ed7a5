// Input that a page takes as a person's. Each effect is read from the page's own model or from the server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pageWith } from "../support/bundled-page.ts";
import { eventually, openPage } from "../support/page.ts";

test("fill is heard by key handlers, in the order of a real key", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<input id="short"><textarea id="long"></textarea><input id="late" onkeydown="setTimeout(() => seen = value)">
    <script>var heard = [], seen; for (const type of ["keydown", "input", "keyup"])
      addEventListener(type, ({ target }) => heard.push(type + " " + target.value))</script>`,
  );

  await run("fill", { target: "#short", text: "rope" });
  assert.deepEqual(await evaluate("heard.splice(0)"), ["keydown ", "input rope", "keyup rope"]);
  await run("fill", { target: "#long", text: "one\ntwo" });
  assert.equal(await evaluate("heard.at(-1)"), "keyup one\ntwo");
  await run("fill", { target: "#late", text: "sail" });
  await eventually(async () => (await evaluate("seen")) === "sail");
});

test("AutoNumeric takes an amount, is cleared, and refuses words", async (t) => {
  const { run, evaluate } = await pageWith(
    t,
    `import AutoNumeric from "autonumeric";
    root.innerHTML = '<input value="10"><button>Away</button>';
    const amount = new AutoNumeric("input", { currencySymbol: "$" });
    window.model = () => amount.getNumericString();`,
  );

  for (const text of ["4300.25", "7", ""]) {
    await run("fill", { target: "input", text });
    assert.deepEqual((await run("click", { target: "button" })).happenings, []);
    assert.equal(await evaluate("model()"), text);
  }
  await assert.rejects(run("fill", { target: "input", text: "many" }), { code: "no-effect" });
});

test("Slate is cleared although it then shows a placeholder", async (t) => {
  const { run, evaluate } = await pageWith(
    t,
    `import { createEditor, Node } from "slate";
    import { Editable, Slate, withReact } from "slate-react";
    import { createRoot } from "react-dom/client";
    const editor = withReact(createEditor());
    createRoot(root).render(<Slate editor={editor} initialValue={[{ children: [{ text: "old" }] }]}>
      <Editable placeholder="Say something" /></Slate>);
    window.model = () => editor.children.map(Node.string).join("\\n");`,
  );

  for (const text of ["", "one\ntwo"]) {
    assert.deepEqual((await run("fill", { target: "textbox", text })).warnings, []);
    assert.equal(await evaluate("model()"), text);
  }
});

test("a value that is lost with the focus is told, also by a step that is quiet or leaves the page", async (t) => {
  const { say, run, site } = await openPage(
    t,
    `<form action="/paid"><input aria-label="Tip" onblur="value = 5"><input aria-label="Sum" name="sum" onchange="value = 10">
    <button>Pay</button></form>`,
    { "/paid": "Thanks" },
  );

  await run("fill", { target: "label=Tip", text: "50" });
  assert.match(await say("fill", { target: "label=Sum", text: "99", quiet: true }), /^! .* textbox "Tip" to "5" /);
  assert.match(await say("click", { target: "button" }), /^! the page changed textbox "Sum" to "10" /m);
  assert.equal(site.saw("/paid?sum=10").length, 1);
});

test("a field that is emptied by sending it has lost nothing", async (t) => {
  const { run } = await openPage(t, `<input id="chat"><button onclick="chat.value = ''">Send</button>`);

  await run("fill", { target: "input", text: "Hello" });

  assert.deepEqual((await run("click", { target: "button" })).happenings, []);
});

test("a code goes into boxes that write each key themselves", async (t) => {
  const box = `<input size="1" inputmode="numeric" onkeydown="event.preventDefault();
    if (event.key.length === 1) { value = event.key; nextElementSibling?.focus() }">`;
  const { run, evaluate } = await openPage(t, `<div>${box.repeat(4)}</div>`);

  await run("fill", { target: "input:first-child", text: "2749" });

  assert.equal(await evaluate("[...document.querySelectorAll('input')].map((one) => one.value).join('')"), "2749");
});

test("select works a skin over or beside the native control, and a transparent control itself", async (t) => {
  const options = "<option>Small<option>Medium<option>Large";
  const face = `<div class="face" onclick="nextElementSibling.hidden = false">Small</div>
    <div hidden onclick="hidden = true; chosen.push('skin ' + (previousElementSibling.textContent = event.target.textContent))">
      <div>Small</div><div>Medium</div><div>Large</div></div>`;
  const { run, evaluate } = await openPage(
    t,
    `<style>section { position: relative; margin: 20px } select { position: absolute; height: 30px; width: 120px }
      .face { position: relative; height: 30px; width: 120px; background: white; cursor: pointer }</style>
    <section id="covered"><select>${options}</select>${face}</section>
    <section><select id="hidden" style="display: none">${options}</select>${face}</section>
    <section><select id="clear" style="opacity: 0; z-index: 1">${options}</select>${face}</section>
    <script>var chosen = []; onchange = ({ target }) => chosen.push("native " + target.value)</script>`,
  );

  await run("select", { target: "#covered", options: ["Large"] });
  await run("select", { target: "#hidden", options: ["Medium"] });
  await run("select", { target: "#clear", options: ["Large"] });

  assert.deepEqual(await evaluate("chosen"), ["skin Large", "skin Medium", "native Large"]);
});

test("a drag stays on the line between its ends, whichever way and however short", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<div style="position: fixed; inset: 0" onpointermove="if (event.buttons) path.push([event.x, event.y])"></div>
    <script>var path = []</script>`,
  );

  for (const [across, down] of [
    [-200, 0],
    [100, -200],
    [0, 5],
  ]) {
    await run("drag", { from: "300,300", to: `${300 + across},${300 + down}` });
    const path: number[][] = await evaluate("path.splice(0)");
    const length = Math.hypot(across, down);
    const isOff = ([x, y]: number[]) =>
      Math.hypot(x - 300, y - 300) + Math.hypot(x - 300 - across, y - 300 - down) > length + 0.5;
    assert.ok(path.length > 1);
    assert.deepEqual(path.filter(isOff), []);
  }
});
