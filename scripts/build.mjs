// Bundles the product into dist/, or into the folder given as the first argument.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { build } from "esbuild";
import { buildExtension } from "./lib/build-extension.mjs";
import { buildView } from "./lib/build-view.mjs";
import { thirdPartyNotices } from "./lib/notices.mjs";

const root = resolve(import.meta.dirname, "..");
const dist = resolve(process.argv[2] ?? join(root, "dist"));
const files = new Map();
const bundledFiles = [];
const { version, optionalDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const external = Object.keys(optionalDependencies);

const common = { absWorkingDir: root, bundle: true, write: false, outdir: dist, logLevel: "warning" };
const forNode = { ...common, external, platform: "node", target: "node26", mainFields: ["module", "main"] };
const asCommonJs = { ...forNode, format: "cjs", define: { "import.meta.dirname": "__dirname" } };
const asModule = {
  ...forNode,
  format: "esm",
  splitting: true,
  // Bundled CommonJS libraries require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url); const __filename = import.meta.filename;',
  },
};

async function bundle(options) {
  const { outputFiles, metafile } = await build({ ...options, metafile: true });
  bundledFiles.push(
    ...Object.keys(metafile.inputs)
      .filter((file) => !file.includes(":"))
      .map((file) => resolve(root, file)),
  );
  for (const { path, text } of outputFiles) files.set(basename(path), text);
}

/** Each file is one expression, whose value is that export. */
function bundleForPage(entryPoints, exported) {
  const wrapping = { banner: { js: "(() => {" }, footer: { js: `return page.${exported}; })()` } };
  return bundle({ ...common, ...wrapping, entryPoints, format: "iife", globalName: "page", minify: true });
}

const moduleFolder = join(root, "src/page/modules");
const pageModules = existsSync(moduleFolder) ? readdirSync(moduleFolder).filter((file) => file.endsWith(".ts")) : [];

/** The CLI starts for every call and the extension with every Pi, so what only some need stays out of their files. */
const LOADED_LATER = {
  "run-local": "src/clients/run-local.ts",
  preferences: "src/clients/preferences.ts",
  mcp: "src/clients/mcp/serve.ts",
  "pi-browser": "src/clients/pi/browser.ts",
};
const loadLater = {
  name: "load-later",
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir, kind }) => {
      if (kind !== "dynamic-import") return;
      const [name] = Object.entries(LOADED_LATER).find(([, file]) => join(root, file) === join(resolveDir, path)) ?? [];
      return name && { path: `./${name}.js`, external: true };
    });
  },
};

async function exportsOf(file) {
  const { outputFiles } = await build({ ...asCommonJs, entryPoints: [file], logLevel: "error" });
  const module = { exports: {} };
  const run = new Function("module", "require", "__dirname", "__filename", outputFiles[0].text);
  run(module, createRequire(import.meta.url), dist, import.meta.filename);
  return module.exports;
}

const [{ makeCatalogue }, { jsonSchema }] = await Promise.all([
  exportsOf("src/commands/catalogue.ts"),
  exportsOf("src/settings/schema.ts"),
  buildExtension(root, version).then((built) =>
    built.map(([name, content]) => files.set(`extension/${name}`, content)),
  ),
  buildView(bundle, common, asModule),
  bundleForPage({ page: "src/page/main.ts" }, "call"),
  bundleForPage(
    Object.fromEntries(pageModules.map((file) => [`page-${basename(file, ".ts")}`, `src/page/modules/${file}`])),
    "default",
  ),
  bundle({
    ...asCommonJs,
    entryPoints: { tiller: "src/clients/cli/main.ts", pi: "src/clients/pi/extension.ts" },
    outExtension: { ".js": ".cjs" },
    banner: { js: "#!/usr/bin/env node" },
    minify: true,
    plugins: [loadLater],
  }),
  bundle({
    ...asModule,
    entryPoints: { daemon: "src/daemon/main.ts", host: "src/daemon/chrome/main.ts" },
    chunkNames: "daemon-[hash]",
  }),
  bundle({
    ...asModule,
    entryPoints: { library: "src/clients/library/index.ts", ...LOADED_LATER },
    chunkNames: "client-[hash]",
  }),
]);

const id = createHash("sha256").update(files.get("daemon.js")).update(files.get("page.js")).digest("hex").slice(0, 16);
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
for (const name of readdirSync(dist)) {
  if (/^(daemon|client)-.*\.js$/.test(name) && !files.has(name)) rmSync(join(dist, name));
}
