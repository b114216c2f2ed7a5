// The row `commands`: every command through every interface, beside the peers that have it.
import { AssertionError } from "node:assert";
import { writeFileSync } from "node:fs";
import { messageOf } from "../../scripts/lib/processes.ts";
import { machineAndVersions } from "../lib/report.ts";
import { stopTools } from "../lib/running.ts";
import { median, rotated } from "../lib/statistics.ts";
import { toolNamed, toolNamesFor } from "../tools/index.ts";
import { Contestant, TimeOut } from "./contestant.ts";
import type { Entry, Page } from "./entry.ts";
import { PAGES, type PageName, type Site, startHelperSite } from "./pages.ts";
import { commandsTable, type Outcome, progressLine, type Result } from "./report.ts";
import { COMMANDS, entryNamed } from "./table.ts";

export const COMMANDS_ROW = "commands";
export const COMMANDS_REPEATS = 3;
export const COMMANDS_CHOICES = {
  tools: toolNamesFor("commands"),
  pages: Object.keys(PAGES) as PageName[],
  commands: Object.keys(COMMANDS),
};

/** A tool is not called again once its calls of a command on a page have taken this long for each repeat. */
const ALLOWANCE_MS = 250;

interface Timing {
  repeats: number;
  /** A call has timed out after this many seconds. */
  limit: number;
  verbose?: boolean;
}

type CommandsOptions = typeof COMMANDS_CHOICES &
  Omit<Timing, "repeats"> & { given: { commands?: string[] }; repeats?: number; json?: string };

interface Entrant {
  contestant: Contestant;
  calls: number[];
  error?: unknown;
}

export async function commandsReport({
  tools,
  pages,
  commands,
  given,
  repeats = COMMANDS_REPEATS,
  limit,
  json,
  verbose,
}: CommandsOptions): Promise<string> {
  const contestants = tools.map((name) => new Contestant(toolNamed(name)));
  const results: Result[] = [];
  const machine = machineAndVersions();
  const helper = await startHelperSite();
  let site: Site | undefined;
  try {
    for (const pageName of pages) {
      const { start, without = [], costly = [], ...facts } = PAGES[pageName];
      const isDue = (name: string) =>
        given.commands || (entryNamed(name).onePage ? pageName === pages[0] : !costly.includes(name));
      site = await start();
      const page = { ...facts, url: site.url, helperUrl: helper.url };
      for (const name of commands.filter((name) => isDue(name) && !without.includes(name))) {
        const outcomes = await timeCommand(entryNamed(name), page, contestants, { repeats, limit, verbose });
        if (outcomes.length === 0) continue;
        const named = outcomes.map((outcome) => ({ command: name, page: pageName, ...outcome }));
        results.push(...named);
        console.error(progressLine(name, pageName, named));
        if (json) writeFileSync(json, JSON.stringify({ machine, repeats, limit, results }, null, 1));
      }
      await site.stop();
    }
  } finally {
    await stopTools();
    await Promise.all([site?.stop(), helper.stop()]);
  }
  return `${machine}\n\n${commandsTable(results)}`;
}

/** Gives an outcome for each tool that was tried. */
async function timeCommand(
  command: Entry,
  page: Page,
  contestants: Contestant[],
  { repeats, limit, verbose }: Timing,
): Promise<Outcome[]> {
  const entrants = contestants
    .filter(({ tool }) => tool.dialect in command)
    .map((contestant): Entrant => ({ contestant, calls: [] }));
  const hasTimeLeft = ({ calls }: Entrant) => calls.reduce((sum, ms) => sum + ms, 0) < repeats * ALLOWANCE_MS;

  async function attempt(entrant: Entrant, work: (contestant: Contestant) => Promise<void>): Promise<void> {
    if (entrant.error) return;
    try {
      await work(entrant.contestant);
    } catch (error) {
      entrant.error = error;
      const leftNothingBehind = error instanceof AssertionError && !command.before && !command.after;
      if (!leftNothingBehind) await entrant.contestant.abandon();
    }
  }

  /** All get ready at once. Then each makes its call while the others are idle. */
  async function runRound(players: Entrant[], round: number): Promise<void> {
    // One at a time, since a tool's own time-out may not allow for others loading a large page beside it.
    if (round === 0) for (const entrant of players) await attempt(entrant, (one) => one.enter(command, page));
    await Promise.all(players.map((entrant) => attempt(entrant, (one) => one.prepare(command, page))));
    for (const entrant of rotated(players, round)) {
      await attempt(entrant, async (contestant) => {
        const { ms, answer } = await contestant.time(command, limit * 1000);
        entrant.calls.push(ms);
        if (verbose && round === 0) console.error(`--- ${contestant.tool.name}\n${answer.slice(0, 600)}`);
      });
    }
  }

  // Where one call uses up the allowance, the interface is a small part of it, and MCP stands for the others.
  const overMcp = entrants.filter(({ contestant }) => contestant.tool.via === "MCP");
  await runRound(overMcp, 0);
  const slowDialects = overMcp
    .filter((entrant) => !hasTimeLeft(entrant) || entrant.error instanceof TimeOut)
    .map(({ contestant }) => contestant.tool.dialect);
  const others = entrants.filter(
    (one) => !overMcp.includes(one) && !slowDialects.includes(one.contestant.tool.dialect),
  );
  await runRound(others, 0);
  const tried = entrants.filter(({ calls, error }) => calls.length > 0 || error);
  for (let round = 1; round <= repeats; round++) await runRound(tried.filter(hasTimeLeft), round);

  return tried.map(({ contestant: { tool }, calls, error }) => {
    const outcome = { tool: tool.name, product: tool.product, via: tool.via, calls };
    if (error instanceof TimeOut) return { ...outcome, ms: limit * 1000, timedOut: true };
    if (error) return { ...outcome, error: messageOf(error) };
    // The first call warms up, and counts only where there was no time for another.
    return { ...outcome, ms: median(calls.length > 1 ? calls.slice(1) : calls) };
  });
}
