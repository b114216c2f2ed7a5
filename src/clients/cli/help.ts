import {
  type Catalogue,
  COMMON_INPUT,
  type CommandEntry,
  firstSentence,
  flagOf,
  type Schema,
} from "../../contract/catalogue/catalogue.ts";
import { GLOBAL_OPTIONS } from "./parse.ts";

export function usageOf({ name, positionals, input }: CommandEntry): string {
  const words = positionals.map((key) => {
    const schema = input.properties?.[key];
    const word = schema?.enum?.join("|") ?? `${key.toUpperCase()}${schema?.type === "array" ? "…" : ""}`;
    return input.required?.includes(key) ? word : `[${word}]`;
  });
  return [name, ...words].join(" ");
}

function flagUsage(key: string, { type, enum: choices, format }: Schema): string {
  if (type === "boolean") return flagOf(key);
  const value =
    choices?.join("|") ?? (format === "target" ? "TARGET" : type === "integer" || type === "number" ? "N" : "VALUE");
  return `${flagOf(key)} ${value}`;
}

export function argumentsOf({ positionals, input }: CommandEntry): [usage: string, description: string][] {
  return Object.entries(input.properties ?? {}).flatMap(([key, schema]): [string, string][] => {
    if (!positionals.includes(key)) return rowsOf({ [key]: schema });
    return schema.description ? [[key.toUpperCase(), schema.description]] : [];
  });
}

export const rowsOf = (options: Record<string, Schema>): [string, string][] =>
  Object.entries(options).map(([key, schema]) => [flagUsage(key, schema), schema.description ?? ""]);

export const familiesOf = (catalogue: Catalogue) => [...Map.groupBy(catalogue, ({ family }) => family)];

function table(rows: [string, string][]): string[] {
  const width = Math.min(Math.max(...rows.map(([left]) => left.length)), 28);
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`.trimEnd());
}

export function commandHelp(entry: CommandEntry, catalogue: Catalogue): string {
  const related = catalogue.filter(({ name }) => name.startsWith(`${entry.name} `)).map(usageOf);
  return [
    `Usage: tiller ${usageOf(entry)}`,
    "",
    entry.summary,
    "",
    ...table([...argumentsOf(entry), ...(entry.local ? [] : rowsOf(COMMON_INPUT))]),
    "",
    entry.examples.length > 1 ? "Examples:" : "Example:",
    ...entry.examples.map((example) => `  tiller ${example}`),
    ...(related.length > 0 ? ["", `See also: ${related.join(", ")}`] : []),
  ]
    .join("\n")
    .replace(/\n{3,}/g, "\n\n");
}

export function overview(catalogue: Catalogue): string {
  return [
    "Tiller: a real browser for coding agents.",
    "",
    "Usage: tiller [OPTIONS] COMMAND …",
    ...familiesOf(catalogue).flatMap(([family, entries]) => [
      "",
      `${family}:`,
      ...table(entries.map((entry) => [usageOf(entry), firstSentence(entry.summary)])),
    ]),
    "",
    "options:",
    ...table(rowsOf({ ...COMMON_INPUT, ...GLOBAL_OPTIONS })),
    "",
    `A TARGET is @e5, 'button "Save"', text=…, label=…, testid=…, CSS, xpath=… or X,Y.`,
    "Exit codes: 0 done, 1 failed, 2 bad usage, 3 not permitted. For more: tiller COMMAND --help",
  ].join("\n");
}
