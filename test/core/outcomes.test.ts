// An answer waits for what its action set going, and for nothing else. No test here reads a clock: that something was
// not waited for shows in an answer that comes without it.
import assert from "node:assert/strict";
import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { eventually, openPage } from "../support/page.ts";

const HELPERS = `const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const show = (words) => { out.textContent = words };
  const get = async (path) => (await fetch(path)).text();`;

/** A page with one button for each handler, and a line for what comes of them. */
const pageOf = (handlers: Record<string, string>, script = ""): string =>
  `${Object.keys(handlers)
    .map((name) => `<button id="${name}">${name}</button>`)
    .join("")}
  <input id="field" aria-label="Search"><p id="note"></p><p id="out"></p><script nonce="page">${HELPERS}
  ${Object.entries(handlers)
    .map(([name, body]) => `${name}.onclick = async () => { ${body} };`)
    .join("\n")}
  ${script}</script>`;

const after = (milliseconds: number, body: string) => async (_, response: ServerResponse) => {
  await sleep(milliseconds);
  response.end(body);
};

async function socketAt(t, onConnection): Promise<string> {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on("connection", onConnection);
  await once(server, "listening");
  t.after(() => {
    for (const client of server.clients) client.terminate();
    server.close();
  });
  return `ws://127.0.0.1:${server.address().port}`;
}

test("chains of timers, requests, frames and tasks are followed, under a strict policy too", async (t) => {
  const handlers = {
    Disables: "Disables.disabled = true; await pause(600); show('Disables done')",
    Promises: "show('Saving…'); await pause(1200); show('Promises done')",
    Chains: "show('One'); await pause(200); await get('/data'); await pause(200); show('Chains done')",
    Retries: "for (let wait = 150; !(await fetch('/flaky')).ok; wait *= 2) await pause(wait); show('Retries done')",
    Counts: `let n = 0; const timer = setInterval(() => {
      show(++n < 5 ? n : 'Counts done'); if (n === 5) clearInterval(timer) }, 100)`,
    Repeats: "show('First'); await fetch('/held'); await fetch('/held'); show('Repeats done')",
    Draws: "for (let n = 0; n < 5; n++) await new Promise(requestAnimationFrame); show('Draws done')",
    Slices: `show('Begun'); const { port1, port2 } = new MessageChannel(), end = performance.now() + 200;
      port1.onmessage = () => performance.now() < end ? port2.postMessage(0) : show('Slices done'); port2.postMessage(0)`,
    Works: "worker.onmessage = () => show('Works done'); worker.postMessage(0)",
  };
  let tries = 0;
  const { say, site } = await openPage(t, "", {
    "/strict": (_, response) =>
      response
        .writeHead(200, {
          "content-type": "text/html; charset=utf-8",
          "content-security-policy": "script-src 'nonce-page'; worker-src 'self'",
        })
        .end(pageOf(handlers, "const worker = new Worker('/worker.js')")),
    "/worker.js": "onmessage = () => setTimeout(() => postMessage(0), 150)",
    "/data": after(100, ""),
    "/held": after(350, ""),
    "/flaky": (_, response) => response.writeHead(++tries < 3 ? 503 : 200).end(),
  });
  await say("open", { url: `${site.url}/strict` });

  for (const name of Object.keys(handlers)) {
    const answer = await say("click", { target: `#${name}` });
    assert.match(answer, new RegExp(`^\\+ "${name} done"`, "m"));
    assert.doesNotMatch(answer, /still going/);
  }
});

test("a debounce is waited for behind a first effect, however often it has changed nothing", async (t) => {
  const script = `let timer; field.oninput = () => {
    note.textContent = field.value.length + " letters"; clearTimeout(timer);
    timer = setTimeout(() => field.value === "taken" && show("That name is taken"), 400) }`;
  const { say } = await openPage(t, pageOf({}, script));

  for (const text of ["a", "ab", "abc"]) await say("fill", { target: "input", text });

  assert.match(await say("fill", { target: "input", text: "taken" }), /\+ "That name is taken"/);
});

test("a clock does not pass for a hover's effect, and a frame's timers are followed", async (t) => {
  const script = `setInterval(() => note.textContent = Date.now(), 20);
    Tip.onpointerenter = () => setTimeout(show, 700, "Syncs hourly")`;
  const { say } = await openPage(
    t,
    `${pageOf({ Tip: "", Tell: "frames[0].postMessage(0, '*')" }, script)}<iframe src="{{other}}/inner"></iframe>`,
    {
      "/inner": pageOf(
        { Inner: "await pause(500); show('Pressed')" },
        "onmessage = () => setTimeout(show, 500, 'Told')",
      ),
    },
  );

  assert.match(await say("hover", { target: "#Tip" }), /\+ "Syncs hourly"/);
  assert.match(await say("click", { target: "#Inner" }), /\+ +"Pressed"/);
  assert.match(await say("click", { target: "#Tell" }), /\+ +"Told"/);
});

