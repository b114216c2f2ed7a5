// Masking through the real commands, on pages that keep their secrets in awkward places and their data in tempting ones.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "../support/page.ts";
import { type Pages, serve } from "../support/site.ts";
import { refused, sharedSandbox } from "./support.ts";

const sandbox = sharedSandbox();
const UUID = "1b4e28ba-2fa1-41d2-883f-0016d3cca427";
const COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8";

const tokenFor = (name: string, length = 24): string =>
  createHash("shake256", { outputLength: length }).update(name).digest("base64").replace(/\W/g, "x").slice(0, length);
const reply =
  (type: string, body: string | Buffer, headers = {}) =>
  (_, response) =>
    response.writeHead(200, { "content-type": type, ...headers }).end(body);
const json = (value: unknown) => reply("application/json", JSON.stringify(value));

async function open(t, pages: Pages) {
  const site = await serve(t, pages);
  const agent = sandbox.agent(t);
  const opened = await agent.say("open", { url: site.url });
  /** The text and the data of each answer, and the file that it names. */
  async function everything(...calls: [string, object?][]): Promise<string> {
    const outputs = [];
    for (const [command, input] of calls) {
      const answer = await agent.call(command, input);
      outputs.push(JSON.stringify(answer), answer.data?.path ? readFileSync(answer.data.path, "utf8") : "");
    }
    return outputs.join("\n");
  }
  const idOf = async (path: string): Promise<number> =>
    (await agent.run("network", { earlier: true })).requests.findLast(({ url }) => url.includes(path)).id;
  return { ...agent, site, opened, everything, idOf };
}

/** Not even five characters from either end. */
function assertHidden(output: string, ...secrets: string[]): void {
  for (const piece of secrets.flatMap((secret) => [secret.slice(0, 5), secret.slice(-5)])) {
    const at = output.indexOf(piece);
    assert.equal(at, -1, `${piece} is in: ${output.slice(Math.max(at - 200, 0), at + 100)}`);
  }
}

test("ids in cookies, addresses and bodies stay on the page, in files and in a workflow that replays", async (t) => {
  const ids = {
    last_order: UUID,
    head: COMMIT,
    board: "q1-launch-plan",
    customer_id: "cus_N3f8Kq2Zx9Lm4T",
    n: "ORD-10442",
  };
  const values = Object.values(ids);
  const page = `<table><tr><th>What<th>Do${values.map((id) => `<tr><td>${id}<td><a href="/a/${id}?key=q1-launch-plan&id=${id}">Open</a>`).join("")}</table>
    <script>fetch("/api")</script>`;
  const body = {
    id: UUID,
    key: UUID,
    sha: COMMIT,
    code: "ORD-10442",
    token: { symbol: "ETH", id: UUID },
    cache_key: COMMIT,
  };
  const { run, say, everything, idOf, opened, site } = await open(t, {
    "/": reply("text/html", page, { "set-cookie": Object.entries(ids).map((pair) => pair.join("=")) }),
    "/api": json(body),
  });
  const shown = await everything(["links"], ["read"], ["table", { path: "ids.csv" }], ["save", { format: "html" }]);
  assert.doesNotMatch(opened + shown, /\*\*\*|masked/);
  assert.equal((await run("network", { id: await idOf("/api") })).responseBody.text, JSON.stringify(body));
  assert.equal(
    await run("eval", { expression: "document.cookie" }),
    Object.keys(ids)
      .map((name) => `${name}=***`)
      .join("; "),
  );

  await run("workflow record", { name: "ids" });
  await run("click", { target: `[href^="/a/${UUID}"]` });
  await run("workflow stop");
  await say("workflow replay", { name: "ids" });
  assert.equal(site.saw(`/a/${UUID}`).length, 2);
});

