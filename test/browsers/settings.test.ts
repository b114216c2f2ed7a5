import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { SETTING_NAMES } from "../../src/settings/schema.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { BIN, sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";

function write(path: string, content: object) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(content));
}

test("a file reads the same with a byte-order mark, CRLF, comments and trailing commas", async (t) => {
  const { home, env } = sandboxFor(t);
  const forms = fc.record({ bom: fc.boolean(), crlf: fc.boolean(), comment: fc.boolean(), comma: fc.boolean() });
  const property = fc.property(fc.array(fc.string()), forms, (chromeArgs, { bom, crlf, comment, comma }) => {
    const lines = [
      `${bom ? "\ufeff" : ""}{`,
      comment ? "// mine" : "",
      `"chromeArgs": ${JSON.stringify(chromeArgs)}${comma ? "," : ""}`,
      "}",
    ];
    writeFileSync(join(home, "config.json"), lines.join(crlf ? "\r\n" : "\n"));
    assert.deepEqual(loadSettings(home, env).chromeArgs, chromeArgs);
  });
  await fc.assert(property, { seed: 6, numRuns: 60 });
});

test("a file that would be misread is refused with its cause", (t) => {
  const { home, env } = sandboxFor(t);
  for (const [content, message] of [
    [Buffer.from('{"chromeArgs": ["--user-agent=Zoë"]}', "latin1"), /not UTF-8/],
    [Buffer.from('\ufeff{"headed": true}', "utf16le"), /not UTF-8/],
    ["{\n“headed”: true}", /Line 2 .*straight double quotes/],
    ['{"executablePath": "C:\\Users\\chrome.exe"}', /backslash has to be written twice/],
    [
      '{"blockedUrlPattern": ["https://a.test/*"],\n"blockedUrlPattern": []}',
      /Line 2 sets "blockedUrlPattern" a second/,
    ],
  ]) {
    writeFileSync(join(home, "config.json"), content);
    assert.throws(() => loadSettings(home, env), { code: "bad-config", message });
  }
});

test("a batch that would type other text than was written is refused", async (t) => {
  const { cli } = sandboxFor(t);
  for (const [input, message] of [
    ["fill @e1 “Ada”", /curly quotes/],
    ["fill @e1 O'Brien\nfill @e2 D'Arcy", /apostrophe stands outside quotes/],
    [Buffer.from("fill @e1 Zoë", "latin1"), /not UTF-8/],
    [`fill @e1 "it's “so”"\nfill @e1 'it'\\''s'\nfill @e1 it’s\nclik`, /^Step 4/],
  ]) {
    const { code, stderr } = await cli(["batch"], { input });
    assert.deepEqual([code, message.test(stderr)], [2, true], stderr);
  }
});

test("config set keeps comments, refuses what is wrong, shows no key, and leaves limits to a person", async (t) => {
  const { tiller, cli, home, connect } = sandboxFor(t);
  const file = join(home, "config.json");
  writeFileSync(file, '\ufeff{\r\n  // mine\r\n  "blockedUrlPattern": ["https://bank.test/*"],\r\n}');

  await tiller("config", "set", "viewport.width", "900");
  await tiller("config", "set", "wsEndpoint", "wss://hosted.test/k-91zz?id=k-91zz");
  const written = readFileSync(file, "utf8");

  assert.match(written, /\/\/ mine\r\n/);
  assert.equal(await tiller("config", "get", "viewport"), '{"width":900,"height":720}');
  assert.doesNotMatch(await tiller("config", "get"), /k-91zz/);
  assert.match((await cli(["config", "set", "heded", "true"])).stderr, /Did you mean headed/);
  assert.match((await cli(["config", "set", "viewport.wdth", "1"])).stderr, /"viewport.wdth". Did you mean width/);
  assert.match((await cli(["config", "set", "headed", "maybe"])).stderr, /headed: .*boolean/);
  assert.equal((await cli(["config", "unset", "blockedUrlPattern"])).code, 3);
  await assert.rejects(connect().call("config set", { key: "executablePath", value: "/bin/sh" }), {
    code: "not-permitted",
  });
  assert.equal(readFileSync(file, "utf8"), written);
});