test("a timer is the action's even if a library sets it just as it sets the page's own", async (t) => {
  const script = `const deep = (levels, run) => levels > 0 ? deep(levels - 1, run) : run();
    const every = (run) => deep(50, () => setInterval(run, 100));
    every(() => {})`;
  const handlers = { Go: "await get('/data'); const timer = every(() => { clearInterval(timer); show('Done') })" };
  const { say } = await openPage(t, pageOf(handlers, script), { "/data": after(250, "") });

  assert.equal(await say("click", { target: "#Go" }), '+ "Done"');
});

test("a toast's timer is not waited for, and a late one is named and then awaited by wait --idle", async (t) => {
  const { say } = await openPage(
    t,
    pageOf({
      Toast: "note.append('Saved'); setTimeout(() => note.remove(), 20_000)",
      Late: "setTimeout(show, 3500, 'At last')",
    }),
  );

  assert.equal(await say("click", { target: "#Toast" }), '+ "Saved"');
  assert.match(await say("click", { target: "#Late" }), /^! still going: a timer, due in \d s\nno change on the page$/);
  assert.equal(await say("wait", { idle: true }), '+ "At last"');
});

test("--until answers with its text, before a timer takes that away", async (t) => {
  const handlers = { Copy: "Copy.append(' done'); setTimeout(() => Copy.lastChild.remove(), 1000)" };
  const { say } = await openPage(t, pageOf(handlers));

  assert.match(await say("click", { target: "#Copy", until: "Copy done" }), /^\+ button "Copy done"/);
});

test("where the timer script cannot be heard, a first effect is still waited for", async (t) => {
  const html = pageOf({ Later: "setTimeout(show, 150, 'Done')" });
  const { say, evaluate } = await openPage(t, "");
  // Opening a document again takes all listeners off its window.
  await evaluate(`document.open(); document.write(${JSON.stringify(html)}); document.close()`);

  assert.equal(await say("click", { target: "#Later" }), '+ "Done"');
});

test("a timer that has twice changed nothing is waited for no longer", async (t) => {
  const { say, evaluate } = await openPage(t, pageOf({ Ripple: "setTimeout(() => ended++, 1000)" }, "var ended = 0"));

  for (const ended of [1, 2]) {
    await say("click", { target: "#Ripple" });
    assert.equal(await evaluate("ended"), ended);
  }
  await say("click", { target: "#Ripple" });

  assert.equal(await evaluate("ended"), 2);
});

test("the page's own polls are not waited for, even when the action asks for the same address", async (t) => {
  let isHolding = false;
  const poll = (_, response: ServerResponse) => isHolding || setTimeout(() => response.end(), 50);
  const script = `let sent = 0; setInterval(() => { if (!window.held || sent++ < 1) get("/news?" + Date.now()) }, 150);
    (async () => { for (;;) await get("/long") })()`;
  const held: ServerResponse[] = [];
  const { say, site } = await openPage(t, "", {
    "/polls": pageOf({ Load: "window.held = true; show(await get('/news?asked'))" }, script),
    "/news": (request, response) => {
      if (!request.url.endsWith("asked")) return poll(request, response);
      // From now on, a poll that was taken for the click's would be named as still going.
      isHolding = true;
      for (const long of held) long.end();
      return after(700, "Fresh")(request, response);
    },
    "/long": (_, response) => held.push(response),
  });
  await say("open", { url: `${site.url}/polls`, timeout: 1500 });
  await eventually(() => site.saw("/news").length > 2);

  assert.equal(await say("click", { target: "#Load" }), '+ "Fresh"');
  assert.equal(site.saw("/long").length, 2);
});

test("a response is over when its body is, unless the page does not read it", async (t) => {
  const headers = { "content-type": "application/x-ndjson", "cache-control": "no-store" };
  const handlers = {
    Reads: "show('Reviews'); show(await get('/slow'))",
    Ignores: "await fetch('/short'); show('Sent')",
    Streams: "await get('/endless')",
  };
  const { say } = await openPage(t, pageOf(handlers), {
    "/slow": (request, response) =>
      response.writeHead(200, headers).write("Five ", () => after(900, "stars")(request, response)),
    "/short": (_, response) => response.writeHead(200, headers).end("{}"),
    "/endless": (_, response) => response.writeHead(200, headers).write("{}"),
  });

  assert.equal(await say("click", { target: "#Reads" }), '+ "Five stars"');
  assert.equal(await say("click", { target: "#Ignores" }), '- "Five stars"\n+ "Sent"');
  assert.match(await say("click", { target: "#Streams", timeout: 1000 }), /^! still going: GET \/endless/);
  await assert.rejects(say("wait", { idle: true, timeout: 700 }), { message: /still going: GET \/endless/ });
});

