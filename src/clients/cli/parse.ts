// From words on a command line to a command and its input, by the catalogue.
import { usageError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import {
  type Catalogue,
  COMMON_INPUT,
  type CommandEntry,
  flagOf,
  type Schema,
} from "../../contract/catalogue/catalogue.ts";

export const GLOBAL_OPTIONS = {
  session: { type: "string", description: "A named session, with a profile of that name." },
  profile: { type: "string", description: "The profile that holds cookies and logins." },
  mode: { type: "string", description: "persistent (the default), fresh, or existing for the person's browser." },
  json: { type: "boolean", description: "Print the answer as JSON." },
  help: { type: "boolean", description: "Show help." },
  version: { type: "boolean", description: "Show the version." },
} satisfies Record<string, Schema>;

/** Other tools have these names for the same commands. */
const SYNONYMS: Record<string, string> = {
  goto: "open",
  navigate: "open",
  go: "open",
  visit: "open",
  evaluate: "eval",
  quit: "close",
  exit: "close",
  refresh: "reload",
  key: "press",
  logs: "console",
  requests: "network",
  text: "read",
  stop: "daemon stop",
};

interface Globals {
  session?: string;
  profile?: string;
  mode?: string;
  json?: boolean;
  help?: boolean;
  version?: boolean;
}

interface Parsed {
  entry?: CommandEntry;
  input: Record<string, unknown>;
  globals: Globals;
}

export function parseWords(words: string[], catalogue: Catalogue): Parsed {
  const values: Record<string, unknown> = {};
  const positionals: string[] = [];
  const rest = [...words];
  let entry: CommandEntry | undefined;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--" && entry) positionals.push(...rest.splice(0));
    else if (word === "-h" || (word === "help" && !entry)) values.help = true;
    else if (/^--[a-z][\w-]*(=|$)/i.test(word)) takeFlag(word, rest, entry, values);
    else if (entry) positionals.push(word);
    else entry = takeCommand(word, rest, catalogue);
  }
  if (entry && !values.help) placePositionals(entry, positionals, values);
  const isGlobal = ([key]: [string, unknown]): boolean => key in GLOBAL_OPTIONS && !entry?.input.properties?.[key];
  const given = Object.entries(values);
  return {
    entry,
    input: Object.fromEntries(given.filter((pair) => !isGlobal(pair))),
    globals: Object.fromEntries(given.filter(isGlobal)),
  };
}

function takeCommand(word: string, rest: string[], catalogue: Catalogue): CommandEntry {
  const named = (name: string): CommandEntry | undefined => catalogue.find((entry) => entry.name === name);
  const withVerb = named(`${word} ${rest[0]}`);
  if (withVerb) rest.shift();
  const entry = withVerb ?? named(word);
  if (entry) return entry;
  const names = catalogue.map(({ name }) => name);
  const verbs = names.filter((name) => name.startsWith(`${word} `));
  if (verbs.length > 0) throw usageError(`${word} needs a second word.`, { goal: `Use ${verbs.join(", ")}` });
  const hint = Object.hasOwn(SYNONYMS, word) ? ` Did you mean ${SYNONYMS[word]}?` : didYouMean(word, names);
  throw usageError(`There is no command ${JSON.stringify(word)}.${hint}`, { goal: "List them", command: "--help" });
}

function takeFlag(
  word: string,
  rest: string[],
  entry: CommandEntry | undefined,
  values: Record<string, unknown>,
): void {
  const [, flag = "", attached] = /^([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
  const known: Record<string, Schema> = { ...GLOBAL_OPTIONS, ...COMMON_INPUT, ...entry?.input.properties };
  const [key, schema] = Object.entries(known).find(([name]) => flagOf(name) === flag) ?? [];
  if (!key || !schema) {
    const names = Object.keys(known).map((name) => flagOf(name).slice(2));
    const hint = didYouMean(flag.slice(2), names).replace("mean ", "mean --");
    const message = `${entry?.name ?? "tiller"} has no option ${flag}.${hint}`;
    throw usageError(message, { goal: "See the options", command: entry ? `${entry.name} --help` : "--help" });
  }
  const types = [schema.type, ...(schema.anyOf ?? []).map(({ type }) => type)].flat();
  const hasValue = rest[0] !== undefined && !/^--[a-z][\w-]*$/i.test(rest[0]);
  if (attached === undefined && types.includes("boolean") && (schema.type === "boolean" || !hasValue))
    values[key] = true;
  else if (attached === undefined && !hasValue)
    throw usageError(`${flag} needs a value.`, { goal: `Write ${flag} VALUE` });
  else assign(values, key, schema, attached ?? rest.shift() ?? "");
}

function assign(values: Record<string, unknown>, key: string, schema: Schema, text: string): void {
  values[key] =
    schema.type === "array"
      ? [...((values[key] as unknown[]) ?? []), typed(schema.items ?? {}, text)]
      : typed(schema, text);
}

/** What does not convert is passed on as it is, for validation to refuse with its name. */
function typed({ type }: Schema, text: string): unknown {
  if (type === "boolean") return { true: true, false: false }[text] ?? text;
  return (type === "integer" || type === "number") && text.trim() !== "" && Number.isFinite(Number(text))
    ? Number(text)
    : text;
}

function placePositionals(entry: CommandEntry, words: string[], values: Record<string, unknown>): void {
  const keys = entry.positionals.filter((key) => values[key] === undefined);
  const schemaOf = (key: string): Schema => entry.input.properties?.[key] ?? {};
  keys.forEach((key, index) => {
    const schema = schemaOf(key);
    const [first = "", second = ""] = words;
    const isCrowded = words.length > keys.length - index && !keys.some((one) => schemaOf(one).type === "array");
    // The shell has taken the quotes out of `button "Save"`, or the comma was left out of a point.
    if (isCrowded && [first, second].every((word) => /^-?[\d.]+$/.test(word))) words.splice(0, 2, `${first},${second}`);
    else if (schema.format === "target" && words.length > keys.length - index && isRole(first))
      words.splice(0, 2, `${first} ${JSON.stringify(second)}`);
    for (const word of words.splice(0, schema.type === "array" ? words.length : 1)) assign(values, key, schema, word);
  });
  if (words.length > 0) {
    // The words are not repeated: they may be part of a password.
    throw usageError(`${entry.name} was given too many arguments.`, {
      goal: `Put text with spaces in quotes, as in: tiller ${entry.examples[0]}`,
    });
  }
}

function isRole(word: string): boolean {
  return /^(button|link|(text|search|check|combo|list)box|radio|switch|tab|option|menuitem|slider|spinbutton|clickable|draggable|dialog|h[1-6])$/.test(
    word,
  );
}
