import { connect } from "../../dist/library.js";
import { cliPath } from "../../scripts/lib/project.ts";
import { commandLine } from "../lib/clients.mjs";

export const product = "Tiller";
export const refPattern = /(@e\d+)/;

const SESSION = "bench";

export function start({ cwd, env: baseEnv, home, browser }, mode = "persistent") {
  const env = { ...baseEnv, TILLER_HOME: home, CHROME_PATH: browser };
  const tiller = connect({ session: SESSION, mode, cwd, env });
  const call = async (name, input = {}) => (await tiller.call(name, input)).text;
  const cli = commandLine([process.execPath, cliPath, "--session", SESSION, "--mode", mode], { cwd, env });
  const open = (url) => call("open", { url, quiet: true });
  const click = (target) => call("click", { target });
  return {
    open,
    load: { "open --quiet, snapshot --all": async (url) => [await open(url), await call("snapshot", { all: true })] },
    click: { click: { run: click } },
    clickAndRead: { click },
    screenshot: (path) => call("screenshot", { path }),
    sameWork: { connected: (text) => call("find", { text }), commandLine: (text) => cli("find", text) },
    stop: () => call("daemon stop").finally(() => tiller.disconnect()),
  };
}
