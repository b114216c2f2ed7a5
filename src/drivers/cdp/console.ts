import type { Protocol } from "devtools-protocol";
import type { ConsoleMessage, Place, ScriptLister, StackFrame } from "../capture.ts";
import { formatConsoleCall } from "../console-text.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";
import { describeException } from "./evaluate.ts";

type Value = Protocol.Runtime.RemoteObject;

const LEVELS: Record<string, ConsoleMessage["level"]> = {
  debug: "debug",
  verbose: "debug",
  info: "info",
  warning: "warning",
  error: "error",
  assert: "error",
};
const KEPT_FRAMES = 20;
const SILENT_CALLS = new Set(["endGroup", "clear", "profile", "profileEnd"]);
/** The browser keeps every logged object alive for us until we let go. */
const MESSAGES_PER_RELEASE = 500;

export async function watchConsole(
  session: CdpSession,
  scripts: ScriptLister,
  report: (message: ConsoleMessage) => void,
): Promise<void> {
  let logged = 0;
  session.on("Runtime.consoleAPICalled", ({ type, args, stackTrace }) => {
    if (++logged % MESSAGES_PER_RELEASE === 0) session.send("Runtime.discardConsoleEntries").catch(ignoreCdpError);
    if (SILENT_CALLS.has(type)) return;
    const level = LEVELS[type] ?? "log";
    report({
      level,
      source: "console",
      text: formatConsoleCall(args.map(show), args[0]?.type === "string"),
      location: placeOf(stackTrace?.callFrames[0]),
      stack: level === "error" || level === "warning" || type === "trace" ? stackOf(stackTrace) : undefined,
      scripts,
    });
  });
  session.on("Runtime.exceptionThrown", ({ exceptionDetails: details }) => {
    const location = placeOf(details.stackTrace?.callFrames[0] ?? details);
    const text = `Uncaught ${describeException(details)}`;
    report({ level: "error", source: "exception", text, location, stack: stackOf(details.stackTrace), scripts });
  });
  session.on("Log.entryAdded", ({ entry }) => {
    // Failed requests are in the network log, and a worker's messages come through its own session.
    if (entry.source === "worker" || entry.text.startsWith("Failed to load resource") || entry.level === "verbose")
      return;
    report({
      level: LEVELS[entry.level] ?? "log",
      source: "browser",
      text: entry.text,
      location: placeOf(entry),
      stack: stackOf(entry.stackTrace),
      scripts,
    });
  });
  await Promise.all([session.send("Runtime.enable"), session.send("Log.enable")]);
}

function stackOf(trace?: Protocol.Runtime.StackTrace): StackFrame[] | undefined {
  return trace?.callFrames.slice(0, KEPT_FRAMES).flatMap((frame) => {
    const place = placeOf(frame);
    return place ? { ...place, name: frame.functionName || undefined } : [];
  });
}

export function placeOf(place?: { url?: string; lineNumber?: number; columnNumber?: number }): Place | undefined {
  if (!place?.url || place.lineNumber === undefined) return undefined;
  return { url: place.url, line: place.lineNumber + 1, column: (place.columnNumber ?? 0) + 1 };
}

function show({ type, subtype, value, description, preview }: Value): string {
  if (type === "undefined") return type;
  if (!preview || (subtype && subtype !== "array")) return description ?? String(value);
  const entries = preview.properties.map(({ name, type, value = "" }) => {
    // The browser shortens a long string in the middle, and half a secret could no longer be masked.
    const shown =
      type === "string" ? JSON.stringify(value.length >= 100 && value.includes("…") ? "…" : value) : value || type;
    return subtype === "array" ? shown : `${name}: ${shown}`;
  });
  const inside = [...entries, ...(preview.overflow ? ["…"] : [])].join(", ");
  return subtype === "array" ? `[${inside}]` : `{${inside}}`;
}
