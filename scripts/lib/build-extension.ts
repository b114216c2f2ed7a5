import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { readJson, root } from "./project.ts";

/** The extension's manifest asks for this Chrome, and code for pages keeps to it too. */
export const BROWSER_TARGET = ["chrome126", "firefox128"];

/** The unpacked extension is given by file name. It is not minified, because stores review the code. */
export async function buildExtension(version: string): Promise<Map<string, string | Buffer>> {
  const folder = join(root, "extension");
  const { outputFiles } = await build({
    absWorkingDir: folder,
    entryPoints: { worker: "worker/main.ts", popup: "popup/main.ts", clipboard: "clipboard.ts" },
    bundle: true,
    target: BROWSER_TARGET,
    write: false,
    outdir: ".",
    logLevel: "warning",
  });
  const icons = readdirSync(join(folder, "icons")).filter((name) => name.endsWith(".png"));
  const copied = ["clipboard.html", "popup/popup.html", "popup/popup.css", ...icons.map((name) => `icons/${name}`)];
  // A manifest's version is numbers only.
  const manifest = {
    ...readJson<object>(folder, "manifest.json"),
    version: version.split("-")[0],
  };
  return new Map<string, string | Buffer>([
    ...outputFiles.map(({ path, text }) => [basename(path), text] as const),
    ...copied.map((file) => [basename(file), readFileSync(join(folder, file))] as const),
    ["manifest.json", JSON.stringify(manifest, null, 2)],
  ]);
}