test("a token is hidden in the answer that its response barely came before", async (t) => {
  const ways = {
    shown: "out.textContent = token",
    alerted: "alert(token)",
    left: "sessionStorage.kept = token; location.href = '/next'",
    large: "out.textContent = token",
  };
  const { say, run, idOf } = await open(t, {
    "/": `<p id="out"></p>${Object.entries(ways)
      .map(
        ([way, use]) =>
          `<button onclick="fetch('/${way}').then((r) => r.json()).then(({ refresh_token: token }) => { ${use} })">${way}</button>`,
      )
      .join("")}`,
    "/next": "<script>document.write('Kept ' + sessionStorage.kept)</script>",
    ...Object.fromEntries(
      Object.keys(ways).map((way) => [
        `/${way}`,
        json({ rows: way === "large" && "row ".repeat(100_000), refresh_token: tokenFor(way) }),
      ]),
    ),
  });
  for (const way of ["shown", "large", "alerted", "left"]) {
    const answer = await say("click", { target: `text=${way}`, until: way === "left" ? "Kept" : undefined });
    assert.match(answer, /\*\*\*/);
    assertHidden(answer, tokenFor(way));
    if (way === "alerted") await run("dialog", { answer: "accept" });
  }
  // The body was not merely read in time: it has outlasted its page.
  assert.match((await run("network", { id: await idOf("/left") })).responseBody.text, /"refresh_token":"\*\*\*"/);
});

test("a token is hidden in a stream that goes on, and the stream's body is still whole at its end", async (t) => {
  let stream: ServerResponse;
  const line = (name: string): string => `${JSON.stringify({ access_token: tokenFor(name) })}\n`;
  const { say, run, idOf } = await open(t, {
    "/": `<button onclick="listen()">Listen</button><script>
      async function listen() {
        for await (const text of (await fetch("/stream")).body.pipeThrough(new TextDecoderStream()))
          document.body.append(" Got " + JSON.parse(text).access_token + " " + ++window.got + ".");
        document.body.append(" Over");
      }
      got = 0;</script>`,
    "/stream": (_, response) => {
      stream = response.writeHead(200, { "content-type": "application/x-ndjson" });
      stream.write(line("first"));
    },
  });
  assert.match(await say("click", { target: "button", until: "1." }), /Got \*\*\* 1\./);
  stream.write(line("second"));
  await run("wait", { text: "2." });
  assert.match(await say("read"), /Got \*\*\* 2\./);
  stream.end();
  await run("wait", { text: "Over" });
  assert.equal(
    (await run("network", { id: await idOf("/stream") })).responseBody.text,
    '{"access_token":"***"}\n'.repeat(2),
  );
});

test("a token is hidden wherever the page keeps it, and each file says how many places were masked", async (t) => {
  const names = ["meta", "field", "data", "stored", "script", "xml", "query", "socket", "binary"];
  const [meta, field, data, stored, script, xml, query, socket] = names.map((name) => tokenFor(name));
  const { everything, say, run } = await open(t, {
    "/": `<meta name="csrf-token" content="${meta}"><input type="hidden" name="_csrf" value="${field}">
      <script type="application/json" id="next">{"props":{"session":{"accessToken":"${data}"}}}</script><script src="/config.js"></script>
      <table><tr><th>Key<tr><td>${meta}<tr><td>${data}<tr><td>none</table><script>
        localStorage.setItem("api_key", [..."${[...stored].reverse().join("")}"].reverse().join(""));
        new WebSocket("ws://" + location.host + "/live", ["chat", "bearer", [..."${[...socket].reverse().join("")}"].reverse().join("")]);
        fetch("/xml").then((r) => r.text()).then((text) => fetch("/graphql", { method: "POST",
          body: JSON.stringify({ query: 'mutation { renew(token: "' + text.slice(16, 40) + '") { ok } }' }) }));
        fetch("/binary").then((r) => r.blob());
      </script>`,
    "/config.js": `window.config = { apiKey: "${script}" };`,
    "/xml": reply("text/xml", `<r><AccessToken>${xml}</AccessToken></r>`),
    "/graphql": json({ data: { renew: { token: { value: query } } } }),
    "/binary": reply("application/octet-stream", Buffer.concat([Buffer.from([255, 24]), Buffer.from(meta)])),
  });
  const bare = ["config.apiKey", "localStorage.api_key", "JSON.parse(next.text).props.session.accessToken"];
  for (const expression of bare) assert.equal(await run("eval", { expression }), "***");
  assert.equal(await run("get", { what: "attr", target: "meta", attr: "content" }), "***");
  const output = await everything(
    ["get", { what: "html", target: "html" }],
    ["har"],
    ["save", { format: "mhtml" }],
    ["heap"],
  );
  assertHidden(output, meta, field, data, stored, script, xml, query, socket, btoa(`\xff\x18${meta}`).slice(4, -4));

  assert.match(await say("table", { path: "keys.csv" }), /masked in 2 places/);
  assert.equal(readFileSync(join(sandbox.workspace, "keys.csv"), "utf8").replace(/\s+/g, " "), "Key *** *** none ");
  assert.match(await say("save", { format: "html" }), /masked in 5 places/);
  assert.match(await say("har"), /^\/.*\.har\n.*\n! secrets are masked in \d+ places/);
  await assert.rejects(run("save", { format: "pdf" }), refused(/PDF would keep/));
  assert.equal(await run("storage", { key: "api_key" }), stored);
});

