import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findBrowser } from "../../src/browsers/find.ts";

export const browserPath = process.env.CHROME_PATH || findBrowser() || assert.fail("No browser was found.");

const BROWSER_FLAGS = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export type Scratch = ReturnType<typeof createScratch>;

/** An empty home and workspace for one run of a tool, and a launcher that gives every tool the same browser. */
export function createScratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "bench-")));
  const home = join(folder, "home");
  const cwd = join(folder, "work");
  const browser = join(folder, "chromium");
  mkdirSync(home);
  mkdirSync(cwd);
  const command = [browserPath, ...BROWSER_FLAGS].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  writeFileSync(browser, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  return {
    home,
    cwd,
    browser,
    env: { PATH: process.env.PATH ?? "", HOME: home, TMPDIR: folder, LANG: "C.UTF-8" },
    [Symbol.dispose]: () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }),
  };
}
