// npm run pack:extension [-- FILE]: the zip for a browser's store.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { zipSync } from "fflate";
import { buildExtension } from "./lib/build-extension.ts";
import { callerFolder, manifestOf, root } from "./lib/project.ts";

const { version } = manifestOf(root);
const files = await buildExtension(version);
// A store refuses the key, and gives the extension an id of its own.
const { key: _, ...manifest } = JSON.parse(String(files.get("manifest.json")));
files.set("manifest.json", JSON.stringify(manifest, null, 2));
files.set("LICENSE", readFileSync(join(root, "LICENSE")));

const path = resolve(callerFolder, process.argv[2] ?? `tiller-extension-${version}.zip`);
writeFileSync(path, zipSync(Object.fromEntries([...files].map(([name, content]) => [name, Buffer.from(content)]))));
console.log(path);
