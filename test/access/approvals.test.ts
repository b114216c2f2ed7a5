import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as think } from "node:timers/promises";
import { shellWord } from "../../src/contract/catalogue/spelling.ts";
import { eventually } from "../support/page.ts";
import { BIN } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { person, refused, sharedSandbox } from "./support.ts";

const sandbox = sharedSandbox();
const { workspace, root } = sandbox;
const PROFILE = { profile: "work" };

async function onUploadPage(t, options = {}) {
  const site = await serve(t, {
    "/": `<input type="file" id="file" multiple onchange="this.files[0].text().then((text) => fetch('/got?' + text))">`,
    "/framed": `<iframe src="{{other}}/"></iframe>`,
    "/download": (_, response) =>
      response.writeHead(200, { "content-disposition": 'attachment; filename="../../../out.txt"' }).end("data"),
  });
  const agent = sandbox.agent(t, { ...PROFILE, ...options });
  await agent.call("open", { url: site.url });
  const upload = (file: string, asking?: object) => agent.call("upload", { target: "#file", files: [file] }, asking);
  return { site, agent, upload, attached: () => agent.run("eval", { expression: "file.files.length" }) };
}

test("in a profile the rest of full asks, and an answer lasts once, for the session, or always", async (t) => {
  const { site, agent } = await onUploadPage(t);
  const values = (asking?: object) => agent.call("cookies", { values: true }, asking);
  await assert.rejects(values(), refused(/needs the full tier: a person has to approve it/));
  await assert.rejects(values(person("no")), refused(/did not agree/));
  await assert.rejects(values(person("yes please")), refused(/did not agree/));

  const once = person("once");
  await values(once);
  const question = `Let the agent "${agent.name}" read cookie values for ${site.url} in the profile work?`;
  assert.deepEqual([once.asked[0].question, once.asked[0].choices], [question, ["once", "session", "always"]]);
  await assert.rejects(values(), refused());

  await values(person("session"));
  await values();
  await assert.rejects(agent.call("cookies", { values: true, all: true }), refused());
  await assert.rejects(agent.call("cookies", { values: true, url: site.otherUrl }), refused());
  await agent.call("close");
  await agent.call("open", { url: site.url });
  await assert.rejects(values(), refused());

  await values(person("always"));
  await sandbox.agent(t, { ...PROFILE, agent: agent.name }).call("cookies", { values: true, url: site.url });
  await assert.rejects(sandbox.agent(t, PROFILE).call("cookies", { values: true, url: site.url }), refused());
  await agent.call("grants remove", { agent: agent.name, approvals: true });
  await assert.rejects(values(), refused());

  await eventually(async () => /nobody to ask[^\n]*$/.test(await agent.say("log", { agent: agent.name })));
  const log = await agent.say("log", { agent: agent.name, decisions: true });
  assert.match(log, /cookies values=true at http\S+ → not-permitted\n declined: read cookie values/);
  assert.match(log, /→ ok\n approved \(always\): read cookie values/);
});

test("what was approved is checked again: the tab, the grant and the file", async (t) => {
  const { site, agent, upload, attached } = await onUploadPage(t);
  const move = () => agent.call("open", { url: site.otherUrl });
  await assert.rejects(agent.call("cookies", { values: true }, person("once", move)), refused(/another site/));

  const link = join(workspace, "link.txt");
  symlinkSync(sandbox.write("harmless.txt", "a", root), link);
  const swap = () => {
    rmSync(link);
    symlinkSync(sandbox.write("precious.txt", "b", root), link);
  };
  await assert.rejects(upload("link.txt", person("once", swap)), refused(/changed after it was checked/));
  const rewrite = () => sandbox.write("precious.txt", "longer", root);
  await assert.rejects(upload("link.txt", person("once", rewrite)), refused(/changed after it was checked/));
  await assert.rejects(
    upload(
      "link.txt",
      person("once", () => agent.grant("read")),
    ),
    refused(/grant changed/),
  );
  await agent.grant("act");
  assert.equal(await attached(), 0);
});

test("an upload's prompt says what will happen, and no deadline runs while the person thinks", async (t) => {
  const { site, agent } = await onUploadPage(t);
  const [{ tab }] = await agent.run("tabs");
  await agent.call("open", { url: `${site.url}/framed` });
  const path = sandbox.write("report.txt", "figures", root);
  symlinkSync(path, join(workspace, "report.txt"));
  const slow = person("once", () => think(4000));
  const steps = [{ do: "upload", target: "#file", files: ["report.txt"] }];
  await agent.call("batch", { steps, timeout: 2400 }, slow);
  assert.deepEqual(slow.asked[0].details.slice(0, -1), [
    `File: ${path}`,
    "Size: 7 bytes",
    `Destination: ${site.otherUrl}`,
    "Profile: work",
    `Tab: ${tab} ${site.url}/framed`,
  ]);
  await eventually(() => site.saw("/got?figures").length === 1);

  await agent.call("batch", { steps }, person("session"));
  await agent.call("batch", { steps });
  await agent.call("open", { url: site.url });
  await assert.rejects(agent.call("batch", { steps }), refused(/nobody to ask/));
});

