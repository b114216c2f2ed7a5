import { cliPath } from "../../scripts/lib/project.ts";
import { mcpServer } from "../lib/clients.mjs";
import { stopTiller, throughTools, tillerEnv } from "../lib/tiller-tools.mjs";

export const product = "Tiller over MCP";
export const refPattern = /(@e\d+)/;

export async function start(scratch) {
  const server = await mcpServer([process.execPath, cliPath, "mcp"], { cwd: scratch.cwd, env: tillerEnv(scratch) });
  return { ...throughTools(server.call), stop: () => server.close().finally(() => stopTiller(scratch)) };
}
