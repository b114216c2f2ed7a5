import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openPage, withoutRefs } from "../support/page.ts";

const MIXED = "Zoë 👩‍🚀 東京 مرحبا";

test("fill replaces text in every kind of input, and can submit", async (t) => {
  const values = {
    text: MIXED,
    email: "a@b.example",
    number: "12",
    date: "2031-04-09",
    time: "14:30",
    range: "70",
    color: "#33aa55",
    search: "",
  };
  const inputs = Object.keys(values)
    .map((type) => `<input type="${type}" name="${type}" value="5">`)
    .join("");
  const { run, say, site } = await openPage(
    t,
    `<form action="/sent">${inputs}<textarea name="note">old</textarea><button>Send</button></form>`,
    { "/sent": "<h1>Thanks</h1>" },
  );

  for (const [name, text] of Object.entries({ ...values, note: "a\n  b" }))
    await run("fill", { target: `[name=${name}]`, text });
  assert.match(await say("fill", { target: "[name=text]", text: MIXED, submit: true }), /\nh1 "Thanks"$/);

  const sent = Object.fromEntries(new URL(site.saw("/sent")[0].url, site.url).searchParams);
  assert.deepEqual(sent, { ...values, note: "a\r\n  b" });
});

test("fill says when the page cut, rejected or reformatted the text, and then does not submit", async (t) => {
  const { run, say, site } = await openPage(
    t,
    `<form action="/sent"><input id="short" maxlength="4"><input id="count" type="number"><input id="day" type="date" value="2030-01-01">
    <input id="stubborn" value="old" oninput="setTimeout(() => this.value = 'old')"><input id="slider" type="range" step="10">
    <input id="phone" oninput="this.value = this.value.replace(/(\\d{3})(?=\\d)/g, '$1-')"><input id="amount" oninput="this.value = this.value.replace('.', '')"><button>Send</button></form>`,
  );
  const fill = (target: string, text: string) => run("fill", { target, text, submit: true });

  await assert.rejects(fill("#short", "ABCDEFG"), {
    code: "no-effect",
    inputSent: true,
    message: /truncated the text to "ABCD" \(maxlength 4\)/,
  });
  await assert.rejects(fill("#count", "many"), { message: /rejected the text/ });
  await assert.rejects(fill("#stubborn", "new"), { message: /holds "old"/ });
  await assert.rejects(fill("#slider", "44"), { message: /holds "40"/ });
  await assert.rejects(fill("#amount", "12.50"), { message: /holds "1250"/ });
  await assert.rejects(fill("#day", "9 April"), { code: "usage", message: /not a value for the date field/ });
  assert.equal(await run("get", { what: "value", target: "#day" }), "2030-01-01");
  assert.match(
    await say("fill", { target: "#phone", text: "555010199" }),
    /! the page reformatted the text to "555-010-199"/,
  );
  assert.equal(site.saw("/sent").length, 0);
});

