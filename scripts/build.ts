// Bundles the product into dist/, or into the folder given as the first argument.
import { createHash } from "node:crypto";
import { globSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { makeCatalogue } from "../src/commands/catalogue.ts";
import { jsonSchema } from "../src/settings/schema.ts";
import { BROWSER_TARGET, buildExtension } from "./lib/build-extension.ts";
import { thirdPartyNotices } from "./lib/notices.ts";
import { manifestOf, root } from "./lib/project.ts";

const dist = resolve(process.argv[2] ?? join(root, "dist"));
const files = new Map<string, string | Buffer>();
const bundledFiles: string[] = [];
const { version, optionalDependencies = {} } = manifestOf(root);
const external = Object.keys(optionalDependencies);

const forBrowser: BuildOptions = { target: BROWSER_TARGET, minify: true };
const forNode: BuildOptions = { external, platform: "node", target: "node26", mainFields: ["module", "main"] };
const asCommonJs: BuildOptions = { ...forNode, format: "cjs", define: { "import.meta.dirname": "__dirname" } };
const asModule: BuildOptions = {
  ...forNode,
  format: "esm",
  splitting: true,
  // Bundled CommonJS libraries require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url); const __filename = import.meta.filename;',
  },
};

async function bundle(options: BuildOptions): Promise<void> {
  const common: BuildOptions = { absWorkingDir: root, bundle: true, outdir: dist, logLevel: "warning" };
  const { outputFiles, metafile } = await build({ ...common, ...options, write: false, metafile: true });
  bundledFiles.push(
    ...Object.keys(metafile.inputs)
      .filter((file) => !file.includes(":"))
      .map((file) => resolve(root, file)),
  );
  for (const { path, text } of outputFiles) files.set(basename(path), text);
}

/** Each file is one expression, whose value is that export. */
function bundleForPage(entryPoints: Record<string, string>, exported: string): Promise<void> {
  const wrapping = { banner: { js: "(() => {" }, footer: { js: `return page.${exported}; })()` } };
  return bundle({ ...forBrowser, ...wrapping, entryPoints, format: "iife", globalName: "page" });
}

/** What a user or the browser starts is a small file that any Node can parse. It checks the version, then loads the rest. */
const asEntry: BuildOptions = { platform: "node", target: "node14", external: ["./*-main.js", "./*-main.cjs"] };

const pageModules = globSync("src/page/modules/*.ts", { cwd: root });
const viewPage = ["main.ts", "style.css", "index.html"].map((file) => ({
  in: `src/clients/view/page/${file}`,
  out: "view-page",
}));

/** The CLI starts for every call and the extension with every Pi, so what only some need stays out of their files. */
const LOADED_LATER = {
  "run-local": "src/clients/run-local.ts",
  preferences: "src/clients/preferences.ts",
  mcp: "src/clients/mcp/serve.ts",
  "pi-browser": "src/clients/pi/browser.ts",
};
const loadLater: Plugin = {
  name: "load-later",
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir, kind }) => {
      if (kind !== "dynamic-import") return;
      const [name] = Object.entries(LOADED_LATER).find(([, file]) => join(root, file) === join(resolveDir, path)) ?? [];
      return name ? { path: `./${name}.js`, external: true } : undefined;
    });
  },
};

for (const [name, content] of await buildExtension(version)) files.set(`extension/${name}`, content);
await Promise.all([
  bundle({ ...asEntry, entryPoints: ["launch/entries/*.js"], format: "esm" }),
  bundle({ ...asEntry, entryPoints: ["launch/entries/tiller.cjs"], outExtension: { ".js": ".cjs" } }),
  bundle({ ...asModule, splitting: false, entryPoints: { view: "src/clients/view/main.ts" } }),
  bundle({ ...forBrowser, entryPoints: viewPage, loader: { ".html": "copy" } }),
  bundleForPage({ page: "src/page/main.ts" }, "call"),
  bundleForPage(Object.fromEntries(pageModules.map((file) => [`page-${basename(file, ".ts")}`, file])), "default"),
  bundle({
    ...asCommonJs,
    entryPoints: { "tiller-main": "src/clients/cli/main.ts", pi: "src/clients/pi/extension.ts" },
    outExtension: { ".js": ".cjs" },
    minify: true,
    plugins: [loadLater],
  }),
  bundle({
    ...asModule,
    entryPoints: {
      "daemon-main": "src/daemon/main.ts",
      "host-main": "src/daemon/chrome/main.ts",
      guesses: "src/policy/masking/guesses.ts",
    },
    chunkNames: "daemon-[hash]",
  }),
  bundle({
    ...asModule,
    entryPoints: { "library-main": "src/clients/library/index.ts", ...LOADED_LATER },
    chunkNames: "client-[hash]",
  }),
]);

const id = createHash("sha256")
  .update(`${files.get("daemon-main.js")}${files.get("page.js")}`)
  .digest("hex")
  .slice(0, 16);
files.set("build.json", JSON.stringify({ version, id, catalogue: makeCatalogue() }));
files.set("config.schema.json", JSON.stringify(jsonSchema(), null, 2));
files.set("package.json", JSON.stringify({ type: "module" }));
files.set("THIRD-PARTY-NOTICES.txt", thirdPartyNotices(bundledFiles));
// The folder that the Pi extension puts on the PATH.
files.set("bin/tiller", '#!/usr/bin/env node\nrequire("../tiller.cjs");\n');
files.set("bin/tiller.cmd", '@node "%~dp0..\\tiller.cjs" %*\r\n');
files.set("bin/package.json", JSON.stringify({ type: "commonjs" }));

// Each file is replaced in one step, so that a command started meanwhile never loads half of one.
for (const folder of ["bin", "extension"]) mkdirSync(join(dist, folder), { recursive: true });
for (const [name, text] of files) {
  const temporary = join(dist, `.${basename(name)}.${process.pid}`);
  writeFileSync(temporary, text, { mode: typeof text === "string" && text.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(temporary, join(dist, name));
}
for (const name of globSync("{daemon,client}-*.js", { cwd: dist })) if (!files.has(name)) rmSync(join(dist, name));
