// Exported files are run by the tools that they are for.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { createRunner, PuppeteerRunnerExtension, parse } from "@puppeteer/replay";
import * as fc from "fast-check";
import puppeteer from "puppeteer-core";
import { fitsPattern } from "../../src/contract/page/modules/pattern.ts";
import { Code } from "../../src/workflows/export/code.ts";
import { withValues } from "../../src/workflows/parameters.ts";
import { AWKWARD, project, SHOP, siteWith } from "./support.ts";

const { sandbox, call, cli, read, fileOf, record } = project();
const { workspace } = sandbox;
const MODULES = join(import.meta.dirname, "../node_modules");
const PASSWORD = "pa55-`w0rd'";
// The other tools do not know that a container has no sandbox to give.
const browser = join(sandbox.root, "plain-browser");
const launcher = readFileSync(sandbox.env.CHROME_PATH, "utf8").replace("--remote-debugging-port=0", "--no-sandbox");
writeFileSync(browser, launcher, { mode: 0o755 });
symlinkSync(MODULES, join(workspace, "node_modules"));
writeFileSync(join(workspace, "invoice.txt"), "42");

const node = (args: string[], env: object) =>
  promisify(execFile)(process.execPath, args, {
    cwd: workspace,
    env: { ...sandbox.env, CHROME_PATH: browser, ...env },
  });

const ORDER = [
  { do: "fill", target: "#note", text: AWKWARD },
  { do: "select", target: "#country", options: ["New Zealand"] },
  { do: "check", target: "#gift" },
  { do: "click", target: "text=Save" },
  { do: "click", target: "tr:nth-child(2) button" },
  { do: "click", target: "text=Inner" },
  { do: "click", target: "text=Pay" },
];
const ORDER_DONE = [`save ${AWKWARD} nz true`, 'ship Bob "B"', "shadow", "frame"];

test("Puppeteer and Playwright run the exported code, with quotes and backticks in its values", async (t) => {
  const site = await siteWith(t, SHOP);
  await record("shop", [
    { do: "open", url: site.url },
    { do: "fill", target: "#email", text: "ada" },
    { do: "fill", target: "#pw", text: PASSWORD, submit: true },
    ...ORDER,
    { do: "click", target: "text=Clear" },
    { do: "dialog", answer: "accept" },
    { do: "upload", target: "[type=file]", files: ["invoice.txt"] },
    { do: "click", target: "text=Help" },
    { do: "tab", id: "t2" },
    { do: "click", target: "text=Thanks" },
  ]);
  site.take();
  await call("tab close");
  const expected = [`sign in bob ${PASSWORD}`, ...ORDER_DONE, "clear true", "file invoice.txt", "popup"];
  const env = { TILLER_SECRET_SHOP_PASSWORD: PASSWORD, TILLER_SET_EMAIL: "bob" };
  for (const format of ["puppeteer", "playwright", "recorder"]) {
    const { data } = await call("workflow export", { name: "shop", format });
    assert.ok(!readFileSync(data.path, "utf8").includes("w0rd"), format);
  }
  await assert.rejects(call("workflow export", { name: "shop", format: "puppeteer" }), { message: /already there/ });

  await node(["shop.mjs"], env);
  assert.deepEqual(site.take(), expected);

  const config = { use: { launchOptions: { executablePath: browser } }, timeout: 90_000 };
  writeFileSync(join(workspace, "playwright.config.mjs"), `export default ${JSON.stringify(config)};`);
  await node([join(MODULES, "@playwright/test/cli.js"), "test"], env).catch((error) => assert.fail(error.stdout));
  assert.deepEqual(site.take(), expected);
});

test("@puppeteer/replay runs the exported Recorder JSON, and an import of it does the same", async (t) => {
  const site = await siteWith(t, SHOP);
  await record("order", [{ do: "open", url: `${site.url}/orders` }, ...ORDER]);
  site.take();
  const { data } = await call("workflow export", { name: "order", format: "recorder" });
  assert.deepEqual(data.warnings, []);

  const other = await puppeteer.launch({ executablePath: browser });
  t.after(() => other.close());
  const extension = new PuppeteerRunnerExtension(other, await other.newPage(), { timeout: 30_000 });
  await (await createRunner(parse(JSON.parse(readFileSync(data.path, "utf8"))), extension)).run();
  assert.deepEqual(site.take(), ORDER_DONE);

  await call("workflow import", { path: data.path, name: "again" });
  await call("workflow replay", { name: "again" });
  assert.deepEqual(site.take(), ORDER_DONE);
});

