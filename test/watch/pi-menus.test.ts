// Pi's real TUI, in tmux. The steps share one Pi, and each builds on the last.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { without } from "../browsers/support.ts";
import { eventually } from "../support/eventually.ts";
import { configurePi, PACKAGE, PI, startModel } from "../support/pi.ts";
import { createSandbox } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { launchBrowser } from "./support.ts";

const skip = spawnSync("tmux", ["-V"]).status !== 0 && "tmux is not installed";

test("/browser and /workflows", { skip }, async (t) => {
  const sandbox = createSandbox();
  const site = await serve(t, { "/": `<title>Quay</title><button onclick="fetch('/rung')">Ring</button>` });
  const model = await startModel();
  // Stands for the desktop's opener.
  const [bin, opened] = [join(sandbox.root, "bin"), join(sandbox.root, "opened")];
  mkdirSync(bin);
  for (const name of ["xdg-open", "open"])
    writeFileSync(join(bin, name), `#!/bin/sh\necho "$1" > ${opened}`, { mode: 0o755 });
  const PATH = bin + delimiter + sandbox.env.PATH;
  const env = {
    ...sandbox.env,
    ...configurePi(model, sandbox.root, { packages: [PACKAGE] }),
    PATH,
    TILLER_SESSION: "mine",
  };
  const socket = ["-u", "-S", join(sandbox.root, "tmux")];
  const tmux = (...args) =>
    execFileSync("tmux", [...socket, ...args], { env, cwd: sandbox.workspace, encoding: "utf8" });
  const screen = () => tmux("capture-pane", "-p");
  const sees = (pattern) => eventually(() => assert.match(screen(), pattern), 30_000);
  const seesNo = (pattern) => eventually(() => assert.doesNotMatch(screen(), pattern), 30_000);
  async function answer(question: RegExp, text: string) {
    await sees(question);
    if (text) tmux("send-keys", "-l", text);
    tmux("send-keys", "Enter");
  }
  async function choose(...labels: string[]) {
    for (const label of labels) {
      await sees(new RegExp(`^ (→| ) ${label}[\\s\\S]*navigate`, "m"));
      const rows = screen().split("\n");
      const selected = rows.findLastIndex((row) => row.startsWith(" → "));
      const wanted = rows.findLastIndex((row) => new RegExp(`^ (→| ) ${label}`).test(row));
      tmux("send-keys", ...Array(wanted - selected).fill("Down"), "Enter");
    }
  }
  const slash = (command: string) => tmux("send-keys", "-l", `/${command} `) + tmux("send-keys", "Enter");
  tmux("new-session", "-d", "-x", "130", "-y", "50", ...PI, "go");
  t.after(() => {
    spawnSync("tmux", [...socket, "kill-server"]);
    model.close();
    return sandbox.dispose();
  });
  await model.say("Ready.");
  await sees(/Ready\./);

  await t.test("the shortcut opens a session, and the indicator counts it", async () => {
    tmux("send-keys", "C-M-b");
    await choose("Open a session", "This conversation");
    await answer(/Address/, site.url);
    await sees(/t1 "Quay"/);
    await sees(/1 browser session · \/browser/);
    assert.match(await sandbox.tiller("--session", "mine", "tabs"), /"Quay"/);
  });

  await t.test("a workflow is recorded, replayed, renamed, exported and deleted", async () => {
    slash("workflows");
    await choose("Record a workflow");
    await answer(/Name of the workflow/, "bell");
    await sees(/^ recording bell$[\s\S]*● recording bell/m);
    await sandbox.tiller("--session", "mine", "click", "button");
    slash("workflows");
    await choose("Stop and save bell");
    await seesNo(/● recording/);
    slash("workflows");
    await choose("bell", "Replay");
    await sees(/replayed bell/);
    assert.equal(site.saw("/rung").length, 2);
    slash("workflows");
    await choose("bell", "Rename");
    await answer(/New name/, "chime");
    await sees(/renamed bell to chime/);
    slash("workflows");
    await choose("chime", "Export", "A Playwright test");
    await answer(/File \(empty/, "");
    await sees(/wrote /);
    assert.ok(existsSync(join(sandbox.workspace, "chime.spec.mjs")));
    slash("workflows");
    await choose("chime", "Delete");
    await sees(/Delete chime\?/);
    await choose("Delete");
    await sees(/deleted chime/);
    assert.deepEqual(readdirSync(join(sandbox.workspace, ".tiller/workflows")), []);
  });

  await t.test("the footer shows a video for as long as it is made", { skip: without("ffmpeg") }, async () => {
    await sandbox.tiller("--session", "mine", "record", "start");
    await sees(/● recording video/);
    await sandbox.tiller("--session", "mine", "record", "stop");
    await seesNo(/● recording/);
  });

  await t.test("a grant is widened only after a confirmation", async () => {
    slash("browser");
    await choose("Edit grants", "pi", "Change", "full");
    await answer(/Hosts/, "127.0.0.1");
    await choose("Only in Tiller", "Allow once");
    await sees(/now has full/);
    assert.match(await sandbox.tiller("grants"), /"pi": full on 127.0.0.1 \(not in the person's own/);
  });

  await t.test("the live view's link goes to the dialog and the person's browser", async () => {
    slash("browser");
    await choose("Open the live view");
    await sees(/The link works once/);
    const [link] = /http:\/\/127.0.0.1:\d+\/#\S+/.exec(screen());
    await choose("Allow once");
    await eventually(() => assert.equal(readFileSync(opened, "utf8").trim(), link), 30_000);
    await sees(/the live view is running/);
  });

  await t.test("the default browser is chosen", async () => {
    const found = JSON.parse(await sandbox.tiller("--json", "browsers")).data;
    const { name } = found.find((one) => one.name !== "executablePath") ?? {};
    slash("browser");
    await choose("Choose the default browser");
    if (!name) return sees(/No browser was found/);
    await choose(name, "Allow once");
    await sees(/set defaultBrowser/);
    assert.equal(JSON.parse(readFileSync(join(sandbox.home, "config.json"), "utf8")).defaultBrowser, name);
  });

  await t.test("detaching leaves the browser running", async (t) => {
    const browser = await launchBrowser(sandbox, { pipe: false });
    t.after(() => browser.close());
    await sandbox.tiller("--session", "lent", "attach", browser.wsEndpoint());
    slash("browser");
    await choose("lent", "Detach");
    await eventually(async () => assert.doesNotMatch(await sandbox.tiller("sessions"), /lent/), 30_000);
    await sees(/(closed|detached).* lent/);
    assert.match(await browser.version(), /Chrom/);
  });

  await t.test("sessions are shown, renamed and closed", async () => {
    await sandbox.tiller("--session", "other", "--profile", "mine", "tab", "new");
    await sees(/2 browser sessions/);
    slash("browser");
    await choose("other", "Rename");
    await answer(/New name of other/, "spare");
    await sees(/renamed other to spare/);
    slash("browser");
    await choose("spare", "Show");
    await sees(/Session spare is open/);
    slash("browser");
    await choose("spare", "Close");
    await sees(/1 browser session ·/);
    slash("browser");
    await choose("mine", "Close");
    await seesNo(/browser session · /);
    assert.equal(await sandbox.tiller("sessions"), "no sessions");
  });
});
