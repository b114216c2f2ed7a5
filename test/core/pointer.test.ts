import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, withoutRefs } from "../support/page.ts";
import { onFirefox } from "../support/sandbox.ts";

/** Every click that the page gets lands in `hits`, under the id of the nearest element that has one. */
const RECORD = `<script>var hits = []; addEventListener("click", (e) => hits.push(e.target.closest("[id]")?.id ?? "nothing"))</script>`;
const TELL_TOP = `<script>onclick = (e) => top.postMessage(e.target.textContent, "*")</script>`;
const HEAR_FRAMES = `<p id="heard"></p><script>onmessage = (e) => heard.textContent = "got " + e.data</script>`;

test("a click is trusted, and answers with only what it changed", async (t) => {
  const { say, refOf } = await openPage(
    t,
    `<h1>Shop</h1><p id="s">Empty</p><button onclick="s.textContent = 'Trusted: ' + event.isTrusted">Add</button><button>Idle</button>`,
  );

  assert.equal(await say("click", { target: await refOf('button "Add"') }), '- "Empty"\n+ "Trusted: true"');
  assert.equal(await say("click", { target: 'button "Idle"' }), "no change on the page");
});

test("buttons, modifiers, double clicks and points reach the page as such", async (t) => {
  const { say, run, evaluate } = await openPage(
    t,
    `<button style="position:fixed;left:100px;top:100px;width:80px;height:40px">Go</button>
    <script>var got = []; for (const type of ["click", "dblclick", "contextmenu"]) addEventListener(type, (e) => {
      e.preventDefault(); got.push([type, e.shiftKey && "shift", e.altKey && "alt"].filter(Boolean).join("+")); document.body.append("x") })</script>`,
  );

  await run("click", { target: "button", modifiers: ["Shift,alt"] });
  await run("click", { target: "button", button: "right" });
  await run("dblclick", { target: "button" });
  assert.match(await say("click", { target: "140,120" }), /^hit button "Go" @e\d+/);
  await run("mouse", { action: "down", point: "140,120" });
  await run("mouse", { action: "up" });

  assert.deepEqual(await evaluate("got"), [
    "click+shift+alt",
    "contextmenu",
    "click",
    "click",
    "dblclick",
    "click",
    "click",
  ]);
  await assert.rejects(run("click", { target: "5000,10" }), {
    message: /outside the 1280×720 viewport/,
    inputSent: false,
  });
});

test("the answer waits for requests, timers and animations that the click started", async (t) => {
  const { say } = await openPage(
    t,
    `<p id="s"></p><p id="box" style="visibility:hidden">Slid in</p>
    <button onclick="s.textContent = 'Saving'; fetch('/slow').then(() => fetch('/api', { method: 'POST' })).then(() => { s.textContent = 'Refused'; console.error('bad') })">Save</button>
    <button onclick="setTimeout(() => s.textContent = 'Debounced', 150)">Later</button>
    <button onclick="box.animate({ translate: ['9px', '0px'] }, 250).onfinish = () => box.style.visibility = ''; s.textContent = ''">Slide</button>`,
    {
      "/slow": (_, response) => setTimeout(() => response.end(), 300),
      "/api": (_, response) => response.writeHead(422).end(),
    },
  );

  assert.equal(await say("click", { target: "text=Save" }), '+ "Refused"\n! POST /api 422\n! console "bad"');
  assert.equal(await say("click", { target: "text=Later" }), '- "Refused"\n+ "Debounced"');
  assert.equal(await say("click", { target: "text=Slide" }), '- "Debounced"\n+ "Slid in"');
});

test("at the cap the answer says what is still going, and the next one tells what came of it", async (t) => {
  let finish: () => void;
  const { say, site } = await openPage(
    t,
    `<p id="s"></p><button onclick="fetch('/job').then(() => { s.textContent = 'Done'; fetch('/shown') })">Run</button>`,
    {
      "/job": (_, response) => {
        finish = () => response.end();
      },
      "/shown": (_, response) => {
        response.end();
        shown.resolve(0);
      },
    },
  );
  const shown = Promise.withResolvers();

  assert.match(await say("click", { target: "button", timeout: 600 }), /^! still going: GET \/job/);
  finish();
  await shown.promise;
  assert.equal(await say("get", { what: "count", target: "p" }), 'earlier: + "Done"\n1');
  assert.equal(site.saw("/job").length, 1);
});

