// What a person would have noticed, though the page's lines do not show it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openPage, withoutRefs } from "../support/page.ts";
import { onFirefox } from "../support/sandbox.ts";

const UNCHANGED = "no change on the page";

/** Gives answers without the numbers of their refs. */
async function open(t, html: string, pages = {}) {
  const page = await openPage(t, html, pages);
  const say = async (command: string, input?: object) => withoutRefs(await page.say(command, input));
  return { ...page, say, click: (text: string) => say("click", { target: `text=${text}` }) };
}

/** `show` puts a text up for a moment, and resolves once it has gone. */
const SHOW = `<script>const show = (holder, text) => new Promise((done) => {
  const before = holder.textContent;
  holder.textContent = text;
  setTimeout(() => done(holder.textContent = before), 250) })</script>`;

test("a message that went before the answer is in it, and a word of progress is not", async (t) => {
  const { say } = await open(
    t,
    `${SHOW}<p id="bar" role="status"></p><p id="note"></p><p id="end"></p><button onclick="save(this)">Copy</button>
    <script>async function save(button) {
      await show(note, "Saving…");
      await Promise.all([show(bar, "Name taken"), show(button, "Copied!")]);
      end.textContent = "Finished" }</script>`,
  );

  assert.equal(
    await say("click", { target: "button", until: "Finished" }),
    '+ "Finished"\ncame and went: "Name taken"\ncame and went: "Copied!"',
  );
});

test("a message between two commands is told once, and slides and clocks are no messages", async (t) => {
  let release = () => {};
  const { say, site } = await open(
    t,
    `<p id="slide">Boats</p><p id="clock" role="status">At 0</p><script>
    const pause = () => new Promise((done) => setTimeout(done, 150));
    new EventSource("/news").onmessage = async () => {
      const toast = document.createElement("div");
      toast.style.cssText = "position: fixed; bottom: 0";
      toast.innerHTML = "<b>Quota</b> full";
      document.body.append(toast);
      for (const [second, word] of ["Ropes", "Sails", "Masts"].entries()) {
        slide.textContent = word;
        clock.textContent = "At " + (second + 1);
        await pause();
      }
      toast.remove();
      fetch("/over") }</script>`,
    {
      "/news": (_, response) => {
        response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
        release = () => response.write("data: go\n\n");
      },
      "/over": "",
    },
  );

  await eventually(() => site.saw("/news").length);
  release();
  await eventually(() => site.saw("/over").length);

  const told = (await say("snapshot")).split("\n").filter((line) => line.includes("came and went"));
  assert.deepEqual(told, ['earlier: came and went: "Quota full"']);
  assert.doesNotMatch(await say("snapshot"), /Quota/);
});

test("a text that was always in the page is a message while a class shows it", async (t) => {
  const { say } = await open(
    t,
    `<style>#a { display: none } #b { position: fixed; top: 0; opacity: 0 } #a.on { display: block } #b.on { opacity: 1 }</style>
    <p id="a">Link sent</p><p id="b">Draft kept</p><button onclick="a.className = b.className = 'on';
      setTimeout(() => { a.className = b.className = ''; this.after('Finished') }, 250)">Send</button>`,
  );

  const told = (await say("click", { target: "button", until: "Finished" })).split("\n");

  assert.deepEqual(told.toSorted(), ['+ "Finished"', 'came and went: "Draft kept"', 'came and went: "Link sent"']);
});

test("a message that an answer has shown only goes", async (t) => {
  const { click } = await open(
    t,
    `<p id="bar" role="alert"></p><button onclick="bar.textContent = bar.textContent ? '' : 'Too long'">Check</button>`,
  );

  assert.equal(await click("Check"), '+ alert "Too long"');
  assert.equal(await click("Check"), '- alert "Too long"');
});

