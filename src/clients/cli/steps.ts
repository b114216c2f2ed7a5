// A batch as people write it: a command an argument, a command a line, or JSON.
import { split } from "shlex";
import { TillerError, usageError } from "../../base/errors.ts";
import type { Catalogue } from "../../contract/catalogue/catalogue.ts";
import { parseWords } from "./parse.ts";

/** Captures a mark that a person did not mean as a shell reads it, and passes over what is quoted or escaped. */
const QUOTING = /((?<=\p{L})'(?=\p{L})|(?<=\s|\s--[\w-]+=)[‘“„])|\\.|"(?:\\.|[^"\\])*"|'[^']*'/gsu;

export function parseSteps(given: string | string[], catalogue: Catalogue): object[] {
  const text = typeof given === "string" ? given : given.length === 1 ? given[0] : undefined;
  const steps = text === undefined ? (given as string[]) : /^\s*\[/.test(text) ? parseJson(text) : commandLines(text);
  if (steps.length === 0)
    throw usageError("The batch is empty.", { goal: "Give commands as arguments, or one a line on standard input" });
  return steps.map((step, index) => {
    try {
      if (typeof step === "object" && step !== null && !Array.isArray(step)) return step;
      return toStep(Array.isArray(step) ? step.map(String) : wordsOf(String(step)), catalogue);
    } catch (error) {
      throw error instanceof TillerError
        ? usageError(`Step ${index + 1}: ${error.message} No step was run.`, error.remedy ?? undefined)
        : error;
    }
  });
}

function parseJson(text: string): unknown[] {
  try {
    return JSON.parse(text) as unknown[];
  } catch {
    throw usageError("The batch starts like JSON, but is not.", {
      goal: 'Write it like [{"do":"click","target":"@e4"}], with straight quotes and no comment or trailing comma, or one command a line',
    });
  }
}

/** A quoted argument may run over several lines. */
function commandLines(text: string): string[] {
  const commands: string[] = [];
  let open: string | undefined;
  for (const line of text.split(/\r\n|\r|\n/)) {
    if (open === undefined && /^\s*(#|$)/.test(line)) continue;
    open = open === undefined ? line.trimStart() : `${open}\n${line}`;
    if (!isWhole(open)) continue;
    commands.push(open);
    open = undefined;
  }
  return open === undefined ? commands : [...commands, open];
}

function isWhole(command: string): boolean {
  try {
    return split(command).length > 0;
  } catch {
    return false;
  }
}

function wordsOf(command: string): string[] {
  // A shell would type curly quotes, and would drop two apostrophes and join the words or lines between them.
  const slip = [...command.matchAll(QUOTING)].find(([, stray]) => stray)?.[1];
  if (slip) {
    throw usageError(slip === "'" ? "An apostrophe stands outside quotes." : "It has curly quotes.", {
      goal: `Put the text in straight double quotes, as in "it's"`,
    });
  }
  if (isWhole(command)) return split(command);
  throw usageError(command.trim() ? "A quote is not closed." : "It is empty.", {
    goal: `Put text that has an apostrophe in double quotes, as in "it's"`,
  });
}

function toStep(words: string[], catalogue: Catalogue): object {
  const { entry, input, globals } = parseWords(words[0] === "tiller" ? words.slice(1) : words, catalogue);
  if (!entry) throw usageError("It names no command.");
  const [global] = Object.keys(globals);
  if (global) throw usageError(`--${global} is for the whole batch.`, { goal: "Put it before the word batch" });
  return { do: entry.name, ...input };
}
