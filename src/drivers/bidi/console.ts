import type * as Bidi from "webdriver-bidi-protocol";
import type { ConsoleMessage } from "../capture.ts";
import { formatConsoleCall } from "../console-text.ts";
import { asJson } from "../evaluation.ts";
import type { PageParts } from "./parts.ts";

const SILENT_CALLS = new Set(["groupEnd", "clear", "profile", "profileEnd"]);

export function watchConsole({ incoming, events }: PageParts): void {
  incoming.on("log.entryAdded", (entry) => {
    const call = "args" in entry ? entry : undefined;
    if (call && SILENT_CALLS.has(call.method)) return;
    const frames = (entry.stackTrace?.callFrames ?? []).filter(({ url }) => url);
    const stack = frames.map(({ url, lineNumber, columnNumber, functionName }) => ({
      url,
      line: lineNumber + 1,
      column: columnNumber + 1,
      name: functionName || undefined,
    }));
    const text = entry.text ?? "";
    const [first] = stack;
    // The browser's own reports, such as of a blocked request, come as errors with no stack.
    const thrown = text.replace(/^(uncaught exception: )?/, (said) => (said || first ? "Uncaught " : ""));
    const level = levelOf(entry.level, call?.method);
    events.emit("console", {
      level,
      source: call ? "console" : "exception",
      text: call ? format(call.args, text) : thrown,
      location: first && { url: first.url, line: first.line, column: first.column },
      stack: level === "error" || level === "warning" ? stack : undefined,
    });
  });
}

function levelOf(level: string, method: string | undefined): ConsoleMessage["level"] {
  if (level === "warn") return "warning";
  return level === "info" && method !== "info" ? "log" : (level as ConsoleMessage["level"]);
}

/** An error's message is only in the browser's own text for the call. */
function format(args: Bidi.Script.RemoteValue[], text: string): string {
  if (args.some(({ type }) => type === "error")) return text;
  return formatConsoleCall(args.map(show), args[0]?.type === "string");
}

function show(value: Bidi.Script.RemoteValue): string {
  const json = value.type === "undefined" ? "undefined" : asJson(value);
  return typeof json === "string" ? json : JSON.stringify(json);
}
