import { AGENT_BROWSER_TOOLS } from "./agent-browser.ts";
import { DEVTOOLS_TOOL } from "./chrome-devtools-mcp.ts";
import { PLAYWRIGHT_TOOLS } from "./playwright-mcp.ts";
import { TILLER_TOOLS } from "./tiller.ts";
import type { Purpose, Tool } from "./tool.ts";

const TOOLS = [...TILLER_TOOLS, ...AGENT_BROWSER_TOOLS, ...PLAYWRIGHT_TOOLS, DEVTOOLS_TOOL];

export const toolNamesFor = (purpose: Purpose): string[] =>
  TOOLS.filter(({ only = purpose }) => only === purpose).map(({ name }) => name);

export function toolNamed(name: string): Tool {
  const tool = TOOLS.find((one) => one.name === name);
  if (!tool) throw new Error(`There is no tool ${name}.`);
  return tool;
}