test("a change of looks alone is said in a few words, with its element", async (t) => {
  const { click, say } = await open(
    t,
    `<style>.on { background: crimson; transition: background 60s } .done { text-decoration: line-through }
      .tick::after { content: "✓" } i { position: fixed; left: 300px; top: 400px; padding: 5px; background: green }</style>
    <button onclick="lamp.classList.add('on')">Light</button><span id="lamp">Lamp</span>
    <button onclick="className = 'done'">Task</button><button onclick="lamp.classList.add('tick')">Tick</button>
    <button onclick="document.body.append(document.createElement('i'))">Mark</button>
    <button onclick="document.querySelector('i').remove()">Wipe</button>
    <button onclick="board.innerHTML = '<b>X</b> <b style=color:blue>O</b>'">Play</button><p id="board"><b>X</b> <b>O</b></p>
    <button onclick="document.head.insertAdjacentHTML('beforeend', '<style>#board { font-style: italic }</style>')">Slant</button>
    <button aria-label="Star" onclick="firstChild.textContent = '★'"><span aria-hidden="true">☆</span></button>`,
  );

  assert.equal(await click("Light"), '~ span "Lamp" @ turned red');
  assert.equal(await click("Task"), '~ button "Task" @ is struck through');
  assert.match(await click("Tick"), /^~ span "Lamp.*" @ /);
  assert.equal(await click("Mark"), "~ i @ appeared at 305,405, green");
  assert.equal(await click("Wipe"), "~ i disappeared from 305,405");
  assert.equal(await click("Play"), '~ b "O" @ has text that turned blue');
  assert.equal(await click("Slant"), '~ paragraph "X O" @ turned italic');
  assert.equal(await say("click", { target: 'button "Star"' }), '~ button "Star" @ has a part that now shows "★"');
});

test("a move, a selection and a drawing are changes", async (t) => {
  const { say, click } = await open(
    t,
    `<p style="position: fixed; left: 0; top: 0; margin: 0; font: 20px/30px monospace">Several words</p>
    <div id="card" style="position: fixed; left: 10px; top: 100px; padding: 20px; user-select: none">Card</div>
    <canvas id="pad" style="position: fixed; left: 0; top: 200px"></canvas><button style="margin-left: 400px">Idle</button><script>
    card.onpointerdown = (down) => {
      card.setPointerCapture(down.pointerId);
      card.onpointermove = ({ x, buttons }) => { if (buttons) card.style.translate = Math.round(x - down.x) + "px" } };
    pad.onclick = ({ offsetX, offsetY }) => pad.getContext("2d").fillRect(offsetX, offsetY, 2, 2)</script>`,
  );

  assert.equal(await click("Idle"), "no change in the text, but canvas @ may have been redrawn");
  assert.equal(await say("click", { target: "canvas" }), "~ canvas @ was redrawn");
  assert.equal(await click("Idle"), UNCHANGED);
  assert.match(await say("drag", { from: "text=Card", by: "150,0" }), /^~ \w+ "Card" @ moved 150 px right$/);
  assert.match(await say("dblclick", { target: "20,15" }), /^~ selected "Several"$/m);
});

test("a selection does not give away a part of a password that the page repeats", async (t) => {
  const { say } = await open(
    t,
    `<p id="echo" style="position: fixed; left: 0; top: 100px; margin: 0; font: 20px/30px monospace"></p>
    <input type="password" oninput="echo.textContent = value">`,
  );
  await say("fill", { target: "input", text: "vw3Lm-qZ7x" });

  assert.match(await say("dblclick", { target: "20,115" }), /^~ selected part of "\*\*\*"$/m);
});

test("hover and focus styles, unstyled attributes and what moves anyway are no change", async (t) => {
  const { click, say } = await open(
    t,
    `<style>button:hover { background: pink } button:focus { color: red } .is-focused { border: 4px solid blue }
      @keyframes turn { to { transform: rotate(1turn) } }</style>
    <button onclick="dataset.pressed = dataset.count = Math.random(); classList.toggle('unstyled')">Plain</button>
    <button onmouseenter="style.background = 'gold'" onfocus="style.fontWeight = 'bold'" onblur="style.fontWeight = ''">Scripted</button>
    <button onclick="classList.add('is-focused')">Library</button>
    <div style="width: 20px; height: 20px; background: blue; animation: turn 1s infinite"></div>`,
  );

  for (const name of ["Plain", "Scripted", "Plain", "Library"]) assert.equal(await click(name), UNCHANGED, name);
  assert.equal(await say("hover", { target: "text=Scripted" }), UNCHANGED);
});