test("a file in the Recorder's own style is imported without its password, also as Windows saves it", async (t) => {
  const site = await siteWith(t, SHOP);
  const on = (...selectors: string[]) => ({ target: "main", selectors: selectors.map((one) => [one]) });
  const flow = {
    title: "Sign in",
    steps: [
      { type: "setViewport", width: 900, height: 700 },
      { type: "navigate", url: "chrome://new-tab-page/" },
      { type: "navigate", url: `${site.url}/` },
      { type: "click", ...on("aria/Email", "#email"), offsetX: 4, offsetY: 4 },
      { type: "change", ...on("aria/Email", "#email"), value: "ada" },
      { type: "keyDown", key: "Tab" },
      { type: "keyUp", key: "Tab" },
      { type: "change", ...on("aria/Password", "#pw", "text/hunt"), value: "hunter2-x" },
      {
        type: "click",
        ...on("#gone", "xpath///form/button"),
        assertedEvents: [{ type: "navigation", url: `${site.url}/orders?` }],
      },
      { type: "waitForElement", ...on("#note") },
      { type: "emulateNetworkConditions", download: 1, upload: 1, latency: 1 },
    ],
  };
  writeFileSync(join(workspace, "Sign in.json"), `\ufeff${JSON.stringify(flow, null, 2).replaceAll("\n", "\r\n")}`);
  const imported = await cli("workflow", "import", "Sign in.json");
  assert.match(
    imported.stdout,
    /saved Sign-in, 6 steps.*step 11 of the recording, emulateNetworkConditions, was left out/s,
  );
  assert.doesNotMatch(readFileSync(fileOf("Sign-in"), "utf8"), /hunt/);
  assert.deepEqual(read("Sign-in").secrets, { "Sign-in-password": site.url });

  await call("secret set", { name: "Sign-in-password", origin: site.url, value: "hunter2-x" });
  assert.match((await call("workflow replay", { name: "Sign-in" })).text, /\[5\].*found by selector 2/);
  assert.deepEqual(site.take(), ["sign in ada hunter2-x"]);
});

test("workflows are listed, renamed and deleted, and a bad file is refused before any step", async (t) => {
  const site = await siteWith(t, SHOP);
  const open = { do: "open", url: site.url };
  await record("good", [open]);
  const bad = [
    [{ title: "Sign in", steps: [{ type: "navigate", url: site.url }] }, /format of Chrome's Recorder/],
    [{ version: 1, parameters: { price: 1.1 }, steps: [open] }, /parameters.price: Put the value in quotes/],
    [{ version: 2, steps: [] }, /reads version 1/],
    [{ version: 1, steps: [open, { do: "click", target: "@e4" }] }, /steps.1.target: A ref does not last/],
    [{ version: 1, steps: [open, { do: "clik" }] }, /Step 2 of bad: There is no command "clik"/],
    [{ version: 1, steps: [open, { do: "workflow replay", name: "bad" }] }, /cannot run that/],
    [{ version: 1, parameters: { who: null }, steps: [open] }, /parameter who has no value/],
    [{ version: 1, steps: [open, { do: "fill", target: "#email", text: "{{who}}" }] }, /parameter who has no value/],
  ] as const;
  site.requests.length = 0;
  for (const [content, message] of bad) {
    writeFileSync(fileOf("bad"), JSON.stringify(content));
    await assert.rejects(call("workflow replay", { name: "bad" }), { message });
  }
  assert.deepEqual(
    site.requests.filter(({ url }) => url === "/"),
    [],
  );

  assert.match((await call("workflow show", { name: "bad" })).text, /^who has to be set/);
  await assert.rejects(call("workflow import", { path: fileOf("bad"), name: "x" }), { message: /a workflow already/ });
  const edited = [open, { do: "fill", target: { role: " Textbox", name: "Email" }, text: "no. {{ count }}" }];
  writeFileSync(fileOf("bad"), JSON.stringify({ version: 1, parameters: { count: 3 }, steps: edited }));
  await call("workflow replay", { name: "bad" });
  assert.equal((await call("eval", { expression: "email.value" })).data, "no. 3");
  const scrolls = ["down", "down", "up"].map((direction) => ({ do: "scroll", direction, amount: 100 }));
  writeFileSync(fileOf("bad"), JSON.stringify({ version: 1, steps: scrolls }));
  const { path } = (await call("workflow export", { name: "bad", format: "recorder" })).data;
  assert.deepEqual(readFileSync(path, "utf8").match(/(?<="y": )\d+/g), ["100", "200", "100"]);

  writeFileSync(fileOf("bad"), "{");
  assert.match((await call("workflow list")).text, /^bad: ! .*not JSON.*\ngood: 1 step$/m);
  await assert.rejects(call("workflow rename", { name: "good", to: "bad" }), { message: /already a workflow bad/ });
  await assert.rejects(call("workflow delete", { name: "../good" }), { code: "usage" });
  await call("workflow delete", { name: "bad" });
  await call("workflow rename", { name: "good", to: "bad" });
  assert.deepEqual(read("bad").steps, [open]);
  await assert.rejects(call("workflow show", { name: "good" }), { code: "not-found" });
});

test("any text means the same in a replay and in exported code, and a pattern fits what it was cut from", async () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.constantFrom(..."\"'`\\{$}\n\u2028", "{{a}}", "{{b}}"),
      fc.string({ unit: "binary", maxLength: 1 }),
    ),
  });
  await fc.assert(
    fc.property(text, text, (template, a) => {
      const expected = template.replaceAll("{{a}}", () => a);
      assert.equal(withValues({ do: "type", text: template }, new Map([["a", a]])).text, expected);
      const code = new Code({ parameters: { a } }).text(template);
      assert.equal(new Function("values", `return ${code}`)({ a }), expected);
      assert.ok(fitsPattern(`/${template}*/end`, `/${template}${a}/end`));
      assert.ok(!fitsPattern(`/${template}*/end`, `/${template}${a}/end/more`));
    }),
    { seed: 10 },
  );
});
