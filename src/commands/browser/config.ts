import { applyEdits, modify, type ParseError, parse } from "jsonc-parser";
import * as z from "zod";
import { asTillerError, usageError } from "../../base/errors.ts";
import { changeFile } from "../../base/locked-file.ts";
import { didYouMean } from "../../base/suggest.ts";
import { maskByPlace } from "../../policy/masking/by-place.ts";
import { describeIssues, parseJsonFile, readText, refuseRepeatedKeys } from "../../settings/json-file.ts";
import {
  jsonSchema,
  LAUNCH_SETTINGS,
  PROTECTIVE_SETTINGS,
  SETTING_NAMES,
  type SettingName,
  Settings,
} from "../../settings/schema.ts";
import { type ResolvedSettings, resolveSettings } from "../../settings/settings.ts";
import { configFile, settingSources } from "../../settings/sources.ts";
import { type LocalContext, localCommand } from "../define.ts";
import { runningDaemons } from "../sessions.ts";
import { requirePerson } from "./shared.ts";

const Key = z.string().min(1).describe("Such as headed or viewport.width.");
const CONTENT = { allowTrailingComma: true, allowEmptyContent: true };

/** With the two variables that choose a session's browser, which clients read for themselves. */
export function settingsOf({ home, env, caller }: LocalContext): ResolvedSettings {
  const resolved = resolveSettings(settingSources(home, env, caller.cwd));
  for (const [name, variable] of Object.entries({ mode: "TILLER_MODE", profile: "TILLER_PROFILE" })) {
    if (!env[variable]) continue;
    Object.assign(resolved.settings, { [name]: env[variable] });
    Object.assign(resolved.origins, { [name]: variable });
  }
  return resolved;
}

/** Hosted browsers put their keys in headers, and in any part of an address. */
function safeValue(name: SettingName, value: unknown): unknown {
  if (value === undefined) return null;
  if (name === "endpointHeaders")
    return Object.fromEntries(Object.keys(value as object).map((header) => [header, "…"]));
  if (name !== "wsEndpoint" && name !== "browserUrl")
    return JSON.parse(JSON.stringify(value), (_, part) => (typeof part === "string" ? maskByPlace(part) : part));
  const { origin, href } = new URL(value as string);
  return href === `${origin}/` ? value : `${origin}/…`;
}

export interface ShownSetting {
  name: string;
  value: unknown;
  from: string;
}

export function shownSettings({ settings, origins }: ResolvedSettings): ShownSetting[] {
  return SETTING_NAMES.map((name) => ({
    name,
    value: safeValue(name, settings[name]),
    from: origins[name] ?? "default",
  }));
}

export const renderSetting = ({ name, value, from }: ShownSetting): string =>
  `${name} = ${JSON.stringify(value)} (${from})`;

function pathOf(key: string): [SettingName, ...string[]] {
  const [name = "", ...rest] = key.split(".");
  if (SETTING_NAMES.includes(name as SettingName)) return [name as SettingName, ...rest];
  throw usageError(`There is no setting ${JSON.stringify(name)}.${didYouMean(name, SETTING_NAMES)}`, {
    goal: "List them",
    command: "config get",
  });
}

/** JSON if the setting takes that, and else the text itself. */
function readings(text: string): unknown[] {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length > 0 ? [text] : [value, text];
}

/** Edits the file's text, so that comments and layout stay. An undefined value takes the setting out. */
function editedSettings(
  file: string,
  key: string,
  candidates: unknown[],
): { name: SettingName; wasSet: boolean; text: string } {
  refuseRepeatedKeys(file);
  // A misspelt key in the file can be taken out, though it is no setting.
  const before = parseJsonFile(file) as Record<string, unknown>;
  const path = candidates[0] === undefined && Object.hasOwn(before, key) ? [key as SettingName] : pathOf(key);
  const [name] = path as [SettingName];
  const text = readText(file);
  const formattingOptions = { eol: text.includes("\r\n") ? "\r\n" : "\n", insertSpaces: true, tabSize: 2 };
  const edit = (from: string, at: string[], value: unknown): string =>
    applyEdits(from, modify(from, at, value, { formattingOptions }));
  let base = text.trim() ? text : '{\n  "version": 1\n}\n';
  // One side of the viewport needs the other.
  if (path.length > 1 && before[name] === undefined) base = edit(base, [name], Settings.parse({})[name] ?? {});
  const tries = candidates.map((value) => {
    const edited = edit(base, path, value);
    const written = parse(edited, [], CONTENT)[name];
    return { edited, error: written === undefined ? undefined : Settings.safeParse({ [name]: written }).error };
  });
  const good = tries.find(({ error }) => !error);
  if (!good)
    throw usageError(describeIssues(tries[0]?.error as z.ZodError, Settings), {
      goal: "See what it takes",
      command: "config schema",
    });
  return { name, wasSet: before[name] !== undefined, text: good.edited };
}

