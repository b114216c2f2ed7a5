import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { serve } from "../support/site.ts";
import { person, refused, sharedSandbox } from "./support.ts";

const sandbox = sharedSandbox();
const SID = "f81d4fae7dec11d0a765";
const html = { "content-type": "text/html" };
const pages = {
  "/": "<h1>Home</h1>",
  "/login": (_, response) =>
    response
      .writeHead(200, { ...html, "set-cookie": [`sid=${SID}; HttpOnly; SameSite=Lax`, "theme=dark; Max-Age=864000"] })
      .end(`<script>localStorage.token = "in storage"; sessionStorage.cart = "3"</script>`),
  "/away": (_, response) => response.writeHead(302, { location: "/target" }).end(),
  "/echo": async (request, response) => {
    const body = (await request.toArray()).join("");
    const { cookie, "content-type": type, "x-mark": mark } = request.headers;
    response.end(JSON.stringify({ method: request.method, cookie, type, mark, body, access_token: "abc" }));
  },
};

async function signedIn(t) {
  const site = await serve(t, pages);
  const agent = sandbox.agent(t);
  await agent.call("open", { url: `${site.url}/login` });
  return { site, agent };
}

test("cookies are listed without values, shown on request, set and cleared", async (t) => {
  const { site, agent } = await signedIn(t);
  assert.equal(
    await agent.say("cookies"),
    '"sid" 127.0.0.1/ session HttpOnly SameSite=Lax\n"theme" 127.0.0.1/ 10 days',
  );
  assert.equal((await agent.run("cookies", { name: "sid", values: true }))[0].value, SID);

  const steps = [
    { do: "cookies", values: true },
    { do: "eval", expression: `"${SID}"` },
  ];
  assert.match(await agent.say("batch", { steps }), new RegExp(`"sid" = "${SID}" .*\\[2\\] eval\\n"\\*\\*\\*"$`, "s"));

  await agent.call("cookies set", { name: "lang", value: "mi", url: site.otherUrl, httpOnly: true });
  await assert.rejects(agent.call("cookies set", { name: "bad", value: "a;b" }), { code: "no-effect" });
  assert.deepEqual(await agent.run("cookies clear", { name: "theme" }), { deleted: 1 });
  await agent.call("open", { url: site.url });
  assert.equal(site.requests.findLast(({ url }) => url === "/").headers.cookie, `sid=${SID}`);
  await agent.call("cookies clear");
  await agent.call("open", { url: site.otherUrl });
  assert.equal(site.requests.findLast(({ url }) => url === "/").headers.cookie, "lang=mi");
  assert.deepEqual(
    (await agent.run("cookies", { all: true })).map(({ name }) => name),
    ["lang"],
  );
});