test("on a large page, changes far from the screen and changes by CSS alone are reported", async (t) => {
  const filler = "<section><p>Some <b>text</b></p></section>".repeat(900);
  const { say } = await openPage(
    t,
    `<style>#t:not(:checked) ~ #near { display: none }</style><input type="checkbox" id="t" aria-label="More"><p id="near">Near</p>
    <button onclick="far.firstChild.data = 'New'; field.value = 'set'">Go</button>${filler}<div><p id="far">Old</p></div><div><input id="field" aria-label="Far"></div>`,
  );

  assert.equal(withoutRefs(await say("click", { target: "button" })), '- "Old"\n+ "New"\n+ textbox "Far" @ = "set"');
  assert.equal(withoutRefs(await say("check", { target: "#t" })), '+ checkbox "More" @ checked\n+ "Near"');
});

test("a covered target names its cover and what closes it, and nothing is clicked", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `${RECORD}<button id="pay">Pay</button><div id="veil" style="position:fixed;inset:0"></div>
    <div role="dialog" aria-label="Cookies" style="position:fixed;top:300px"><input value="draft"><button>Accept</button><button>Close</button></div>
    <script>onkeydown = () => hits.push("key")</script>`,
  );

  const error = await run("click", { target: "#pay", timeout: 400 }).catch((thrown) => thrown);

  assert.deepEqual(
    [error.code, withoutRefs(error.message), error.inputSent],
    ["covered", 'button "Pay" @ is covered by dialog "Cookies" @.', false],
  );
  assert.match(error.remedy.goal, /button "Close"/);
  assert.deepEqual(await evaluate("hits"), []);
});

test("a menu over the target gets one Escape, and the answer says so", async (t) => {
  const { say, evaluate } = await openPage(
    t,
    `${RECORD}<button id="pay">Pay</button>
    <div id="m" role="menu" style="position:fixed;inset:0 auto auto 0;width:300px;height:200px"><div role="menuitem">Item</div></div>
    <script>onkeydown = (e) => m.hidden = e.key === "Escape"</script>`,
  );

  assert.match(await say("click", { target: "#pay" }), /! pressed Escape to close menu/);
  assert.deepEqual(await evaluate("hits"), ["pay"]);
});

test("something that comes under the pointer as it arrives does not get the click", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `${RECORD}<button id="keep" onpointerover="trap.hidden = false">Keep</button>
    <button id="trap" hidden style="position:fixed;inset:0;width:100%;height:100%">Delete</button>`,
  );

  await assert.rejects(run("click", { target: "#keep" }), { code: "covered" });
  assert.deepEqual(await evaluate("hits"), []);
});

test("targets under sticky bars, in scrollers, wrapped over lines or around other controls get their own click", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `${RECORD}<header id="top" style="position:fixed;inset:0 0 auto;height:420px;background:#eee"></header>
    <div style="height:1500px"></div><button id="low">Low</button>
    <div style="height:80px;width:200px;overflow:auto"><div style="height:900px;width:900px"></div><button id="inner" style="margin-left:800px">Inner</button></div>
    <p style="width:150px">aaaaaaaaaaaa <a id="wrapped" href="#x" onclick="return false">bb cc dd</a> eeeeeeeeeeee</p>
    <div id="card" style="cursor:pointer;width:200px;height:90px;display:grid;place-items:center">Card<button id="delete" style="position:absolute">Delete</button></div>
    <div style="height:1500px"></div><script>addEventListener("click", () => document.body.append("x"))</script>`,
  );

  for (const id of ["low", "inner", "wrapped", "card"]) await run("click", { target: `#${id}` });

  assert.deepEqual(await evaluate("hits"), ["low", "inner", "wrapped", "card"]);
});

test("a target that is late, moving or not yet enabled is waited for; one that stays unusable is refused", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `${RECORD}<button id="off" disabled>Off</button><div aria-disabled="true"><button id="aria">Aria</button></div>
    <button id="unseen" hidden>Unseen</button><div inert><button id="inert">Inert</button></div>`,
  );
  await evaluate(`void setTimeout(() => {
    document.body.insertAdjacentHTML("beforeend", '<button id="late" disabled style="position:relative">Late</button>');
    let left = 600; const slide = () => { late.style.left = (left -= 30) + "px"; if (left > 0) requestAnimationFrame(slide) }; slide();
    setTimeout(() => late.disabled = false, 100);
    late.onclick = () => late.textContent = "at " + late.style.left }, 200)`);

  assert.match((await run("click", { target: 'button "Late"' })).changes.lines.join(), /at 0px/);
  for (const [id, code] of Object.entries({ off: "disabled", aria: "disabled", unseen: "hidden", inert: "disabled" })) {
    await assert.rejects(run("click", { target: `#${id}`, timeout: 100 }), { code, inputSent: false }, id);
  }
  assert.deepEqual(await evaluate("hits"), ["late"]);
});

