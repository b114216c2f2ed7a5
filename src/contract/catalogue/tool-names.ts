// How commands appear among the default tools for models. Both the tools and the hints that name them come from here.

export interface DirectTool {
  tool: string;
  /** The part of the command's input that the tool declares. The rest is reached through `browser_command`. */
  offers: string[];
  /** Set when the tool serves several commands, and takes this one's name as `kind`. */
  isKind?: boolean;
}

export const DIRECT_TOOLS = new Map<string, DirectTool>([
  ["open", { tool: "browser_open", offers: ["url", "until", "quiet"] }],
  ["snapshot", { tool: "browser_snapshot", offers: ["target", "interactive", "all", "page"] }],
  ["read", { tool: "browser_read", offers: ["urls", "target", "find", "outline", "page"] }],
  ["screenshot", { tool: "browser_screenshot", offers: ["target", "full", "annotate", "path"] }],
  ["eval", { tool: "browser_eval", offers: ["expression"] }],
  ["console", { tool: "browser_logs", offers: ["errors", "all"], isKind: true }],
  ["network", { tool: "browser_logs", offers: ["failed", "all"], isKind: true }],
  ["search", { tool: "web_search", offers: ["query", "count", "time", "category", "read"] }],
]);

/** The commands that `browser_act` describes. It runs any other too. */
export function isStep({ name, family }: { name: string; family: string }): boolean {
  return family === "act" && name !== "batch" && !DIRECT_TOOLS.has(name);
}
