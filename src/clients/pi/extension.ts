// All that Pi loads until the agent wants a browser: one small tool, and `tiller` on the PATH.
import { delimiter, join } from "node:path";
import type { PiBrowser } from "./browser.ts";
import type { Context, Pi } from "./host.ts";
import { startIndicator } from "./indicator.ts";
import { PI_EXTENSION_MARK } from "./mark.ts";
import { freeName } from "./names.ts";
import { prune } from "./prune.ts";
import { shareTrust } from "./trust.ts";

const ENABLED_ENTRY = "tiller-enabled";
const SKILL_FILE = /\b(browser|web-search)[\\/]SKILL\.md\b/;
const RUNS_TILLER = /(^|[\s;&|(])(pi-)?tiller\s/;

export function install(pi: Pi): void {
  const bin = join(import.meta.dirname, "bin");
  const path = process.env.PATH?.split(delimiter) ?? [];
  if (!path.includes(bin)) process.env.PATH = [bin, ...path].join(delimiter);
  process.env[PI_EXTENSION_MARK] = "1";

  let browser: Promise<PiBrowser> | undefined;
  const load = (context: Context): Promise<PiBrowser> => {
    browser ??= import("./browser.ts").then(({ PiBrowser }) => new PiBrowser(pi, context));
    return browser;
  };
  const wasEnabled = ({ sessionManager }: Context): boolean =>
    sessionManager.getBranch().some((entry) => entry.type === "custom" && entry.customType === ENABLED_ENTRY);
  const enable = async (context: Context): Promise<string> => {
    if (!wasEnabled(context)) pi.appendEntry(ENABLED_ENTRY);
    return (await load(context)).offerTools();
  };

  const manage = async (context: Context): Promise<void> => (await load(context)).manage("browser", context);
  const description = "Manage browser sessions, grants and the live view";
  pi.registerCommand("browser", { description, handler: (_, context) => manage(context) });
  pi.registerShortcut("ctrl+alt+b", { description, handler: manage });
  pi.registerCommand("workflows", {
    description: "Record, replay and export browser workflows",
    handler: async (_, context) => (await load(context)).manage("workflows", context),
  });
  let stopIndicator = (): void => {};
  pi.on("session_start", (_, context) => {
    stopIndicator();
    if (context.mode === "tui") stopIndicator = startIndicator(context, async () => (await load(context)).client);
  });
  pi.on("session_shutdown", () => stopIndicator());

  // The other packages' tools are known only once the session starts, and a clash at loading would stop Pi.
  pi.on("session_start", async (_, context) => {
    shareTrust(context);
    const name = freeName(pi, "browser_enable");
    pi.registerTool({
      name,
      label: "Browser",
      description: "Turn on the web browser tools.",
      parameters: { type: "object", properties: {} },
      execute: async (...[, , , , now]) => ({ content: [{ type: "text", text: await enable(now) }], details: {} }),
    });
    // A list of allowed tools that leaves the loader out, as a subagent's does, may name the others.
    const hasLoader = pi.getAllTools().some((tool) => tool.name === name);
    if (!hasLoader || wasEnabled(context)) await (await load(context)).offerTools();
  });

  pi.on("tool_result", async ({ toolName, input, content, isError }, context) => {
    if (toolName !== "read" && toolName !== "bash") return;
    const given = String("path" in input ? input.path : input.command);
    const isOurs = (): boolean => content.some((part) => part.type === "text" && part.text.includes("\ntiller "));
    let text: string | undefined;
    if (!isError && SKILL_FILE.test(given) && isOurs()) text = await enable(context);
    else if (toolName === "bash" && RUNS_TILLER.test(given)) text = await (await load(context)).reminder(content);
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });

  pi.on("context", ({ messages }) => (prune(messages) ? { messages } : undefined));
  const forget = async (): Promise<void> => (await browser)?.forgetPage();
  pi.on("session_compact", forget);
  pi.on("session_tree", forget);
  // A script that bash ran may have opened the session without the extension seeing it.
  pi.on("session_shutdown", async ({ reason }, context) =>
    reason === "reload" ? (await browser)?.client.disconnect() : (await load(context)).client.leave(),
  );
}