test("clicks land in frames that are nested, scrolled, scaled and turned", async (t) => {
  const keys = [1, 2, 3, 4, 5, 6].map((n) => `<button style="width:120px;height:50px">Key ${n}</button>`).join("");
  const { say } = await openPage(
    t,
    `${HEAR_FRAMES}<div style="height:1200px"></div>
    <div style="rotate:25deg;margin:150px"><iframe src="{{other}}/outer" width="600" height="300" style="border:9px solid;padding:7px;transform:scale(.6)"></iframe></div>`,
    {
      "/outer": '<div style="height:800px"></div><iframe src="{{site}}/inner" width="420" height="900"></iframe>',
      "/inner": `<div style="height:1300px"></div>${keys}${TELL_TOP}`,
    },
  );

  assert.match(await say("click", { target: 'button "Key 5"', until: "got" }), /\+ "got Key 5"/);
  assert.match(await say("click", { target: 'button "Key 3"', until: "got Key 3" }), /\+ "got Key 3"/);
});

test("a frame is followed from process to process, and its old refs die", async (t) => {
  const hop = (to: string) => `<a href="${to}">Hop to ${to.split("/").at(-1)}</a>`;
  const { say, run, refOf } = await openPage(t, '<iframe src="/a"></iframe>', {
    "/a": hop("{{other}}/b"),
    "/b": hop("{{other}}/c"),
    "/c": hop("{{site}}/d"),
    "/d": "<p>Home again</p>",
  });
  const first = await refOf('link "Hop to b"');

  assert.match(await say("click", { target: first }), /\+ link "Hop to c"/);
  assert.match(await say("click", { target: "a" }), /\+ link "Hop to d"/);
  assert.match(await say("click", { target: "a" }), /\+ "Home again"/);
  await assert.rejects(run("click", { target: first }), { code: "stale" });
});

test("what an action adds is shown with its closed roots and its listeners", async (t) => {
  const { say } = await openPage(
    t,
    `<button>Open</button><script>document.querySelector("button").onclick = () => {
    const [host, plain] = [0, 1].map(() => document.body.appendChild(document.createElement("div")));
    host.attachShadow({ mode: "closed" }).innerHTML = "<button>Inside</button>";
    plain.textContent = "Plain"; plain.addEventListener("click", () => {}) }</script>`,
  );

  // Firefox does not tell of listeners.
  const plain = onFirefox() ? '"Plain"' : 'clickable "Plain" @';
  assert.equal(withoutRefs(await say("click", { target: "button" })), `+ button "Inside" @\n+ ${plain}`);
});

test("hover opens a menu, and drag works by the HTML API, by pointer, to a point and by a distance", async (t) => {
  const { say, run, evaluate } = await openPage(
    t,
    `<style>nav:not(:hover) a { display: none } div { width: 100px; height: 60px; user-select: none }</style><nav>Menu <a href="#">Item</a></nav>
    <div id="card" draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</div><div id="knob">Knob</div><p style="height:1500px"></p>
    <div id="bin" ondragover="return false" ondrop="bin.textContent = 'has ' + event.dataTransfer.getData('text')">Bin</div>
    <script>var moves = []; knob.onpointerdown = (down) => addEventListener("pointerup", (up) => knob.textContent = moves.push([up.x - down.x, up.y - down.y, up.x, up.y]), { once: true })</script>`,
  );

  assert.match(await say("hover", { target: "nav" }), /link "Item"/);
  await run("drag", { from: "#knob", by: "120,-15" });
  await run("drag", { from: "#knob", to: "400,300", fromOffset: "5,5" });
  const [byDistance, toPoint] = await evaluate("moves");
  assert.deepEqual([byDistance.slice(0, 2), toPoint.slice(2), toPoint[0]], [[120, -15], [400, 300], 400 - 8 - 5]);
  assert.match(await say("drag", { from: "#card", to: "#bin" }), /\+.*"has card"/);
});