test("no part of a secret is left where a text is wrapped or cut", async (t) => {
  const [token, password] = [tokenFor("cut"), "Zq81 Hk27  Wv93&Tn62"];
  const jwt = `eyJhbGciOiJIUzI1NiJ9.${tokenFor("claims", 2600)}.${tokenFor("signature", 43)}`;
  const { run, everything, site } = await open(t, {
    "/": `<input type="password" id="word"><button onclick="show()">Show</button><div id="out"></div><script>
      async function show() {
        const { token } = await (await fetch("/dense")).json();
        for (const secret of [token, word.value]) for (const limit of [80, 200, 300, 2000]) for (const kept of [6, 12]) {
          const text = "a ".repeat((limit - kept) / 2) + secret + " b".repeat(44) + " needle" + " c".repeat(99);
          for (const tag of ["p", "button"]) out.append(Object.assign(document.createElement(tag), { textContent: text }));
          console.error(text);
        }
      }</script>`,
    "/dense": json({ rows: Array(990).fill(1), token, id_token: jwt }),
  });
  await run("fill", { target: "#word", text: password });
  const output = await everything(
    ["click", { target: "text=Show" }],
    ["snapshot", { all: true }],
    ["find", { text: "needle", all: true }],
    ["events"],
    ["read", { all: true }],
    ["open", { url: `${site.url}/dense` }],
    ["snapshot", { all: true }],
    ["read"],
  );
  assertHidden(output, token, tokenFor("signature", 43), tokenFor("claims", 2600));
  assertHidden(output, ...password.split(/\W+/));
});

test("a weak password goes from fields and requests, and Tiller's own words and paths stay whatever it is", async (t) => {
  const { run, say, everything, idOf } = await open(t, {
    "/": `<form action="/in"><input type="password" name="w" id="w" oninput="this.setAttribute('value', this.value)">
      <label>PIN <input id="pin"></label><input type="submit" hidden></form><button>Nothing</button>`,
    "/in": `<a href="/users?role=admin">admin</a> since 2027<script>fetch("/api", { method: "POST", body: '{"p":"admin","note":"an admin"}' })</script>`,
  });
  for (const phrase of ["no change on the page", "password filled", "Quarterly-Report-71"]) {
    assert.match(await say("fill", { target: "#w", text: phrase }), /password filled|^$|no change|focus/);
    assert.match(await say("batch", { steps: [{ do: "snapshot" }] }), /password filled/);
  }
  await run("click", { target: "button" });
  assert.match(await say("click", { target: "button" }), /no change on the page/);
  assert.match(await say("screenshot", { path: "Quarterly-Report-71.png" }), /Quarterly-Report-71\.png/);

  await run("fill", { target: "#pin", text: "2027" });
  await run("fill", { target: "#w", text: "admin" });
  assert.equal(await run("eval", { expression: "w.value" }), "***");
  const held = await everything(["snapshot"], ["read"], ["forms"], ["save", { format: "html" }]);
  assert.doesNotMatch(held, /admin|\b2027\b(?!-)/);
  assert.match(await say("press", { key: "Enter" }), /\/in\?w=\*\*\*\nlink "admin" @e\d+ " ?since 2027"/);
  assert.equal((await run("network", { id: await idOf("/api") })).requestBody.text, '{"p":"***","note":"an admin"}');
  assert.match(await say("click", { target: "a" }), /\/users\?role=admin/);
});

