import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "../support/page.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { FRAME_COUNTER, startScreen, without } from "./support.ts";

test("in a window, a tab behind another draws at full speed", { skip: without("Xvfb") }, async (t) => {
  const site = await serve(t, { "/": FRAME_COUNTER });
  const sandbox = sandboxFor(t, { config: { headed: true }, firefox: false });
  const screen = await startScreen();
  t.after(screen.stop);
  sandbox.env.DISPLAY = screen.DISPLAY;

  await sandbox.tiller("open", site.url);
  await sandbox.tiller("--session", "other", "--profile", "default", "open", site.url);
  assert.equal(await sandbox.tiller("eval", "countFrames()"), '"drawn"');
});

test("with no window, so do a tab behind its popup and a popup behind its tab", async (t) => {
  const { run, evaluate } = await openPage(
    t,
    `${FRAME_COUNTER}<a href="/" target="_blank">More</a>`,
    {},
    { isolated: true },
  );
  await run("click", { target: "a", button: "middle" });
  await run("click", { target: "a" });
  for (const id of ["t1", "t2", "t3"]) {
    await run("tab", { id });
    assert.equal(await evaluate("countFrames()"), "drawn", id);
  }
});
