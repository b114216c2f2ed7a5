import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cliPath } from "../../scripts/lib/project.ts";
import { commandLine } from "./clients.mjs";

export const tillerEnv = ({ env, home, browser }) => ({
  ...env,
  TILLER_HOME: home,
  CHROME_PATH: browser,
  TILLER_MODE: "fresh",
});

export const stopTiller = (scratch) =>
  commandLine([process.execPath, cliPath], { cwd: scratch.cwd, env: tillerEnv(scratch) })("daemon", "stop");

export const daemonPid = ({ home }) => readFileSync(join(home, "run", "fresh.pid"), "utf8").trim();

/** The benchmark's work through the default tools, which MCP and Pi share. */
export function throughTools(call) {
  const open = (url) => call("browser_open", { url, quiet: true });
  const click = (target) => call("browser_act", { steps: [{ do: "click", target }] });
  return {
    open,
    load: {
      "quiet open, whole snapshot": async (url) =>
        [await open(url), await call("browser_snapshot", { all: true })].flat(),
    },
    click: { click: { run: click } },
    clickAndRead: { click },
    screenshot: (path) => call("browser_screenshot", { path }),
  };
}
