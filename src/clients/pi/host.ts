// The part of Pi's extension API that Tiller uses. Pi is not installed beside this package, so its own types are not here.
import type { Input } from "../tools/definitions.ts";
import type { Content } from "../tools/run.ts";

export interface Theme {
  fg(color: "toolTitle" | "toolOutput" | "accent" | "muted" | "error", text: string): string;
}

export interface Component {
  render(width: number): string[];
  invalidate(): void;
}

/** For programs and for the session's file. The model never sees it. */
export interface Details {
  command?: string;
  data?: unknown;
  error?: unknown;
  /** What the result shows that a later one can supersede: a tab's id, or `picture`. */
  shows?: string;
  /** It shows only a part, and so supersedes nothing. */
  isPart?: boolean;
  /** What is kept of the result once it is superseded. */
  rest?: string;
}

export interface ToolResult {
  content: Content[];
  details: Details;
  isError?: boolean;
  usage?: unknown;
}

export interface Message {
  role: string;
  content: Content[];
  details?: Details;
  toolName?: string;
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  mode: string;
  ui: {
    theme: Theme;
    select(title: string, options: string[], settings?: { signal?: AbortSignal }): Promise<string | undefined>;
    input(title: string, placeholder?: string): Promise<string | undefined>;
    notify(message: string, type: "info" | "error"): void;
    /** In the footer. */
    setStatus(key: string, text: string | undefined): void;
    /** Above the editor. */
    setWidget(key: string, lines: string[] | undefined): void;
  };
  sessionManager: { getSessionId(): string; getBranch(): { type: string; customType?: string }[] };
  modelRegistry: {
    find(provider: string, id: string): { input: string[] } | undefined;
    complete(
      model: unknown,
      request: { systemPrompt: string; messages: { role: "user"; content: Content[]; timestamp: number }[] },
      options: { signal?: AbortSignal },
    ): Promise<{ content: { type: string; text?: string }[]; usage: unknown; errorMessage?: string }>;
  };
}

export type Execute = (
  id: string,
  args: Input,
  signal: AbortSignal | undefined,
  onUpdate: ((partial: ToolResult) => void) | undefined,
  context: Context,
) => Promise<ToolResult>;

export interface PiTool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  annotations?: { readOnlyHint: boolean };
  executionMode?: "sequential";
  execute: Execute;
  renderCall?(args: Input, theme: Theme): Component;
  renderResult?(result: ToolResult, view: { expanded: boolean }, theme: Theme, row: { isError: boolean }): Component;
}

export interface Events {
  session_start: { reason: string };
  session_shutdown: { reason: string };
  session_compact: unknown;
  session_tree: unknown;
  context: { messages: Message[] };
  tool_result: { toolName: string; input: Input; content: Content[]; isError: boolean };
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  registerTool(tool: PiTool): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: Context): unknown },
  ): void;
  registerShortcut(keys: string, shortcut: { description: string; handler(context: Context): unknown }): void;
  getAllTools(): { name: string }[];
  appendEntry(customType: string): void;
}
