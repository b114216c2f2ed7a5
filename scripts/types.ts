// Writes the library's declarations into the folder given: those of its entry, and of what they import.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempDisposableSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { runScript } from "./lib/processes.ts";
import { root } from "./lib/project.ts";

await runScript(() => {
  const [, , destination] = process.argv;
  if (!destination) throw new Error("Usage: node scripts/types.ts DIR");
  using scratch = mkdtempDisposableSync(join(tmpdir(), "tiller-types-"));
  const emitted = scratch.path;
  // tsc fails for engine files whose types cannot be named from outside. Those are not published.
  const args = ["node_modules/typescript/bin/tsc", "-p", "scripts/tsconfig.types.json", "--outDir", emitted];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  rmSync(destination, { recursive: true, force: true });
  const needed = new Set([join("clients", "library", "index.d.ts")]);
  for (const file of needed) {
    if (!existsSync(join(emitted, file))) throw new Error(`tsc did not write ${file}.\n${stdout}${stderr}`);
    const text = readFileSync(join(emitted, file), "utf8");
    // Where a command's data names a type of the engine's, the rest of that file may need packages that users lack.
    const heading = file.startsWith("clients") ? "" : "// @ts-nocheck\n";
    mkdirSync(dirname(join(destination, file)), { recursive: true });
    writeFileSync(join(destination, file), heading + text);
    for (const [, path] of text.matchAll(/(?:from |import\()"(\..*?)\.ts"/g))
      needed.add(join(dirname(file), `${path}.d.ts`));
  }
});
