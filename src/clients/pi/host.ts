// Only types may come from Pi's package, since it is not installed beside this one. They are the tests' Pi's.
import type { ExtensionAPI, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Input } from "../tools/definitions.ts";

/** A result's details are for programs and for the session's file. The model never sees them. */
export interface Details {
  command?: string;
  data?: unknown;
  error?: unknown;
  /** A later result that shows the same supersedes this one. It is a tab's id, or `picture`. */
  shows?: string;
  /** The result shows only a part, and so supersedes nothing. */
  isPart?: boolean;
  /** This text is kept of the result once it is superseded. */
  rest?: string;
}

export type Pi = ExtensionAPI;
export type Context = ExtensionContext;
type Definition = ToolDefinition<object, Details>;
type Rest = Parameters<Definition["execute"]> extends [string, unknown, ...infer Others] ? Others : never;

/** Pi can infer a tool's arguments only from TypeBox, and ours are plain JSON Schema. */
export type Execute = (id: string, args: Input, ...rest: Rest) => ReturnType<Definition["execute"]>;
export type PiTool = Omit<Definition, "execute"> & { execute: Execute };

export const textIn = (content: { type: string; text?: string }[]): string =>
  content.flatMap(({ text }) => text ?? []).join("\n");
