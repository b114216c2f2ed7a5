import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { openPage } from "../support/page.ts";
import { BIN, sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";

const { catalogue } = JSON.parse(readFileSync(join(dirname(BIN), "build.json"), "utf8"));

test("help lists every command, and a slip gets one sentence, a suggestion and exit 2", async (t) => {
  const { cli, tiller, home } = sandboxFor(t);

  const overview = await tiller("--help");
  for (const { name } of catalogue) assert.ok(overview.includes(`\n  ${name}`), name);
  assert.match(
    await tiller("tab", "new", "--help"),
    /^Usage: tiller tab new \[URL\][\s\S]*\n {2}tiller tab new example\.com/,
  );
  const slips = {
    clcik: /Did you mean click\?/,
    "snapshot --intractive": /Did you mean --interactive\?/,
    "--mode frsh tabs": /no mode "frsh"/,
    "--session ../x tabs": /not a session name/,
    "fill @e1 my secret words": /^fill was given too many arguments\. Put text with spaces in quotes/,
    click: /^click needs TARGET\. For example: tiller click/,
    "scroll dwon": /Did you mean down\?/,
    "snapshot --page x": /--page/,
  };
  for (const [words, expected] of Object.entries(slips)) {
    const { code, stdout, stderr } = await cli(words.split(" "));
    assert.deepEqual([code, stdout, stderr.split("\n").length], [2, "", 1], stderr);
    assert.match(stderr, expected);
  }
  assert.ok(!existsSync(join(home, "profiles")), "no browser was started");
});

test("--json has one envelope, and exit codes tell failure from refusal", async (t) => {
  const { cli } = await openPage(t, "<title>Hi</title><p>-5</p>");

  assert.deepEqual(await cli(["eval", "document.title", "--json"]), {
    code: 0,
    stdout: '{"ok":true,"data":"Hi"}',
    stderr: "",
  });
  const missing = await cli(["--json", "click", "#none", "--timeout", "50"]);
  assert.equal(missing.code, 1);
  assert.deepEqual(Object.keys(JSON.parse(missing.stdout).error), ["code", "message", "inputSent", "remedy"]);
  assert.equal((await cli(["open", "chrome://settings"])).code, 3);
  assert.equal((await cli(["find", "-5"])).stdout, '"-5"');
});

test("a batch comes as arguments, as lines saved on Windows or as JSON, and stops at the first failure", async (t) => {
  const { cli, evaluate } = await openPage(
    t,
    `<textarea aria-label="Note"></textarea><button onclick="this.after(++n)">Add one</button><script>var n = 0</script>`,
  );

  const failed = await cli(["batch", 'click button "Add one"', "click '#none' --timeout 50", "click button"]);
  assert.deepEqual([failed.code, failed.stdout], [1, '[1] click button "Add one"\n+ "1"\n[2] click #none failed']);
  assert.match(
    failed.stderr,
    /^Step 2 of 3 failed \(step 1 ran; 1 later step did not run\): Nothing matches css=#none/,
  );

  assert.match(
    (await cli(["batch", "click button", "pres Enter"])).stderr,
    /^Step 2: .*Did you mean press\? No step was run/,
  );
  assert.match((await cli(["batch", "click button", "press Entre"])).stderr, /^Step 2: .*No step was run/);
  assert.equal(await evaluate("n"), 1);

  const saved = "\ufeff# add a note\r\n\r\n  tiller fill label=Note 'it is\r\n #2'\r\nclick button\r\n";
  assert.equal((await cli(["batch", "--quiet"], { input: saved })).stdout, "2 steps done");
  assert.equal((await cli(["batch"], { input: '[{"do":"click","target":"button"}, ["click","button"]]' })).code, 0);
  assert.deepEqual(await evaluate("[n, document.querySelector('textarea').value]"), [4, "it is\n #2"]);
});

test("screenshots come in three formats and three extents, and annotated with a legend", async (t) => {
  const { cli, sandbox } = await openPage(
    t,
    `<body style="margin:0;height:1500px"><button style="position:absolute;left:100px;top:40px;width:80px;height:20px">Go</button>
    <div id="red" style="position:absolute;top:1200px;width:50px;height:30px;background:red"></div>`,
  );
  const shoot = async (...args: string[]) => (await cli(["screenshot", ...args])).stdout.split("\n");
  const picture = async (...args: string[]) => PNG.sync.read(readFileSync((await shoot(...args))[0]));

  const [plain, full] = [await picture(), await picture("--full")];
  assert.deepEqual([plain.width, plain.height, full.height], [1280, 720, 1500]);
  const [annotated, legend] = await shoot("--annotate");
  assert.match(legend, /^1 button "Go" @e\d+ at 140,50$/);
  assert.notDeepEqual(PNG.sync.read(readFileSync(annotated)).data, plain.data);
  const red = await picture("--target", "#red");
  assert.deepEqual(
    [red.width, red.height, ...red.data.subarray(0, 3), ...red.data.subarray(-4, -1)],
    [50, 30, 255, 0, 0, 255, 0, 0],
  );
  assert.deepEqual(await shoot("out/a.jpg"), [join(sandbox.workspace, "out/a.jpg")]);
  assert.equal(readFileSync(join(sandbox.workspace, "out/a.jpg")).toString("hex", 0, 2), "ffd8");
  assert.equal(readFileSync((await shoot("--format", "webp"))[0]).toString("latin1", 8, 12), "WEBP");
});

test("files are read only from the workspace, and written only there or to the temp folder", async (t) => {
  const { cli, sandbox } = await openPage(t, '<input type="file">');
  const { root, workspace, temp } = sandbox;
  writeFileSync(join(root, "outside.html"), "<p>private words</p>");
  symlinkSync(join(root, "outside.html"), join(workspace, "link.html"));
  symlinkSync(join(root, "planted.png"), join(workspace, "dangling.png"));
  writeFileSync(
    join(workspace, "lure.html"),
    '<iframe src="../outside.html"></iframe><a href="../outside.html">Out</a>',
  );

  for (const args of [
    "upload input ../outside.html",
    "upload input link.html",
    "open link.html",
    `open file://${root}/outside.html`,
    "screenshot ../shot.png",
    "screenshot dangling.png",
  ]) {
    assert.equal((await cli(args.split(" "))).code, 3, args);
  }
  assert.ok(!existsSync(join(root, "shot.png")) && !existsSync(join(root, "planted.png")));
  assert.equal((await cli(["screenshot", join(temp, "shot.png")])).code, 0);
  for (const args of [["open", "lure.html"], ["click", "a"], ["snapshot"]])
    assert.doesNotMatch((await cli(args)).stdout, /private words/);
});

test("passwords, credential headers and cookie values are in no output", async (t) => {
  const secrets = ['pr3filled"&pw', "typed pass-77", "bearer-token-9052", "cK7q2Zx9Lm4Tt8Vb1Nc", "hR3f8Wq5Yx2Jm6Pd9Ks"];
  const { cli, site } = await openPage(
    t,
    `<form action="/in"><input id="a" name="a" type="password" value='${secrets[0]}'><input id="b" name="b" type="password"><button>In</button></form>
    <button id="show" onclick="a.type = 'text'; console.log(b.value, document.cookie); fetch('/api', { headers: { authorization: 'Bearer ${secrets[2]}' } }).then((r) => r.text()).then((text) => this.after(text))">Show</button>
    <script>document.cookie = "sid=${secrets[3]}"</script>`,
    {
      "/api": (request, response) =>
        response
          .setHeader("set-cookie", `h=${secrets[4]}; HttpOnly`)
          .end(`${request.headers.authorization} ${secrets[4]}`),
      "/in": "<p>In</p>",
    },
    { isolated: true },
  );
  const calls = [
    ["batch", `fill '#b' '${secrets[1]}'`],
    ["click", "#show"],
    ["snapshot", "--all"],
    ["read"],
    ["get", "value", "#a"],
    ["get", "attr", "#a", "value"],
    ["get", "html", "body"],
    ["eval", "[a.value, b.value, document.cookie]"],
    ["console"],
    ["click", "text=In"],
    ["network", "--earlier"],
    ["tabs"],
    ["sessions"],
  ];

  let output = "";
  for (const args of calls) {
    for (const format of args[0] === "click" ? [[]] : [[], ["--json"]]) {
      const { code, stdout, stderr } = await cli([...args, ...format]);
      assert.equal(code, 0, stderr);
      output += `${stdout}\n${stderr}\n`;
    }
  }

  assert.equal(new URL(site.saw("/in")[0].url, site.url).searchParams.get("b"), secrets[1]);
  for (const telltale of ["pr3filled", "pass-77", "9052", "value-31", "value-8"])
    assert.ok(!output.includes(telltale), `${telltale} in:\n${output}`);
});

test("sessions own their tabs; a profile keeps its cookies past close, and a fresh session has none", async (t) => {
  const sandbox = sandboxFor(t);
  const { tiller, cli, workspace, home } = sandbox;
  const site = await serve(t, {
    "/in": (_, response) => response.setHeader("set-cookie", "who=ada").end("in"),
    "/": (request, response) => response.end(request.headers.cookie ? "signed in" : "a stranger"),
  });
  const repo = join(workspace, "repo");
  mkdirSync(join(repo, "src"), { recursive: true });
  execFileSync("git", ["init", "-q", repo]);

  await tiller("open", `${site.url}/in`);
  assert.match((await cli(["open", site.url], { cwd: repo })).stdout, /^t1 .*signed in/s);
  assert.match((await cli(["tabs"], { cwd: join(repo, "src") })).stdout, new RegExp(`^t1 "" ${site.url}/ current$`));
  assert.match(await tiller("--session", "work", "open", site.url), /a stranger/);
  await tiller("--session", "once", "--mode", "fresh", "open", `${site.url}/in`);
  assert.match(await tiller("--session", "once", "open", site.url), /signed in/);
  assert.match(await tiller("--session", "other", "--mode", "fresh", "open", site.url), /a stranger/);

  const listed = JSON.parse(await tiller("sessions", "--json")).data.map(
    ({ name, mode, profile }) => `${name.replace(/-.*/, "")} ${profile ?? mode}`,
  );
  assert.deepEqual(listed.sort(), ["default default", "once fresh", "other fresh", "repo default", "work work"]);
  assert.equal(sandbox.browserPids().length, 3);
  assert.equal(statSync(join(home, "run", "fresh.sock")).mode & 0o777, 0o600);
  await tiller("--session", "once", "close");
  assert.match(await tiller("--session", "once", "--mode", "fresh", "open", site.url), /a stranger/);
  assert.equal(await tiller("daemon", "stop"), "stopped 3 daemons");
  assert.equal(await tiller("sessions"), "no sessions");
  assert.match(await tiller("open", site.url), /signed in/);
});
