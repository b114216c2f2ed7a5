import { isAddress } from "../../commands/content/target-or-url.ts";
import { COMMANDS } from "../pipeline/step.ts";

/** Whether a command works in the current tab, opens one if need be, or is about the tabs themselves. */
export function useOfTab(name: string, input: unknown): "current" | "opens" | "none" {
  if (/^(tabs?|windows|session)\b/.test(name)) return "none";
  const [first] = name === "batch" ? [(input as { steps?: { do?: unknown }[] } | undefined)?.steps].flat() : [];
  if (typeof first?.do === "string") return useOfTab(first.do, first);
  const command = COMMANDS.find((one) => one.name === name);
  if (!command) return "none";
  if (fetchesAddress(name, input)) return "opens";
  return command.scope === "page" && command.opensTab ? "opens" : "current";
}

/** In a temporary tab, so that the one on screen is not attached to for nothing. */
function fetchesAddress(name: string, input: unknown): boolean {
  const { target, urls } = (input ?? {}) as { target?: unknown; urls?: unknown };
  if (name !== "read" && name !== "download") return false;
  return typeof target === "string"
    ? isAddress(target) && !target.startsWith("blob:")
    : Array.isArray(urls) && urls.length > 0;
}