test("fill never types into another field", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<input id="other"><input id="jumpy" onfocus="other.focus()"><input id="slow" onfocus="setTimeout(() => other.focus())">
    <input id="locked" readonly value="x"><button id="b">Go</button><dialog id="box"><input id="inside"></dialog>`,
  );
  const fill = (target: string) => run("fill", { target, text: "stray", timeout: 1000 });

  await assert.rejects(fill("#jumpy"), { code: "no-effect" });
  await fill("#slow").catch((error) => assert.equal(error.code, "no-effect"));
  await assert.rejects(fill("#locked"), { message: /read-only/ });
  await assert.rejects(fill("#b"), { code: "wrong-element" });
  await evaluate("box.showModal()");
  await assert.rejects(fill("#other"), { code: "covered" });

  assert.deepEqual(await evaluate("[other.value, inside.value, locked.value]"), ["", "", "x"]);
});

test("type and press send real keys", async (t) => {
  const { run, say, evaluate } = await openPage(
    t,
    `<input id="a" aria-label="A"><input aria-label="B">
    <script>var keys = []; onkeydown = (e) => keys.push([e.key, e.code, e.keyCode, e.shiftKey, e.ctrlKey].join())</script>`,
  );

  assert.match(await say("type", { text: "x" }), /no text field had the focus/);
  await run("click", { target: "#a" });
  await run("type", { text: "a!é😀" });
  assert.equal(await evaluate("a.value"), "a!é😀");
  await run("press", { key: "mod+A" });
  await run("press", { key: "backspace" });

  assert.equal(await evaluate("a.value"), "");
  // Firefox also strikes Shift itself.
  const keys = (await evaluate("keys")).filter((key) => !key.startsWith("Shift"));
  assert.deepEqual(keys.slice(1, 3), ["a,KeyA,65,false,false", "!,Digit1,49,true,false"]);
  assert.equal(withoutRefs(await say("press", { key: "Tab" })), 'focus: textbox "B" @');
  await assert.rejects(run("press", { key: "Entre" }), {
    code: "usage",
    message: /Did you mean Enter\?/,
    inputSent: false,
  });
});

test("select chooses by label from native selects, and lists the real options when it cannot", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<select id="seats" onchange="changed = true"><option value="0">1<option value="1">2<option value="2">3<option disabled>Full</select>
    <select id="many" multiple><option selected>A<option>B<option>C</select>`,
  );

  await run("select", { target: "#seats", options: ["2"] });
  await run("select", { target: "#many", options: ["b", "C"] });

  await assert.rejects(run("select", { target: "#seats", options: ["9"], timeout: 50 }), {
    code: "not-found",
    message: /It offers "1", "2", "3"\.$/,
  });
  await assert.rejects(run("select", { target: "#seats", options: ["Full"], timeout: 50 }), { code: "disabled" });
  assert.deepEqual(await evaluate("[seats.value, changed, [...many.selectedOptions].map((o) => o.text)]"), [
    "1",
    true,
    ["B", "C"],
  ]);
});