async function change(
  context: LocalContext,
  key: string,
  candidates: unknown[],
): Promise<{ key: string; notes: string[] }> {
  const file = configFile(context.home);
  const { name, wasSet, text } = editedSettings(file, key, candidates);
  const loosens =
    PROTECTIVE_SETTINGS.includes(name) && name !== "artifactFolder" && (wasSet || !name.endsWith("Pattern"));
  const asks = context.caller.dialect !== "cli" || loosens;
  if (asks) {
    const details = [`New value: ${JSON.stringify(safeValue(name, parse(text, [], CONTENT)[name]))}`];
    await requirePerson(context, { question: `Change the setting ${key}?`, details }, `change ${key}`);
  }
  // The lock is not held while a person thinks, so the edit is made again on the latest text.
  const isWritten = await changeFile(
    file,
    () => {
      const latest = editedSettings(file, key, candidates);
      return asks || latest.wasSet === wasSet ? latest.text : undefined;
    },
    { isPrivate: true },
  );
  // Another writer set it meanwhile, and replacing that may need a person.
  return isWritten ? { key, notes: await notesOn(name, context) } : change(context, key, candidates);
}

async function notesOn(name: SettingName, context: LocalContext): Promise<string[]> {
  const notes: string[] = [];
  try {
    const origin = settingsOf(context).origins[name];
    if (origin && origin !== configFile(context.home)) notes.push(`! here, ${origin} beats it`);
  } catch (error) {
    notes.push(`! ${asTillerError(error).message}`);
  }
  if (LAUNCH_SETTINGS.includes(name) && (await runningDaemons(context.home)).length > 0)
    notes.push("! a browser that is running keeps the old value until its sessions have closed");
  return notes;
}

export const config = [
  localCommand({
    name: "config get",
    summary: "Show a setting's value, or all settings and where each comes from.",
    input: z.strictObject({ key: Key.optional() }),
    positionals: ["key"],
    examples: ["config get", "config get viewport.width"],
    readOnly: true,
    printsValue: true,
    async run({ key }, context): Promise<ShownSetting | ShownSetting[]> {
      const resolved = settingsOf(context);
      context.notify(...resolved.warnings.map((warning) => `! ${warning}`));
      const all = shownSettings(resolved);
      if (key === undefined) return all;
      const [name, ...inner] = pathOf(key);
      const { value, from } = all.find((one) => one.name === name) as ShownSetting;
      const part = inner.reduce((outer, step) => (outer as Record<string, unknown> | null)?.[step] ?? null, value);
      return { name: key, value: part, from };
    },
    render: (data) =>
      Array.isArray(data)
        ? data.map(renderSetting).join("\n")
        : typeof data.value === "string"
          ? data.value
          : JSON.stringify(data.value),
  }),
  localCommand({
    name: "config set",
    summary: "Write a setting to config.json. Through a tool, or for a limit on agents, a person is asked.",
    input: z.strictObject({ key: Key, value: z.string().describe("Text, or JSON.") }),
    positionals: ["key", "value"],
    examples: ["config set headed true", `config set chromeArgs '["--lang=de"]'`],
    run: ({ key, value }, context) => change(context, key, readings(value)),
    render: ({ key, notes }) => [`set ${key}`, ...notes].join("\n"),
  }),
  localCommand({
    name: "config unset",
    summary: "Take a setting out of config.json.",
    input: z.strictObject({ key: Key }),
    positionals: ["key"],
    examples: ["config unset headed"],
    run: ({ key }, context) => change(context, key, [undefined]),
    render: ({ key, notes }) => [`unset ${key}`, ...notes].join("\n"),
  }),
  localCommand({
    name: "config schema",
    summary: "Print the JSON Schema of the settings.",
    input: z.strictObject({}),
    examples: ["config schema"],
    readOnly: true,
    run: async () => jsonSchema(),
    render: (schema) => JSON.stringify(schema),
  }),
];
