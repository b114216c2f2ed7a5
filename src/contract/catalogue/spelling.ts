import type { ErrorData, Remedy } from "../../base/errors.ts";
import type { Dialect } from "../socket/messages.ts";
import { type Catalogue, flagOf } from "./catalogue.ts";
import { DIRECT_TOOLS, isStep } from "./tool-names.ts";

/** Writes a command as the caller would have to give it. */
export type Spell = (command: string, input?: Record<string, unknown>) => string;

export function speller(
  catalogue: Pick<Catalogue[number], "name" | "positionals" | "family">[],
  dialect: Dialect,
): Spell {
  return (command, input = {}) => {
    const given = Object.entries(input).filter(([, value]) => value !== undefined && value !== false);
    const entry = catalogue.find(({ name }) => name === command);
    if (dialect === "library") return withInput(command, Object.fromEntries(given));
    if (dialect === "tools") return toolCall(command, Object.fromEntries(given), entry !== undefined && isStep(entry));
    const positionals = entry?.positionals ?? [];
    const words = positionals.flatMap((property) => input[property] ?? []);
    for (const [property, value] of given.filter(([property]) => !positionals.includes(property))) {
      words.push(
        ...(value === true ? [flagOf(property)] : [value ?? []].flat().flatMap((one) => [flagOf(property), one])),
      );
    }
    return ["tiller", command, ...words.map((word) => shellWord(String(word)))].join(" ");
  };
}

const isEmpty = (input: object): boolean => Object.keys(input).length === 0;

const withInput = (name: string, input: object): string => (isEmpty(input) ? name : `${name} ${JSON.stringify(input)}`);

function toolCall(command: string, input: object, asStep: boolean): string {
  const direct = DIRECT_TOOLS.get(command);
  if (direct && Object.keys(input).every((key) => direct.offers.includes(key)))
    return withInput(direct.tool, direct.isKind ? { kind: command, ...input } : input);
  if (asStep) return withInput("browser_act", { steps: [{ do: command, ...input }] });
  return withInput("browser_command", { name: command, args: isEmpty(input) ? undefined : input });
}

export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function spellRemedy({ goal, command, input }: Remedy, spell: Spell): string {
  return command ? `${goal}: ${spell(command, input)}` : `${goal}.`;
}

export function spellError({ message, inputSent, remedy }: ErrorData, spell: Spell): string {
  const warning = inputSent ? "The page has had input, so look before repeating this." : "";
  const advice = [warning, remedy ? spellRemedy(remedy, spell) : ""].filter(Boolean).join(" ");
  return advice ? `${message}${message.includes("\n") ? "\n" : " "}${advice}` : message;
}