test("on a screen too full to sketch, the target is still compared, and of the rest less is claimed", async (t) => {
  const { say } = await open(
    t,
    `<div style="display: grid; grid-template-columns: repeat(60, 10px)">${'<div style="height: 10px"></div>'.repeat(1500)}</div>
    <button onclick="previousSibling.previousSibling.children[1400].style.background = 'red'">Paint</button>
    <script>document.querySelector("div").onclick = ({ target }) => target.style.background = "blue"</script>`,
  );

  assert.match(await say("click", { target: "div > :nth-child(1300)" }), /^~ div @ .*turned blue$/);
  assert.match(await say("click", { target: "button" }), /^no change in the text, but div @ .*may look different$/);
});

test("a reorder says where the item now is, and a sorting gives the new order", async (t) => {
  const { say, click } = await open(
    t,
    `<style>li { user-select: none }</style><h2>Open</h2><ul id="list"><li>Rope<li>Sail<li>Mast<li>Keel<li>Helm<li>Boom</ul>
    <h2>Done</h2><ul><li>Hull</ul><button onclick="list.append(...[...list.children].reverse())">Reverse</button><script>let held;
    onmousedown = ({ target }) => held = target;
    onmouseup = ({ target }) => target.matches("li") && target.after(held)</script>`,
  );
  const drag = (from: string, to: string) => say("drag", { from: `text=${from}`, to: `text=${to}` });

  assert.equal(await drag("Rope", "Sail"), '~ "Rope" moved after "Sail", before "Mast"');
  assert.equal(await drag("Rope", "Hull"), '~ "Rope" moved to h2 "Done", after "Hull"');
  assert.equal(await click("Reverse"), '~ in a new order:\n+ "Boom"\n+ "Helm"\n+ "Keel"\n+ "Mast"\n+ "Sail"');
});

test("unnamed controls that replace unseen ones are new", async (t) => {
  const { say, click } = await open(
    t,
    `<style>button:empty { padding: 10px }</style><main id="view"></main><button onclick="render()">Next</button><script>let step = 0;
    const render = () => view.innerHTML = "<button></button><button></button><h1>Step " + ++step + "</h1>"</script>`,
  );

  await say("click", { target: "text=Next", quiet: true });

  assert.equal((await click("Next")).match(/^\+ +button @/gm)?.length, 2);
});

test("a passkey request is named, and can be dismissed", async (t) => {
  const { say, click, site, run } = await open(
    t,
    `<p id="out"></p><button onclick="signIn()">Passkey</button><button onclick="out.append('Password form')">Other way</button>
    <script>const signIn = () => navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } })
      .catch(() => out.append("Cancelled. "))</script>`,
  );
  // An address is no relying party.
  await run("open", { url: site.otherUrl });

  assert.match(await click("Passkey"), /^! the browser is asking for a passkey.*dialog.*dismiss/);
  // Firefox asks in a panel that takes no input from the page.
  if (!onFirefox()) {
    await eventually(() =>
      run("press", { key: "Shift" }).then(
        () => false,
        ({ message, remedy }) => /did not reach the page.*passkey/.test(message) && remedy.command === "dialog",
      ),
    );
  }
  assert.match(await say("dialog", { answer: "dismiss", until: "Cancelled" }), /passkey request cancelled/);
  assert.match(await click("Other way"), /Password form/);
});

test("other sites' pictures and trackers fail in one line, and the page's own failures each in theirs", async (t) => {
  const pictures = Array.from({ length: 9 }, (_, n) => `<img alt="" src="{{other}}/pixel-${n}.gif">`).join("");
  const { opened, click } = await open(
    t,
    `<img alt="" src="/logo.png">${pictures}<script src="{{other}}/gone.js"></script>
    <button onclick="fetch('{{other}}/api')">Load</button>`,
    { "/api": (_, response) => response.writeHead(500, { "access-control-allow-origin": "*" }).end() },
  );

  const [own, others, ...rest] = opened.split("\n").filter((line) => line.startsWith("!"));
  assert.equal(own, "! GET /logo.png 404");
  assert.match(others, /^! failed at other sites: (9 images, 1 script|1 script, 9 images)$/);
  assert.deepEqual(rest, []);
  assert.match(await click("Load"), /^! GET http:\/\/localhost:\d+\/api 500$/);
});
