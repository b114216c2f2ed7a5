import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { socketPath } from "../../src/base/paths.ts";
import { Link } from "../../src/contract/socket/link.ts";
import { PROTOCOL_VERSION } from "../../src/contract/socket/messages.ts";
import { eventually } from "../support/page.ts";
import { BIN, type Sandbox, sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";

const DAEMON = "profile-default";
const PAY = `<button onclick="fetch('/pay', { method: 'POST' })">Pay</button>`;
const never = () => {};

function processes(): { pid: number; group: number; command: string }[] {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "pid=,pgid=,stat=,args="], { encoding: "utf8" })
    .trim()
    .split("\n");
  const fields = lines
    .map((line) => /(\d+)\s+(\d+)\s+(\S+)\s+(.*)/.exec(line))
    .filter(([, , , state]) => !state.startsWith("Z"));
  return fields.map(([, pid, group, , command]) => ({ pid: Number(pid), group: Number(group), command }));
}

const browserProcesses = (sandbox: Sandbox) => processes().filter(({ group }) => sandbox.browserPids().includes(group));
const isRunning = (pid: number) => processes().some((one) => one.pid === pid);

test("a killed renderer, browser or daemon is named, no input is repeated, and the next open works", async (t) => {
  const sandbox = sandboxFor(t);
  const site = await serve(t, { "/": PAY, "/pay": never });
  const kill = (pid: number) => process.kill(pid, "SIGKILL");
  const killers = {
    "page in t\\d+ crashed": () =>
      browserProcesses(sandbox)
        .filter(({ command }) => command.includes("--type=renderer"))
        .map(({ pid }) => kill(pid)),
    "browser ended unexpectedly": () => kill(sandbox.browserPids().at(-1)),
    daemon: () => kill(sandbox.daemonPid(DAEMON)),
  };
  const refs = new Set();

  for (const [cause, killer] of Object.entries(killers)) {
    await sandbox.tiller("open", site.url);
    const paid = site.saw("/pay").length;
    const click = sandbox.cli(["--json", "click", "button", "--until", "Paid"]);
    await eventually(() => site.saw("/pay").length > paid);
    killer();
    const { error } = JSON.parse((await click).stdout);
    assert.match(error.message, new RegExp(cause));
    assert.equal(error.inputSent, true);

    refs.add(/button "Pay" (@e\d+)/.exec(await sandbox.tiller("open", site.url))[1]);
    assert.equal(site.saw("/pay").length, paid + 1);

    killer();
    let between: Awaited<ReturnType<Sandbox["cli"]>>;
    await eventually(async () => {
      between = await sandbox.cli(["snapshot"]);
      return between.code !== 0;
    });
    assert.match(between.stderr, new RegExp(cause));
  }
  assert.equal(refs.size, 3);
  await eventually(() => browserProcesses(sandbox).length === 0, "the browser ends with its daemon");
  assert.match(await sandbox.tiller("open", site.url), /button "Pay"/);
});

test("twenty first commands at once, past a stale socket and lock, share one daemon and one browser", async (t) => {
  const sandbox = sandboxFor(t);
  const site = await serve(t, { "/": PAY });
  const socket = socketPath(sandbox.home, DAEMON);
  mkdirSync(`${socket}.lock`, { recursive: true });
  writeFileSync(socket, "");

  const results = await Promise.all(Array.from({ length: 20 }, (_, n) => sandbox.cli(["open", `${site.url}/?${n}`])));

  assert.deepEqual(
    results.filter(({ code, stdout }) => code !== 0 || !stdout.includes('button "Pay"')),
    [],
  );
  assert.equal(sandbox.browserPids().length, 1);
  assert.equal((await sandbox.tiller("tabs")).split("\n").length, 1);
  const daemon = sandbox.daemonPid(DAEMON);
  assert.equal(await sandbox.tiller("daemon", "stop"), "stopped 1 daemon");
  await eventually(() => !isRunning(daemon) && browserProcesses(sandbox).length === 0);
});

test("an idle session ends with its processes, says so later, and keeps its cookies; the home may be very long", async (t) => {
  const sandbox = sandboxFor(t, { config: { idleMinutes: 0.005 }, homeName: "long-".repeat(40) });
  const site = await serve(t, { "/in": (_, response) => response.setHeader("set-cookie", "id=7").end("in"), "/": PAY });

  await sandbox.tiller("open", `${site.url}/in`);
  await eventually(
    () => !existsSync(join(sandbox.home, "run", `${DAEMON}.pid`)) && browserProcesses(sandbox).length === 0,
  );

  assert.match((await sandbox.cli(["snapshot"])).stderr, new RegExp(`idle minutes.*tiller open ${site.url}/in`));
  await sandbox.tiller("open", site.url);
  assert.equal(site.requests.findLast(({ url }) => url === "/").headers.cookie, "id=7");
});

test("the browser starts whatever TMPDIR is, and a failed start quotes its cause", async (t) => {
  const sandbox = sandboxFor(t);
  const failing = join(sandbox.root, "failing");
  const output =
    "[1:1:FATAL:chrome/main.cc:9] No usable sandbox.\n[2:2:ERROR:third_party/crashpad/io.cc:1] open cpufreq";
  writeFileSync(failing, `#!/bin/sh\necho '${output}' >&2\nexit 1\n`, { mode: 0o755 });
  const env = { TMPDIR: join(sandbox.temp, "t".repeat(90)) };
  mkdirSync(env.TMPDIR);

  const failed = await sandbox.cli(["open", "about:blank"], { env: { ...env, CHROME_PATH: failing } });
  assert.match(failed.stderr, /as it started \(No usable sandbox\.\)/);
  assert.match((await sandbox.cli(["open", "data:text/html,<h1>Up</h1>"], { env })).stdout, /h1 "Up"/);
});

