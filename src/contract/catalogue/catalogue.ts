// What clients know of the commands. It is made from the definitions at build time, so no client loads the engine.

export interface Schema {
  type?: string | string[];
  description?: string;
  enum?: string[];
  default?: unknown;
  items?: Schema;
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  /** Marks a property that holds a target. */
  format?: string;
  additionalProperties?: boolean | Schema;
}

export interface CommandEntry {
  /** One word, or a word and a verb, as in `tab new`. */
  name: string;
  family: string;
  summary: string;
  /** Properties that the command line takes without a flag, in order. A last array takes all the rest. */
  positionals: string[];
  examples: string[];
  input: Schema;
  /** A local command runs in the client's process and needs no daemon. */
  local: boolean;
  /** It sets up a client, and so runs only from a command line. */
  isForTerminal?: boolean;
  /** Scripts read its output as a value, so the CLI keeps notices out of stdout. */
  printsValue: boolean;
  /** It changes neither the page nor any file. */
  readOnly: boolean;
  /** The property that the CLI reads from standard input when it is not given. */
  stdin?: string;
}

/** Every command takes these beside its own input. */
export const COMMON_INPUT = {
  quiet: { type: "boolean", description: "Leave out the snapshot or change report, but no warning." },
  timeout: { type: "integer", description: "How long to wait, in milliseconds." },
} satisfies Record<string, Schema>;

export type Catalogue = CommandEntry[];

export const flagOf = (property: string): string => `--${property.replace(/[A-Z]/g, (c) => `-${c.toLowerCase()}`)}`;

export const firstSentence = (summary: string): string => summary.replace(/[.:] .*/, ".");

/** Spells a command as `fill {target, text, submit?}`. */
export function signatureOf({ name, input }: CommandEntry, keys = Object.keys(input.properties ?? {})): string {
  const words = keys.map((key) => {
    const { enum: choices, type } = input.properties?.[key] ?? {};
    const mark = `${type === "array" ? "[]" : ""}${input.required?.includes(key) ? "" : "?"}`;
    return `${key}${mark}${choices ? `: ${choices.join("|")}` : ""}`;
  });
  return words.length > 0 ? `${name} {${words.join(", ")}}` : name;
}
