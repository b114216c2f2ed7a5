// Writes docs/commands.md from the commands' definitions.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { reference } from "../src/clients/cli/reference.ts";
import type { Build } from "../src/contract/catalogue/build.ts";
import { runScript } from "./lib/processes.ts";
import { readJson, root } from "./lib/project.ts";
import { provideBuild } from "./lib/tiller.ts";

await runScript(() => {
  provideBuild();
  writeFileSync(join(root, "docs/commands.md"), reference(readJson<Build>(root, "dist/build.json").catalogue));
});
