import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { visibleWidth } from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { renderers } from "../../src/clients/pi/render.ts";
import { eventually } from "../support/eventually.ts";
import { doFormJob, serveForm } from "../support/form-job.ts";
import { configurePi, PACKAGE, PI, startModel, startPi } from "../support/pi.ts";
import { createSandbox } from "../support/sandbox.ts";

const sandbox = createSandbox();
// Another session keeps the one browser open.
before(() => sandbox.tiller("tab", "new"));
after(() => sandbox.dispose());

test("RPC: the form job with details and progress, and the page again after compaction", async (t) => {
  const pi = await startPi(t, sandbox, { mode: ["--mode", "rpc"] });
  const events = [];
  createInterface(pi.child.stdout).on("line", (line) => events.push(JSON.parse(line)));
  const send = (message) => pi.child.stdin.write(`${JSON.stringify(message)}\n`);
  const heard = (wanted) => eventually(() => events.find(wanted) ?? assert.fail(`No event fits ${wanted}`));
  async function compact() {
    events.length = 0;
    await pi.say("Done for now.");
    await heard(({ type }) => type === "agent_settled");
    send({ type: "compact" });
    assert.equal((await heard(({ command }) => command === "compact")).success, true);
    send({ type: "prompt", message: "go on" });
  }

  send({ type: "prompt", message: "go" });
  await pi.call("browser_enable");
  await doFormJob(t, pi.call, sandbox.workspace);
  await heard(({ partialResult }) => partialResult?.content[0]?.text === "step 2 of 5: select");
  assert.equal((await heard(({ result }) => result?.details?.command === "eval")).result.details.data, "Booked");
  await pi.call("browser_open", { url: "ftp://127.0.0.1" });
  assert.equal((await heard(({ isError }) => isError)).result.details.error.code, "not-permitted");

  await pi.call("browser_open", { url: (await serveForm(t)).url });
  const fill = (text) => pi.call("browser_act", { steps: [{ do: "fill", target: "label=Boat", text }] });
  await compact();
  await pi.call("browser_snapshot", { target: "h1" });
  assert.match((await fill("Tern")).text, /button "Book" @e/);
  assert.doesNotMatch((await fill("Skua")).text, /button "Book"/);
  await compact();
  assert.match((await pi.call("bash", { command: "tiller fill label=Boat Auk" })).text, /button "Book" @e/);
});

test("no row is wider than the terminal, by Pi's own measure", async () => {
  const { renderCall, renderResult } = renderers("browser_open");
  const theme = { fg: (_, text) => text };
  const texts = fc
    .constantFrom("grapheme", "binary", "binary-ascii")
    .chain((unit) => fc.string({ unit, size: "medium" }));
  const property = fc.property(texts, fc.integer({ min: 4, max: 40 }), fc.boolean(), (text, width, expanded) => {
    const result = renderResult({ content: [{ type: "text", text }] }, { expanded }, theme, { isError: false });
    return [...result.render(width), ...renderCall({ url: text }, theme).render(width)].every(
      (row) => visibleWidth(row) <= width,
    );
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
});

const skip = spawnSync("tmux", ["-V"]).status !== 0 && "tmux is not installed";

test("TUI: the form job in compact rows, Escape, /reload and /quit", { skip }, async (t) => {
  const model = await startModel();
  const env = { ...sandbox.env, ...configurePi(model, sandbox.root, { packages: [PACKAGE] }) };
  const socket = ["-S", join(sandbox.root, "tmux")];
  const tmux = (...args) =>
    execFileSync("tmux", [...socket, ...args], { env, cwd: sandbox.workspace, encoding: "utf8" });
  const screen = () => tmux("capture-pane", "-p");
  const sees = (pattern) => eventually(() => assert.match(screen(), pattern));
  const enter = (text) => tmux("send-keys", "-l", text) + tmux("send-keys", "Enter");
  tmux("new-session", "-d", "-x", "100", "-y", "200", ...PI, "go");
  t.after(() => {
    spawnSync("tmux", [...socket, "kill-server"]);
    model.close();
  });

  await model.call("browser_enable");
  await doFormJob(t, model.call, sandbox.workspace);
  await sees(/browser_open http.*\n.*"Berth".*\n(.*\n){3} *… \d+ more lines/);
  await sees(/browser_act fill textbox "Boat", select label=Quay/);

  await model.start("browser_act", {
    steps: [
      { do: "hover", target: "h1" },
      { do: "wait", text: "never", timeout: 600_000 },
    ],
  });
  await sees(/step 2 of 2: wait/);
  tmux("send-keys", "Escape");
  await sees(/The call was cancelled/);

  enter("/reload");
  await sees(/Reloaded/);
  enter("go on");
  assert.equal((await model.call("browser_eval", { expression: "document.title" })).text, '"Booked"');
  await model.say("All done.");
  await sees(/All done/);
  enter("/quit");
  await eventually(async () => assert.doesNotMatch(await sandbox.tiller("sessions"), /^pi-/m));
});