test("select works custom dropdowns: late options in a portal, a search box, and no roles at all", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<ul><li>Oslo</li></ul><button id="aria" role="combobox">Pick</button><input id="search" role="combobox" aria-controls="found"><ul id="found" role="listbox"></ul>
    <div id="bare">Size</div><ul id="sizes" hidden><li>Small</li><li>Large</li></ul><div id="deaf" role="combobox" onclick="deafList.hidden = !deafList.hidden">None</div>
    <div id="deafList" role="listbox" hidden><div role="option">Ignored</div></div><div id="portal"></div><script>
    const options = (names) => names.map((name) => '<div role="option" aria-disabled="' + (name === "Rome") + '">' + name + "</div>").join("");
    aria.onclick = () => setTimeout(() => portal.innerHTML = options(["Lima", "Oslo", "Rome"]), 300);
    portal.onclick = (e) => { aria.textContent = e.target.textContent; portal.innerHTML = "" };
    onkeydown = (e) => { if (e.key === "Escape") portal.innerHTML = "" };
    search.oninput = () => setTimeout(() => found.innerHTML = options(["Lisbon North", "Lisbon"].filter((name) => name.startsWith(search.value))), 200);
    found.onclick = (e) => { search.value = "chose " + e.target.textContent; found.innerHTML = "" };
    bare.onclick = () => sizes.hidden = false;
    sizes.onclick = (e) => { bare.textContent = e.target.textContent; sizes.hidden = true }</script>`,
  );

  await run("select", { target: "#aria", options: ["Oslo"] });
  await run("select", { target: "#search", options: ["Lisbon"] });
  await run("select", { target: "#bare", options: ["Large"] });
  await assert.rejects(run("select", { target: "#aria", options: ["Rome"], timeout: 1500 }), {
    code: "disabled",
    message: /It offers "Lima", "Oslo"\.$/,
  });
  await assert.rejects(run("select", { target: "#deaf", options: ["Ignored"] }), { code: "no-effect" });

  assert.deepEqual(await evaluate("[aria.textContent, search.value, bare.textContent]"), [
    "Oslo",
    "chose Lisbon",
    "Large",
  ]);
});

test("check works boxes that are styled, hidden or made of ARIA, and notices one that refuses", async (t) => {
  const { run, say, evaluate } = await openPage(
    t,
    `<label><input id="clipped" type="checkbox" style="position:absolute;width:1px;height:1px;clip-path:inset(50%)"> Terms of <a href="/terms">the whole long agreement</a></label>
    <input id="gone" type="checkbox" hidden checked><label for="gone">News</label><input id="radio" type="radio" checked>
    <div id="aria" role="switch" aria-checked="false" onclick="setTimeout(() => this.ariaChecked = 'true', 100)">Dark</div><input id="stuck" type="checkbox" onclick="return false">`,
  );

  await run("check", { target: "#clipped" });
  await run("uncheck", { target: 'checkbox "News"' });
  await run("check", { target: 'switch "Dark"' });

  assert.deepEqual(await evaluate("[clipped.checked, gone.checked, aria.ariaChecked, location.pathname]"), [
    true,
    false,
    "true",
    "/",
  ]);
  assert.equal(await say("check", { target: "#clipped" }), "already checked");
  await assert.rejects(run("check", { target: "#stuck" }), { code: "no-effect" });
  await assert.rejects(run("uncheck", { target: "#radio" }), { code: "wrong-element" });
});

test("upload gives exact bytes to an input or through a button, in a frame too", async (t) => {
  const { run, say, sandbox } = await openPage(t, '<iframe src="{{other}}/f"></iframe>', {
    "/f": `<input id="many" type="file" multiple hidden><button id="b" onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: show }).click()">Attach</button><p id="p"></p>
      <script>var show = many.onchange = async (e) => p.textContent = "got " + await Promise.all([...e.target.files].map(async (f) => f.name + ":" + new Uint8Array(await f.arrayBuffer())))</script>`,
  });
  writeFileSync(join(sandbox.workspace, "a 1.bin"), Buffer.from([0, 255, 13]));
  writeFileSync(join(sandbox.workspace, "b.bin"), "A");

  assert.match(await say("upload", { target: "#b", files: ["a 1.bin"], until: "got" }), /"got a 1.bin:0,255,13"/);
  assert.match(
    await say("upload", { target: "#many", files: ["b.bin", "a 1.bin"], until: "b.bin:" }),
    /"got b.bin:65,a 1.bin:0,255,13"/,
  );
  await assert.rejects(run("upload", { target: "#many", files: ["none.bin"] }), {
    code: "file",
    message: /does not exist/,
  });
  assert.match(await say("click", { target: "#b" }), /opens a file chooser/);
});

test("fill types key by key into a mask that takes nothing else, and reads back a field that was redrawn", async (t) => {
  const { run, say, evaluate } = await openPage(
    t,
    `<form><input name="children" id="pin" onbeforeinput="return event.data === null || event.data.length === 1"></form>
    <div oninput="this.innerHTML = '<input aria-label=Redrawn value=old>'"><input aria-label="Redrawn" value="old"></div><p>Note</p>`,
  );

  await run("fill", { target: "#pin", text: "4471" });

  assert.equal(await evaluate("pin.value"), "4471");
  assert.equal(await say("get", { what: "text", target: "text=Note" }), '"Note"');
  await assert.rejects(run("fill", { target: 'textbox "Redrawn"', text: "new" }), {
    code: "no-effect",
    message: /holds "old"/,
  });
});

test("a dialog that cuts an action short makes it fail, and says what was not done", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<input id="a" oninput="if (this.value === 'ab') alert('Stop')"><div id="d" role="combobox" onclick="alert('Stop')">Pick</div>`,
  );
  await run("click", { target: "#a" });
  const cutShort = async (command: string, input: object, message: RegExp) => {
    await assert.rejects(run(command, input), { code: "no-effect", inputSent: true, message });
    await run("dialog", { answer: "accept" });
  };

  await cutShort("type", { text: "abcd" }, /the last 2 characters were not typed/);
  assert.equal(await evaluate("a.value"), "ab");
  await cutShort("fill", { target: "#a", text: "ab", submit: true }, /not submitted/);
  await cutShort("select", { target: "#d", options: ["One"] }, /nothing was chosen/);
});

test("a form works in a frame where no script may run", async (t) => {
  const { run, say } = await openPage(
    t,
    `<iframe sandbox srcdoc="<label><input type=checkbox>Agree</label><input aria-label=Town>"></iframe>`,
  );

  assert.equal(withoutRefs(await say("check", { target: "label=Agree" })), '+ checkbox "Agree" @ checked');
  assert.equal(withoutRefs(await say("fill", { target: "label=Town", text: "Oslo" })), '+ textbox "Town" @ = "Oslo"');
  assert.deepEqual((await run("hover", { target: "label=Town" })).happenings, []);
});