test("credentials, files outside and a workspace that is the home folder need a person", async (t) => {
  const { agent, upload, attached } = await onUploadPage(t);
  mkdirSync(join(workspace, "sub/.git"), { recursive: true });
  const secret = [".env", ".env.local", "id_ed25519", "server.pem", "sub/.git/config", "storageState.json"];
  for (const name of secret) sandbox.write(name);
  symlinkSync(".env", join(workspace, "innocent.txt"));
  for (const name of [...secret, "innocent.txt"]) await assert.rejects(upload(name), refused(/credentials/), name);
  await assert.rejects(upload(sandbox.write("outside.txt", "x", root)), refused(/outside the workspace/));
  await assert.rejects(agent.call("upload", { target: "#absent", files: ["../absent.txt"] }), refused(/outside/));
  await assert.rejects(agent.call("open", { url: "./.env" }), refused(/credentials/));
  await assert.rejects(agent.call("screenshot", { path: "sub/.git/x.png" }), refused(/credentials/));
  await assert.rejects(upload(join(sandbox.home, "config.json"), person("once")), refused(/Tiller's own/));
  await assert.rejects(upload("sub"), refused(/credentials/));
  truncateSync(sandbox.write("large.bin"), 50 * 2 ** 20 + 1);
  await assert.rejects(upload("large.bin"), { code: "too-large", message: /50\.1 MiB.* 50 MiB/ });
  assert.equal(await attached(), 0);
  for (const name of [".env.example", "id_ed25519.pub", "keynote.txt"]) await upload(sandbox.write(name));

  for (const folder of [root, "/"]) {
    const wide = await onUploadPage(t, { workspace: [folder] });
    await assert.rejects(wide.upload("keynote.txt"), refused(/whole home folder/));
    await wide.upload("keynote.txt", person("session"));
    await wide.upload("id_ed25519.pub");
    await assert.rejects(wide.upload(".env"), refused(/credentials/));
  }
});

test("a local page reaches neither files outside nor credentials, and a person can open one", async (t) => {
  const agent = sandbox.agent(t, PROFILE);
  sandbox.write("outside.html", "<h1>Classified</h1>", root);
  sandbox.write(".env", "Classified");
  sandbox.write("inside.html", "<h1>Public</h1>");
  const frames = ["../outside.html", ".env", "inside.html"].map((src) => `<iframe src="${src}"></iframe>`);
  const shown = await agent.say("open", {
    url: sandbox.write("page.html", `<a href="../outside.html">Go</a>${frames}`),
  });
  assert.match(shown, /Public/);
  assert.doesNotMatch(shown + (await agent.say("click", { target: "a" })), /Classified/);

  const asking = person("once");
  assert.match(await agent.say("tab new", { url: "../outside.html" }, asking), /Classified/);
  assert.equal(asking.asked.length, 1);
});

test("a download keeps to its folder and replaces nothing", async (t) => {
  const { site, agent } = await onUploadPage(t);
  const download = async () => /downloaded "(.*)"/.exec(await agent.say("open", { url: `${site.url}/download` }))[1];
  const paths = [await download(), await download()];
  assert.notEqual(paths[0], paths[1]);
  for (const path of paths)
    assert.deepEqual([dirname(path), readFileSync(path, "utf8")], [join(sandbox.home, "artifacts/downloads"), "data"]);
});

const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

test("at a real terminal Enter means no, and a letter means yes", { skip: !hasTmux && "needs tmux" }, async (t) => {
  const { site, agent } = await onUploadPage(t);
  const options = { env: sandbox.env, cwd: workspace, encoding: "utf8" };
  const tmux = (...args: string[]) => execFileSync("tmux", ["-S", join(root, "tmux"), ...args], options);
  const screen = () => tmux("capture-pane", "-p", "-J");
  sandbox.write("\u001b[2Jdeploy.key", "typed");
  const command = [process.execPath, BIN, "--session", agent.name, "upload", "#file"].map(shellWord).join(" ");
  tmux(
    "new-session",
    "-d",
    "-x",
    "200",
    "-y",
    "50",
    `for i in 1 2; do ${command} *deploy.key; echo "exit $?"; done; cat`,
  );
  t.after(() => tmux("kill-server"));

  await eventually(() => screen().includes("Allow? [N]o, [o]nce, [s]ession, [a]lways:"));
  assert.ok(screen().includes(`File: ${workspace}/\\u001b[2Jdeploy.key`), screen());
  tmux("send-keys", "Enter");
  await eventually(() => /exit 3.*Allow\?/s.test(screen()));
  assert.deepEqual(site.saw("/got"), []);
  tmux("send-keys", "o", "Enter");
  await eventually(() => screen().includes("exit 0") && site.saw("/got?typed").length === 1);
});