test("a missing or failing browser and a broken config are named, and the next call can mend them", async (t) => {
  const sandbox = sandboxFor(t);
  const failing = join(sandbox.root, "failing");
  writeFileSync(failing, "#!/bin/sh\necho 'libnss3.so: cannot open shared object file' >&2\nexit 127\n", {
    mode: 0o755,
  });
  const openWith = (CHROME_PATH: string) => sandbox.cli(["open", "about:blank"], { env: { CHROME_PATH } });

  assert.match(
    (await openWith("/no/such/chrome")).stderr,
    /^The browser \/no\/such\/chrome does not exist\. Correct CHROME_PATH/,
  );
  assert.match((await openWith(failing)).stderr, /exited with code 127 as it started \(libnss3/);
  writeFileSync(join(sandbox.home, "config.json"), '{"headd": true}');
  assert.match(
    (await sandbox.cli(["open", "about:blank"])).stderr,
    /config\.json: There is no setting "headd"\. Did you mean headed\?/,
  );
  writeFileSync(
    join(sandbox.home, "config.json"),
    '\ufeff{\r\n// mine\r\n"viewport": {"width": 900, "height": 500},\r\n}',
  );
  await sandbox.tiller("open", "about:blank");
  assert.equal(await sandbox.tiller("eval", "[innerWidth, innerHeight]"), "[900,500]");
});

test("a full disk is named, and leaves the file that was there", async (t) => {
  const sandbox = sandboxFor(t);
  const disk = join(sandbox.workspace, "disk");
  mkdirSync(disk);
  try {
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=4k", "tmpfs", disk], { stdio: "ignore" });
  } catch {
    return t.skip("mounting a small file system needs root");
  }
  try {
    writeFileSync(join(disk, "shot.png"), "earlier");
    await sandbox.tiller("open", "about:blank");
    assert.match(
      (await sandbox.cli(["screenshot", "disk/shot.png"])).stderr,
      /^Cannot use .*: the disk is full\. Free some space\.$/,
    );
    assert.equal(readFileSync(join(disk, "shot.png"), "utf8"), "earlier");
  } finally {
    execFileSync("umount", [disk]);
  }
});

test("a daemon of another version goes on serving while it has work, and never runs a call that it cannot read", async (t) => {
  const sandbox = sandboxFor(t);
  const site = await serve(t, { "/": PAY });
  const upgraded = join(sandbox.root, "upgraded");
  cpSync(dirname(BIN), upgraded, { recursive: true });
  const build = JSON.parse(readFileSync(join(upgraded, "build.json"), "utf8"));
  writeFileSync(join(upgraded, "build.json"), JSON.stringify({ ...build, id: "newer" }));
  await sandbox.tiller("open", site.url);

  const newer = execFileSync(process.execPath, [join(upgraded, "tiller.cjs"), "snapshot"], {
    env: sandbox.env,
    cwd: sandbox.workspace,
    encoding: "utf8",
  });
  assert.match(newer, /button "Pay"/);

  const link = await Link.open(socketPath(sandbox.home, DAEMON));
  link.send({ type: "hello", protocol: 99, build: "future" });
  assert.deepEqual(await new Promise((resolve) => link.events.on("message", resolve)), {
    type: "incompatible",
    protocol: PROTOCOL_VERSION,
  });
  link.socket.write("not a message\n");
  await link.closed();
  assert.match(await sandbox.tiller("snapshot"), /button "Pay"/);
});

test("a cancelled call frees its tab, and sends no input afterwards", async (t) => {
  const sandbox = sandboxFor(t);
  const site = await serve(t, {
    "/": `<button id="b" disabled onclick="document.title = 'clicked'">Pay</button><title>untouched</title>`,
  });
  const tiller = sandbox.connect();
  await tiller.call("open", { url: site.url });
  const controller = new AbortController();

  const steps = [
    { do: "hover", target: "button" },
    { do: "click", target: "button", timeout: 60_000 },
  ];
  const onProgress = (message: string) => message.startsWith("step 2") && controller.abort();
  await assert.rejects(tiller.call("batch", { steps }, { signal: controller.signal, onProgress }), {
    code: "cancelled",
  });

  await tiller.call("eval", { expression: "b.disabled = false" });
  await tiller.call("wait", { idle: true });
  assert.equal((await tiller.call("eval", { expression: "document.title" })).data, "untouched");
});

test("a call that is made just as its daemon has gone goes to the next one, however little of that was noticed", async (t) => {
  const sandbox = sandboxFor(t);
  const tiller = sandbox.connect({ mode: "fresh" });
  t.after(() => tiller.disconnect());
  for (const turns of [0, 1, 2, 3, 4]) {
    await tiller.call("open", { url: "about:blank" });
    // It blocks, so this process hears nothing until the daemon has ended.
    execFileSync(process.execPath, [BIN, "daemon", "stop"], { env: sandbox.env });
    for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
    assert.deepEqual((await tiller.call("tabs")).data, [], `after ${turns} turns`);
  }
});
