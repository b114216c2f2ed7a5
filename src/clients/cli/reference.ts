// The command reference, as Markdown.
import { type Catalogue, COMMON_INPUT, type CommandEntry } from "../../contract/catalogue/catalogue.ts";
import { argumentsOf, familiesOf, rowsOf, usageOf } from "./help.ts";
import { GLOBAL_OPTIONS } from "./parse.ts";

const prose = (text: string): string => text.replace(/[<*]/g, "\\$&");

function table(rows: [string, string][]): string[] {
  const cells = rows.map(([usage, meaning]) =>
    [`\`${usage}\``, prose(meaning)].map((cell) => cell.replaceAll("|", "\\|")),
  );
  return rows.length === 0
    ? []
    : [["| Argument | Meaning |", "|---|---|", ...cells.map((row) => `| ${row.join(" | ")} |`)].join("\n")];
}

function section(entry: CommandEntry): string[] {
  return [
    `### ${entry.name}`,
    `\`${usageOf(entry)}\``,
    prose(entry.summary),
    ...table(argumentsOf(entry)),
    ["```sh", ...entry.examples.map((example) => `tiller ${example}`), "```"].join("\n"),
  ];
}

export function reference(catalogue: Catalogue): string {
  const families = familiesOf(catalogue);
  const link = ({ name }: CommandEntry): string => `[${name}](#${name.replaceAll(" ", "-")})`;
  const blocks = [
    "# Commands",
    "Generated from the commands' definitions by `npm run docs`. Tools and the library take the same commands, with each option as a camelCase key. Exit codes: 0 done, 1 failed, 2 bad usage, 3 not permitted.",
    families.map(([family, entries]) => `- **${family}:** ${entries.map(link).join(", ")}`).join("\n"),
    "## Common options",
    ...table(rowsOf({ ...COMMON_INPUT, ...GLOBAL_OPTIONS })),
    ...families.flatMap(([family, entries]) => [`## Family: ${family}`, ...entries.flatMap(section)]),
  ];
  return `${blocks.join("\n\n")}\n`;
}
