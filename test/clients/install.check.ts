// Run by `npm run check:install`. Every install starts from the source alone, outside the checkout.
import assert from "node:assert/strict";
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { eventually } from "../support/eventually.ts";
import { doFormJob, serveForm } from "../support/form-job.ts";
import { connectMcp } from "../support/mcp.ts";
import { PACKAGE, PI, startPi } from "../support/pi.ts";
import { sandboxFor } from "../support/sandbox.ts";

const MAX_BYTES = 25_000_000;
const scratch = mkdtempSync(join(tmpdir(), "tiller-install-"));
const source = join(scratch, "served/tiller/source");
/** The registry's settings stay, and what `npm run` says of this project goes. */
const installerEnv = Object.fromEntries(
  Object.entries(process.env).filter(([key]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_TEST)/.test(key)),
);
let tarball: string;
let gitUrl: string;
let gitServer: ChildProcess;

const run = async (cwd, [program, ...args], env = installerEnv) =>
  (await promisify(execFile)(program, args, { cwd, env })).stdout.trim();

async function clone(name: string) {
  await run(scratch, ["git", "clone", "-q", source, name]);
  return join(scratch, name);
}

before(async () => {
  const files = await run(PACKAGE, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter((file) => file && existsSync(join(PACKAGE, file))))
    cpSync(join(PACKAGE, file), join(source, file));
  const identity = ["-c", "user.name=check", "-c", "user.email=check@localhost", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Source"]])
    await run(source, ["git", ...args]);
  assert.ok(!existsSync(join(source, "dist")));

  const packed = await run(await clone("to-pack"), ["npm", "pack", "--pack-destination", scratch]);
  tarball = join(scratch, packed.split("\n").at(-1));

  // Pi clones only from a server.
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const daemon = join(await run(scratch, ["git", "--exec-path"]), "git-daemon");
  const options = ["--export-all", "--listen=127.0.0.1", `--port=${port}`, `--base-path=${join(scratch, "served")}`];
  gitServer = spawn(daemon, options, { stdio: "ignore" });
  gitUrl = `git://127.0.0.1:${port}/tiller/source`;
  await eventually(() => run(scratch, ["git", "ls-remote", gitUrl]));
});

after(() => {
  gitServer?.kill();
  rmSync(scratch, { recursive: true, force: true });
});

function assertSmall(t, folder: string) {
  const bytes = readdirSync(folder, { recursive: true }).reduce(
    (sum, file) => sum + lstatSync(join(folder, file)).size,
    0,
  );
  t.diagnostic(`${(bytes / 1e6).toFixed(1)} MB installed`);
  assert.ok(bytes < MAX_BYTES, `${bytes} bytes`);
}

const PROGRAM = `import { connect, TillerError } from "pi-tiller";
  const tiller = connect({ mode: "fresh" });
  await tiller.call("open", { url: "URL" });
  const title: string | undefined = (await tiller.call("tabs", { quiet: true })).data[0]?.title;
  const code = await tiller.call("tab", { id: "t99" }).catch((error) => error instanceof TillerError && error.code);
  await tiller.call("close");
  console.log(title, code);
  export async function mistakes() {
    // @ts-expect-error
    await tiller.call("clack");
    // @ts-expect-error
    await tiller.call("click");
    // @ts-expect-error
    await tiller.call("open", { url: 1 });
    // @ts-expect-error
    (await tiller.call("screenshot")).data.file;
  }`;

for (const [kind, spec] of Object.entries({
  tarball: () => tarball,
  "git URL": () => `git+${pathToFileURL(source)}`,
})) {
  test(`npm install of a ${kind}`, async (t) => {
    const sandbox = sandboxFor(t);
    const { workspace } = sandbox;
    writeFileSync(join(workspace, "package.json"), '{"type":"module"}');
    await run(workspace, ["npm", "install", "--no-audit", "--no-fund", spec()]);
    assertSmall(t, join(workspace, "node_modules"));

    const env = { ...sandbox.env, PATH: [dirname(process.execPath), process.env.PATH].join(delimiter) };
    const tiller = (...args) => run(workspace, [join(workspace, "node_modules/.bin/tiller"), ...args], env);
    const site = await serveForm(t);
    await tiller("open", site.url);
    assert.match(await tiller("batch", "fill label=Boat Tern", "click 'button \"Book\"'"), /Berth 12 is yours/);
    assert.match(await tiller("skill", "console"), /^# Find out why a page is broken/);

    const server = JSON.parse(await tiller("mcp-config")).mcpServers.tiller;
    const { call, client } = await connectMcp(t, sandbox, { server });
    await doFormJob(t, call, workspace);
    await client.close();

    writeFileSync(join(workspace, "job.ts"), PROGRAM.replace("URL", site.url));
    const tsc = [process.execPath, join(PACKAGE, "node_modules/typescript/bin/tsc")];
    await run(workspace, [...tsc, "--strict", "--module", "nodenext", "--target", "es2022", "job.ts"]);
    assert.equal(await run(workspace, [process.execPath, "job.js"], env), "Berth not-found");
  });
}

const PI_SOURCES = {
  "a tarball": { spec: () => `npm:pi-tiller@file:${tarball}` },
  "a git URL": { spec: () => `git:${gitUrl}` },
  "a git URL with install scripts blocked": { spec: () => `git:${gitUrl}`, env: { npm_config_ignore_scripts: "true" } },
  "a local path": { spec: () => clone("local") },
};

for (const [kind, { spec, env }] of Object.entries(PI_SOURCES)) {
  test(`pi install of ${kind}`, async (t) => {
    const sandbox = sandboxFor(t);
    const folder = join(sandbox.root, "pi");
    const given = await spec();
    mkdirSync(folder);
    await run(sandbox.workspace, [...PI, "install", given], { ...installerEnv, ...env, PI_CODING_AGENT_DIR: folder });
    const { packages } = JSON.parse(readFileSync(join(folder, "settings.json"), "utf8"));

    // A first start that has to build needs npm's settings.
    const pi = await startPi(t, sandbox, {
      settings: { packages },
      env: { ...installerEnv, ...sandbox.env, HOME: process.env.HOME, PI_CODING_AGENT_DIR: folder },
    });
    assert.match(JSON.stringify(await pi.request()), /<name>browser<\/name>/);
    await pi.call("browser_enable");
    await doFormJob(t, pi.call, sandbox.workspace);
    assert.match((await pi.call("bash", { command: "tiller tabs" })).text, /"Booked"/);
    assert.equal((await pi.finish()).code, 0);
    assertSmall(t, existsSync(given) ? given : folder);
  });
}
