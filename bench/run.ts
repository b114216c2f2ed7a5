import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../scripts/lib/processes.ts";
import { callerFolder } from "../scripts/lib/project.ts";
import { COMMANDS_CHOICES, COMMANDS_REPEATS, COMMANDS_ROW, commandsReport } from "./commands/row.ts";
import { ENDURANCE_ROW, enduranceReport } from "./lib/endurance.ts";
import { collectSamples, ROW_NAMES } from "./lib/measure.ts";
import type { Options } from "./lib/options.ts";
import { PAGES, type PageName } from "./lib/pages.ts";
import { READING_ROW, readingReport } from "./lib/reading.ts";
import { REPLAY_ROW, replayReport } from "./lib/replay.ts";
import { report } from "./lib/report.ts";
import { stopTools } from "./lib/running.ts";
import { SCALE_ROW, scaleReport } from "./lib/scale.ts";
import { medians } from "./lib/statistics.ts";
import { toolNamesFor } from "./tools/index.ts";

/** These rows have a table of their own. */
const REPORTS: Record<string, (options: Options) => Promise<string>> = {
  [READING_ROW]: readingReport,
  [REPLAY_ROW]: replayReport,
  [ENDURANCE_ROW]: enduranceReport,
  [SCALE_ROW]: scaleReport,
};
const ROWS = [...ROW_NAMES, ...Object.keys(REPORTS), COMMANDS_ROW];
const CHOICES = { tools: toolNamesFor("jobs"), pages: Object.keys(PAGES) as PageName[] };
const DEFAULT_REPEATS = 5;
const DEFAULT_LIMIT = "10";

const USAGE = `Usage: npm run bench -- [OPTIONS]

Prints Markdown on stdout and progress on stderr. Lists are separated by commas, and default to everything.

  --rows LIST      ${ROWS.join(", ")}
  --tools LIST     ${CHOICES.tools.join(", ")}
  --pages LIST     ${CHOICES.pages.join(", ")}
  --repeats N      timed runs of each piece of work (default ${DEFAULT_REPEATS}; ${COMMANDS_REPEATS} in the row ${COMMANDS_ROW})
  --verbose        also the start of each answer, and the figures of the ways that lost

For the row ${COMMANDS_ROW}:

  --tools LIST     ${COMMANDS_CHOICES.tools.join(", ")}
  --pages LIST     ${COMMANDS_CHOICES.pages.join(", ")}
  --commands LIST  ${COMMANDS_CHOICES.commands.join(", ")}
  --limit N        seconds after which a call has timed out (default ${DEFAULT_LIMIT})
  --json FILE      also write every call's time there, as the run goes`;

const options = readOptions();
if (process.platform === "win32") refuse("The benchmark starts the browser through a shell script: use WSL.");

// Some tools leave a daemon and a browser behind unless they are told to stop.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interrupt());

const usual: Options = { ...options, ...chosenFrom(CHOICES), repeats: options.repeats ?? DEFAULT_REPEATS };
if (options.rows.some((row) => ROW_NAMES.includes(row)))
  console.log(report(medians(await collectSamples(usual)), usual));
for (const row of options.rows) {
  if (REPORTS[row]) console.log(`\n${await REPORTS[row](usual)}`);
  if (row === COMMANDS_ROW) console.log(`\n${await commandsReport({ ...options, ...chosenFrom(COMMANDS_CHOICES) })}`);
}

function readOptions() {
  const { help, verbose, json, repeats, limit, ...lists } = parseFlags();
  if (help) {
    console.log(USAGE);
    process.exit(0);
  }
  const given = Object.fromEntries(Object.entries(lists).map(([flag, list]) => [flag, list.split(",")]));
  // The row `commands` has tools and pages of its own, so a filter alone keeps to the rows that know its names.
  const choicesOf = (row: string): Record<string, string[]> => (row === COMMANDS_ROW ? COMMANDS_CHOICES : CHOICES);
  const complaints = (row: string): string[] =>
    Object.entries(given).flatMap(([flag, names]) => {
      const choices = flag === "rows" ? ROWS : choicesOf(row)[flag];
      if (!choices) return `--${flag} is for the row ${COMMANDS_ROW} alone.`;
      const unknown = names.find((name) => !choices.includes(name));
      return unknown === undefined ? [] : `--${flag} has no "${unknown}". Choose from ${choices.join(", ")}.`;
    });
  const fitting = ROWS.filter((row) => complaints(row).length === 0);
  const rows = given.rows ?? (fitting.length > 0 ? fitting : given.commands ? [COMMANDS_ROW] : ROWS.slice(0, 1));
  const [complaint] = rows.flatMap(complaints);
  if (complaint) refuse(complaint);
  if (json && !rows.includes(COMMANDS_ROW)) refuse(`--json is for the row ${COMMANDS_ROW} alone.`);
  return {
    rows,
    given,
    verbose,
    json: json && resolve(callerFolder, json),
    repeats: repeats === undefined ? undefined : wholeNumber("repeats", repeats),
    limit: wholeNumber("limit", limit),
  };
}

/** The names that were given have been checked against these choices. */
function chosenFrom<Choices extends Record<string, string[]>>(choices: Choices): Choices {
  return Object.fromEntries(
    Object.entries(choices).map(([flag, all]) => [flag, options.given[flag] ?? all]),
  ) as Choices;
}

function wholeNumber(flag: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) refuse(`--${flag} takes a whole number from 1.`);
  return Number(text);
}

function parseFlags() {
  const text = { type: "string" } as const;
  const flag = { type: "boolean" } as const;
  const lists = { rows: text, tools: text, pages: text, commands: text };
  const limit = { ...text, default: DEFAULT_LIMIT };
  try {
    return parseArgs({ options: { ...lists, repeats: text, limit, json: text, verbose: flag, help: flag } }).values;
  } catch (error) {
    refuse(`${messageOf(error)}\n\n${USAGE}`);
  }
}

async function interrupt() {
  await stopTools();
  process.exit(130);
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}
