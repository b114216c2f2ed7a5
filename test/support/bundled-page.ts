import { build } from "esbuild";
import { openPage } from "./page.ts";

/** A page that runs JSX with the tests' packages. It has a `root`, and is ready once it has set `window.model`. */
export async function pageWith(t, source: string) {
  const { outputFiles } = await build({
    stdin: { contents: source, loader: "jsx", resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
    outfile: "app.js",
    jsx: "automatic",
    loader: { ".ttf": "dataurl" },
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "error",
  });
  const [script, style] = [".js", ".css"].map((end) => outputFiles.find(({ path }) => path.endsWith(end))?.text ?? "");
  const html =
    '<link rel="stylesheet" href="/app.css"><div id="root" style="height:300px;overflow:auto"></div><script src="/app.js"></script>';
  const page = await openPage(t, html, {
    "/app.js": (_, response) => response.setHeader("content-type", "text/javascript; charset=utf-8").end(script),
    "/app.css": style,
  });
  await page.run("wait", { fn: "Boolean(window.model)", timeout: 30_000 });
  return page;
}
