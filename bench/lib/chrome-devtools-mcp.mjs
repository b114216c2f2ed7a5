import { installedFile, mcpServer } from "./clients.mjs";

const NO_TELEMETRY = ["--no-usage-statistics", "--no-performance-crux"];
const PAGELESS = ["list_pages", "new_page"];
const SAVINGS = ["--no-source-maps", "--no-category-performance"];

export async function startDevtools({ cwd, env, browser }, ...flags) {
  const launch = ["--headless", "--isolated", "--viewport=1280x720", `--executable-path=${browser}`];
  const script = installedFile(".bin/chrome-devtools-mcp");
  const server = await mcpServer(
    [process.execPath, script, ...launch, `--workspace=${cwd}`, ...NO_TELEMETRY, ...SAVINGS, ...flags],
    { cwd, env: { ...env, CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1", CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" } },
  );
  return {
    ...server,
    call: (name, input) => server.call(name, PAGELESS.includes(name) ? input : { pageId: 1, ...input }),
  };
}
