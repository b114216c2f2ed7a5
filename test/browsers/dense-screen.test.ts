import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { startDisplay } from "../extension/chrome.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { without } from "./support.ts";

test("on a dense screen a picture's pixels, its badges and the points that click takes agree", {
  skip: without("Xvfb"),
}, async (t) => {
  const display = await startDisplay();
  const sandbox = sandboxFor(t, { config: { headed: true, chromeArgs: ["--force-device-scale-factor=2"] } });
  t.after(() => display.stop());
  const button = `<button style="position: absolute; left: 300px; top: 200px; width: 80px; height: 40px; border: 0; background: #0f0" aria-label="Go"></button>`;
  const site = await serve(t, { "/": `<body style="height: 1500px">${button}` });
  const tiller = sandbox.connect({ mode: "fresh", env: { ...sandbox.env, DISPLAY: display.name } });
  t.after(() => tiller.disconnect());
  await tiller.call("open", { url: site.url });

  for (const input of [{}, { annotate: true }, { full: true }]) {
    const { data } = await tiller.call("screenshot", input);
    const { width, height, data: pixels } = PNG.sync.read(readFileSync(data.path));
    const colourAt = (x: number, y: number) => pixels.toString("hex", (y * width + x) * 4, (y * width + x) * 4 + 3);
    assert.deepEqual([width, height], [data.width, data.height]);
    assert.deepEqual([colourAt(340, 220), colourAt(390, 220)], ["00ff00", "ffffff"]);
    if (input.annotate) assert.deepEqual([data.legend[0].point, colourAt(340, 200)], [{ x: 340, y: 220 }, "d6145a"]);
  }
});