test("storage is read, set and cleared in the right area", async (t) => {
  const { agent } = await signedIn(t);
  await agent.call("storage set", { area: "local", key: "length", value: `"\n${"x".repeat(300)}` });
  assert.match(await agent.say("storage"), /^"length" = "\\"\\nx{198}…" \(302 characters.*\n"token" = "in storage"$/);
  assert.equal((await agent.run("storage", { key: "length" })).length, 302);
  assert.equal(await agent.say("storage", { area: "session", key: "cart" }), '"3"');
  await agent.call("storage clear", { area: "local" });
  assert.deepEqual(await agent.run("eval", { expression: "[localStorage.length, sessionStorage.length]" }), [0, 1]);
});

test("saved state is private, and moves to Playwright and back", async (t) => {
  const { site, agent } = await signedIn(t);
  await agent.call("open", { url: `${site.otherUrl}/login` });
  const asked = site.saw("/").filter(({ url }) => url === "/").length;
  const { path, origins } = await agent.run("state save", { path: "signed-in.json" });
  assert.deepEqual([statSync(path).mode & 0o777, origins], [0o600, [site.url, site.otherUrl]]);
  assert.equal(site.saw("/").filter(({ url }) => url === "/").length, asked);
  const one = await agent.run("state save", { origin: site.url });
  assert.deepEqual([one.cookies, one.origins, statSync(one.path).mode & 0o777], [2, [site.url], 0o600]);

  const browser = await chromium.launch({ executablePath: sandbox.env.CHROME_PATH });
  t.after(() => browser.close());
  const context = await browser.newContext({ storageState: path });
  const page = await context.newPage();
  await page.goto(`${site.url}/?playwright`);
  assert.match(site.saw("/?playwright")[0].headers.cookie, new RegExp(`sid=${SID}`));
  assert.equal(await page.evaluate("localStorage.more = 'added'; localStorage.token"), "in storage");
  await context.storageState({ path: join(sandbox.workspace, "theirs.json") });

  const other = sandbox.agent(t);
  assert.equal((await other.run("state load", { path: "theirs.json" })).cookies, 4);
  await other.call("open", { url: `${site.url}/?tiller` });
  assert.match(site.saw("/?tiller")[0].headers.cookie, new RegExp(`sid=${SID}`));
  assert.deepEqual(await other.run("eval", { expression: "[localStorage.more, document.cookie === 'theme=dark']" }), [
    "added",
    true,
  ]);

  sandbox.write("windows.json", `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  assert.equal((await other.run("state load", { path: "windows.json", origin: site.url })).cookies, 2);
  sandbox.write("wrong.json", '{"name": "x"}');
  await assert.rejects(other.call("state load", { path: "wrong.json" }), { code: "file", message: /cookies/ });
});

test("a full grant for one host reaches no other host's cookies or storage", async (t) => {
  const { site, agent } = await signedIn(t);
  await agent.call("open", { url: `${site.otherUrl}/login` });
  await agent.grant("full", "localhost");
  assert.deepEqual(
    (await agent.run("cookies", { all: true })).map(({ domain }) => domain),
    ["localhost", "localhost"],
  );
  assert.doesNotMatch(readFileSync((await agent.run("state save")).path, "utf8"), /127\.0\.0\.1/);
  await assert.rejects(agent.call("cookies", { url: site.url }), refused());
  assert.deepEqual(await agent.run("cookies clear", { all: true }), { deleted: 2 });
});

test("the audit names flags, lifetimes and third parties, and clears only with approval", async (t) => {
  const site = await serve(t, {
    "/": `<img src="{{other}}/pixel"><script>document.cookie = "auth=1; SameSite=Lax"</script>`,
  });
  const agent = sandbox.agent(t);
  await agent.call("cookies set", {
    name: "ad",
    value: "1",
    url: site.otherUrl,
    maxAge: 380 * 86_400,
    sameSite: "None",
  });
  await agent.call("open", { url: site.url });
  assert.deepEqual((await agent.say("cookies audit")).split("\n"), [
    `${site.url}: 2 cookies, 1 third-party, 2 with findings`,
    '"auth" 127.0.0.1/ session SameSite=Lax ! not Secure; named like a sign-in cookie, but scripts can read it',
    '"ad" localhost/ 380 days Secure SameSite=None third-party ! lasts over a year',
  ]);
  await assert.rejects(agent.call("cookies audit", { clear: true }), refused(/nobody to ask/));
  assert.equal((await agent.run("cookies", { all: true })).length, 2);
  const { cookies } = await agent.run("cookies audit", { clear: true }, person("once"));
  assert.deepEqual(
    cookies.map(({ name }) => name),
    ["auth"],
  );
});

test("the clipboard is the one that pages paste from, and pages gain no right to read it", async (t) => {
  const site = await serve(t, { "/": "<textarea></textarea>" });
  const agent = sandbox.agent(t);
  await agent.call("open", { url: site.url });
  await agent.call("clipboard write", { text: "kia ora\n世界" });
  await agent.call("click", { target: "textarea" });
  await agent.call("press", { key: "Control+v" });
  assert.equal(await agent.run("get", { what: "value", target: "textarea" }), "kia ora\n世界");
  await agent.call("fill", { target: "textarea", text: "copied" });
  for (const key of ["Control+a", "Control+c"]) await agent.call("press", { key });
  assert.equal(await agent.run("clipboard read"), "copied");
  const expression = `(await navigator.permissions.query({ name: "clipboard-read" })).state`;
  assert.notEqual(await agent.run("eval", { expression }), "granted");
  assert.equal((await agent.run("tabs")).length, 1);
});

test("a request carries the cookies, shows none of them, and follows no redirect", async (t) => {
  const { site, agent } = await signedIn(t);
  const { body } = await agent.run("request", { url: `${site.url}/echo`, body: "[1]", header: ["X-Mark: yes"] });
  assert.equal(site.saw("/echo")[0].headers.cookie, `sid=${SID}; theme=dark`);
  const sent = { method: "POST", type: "application/json", mark: "yes", body: "[1]" };
  assert.deepEqual(JSON.parse(body), { ...sent, cookie: "sid=***; theme=***", access_token: "***" });
  assert.equal(await agent.say("request", { url: `${site.url}/away` }), '302, 0 bytes\nlocation: "/target"');
  assert.deepEqual(site.saw("/target"), []);
  await agent.call("request", { url: `${site.otherUrl}/echo` });
  assert.equal(site.saw("/echo")[1].headers.cookie, undefined);
});

test("a request reaches a name under localhost, as the browser does", async (t) => {
  const { site, agent } = await signedIn(t);
  await agent.call("request", { url: `http://shop.localhost:${site.port}/echo` });
  assert.equal(site.saw("/echo")[0].headers.host, `shop.localhost:${site.port}`);
});

test("HTTP credentials go to their origin alone, from new tabs too", async (t) => {
  const expected = `Basic ${btoa("ada:open sesame")}`;
  const site = await serve(t, {
    "/": ({ headers }, response) =>
      headers.authorization === expected
        ? response.writeHead(200, html).end("<h1>Inside, with open sesame</h1>")
        : response.writeHead(401, { ...html, "www-authenticate": "Basic" }).end("<h1>Outside</h1>"),
  });
  const agent = sandbox.agent(t);
  await agent.call("http-auth", { origin: site.url, username: "ada", password: "open sesame\n" });
  assert.match(await agent.say("tab new", { url: site.url }), /"Inside, with \*\*\*"/);
  assert.equal((await agent.run("request", { url: site.url })).status, 200);
  await agent.call("open", { url: site.otherUrl }).catch(() => {});
  const elsewhere = site.requests.filter(({ headers }) => headers.host.startsWith("localhost"));
  assert.deepEqual([...new Set(elsewhere.map(({ headers }) => headers.authorization))], [undefined]);
  await agent.call("http-auth clear", { origin: site.url });
  assert.equal((await agent.run("request", { url: site.url })).status, 401);
});