test("a click on a native select or its option says how to choose, and the page still takes input", async (t) => {
  const { say, run, evaluate } = await openPage(
    t,
    `<select id="size"><option>S<option>M</select> <button onclick="document.title = size.value">Order</button>`,
  );

  await assert.rejects(run("click", { target: "text=M", timeout: 50 }), ({ code, remedy }) => {
    assert.deepEqual([code, remedy.command, remedy.input.options], ["hidden", "select", ["M"]]);
    return true;
  });
  assert.match(await say("click", { target: "select" }), /^its list is the browser's own, .*select.*@e\d+.*LABEL/);
  await run("select", { target: "select", options: ["M"] });
  await run("click", { target: "button" });

  assert.equal(await evaluate("document.title"), "M");
});

test("select takes a label as a snapshot cut it, and for a part of one lists those that hold it", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<select id="lands" multiple><option>South Sudan<option>South Africa<option>New Guinea<option>Chad</select>`,
  );
  const choose = (...options: string[]) => run("select", { target: "select", options, timeout: 50 });

  await choose("South Af…");

  await assert.rejects(choose("South…"), { message: /It offers "South Sudan", "South Africa", and 2 more\.$/ });
  await assert.rejects(choose("Sudan", "guinea"), { message: /It offers "South Sudan", "New Guinea", and 2 more\.$/ });
  assert.equal(await evaluate("lands.value"), "South Africa");
});

test("fill says when a backslash and an n may have been meant as a line break", async (t) => {
  const { say, evaluate } = await openPage(t, `<textarea id="notes"></textarea><input>`);
  const fill = (target: string, text: string) => say("fill", { target, text, quiet: true });

  assert.doesNotMatch(await fill("input", "C:\\new"), /backslash/);
  assert.doesNotMatch(await fill("textarea", 'print("\\n")\nexit()'), /backslash/);
  assert.match(await fill("textarea", "one\\ntwo"), /^! \\n went in as a backslash and an n/);
  assert.equal(await evaluate("notes.value"), "one\\ntwo");
});

test("a fault inside a list is named by its place", async (t) => {
  const { run } = await openPage(t, "");

  await assert.rejects(run("batch", { steps: [{ do: "snapshot" }, { target: "@e1" }] }), {
    code: "usage",
    message: /^batch: steps, item 2, do: /i,
  });
});

test("fill moves drawn sliders by their keys, so that the page takes the value in", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<style>.thumb { position: relative; width: 20px; height: 20px; margin: 20px; background: teal }
      .clipped { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0) }</style>
    <div class="thumb"><div class="clipped"><input type="range" aria-label="Length" min="5" max="40" value="10" onkeyup="saved.length = value"></div></div>
    <div class="thumb" id="price" role="slider" tabindex="0" aria-label="Price" aria-valuemin="0" aria-valuemax="5000" aria-valuenow="4000"></div>
    <div class="thumb" id="gain" role="slider" tabindex="0" aria-label="Gain" aria-valuenow="0"></div>
    <div class="thumb" role="slider" tabindex="0" aria-label="Deaf" aria-valuenow="1"></div>
    <script>
      saved = {};
      for (const [slider, step] of [[price, 1], [gain, 0.1]])
        slider.onkeydown = ({ key }) => {
          const steps = { ArrowUp: 1, ArrowDown: -1, PageUp: 100, PageDown: -100 }[key];
          saved[slider.id] = slider.ariaValueNow = Number(slider.ariaValueNow) + steps * step;
        };
    </script>`,
  );
  const fill = (name: string, text: string) => run("fill", { target: `slider "${name}"`, text });

  await fill("Length", "23");
  await fill("Price", "1234");
  await fill("Gain", "0.3");
  assert.deepEqual(await evaluate("[saved.length, saved.price, saved.gain.toFixed(3)]"), ["23", 1234, "0.300"]);
  await assert.rejects(fill("Length", "99"), { code: "usage", inputSent: false, message: /a number from 5 to 40/ });
  await assert.rejects(fill("Gain", "loud"), { code: "usage", inputSent: false });
  await assert.rejects(fill("Gain", "0.52"), { code: "no-effect", message: /is at 0\.5;/ });
  await assert.rejects(fill("Deaf", "2"), { code: "no-effect", message: /is at 1;/ });
});

