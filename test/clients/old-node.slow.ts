// Every entry point, on a real Node that can neither parse the bundles nor run TypeScript.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { before, describe, test } from "node:test";
import { condaExecutable, provideCondaProgram } from "../../scripts/lib/conda.ts";
import { succeeds } from "../../scripts/lib/processes.ts";
import { nativeReader } from "../../src/drivers/extension/native.ts";
import { skipUnless } from "../apps/availability.ts";
import { PACKAGE, PI, startPi } from "../support/pi.ts";
import { sandboxFor } from "../support/sandbox.ts";

// Pi itself needs 22, and `using` came with 24.
const OLD = { package: "nodejs", version: "22", program: "node" };
const node = condaExecutable(OLD);
const SENTENCE = "Tiller needs Node 26 or later, but .+ is Node 22\\.\\d+\\.\\d+\\.";
const ALONE = new RegExp(`^${SENTENCE}\n$`);

function run(t, program: string, ...args: string[]) {
  const env = { ...sandboxFor(t).env, PATH: [dirname(node), process.env.PATH].join(delimiter) };
  return spawnSync(program, args, { cwd: PACKAGE, env });
}

describe("on an older Node", { skip: skipUnless(succeeds("micromamba", "--version"), "It needs micromamba") }, () => {
  before(() => provideCondaProgram(OLD));

  for (const [program, ...args] of [
    ["node", "dist/tiller.cjs", "status"],
    [join(PACKAGE, "dist/bin/tiller"), "status"],
    ["node", "launch/tiller.cjs", "mcp"],
    ...["start", "test", "prepare", "build"].map((script) => ["npm", "run", "--silent", script]),
  ]) {
    test(`${args.join(" ")} says so in one sentence`, (t) => {
      const { status, stdout, stderr } = run(t, program, ...args);
      assert.match(String(stderr), ALONE);
      assert.deepEqual([status, String(stdout)], [1, ""]);
    });
  }

  test("importing the library fails with that sentence", (t) => {
    const { stdout } = run(t, "node", "-e", 'import("pi-tiller").catch((error) => console.log(error.message))');
    assert.match(String(stdout), ALONE);
  });

  test("a daemon tells the client that started it", async (t) => {
    await assert.rejects(sandboxFor(t).connect({ node }).call("tabs"), { message: new RegExp(`^${SENTENCE}$`) });
  });

  test("the native host tells the extension", (t) => {
    const batches = [];
    nativeReader((batch) => batches.push(batch))(run(t, "node", "dist/host.js").stdout);
    const [[{ event, data }]] = batches;
    assert.equal(event, "fault");
    assert.match(data, new RegExp(`^${SENTENCE} Run \`tiller extension install\``));
  });

  test("Pi says so, and goes on without the tools", async (t) => {
    const pi = await startPi(t, sandboxFor(t), { command: [node, PI[1]] });
    assert.ok(!(await pi.toolNames()).includes("browser_enable"));
    const { code, stderr } = await pi.finish();
    assert.equal(code, 0);
    assert.match(stderr, ALONE);
  });
});