test("scroll says where it is, and find hunts through a virtual list and a feed", async (t) => {
  const { say } = await openPage(
    t,
    `<div id="box" style="height:200px;overflow:auto"><div id="rows" style="height:4000px;position:relative"></div></div>
    <div id="feed" style="height:100px;overflow:auto"></div><script>
    (box.onscroll = () => { const first = Math.floor(box.scrollTop / 20);
      rows.innerHTML = Array.from({ length: 10 }, (_, n) => '<p style="position:absolute;margin:0;top:' + (first + n) * 20 + 'px">Row ' + (first + n) + "</p>").join("") })();
    const more = () => feed.insertAdjacentHTML("beforeend", '<p style="height:150px">Post ' + feed.children.length + "</p>"); more();
    feed.onscroll = () => feed.scrollTop + 101 >= feed.scrollHeight && setTimeout(more, 100)</script>`,
  );

  assert.match(
    await say("scroll", { direction: "down", target: "#box" }),
    /^scroller @e\d+ at 170 of 3800\n[\s\S]*"Row 17"/,
  );
  assert.match(await say("find", { text: "Row 60" }), /no match; a list here may hold more/);
  assert.match(await say("find", { text: "Row 60", scroll: true, timeout: 30_000 }), /^"Row 60"/);
  assert.match(await say("scroll", { direction: "bottom", target: "#box", quiet: true }), /at 3800 of 3800, the end$/);
  assert.match(await say("scroll", { direction: "down", target: "#box" }), /already at the end$/);
  assert.match(await say("find", { text: "^Row 3$", regex: true, scroll: true, timeout: 30_000 }), /^"Row 3"/);
  assert.match(await say("find", { text: "Post 3", scroll: true, within: "#feed", timeout: 30_000 }), /^"Post 3"/);
});

test("on an emulated phone a click is a tap, in a frame too", { skip: onFirefox() }, async (t) => {
  const { say, run, evaluate } = await openPage(
    t,
    `<meta name="viewport" content="width=device-width"><button>Go</button><iframe src="{{other}}/inner"></iframe>${HEAR_FRAMES}
    <script>var got = []; for (const type of ["touchstart", "touchend", "click"]) addEventListener(type, (e) => {
      got.push(e.pointerType ?? type); heard.textContent = got.length })</script>`,
    { "/inner": `<button ontouchend="top.postMessage('touch', '*')">Inner</button>` },
  );

  await run("emulate", { device: "iPhone 15" });
  assert.match(await say("click", { target: "text=Go" }), /^\+ "3"$/m);
  await run("click", { target: "text=Inner", until: "got touch" });
  await run("emulate reset");
  await run("click", { target: "text=Go" });

  assert.deepEqual(await evaluate("got"), ["touchstart", "touchend", "touch", "mouse"]);
});

test("a press that a frame gets is not called a click", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `<button onclick="document.title = 'clicked'">Pay</button><title>untouched</title>
    <iframe id="ad" srcdoc="Ad" style="position: fixed; inset: 0; visibility: hidden"></iframe>
    <script>addEventListener("pointermove", () => { ad.style.visibility = "visible" })</script>`,
  );

  await assert.rejects(run("click", { target: "button" }), {
    code: "covered",
    message: /got the press/,
    inputSent: true,
  });
  assert.equal(await evaluate("document.title"), "untouched");
});

test("a hover waits for a tooltip behind a timer", async (t) => {
  const { say } = await openPage(
    t,
    `<button onmouseenter="setTimeout(() => this.className = 'warm', 50); setTimeout(() => this.after('Tip'), 150)">Slow</button><button>Plain</button>`,
  );

  assert.match(await say("hover", { target: "text=Slow" }), /\+ "Tip"/);
  assert.equal(await say("hover", { target: "text=Plain" }), "no change on the page");
});

test("neither the scrolling to a target nor the focus on the button around it is a click's effect", async (t) => {
  const { say } = await openPage(
    t,
    `<button><span>Idle</span></button>
    <div style="height: 100px; overflow: auto"><p style="height: 500px">Terms</p><button>Far and idle</button></div>`,
  );
  assert.equal(await say("click", { target: "text=Idle" }), "no change on the page");
  assert.match(await say("click", { target: 'button "Far and idle"' }), /no change on the page$/);
});