test("a code goes into boxes of one character each, and a number is not spread over narrow fields", async (t) => {
  const row = (id: string, attributes: string) => `<p id="${id}">${`<input size="2" ${attributes}>`.repeat(4)}</p>`;
  const { run, evaluate } = await openPage(
    t,
    row("boxes", 'maxlength="1" oninput="nextElementSibling?.focus()"') + row("octets", ""),
  );
  await evaluate(`document.body.insertAdjacentHTML("beforeend", '${row("ticks", 'type="checkbox"')}')`);
  await assert.rejects(run("fill", { target: "#ticks :first-child", text: "on on on on" }), { code: "wrong-element" });
  await evaluate("ticks.remove()");
  for (const id of ["boxes", "octets"]) await run("fill", { target: `#${id} :first-child`, text: "1024" });
  const values = await evaluate("[...document.querySelectorAll('input')].map(({ value }) => value)");
  assert.deepEqual(values, ["1", "0", "2", "4", "1024", "", "", ""]);
  await assert.rejects(run("fill", { target: "#boxes :first-child", text: "777" }), { message: /truncated/ });
});

test("select opens a dropdown by its box, wherever the page has put the input or the native select", async (t) => {
  const input = (name: string, style = "") => `<input role="combobox" readonly aria-label="${name}" style="${style}">`;
  const boxes = {
    Deaf: input("Deaf", "height: 1px; opacity: 0; pointer-events: none"),
    Covered: `${input("Covered")}<span style="position: absolute; inset: 0">Choose</span>`,
    Parked: input("Parked", "position: absolute; left: -10000px"),
    Replaced:
      '<select aria-label="Replaced" tabindex="-1" hidden><option>Hull</select><span role="combobox">Choose</span>',
  };
  const { run, evaluate } = await openPage(
    t,
    `${Object.values(boxes).map((inner) => `<div class="box" style="position: relative; height: 30px">${inner}</div>`)}
    <select aria-label="Later" hidden><option>Hull</select><span role="combobox" onclick="list.hidden = false">Other</span>
    <div id="list" role="listbox" hidden onclick="box.append('Hull'); hidden = true"><p role="option">Hull</p></div>
    <script>for (const one of document.querySelectorAll(".box")) one.onclick = () => { box = one; list.hidden = false }</script>`,
  );
  for (const name of Object.keys(boxes)) await run("select", { target: `label=${name}`, options: ["Hull"] });
  const chosen = await evaluate("[...document.querySelectorAll('.box')].map((one) => one.lastChild.data)");
  assert.deepEqual(chosen, Array(4).fill("Hull"));
  await assert.rejects(run("select", { target: "label=Later", options: ["Hull"], timeout: 300 }), { code: "hidden" });
});

test("check presses the wrapper that works a switch, not a label whose click it would cancel", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<label for="dark">Dark</label><div style="width: 40px; height: 20px" onclick="event.preventDefault(); dark.checked = on = !on">
      <input id="dark" type="checkbox" role="switch" style="width: 0; height: 0; opacity: 0"></div><script>on = false</script>`,
  );
  await run("check", { target: "label=Dark" });
  assert.deepEqual(await evaluate("[on, dark.checked]"), [true, true]);
});

test("select follows a menu into a submenu that opens late, and expects no choice to be shown", async (t) => {
  const { say } = await openPage(
    t,
    `<button onclick="first.hidden = false">Actions</button><p id="log"></p>
    <div id="first" role="menu" hidden><p role="menuitem" aria-haspopup="true" onclick="setTimeout(() => second.hidden = false, 600)">Export</p></div>
    <div id="second" role="menu" hidden><p role="menuitem" onclick="log.append('Written'); first.hidden = second.hidden = true">CSV</p></div>`,
  );
  assert.equal(await say("select", { target: "Actions", options: ["Export", "CSV"] }), '+ "Written"');
});
