import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changeFile } from "../../src/base/locked-file.ts";
import { sandboxFor } from "../support/sandbox.ts";

const MODULE = import.meta.resolve("../../src/base/locked-file.ts");
const read = (...path: string[]): string => readFileSync(join(...path), "utf8");

/** Runs `code` in a process of its own, with `fs`, `file` and `changeFile` at hand. */
function writer(t, file: string, code: string) {
  const start = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
    import { changeFile } from "${MODULE}"; const file = ${JSON.stringify(file)};`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", start + code]);
  t.after(() => child.kill("SIGKILL"));
  return { child, ended: once(child, "exit") };
}

test("settings, secrets and grants that are written at once are all kept", async (t) => {
  const { tiller, cli, home } = sandboxFor(t, { config: { secretStore: "file" } });
  const settings = { idleMinutes: 11, "viewport.width": 1111, "viewport.height": 611, "timeouts.command": 9001 };
  await Promise.all([
    ...Object.entries(settings).map(([key, value]) => tiller("config", "set", key, `${value}`)),
    ...["a", "b", "c"].map((name) => cli(["secret", "set", name, "--origin", "localhost"], { input: `of-${name}` })),
  ]);
  const { idleMinutes, viewport, timeouts } = JSON.parse(read(home, "config.json"));
  assert.deepEqual([idleMinutes, viewport, timeouts], [11, { width: 1111, height: 611 }, { command: 9001 }]);
  assert.equal(JSON.parse(read(home, "secrets.json")).values.length, 3);
  assert.equal(JSON.parse(read(home, "grants.json")).secrets.length, 3);
});

test("of workflows that are imported at once under one name, only one is said to be saved", async (t) => {
  const { cli, workspace } = sandboxFor(t);
  const results = await Promise.all(
    [0, 1, 2].map((number) => {
      const flow = { title: "Flow", steps: [{ type: "navigate", url: `http://localhost/${number}` }] };
      writeFileSync(join(workspace, `${number}.json`), JSON.stringify(flow));
      return cli(["workflow", "import", `${number}.json`, "same"]);
    }),
  );
  const saved = results.flatMap(({ code }, number) => (code === 0 ? number : []));
  assert.equal(saved.length, 1);
  assert.match(read(workspace, ".tiller/workflows/same.json"), new RegExp(`localhost/${saved[0]}`));
});

test("no change is lost among many processes", async (t) => {
  const file = join(sandboxFor(t).workspace, "count");
  writeFileSync(file, "0");
  const add = `await Promise.all(Array.from({ length: 15 }, () =>
    changeFile(file, async () => String(Number(await fs.promises.readFile(file, "utf8")) + 1))))`;
  await Promise.all([1, 2, 3, 4].map(() => writer(t, file, add).ended));
  assert.equal(read(file), "60");
});

test("a killed writer holds up nobody, and the next write in its folder removes what it left", async (t) => {
  const { home } = sandboxFor(t);
  const dieBeforeRenaming = `fs.renameSync = () => process.kill(process.pid, "SIGKILL"); syncBuiltinESMExports();
    await changeFile(file, () => "hunter2", { isPrivate: true })`;
  const { ended } = writer(t, join(home, "secrets.json"), dieBeforeRenaming);
  await ended;
  const [left] = readdirSync(home);
  assert.deepEqual([read(home, left), statSync(join(home, left)).mode & 0o777], ["hunter2", 0o600]);
  // The claim is seconds too young to count as abandoned.
  await changeFile(join(home, "grants.json"), () => "{}");
  assert.deepEqual(readdirSync(home), ["grants.json"]);
});

test("a writer that loses its claim starts again, and does not overwrite the next one's change", async (t) => {
  const { workspace } = sandboxFor(t);
  const file = join(workspace, "list");
  writeFileSync(file, "a");
  let tries = 0;
  await changeFile(file, async () => {
    const before = read(file);
    const ageClaim = `for (const name of fs.globSync(".*.lock", { cwd: file.slice(0, -4) })) fs.utimesSync(file.replace(/list$/, name), 0, 0);`;
    if (++tries === 1)
      await writer(t, file, `${ageClaim} await changeFile(file, () => fs.readFileSync(file) + "b")`).ended;
    return `${before}c`;
  });
  assert.equal(read(file), "abc");
});

test("a changed file keeps its link and its permissions", async (t) => {
  const { workspace } = sandboxFor(t);
  const [real, link] = [join(workspace, "real"), join(workspace, "link")];
  writeFileSync(real, "old");
  chmodSync(real, 0o640);
  symlinkSync(real, link);
  await changeFile(link, () => "new");
  assert.deepEqual([read(real), statSync(real).mode & 0o777, lstatSync(link).isSymbolicLink()], ["new", 0o640, true]);
});
