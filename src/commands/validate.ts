import * as z from "zod";
import { usageError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { thisBuild } from "../contract/catalogue/build.ts";
import { COMMON_INPUT, flagOf } from "../contract/catalogue/catalogue.ts";
import type { Dialect } from "../contract/socket/messages.ts";
import type { Command } from "./define.ts";

const MAX_TIMEOUT_MS = 3_600_000;
const Common = z.object({ quiet: z.boolean().default(false), timeout: z.int().min(0).max(MAX_TIMEOUT_MS).optional() });

export interface Valid extends z.output<typeof Common> {
  input: Record<string, unknown>;
}

export function findCommand<Kind extends Command>(commands: readonly Kind[], name: string): Kind {
  const command = commands.find((one) => one.name === name);
  if (command) return command;
  const { catalogue } = thisBuild();
  if (catalogue.some((entry) => entry.name === name))
    throw usageError(`${name} cannot run here.`, { goal: "Run it by itself", command: name });
  throw usageError(
    `There is no command ${JSON.stringify(name)}.${didYouMean(
      name,
      catalogue.map((entry) => entry.name),
    )}`,
    { goal: "List them", command: "help" },
  );
}

export function validate(command: Command, given: unknown, dialect: Dialect): Valid {
  if (dialect !== "cli" && command.isForTerminal)
    throw usageError(`${command.name} runs only from a command line.`, { goal: `Run tiller ${command.name} there` });
  const { quiet, timeout, ...own } = (given ?? {}) as Record<string, unknown>;
  const properties = thisBuild().catalogue.find(({ name }) => name === command.name)?.input.properties ?? {};
  for (const [key, value] of Object.entries(own)) {
    // Models send null for what they mean to leave out, and one value where a list may have several.
    if (value === null || value === undefined) delete own[key];
    else if (properties[key]?.type === "array" && !Array.isArray(value)) own[key] = [value];
  }
  const common = Common.safeParse({ quiet: quiet ?? undefined, timeout: timeout ?? undefined });
  const parsed = command.input.safeParse(own);
  if (common.success && parsed.success) return { ...common.data, input: parsed.data };

  const spell = (key: string): string =>
    dialect !== "cli" ? key : command.positionals?.includes(key) ? key.toUpperCase() : flagOf(key);
  const [issue] = [...(parsed.error?.issues ?? []), ...(common.error?.issues ?? [])] as [z.core.$ZodIssue];
  const key = String(issue.path[0] ?? "");
  const within = issue.path.slice(1).map((part) => (typeof part === "number" ? `item ${part + 1}` : String(part)));
  const place = key && `${[spell(key), ...within].join(", ")}: `;
  let problem = `${command.name}: ${place}${issue.message.replace(/\.$/, "")}.`;
  if (issue.code === "unrecognized_keys") {
    problem = `${command.name} takes no ${JSON.stringify(issue.keys[0])}.${didYouMean(issue.keys[0] ?? "", Object.keys({ ...properties, ...COMMON_INPUT }))}`;
  } else if (key in properties && own[key] === undefined) problem = `${command.name} needs ${spell(key)}.`;
  else if (issue.code === "invalid_value") {
    problem = `${command.name}: ${spell(key)} is one of ${issue.values.join(", ")}.${didYouMean(String(own[key]), issue.values.map(String))}`;
  }
  const example = { goal: `For example: tiller ${command.examples[0]}` };
  throw usageError(
    problem,
    dialect === "cli" ? example : { goal: "See its input", command: "help", input: { command: command.name } },
  );
}