test("a picture is waited for only while nothing shows, and a report to another site is not", async (t) => {
  const handlers = {
    Preview: "Object.assign(new Image(), { src: '/picture', onerror: () => show('No preview') })",
    Track: "show('Added'); new Image().src = '/never'; fetch('{{other}}/never', { method: 'POST', mode: 'no-cors' })",
  };
  const { say } = await openPage(t, pageOf(handlers), { "/picture": after(300, ""), "/never": () => {} });

  assert.match(await say("click", { target: "#Preview" }), /^\+ "No preview"/);
  assert.equal(await say("click", { target: "#Track" }), '- "No preview"\n+ "Added"');
});

test("a page that asks a socket for its content is opened with all its parts", async (t) => {
  const address = await socketAt(t, (socket) =>
    socket.on("message", () => {
      socket.send("Title");
      setTimeout(() => socket.send(" and chart"), 450);
    }),
  );
  const script = `const socket = new WebSocket("${address}");
    socket.onopen = () => socket.send(0); socket.onmessage = ({ data }) => out.append(data)`;

  assert.match((await openPage(t, pageOf({}, script))).opened, /"Title and chart"$/);
});

test("what a socket or an event stream brings is in the answer", async (t) => {
  const address = await socketAt(t, (socket) => {
    setTimeout(() => socket.send("Sales by month"), 600);
    socket.on("message", () => setTimeout(() => socket.send("Sales by week"), 150));
  });
  const script = `const socket = new WebSocket("${address}");
    socket.onmessage = ({ data }) => { show(data); document.body.hidden = false }`;
  const handlers = {
    Ask: "note.append('Asked'); socket.send(0)",
    Listen: "new EventSource('/words').onmessage = ({ data }) => show(data)",
  };
  const { say, opened } = await openPage(t, `<body hidden>${pageOf(handlers, script)}`, {
    async "/words"(_, response) {
      response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
      await sleep(300);
      for (const word of ["One", "Two", "Three"]) await sleep(50, response.write(`data: ${word}\n\n`));
    },
  });

  assert.match(opened, /"Sales by month"$/);
  assert.match(await say("click", { target: "#Ask" }), /\+ "Sales by week"$/);
  assert.match(await say("click", { target: "#Listen" }), /\+ "Three"$/);
});

test("input that comes before the page's script is said to be so", async (t) => {
  const asked = Promise.withResolvers<ServerResponse>();
  const { say, site } = await openPage(t, "", {
    "/shell": `<button id="buy" onclick="fetch('/pressed')">Buy</button><script async src="/app.js"></script>`,
    "/app.js": (_, response) => asked.resolve(response),
    async "/pressed"(_, response) {
      response.end();
      (await asked.promise).setHeader("content-type", "text/javascript").end("buy.onclick = () => buy.after('Bought')");
    },
  });
  await say("open", { url: `${site.url}/shell`, timeout: 1500 });

  assert.match(await say("click", { target: "button" }), /^! the page was still starting \(waiting for GET \/app.js\)/);
  assert.equal(await say("click", { target: "button" }), '+ "Bought"');
});

test("watching timers adds no global and no stack frame, and changes no behaviour", async (t) => {
  const { evaluate } = await openPage(t, "<p>Plain</p>");

  const seen = await evaluate(`new Promise((done) => {
    const calls = [];
    clearTimeout(String(setTimeout(() => calls.push("cleared"))));
    setTimeout("document.title = 'From a string'");
    setTimeout(function mine(...given) {
      const stack = new Error().stack.split("\\n").filter((row) => row && row !== "Error");
      done({ calls, given, isWindow: this === window, frames: stack.length, title: document.title,
        shape: [setTimeout.name, setTimeout.length, /native code/.test(setTimeout), fetch.name],
        globals: Reflect.ownKeys(window).map(String).filter((name) => /tiller|timers|^__/i.test(name)) });
    }, { valueOf: () => calls.push("converted") }, 1, 2);
  })`);

  assert.deepEqual(seen, {
    calls: ["converted"],
    given: [1, 2],
    isWindow: true,
    frames: 1,
    title: "From a string",
    shape: ["setTimeout", 1, true, "fetch"],
    globals: [],
  });
});