test("a password that a frame's own script holds is hidden, and fields that only mention one are not", async (t) => {
  const labels = ["Your email, to reset your password", "Password hint", "PIN code", "GPIO pin", "Library card number"];
  const { run, everything } = await open(t, {
    "/": `<iframe src="/form"></iframe>${labels.map((label, index) => `<label>${label} <input id="password_${index}_note"></label>`).join("")}`,
    "/form": '<input type="password" value="letmein" onclick="this.select()">',
  });
  for (const index of labels.keys())
    await run("fill", { target: `#password_${index}_note`, text: `Blue-Heron-7${index}` });
  assert.doesNotMatch(
    await everything(["snapshot"], ["read"], ["forms"], ["get", { what: "html", target: "[type=password]" }]),
    /letmein/,
  );
  assert.equal((await run("snapshot")).lines.join().match(/Blue-Heron-7\d/g).length, labels.length);
});

test("a code is learned from its boxes, though the page sends it off and leaves at the last key", async (t) => {
  const boxes = [1, 2, 3, 4, 5, 6].map(
    (n) => `<input name="d${n}" maxlength="1" ${n === 1 ? 'autocomplete="one-time-code"' : ""}>`,
  );
  const { run, everything, site } = await open(t, {
    "/": `<form method="post" action="/sent" oninput="next(event.target)">${boxes.join("")}</form><script>
      function next(box) {
        if (box.nextElementSibling) return box.nextElementSibling.focus();
        const digits = [...box.form.elements].map(({ value }) => value);
        console.log("checking", digits.join(""), JSON.stringify(digits));
        box.form.submit();
      }</script>`,
    "/sent": "Page 4 of 8",
  });
  await run("click", { target: "[name=d1]" });
  for (const key of "48291") await run("press", { key });
  assert.doesNotMatch(await everything(["snapshot"], ["read"]), /= \\"\d/);
  assert.match(await everything(["press", { key: "3", until: "Page" }]), /Page 4 of 8/);
  await eventually(() => site.saw("/sent").length > 0);
  const output = await everything(["console", { earlier: true }], ["har", { earlier: true }]);
  assert.match(output, /checking \*\*\* \[\\+"\*\*\*\\+"\]/);
  assert.match(output, /d1=\*\*\*&d2=\*\*\*&d3=\*\*\*&d4=\*\*\*&d5=\*\*\*&d6=\*\*\*/);
});

test("the reply to a prompt for a password becomes a stored secret, which only its own origin gets", async (t) => {
  const ask = `<button onclick="fetch('/got?' + prompt('Your name') + '-' + prompt('Your password'))">Ask</button>`;
  const { run, site } = await open(t, { "/": ask, "/framed": `<iframe src="{{other}}/"></iframe>` });
  await run("workflow record", { name: "ask" });
  await run("click", { target: "button" });
  for (const text of ["ada", "letmein"]) await run("dialog", { answer: "accept", text });
  await run("workflow stop");
  const written = readFileSync(join(sandbox.workspace, ".tiller/workflows/ask.json"), "utf8");
  assert.deepEqual(JSON.parse(written).secrets, { "ask-prompt": site.url });
  assert.doesNotMatch(written, /letmein/);

  await run("secret set", { name: "ask-prompt", origin: site.url, value: "opensesame" });
  await run("workflow replay", { name: "ask" });
  await eventually(() => site.saw("/got?ada-opensesame").length > 0);
  await run("open", { url: `${site.url}/framed` });
  await run("click", { target: 'button "Ask"' });
  await assert.rejects(run("dialog", { answer: "accept", secret: "ask-prompt" }), refused(/goes only into/));
});