test("a trusted project wins and has its own profile, an untrusted one has no say, and none sets a limit", async (t) => {
  const { tiller, cli, root, home, workspace, temp, env } = sandboxFor(t, {
    config: { viewport: { width: 500, height: 500 }, artifactFolder: "~/temp" },
  });
  const project = join(workspace, ".pi/settings.json");
  write(join(root, ".pi/agent/settings.json"), { theme: "dark", tiller: { viewport: { width: 600, height: 500 } } });
  write(project, {
    tiller: { viewport: { width: 700, height: 500 }, userDataDir: ".profile", redactNetworkHeaders: false },
  });
  const width = async () => (await tiller("eval", "innerWidth")).trim();

  assert.match(await tiller("open", "about:blank"), /not used, because the project is not trusted/);
  assert.equal(await width(), "600");
  assert.match((await cli(["config", "get", "viewport"])).stderr, /^! .* not trusted/);
  assert.ok(!existsSync(join(workspace, ".profile")));
  await tiller("close");

  write(join(root, ".pi/agent/trust.json"), { [root]: true });
  assert.match(await tiller("open", "about:blank"), /redactNetworkHeaders in .* no project can set it/);
  assert.equal(await width(), "700");
  assert.ok(existsSync(join(workspace, ".profile/tiller-profile")));
  assert.ok((await tiller("screenshot")).includes(join(temp, "tiller")));
  assert.match(await tiller("artifacts", "list"), /^1 file/);
  const doctor = await tiller("doctor");
  assert.match(doctor, /^ok browser: /m);
  assert.ok(doctor.includes(`viewport = {"width":700,"height":500} (${project})`), doctor);
  assert.match(doctor, /executablePath = .* \(CHROME_PATH\)/);
  assert.equal(loadSettings(home, { ...env, TILLER_PI_TRUST: `no:${workspace}` }, workspace).userDataDir, undefined);
});

test("a running browser takes what it can of new settings, and says what it cannot", async (t) => {
  const { tiller, cli, home } = sandboxFor(t, { config: { mode: "fresh" } });
  const site = await serve(t, { "/slow": (_, response) => setTimeout(() => response.end("late"), 4000) });
  await tiller("open", "about:blank");
  assert.match(await tiller("sessions"), /^default fresh/);

  write(join(home, "config.json"), {
    viewport: { width: 400, height: 400 },
    timeouts: { navigation: 300, command: 200 },
  });

  assert.match(await tiller("tabs"), /not in force until .* closed: the new viewport/);
  assert.doesNotMatch(await tiller("tabs"), /not in force/);
  assert.match((await cli(["open", `${site.url}/slow`])).stderr, /in time/);
  assert.match(
    (await cli(["eval", "new Promise((end) => setTimeout(end, 4000))"])).stderr,
    /in time|in 0\.2 s|not answering/,
  );
  write(join(home, "config.json"), { viewprt: {} });
  assert.match(await tiller("tabs"), /earlier settings stay.*Did you mean viewport/);
  const doctor = await cli(["doctor"]);
  assert.equal(doctor.code, 1);
  assert.match(doctor.stdout + doctor.stderr, /problem settings: .*viewprt/);
  await tiller("config", "unset", "viewprt");
});

test("the published schema and the manual have every setting, and the CLI's bundle has no parser for them", () => {
  const { properties } = JSON.parse(readFileSync(join(dirname(BIN), "config.schema.json"), "utf8"));
  const manual = readFileSync(join(import.meta.dirname, "../../docs/settings.md"), "utf8");
  for (const name of SETTING_NAMES) assert.ok(properties[name] && manual.includes(`\`${name}\``), name);
  assert.doesNotMatch(readFileSync(BIN, "utf8"), /ZodError|allowTrailingComma/);
});
