import { installedFile, mcpServer } from "./clients.mjs";

// Each of these saves time or tokens over the default. The first drops a pause of 500 ms after every action.
const SAVINGS = ["--timeout-settle=0", "--codegen=none", "--image-responses=omit", "--no-webmcp"];

/** The snapshot mode is fixed when the server starts. */
export async function startPlaywright(scratch, snapshotMode, ...flags) {
  const browser = ["--headless", "--isolated", "--viewport-size=1280x720", `--executable-path=${scratch.browser}`];
  const script = installedFile("@playwright/mcp/cli.js");
  const command = [process.execPath, script, ...browser, ...SAVINGS, `--snapshot-mode=${snapshotMode}`, ...flags];
  const { call, close } = await mcpServer(command, scratch);
  return {
    call,
    open: (url) => call("browser_navigate", { url }),
    screenshot: (filename) => call("browser_take_screenshot", { filename, scale: "css" }),
    stop: () => call("browser_close").finally(close),
  };
}
