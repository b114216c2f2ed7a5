import { catalogue, invocationOf } from "../lib/catalogue.ts";
import { isOurs, table, whole } from "../lib/report.ts";
import { geometricMean } from "../lib/statistics.ts";
import type { Tool, Words } from "../tools/tool.ts";
import { callsOf, type Trial } from "./entry.ts";
import { COMMANDS } from "./table.ts";

export interface Outcome extends Pick<Tool, "product" | "via"> {
  tool: string;
  /** Each call took this many milliseconds. */
  calls: number[];
  /** This is the median call, or the limit after a time-out. A failure has none. */
  ms?: number;
  timedOut?: boolean;
  error?: string;
}

export interface Result extends Outcome {
  command: string;
  page: string;
}

type Timed = Result & { ms: number };

interface Ratio {
  ratio: number;
  isBound?: boolean;
}

const INTERFACES = ["CLI", "MCP", "Pi", "Library"];

const milliseconds = (ms: number): string => (ms < 10 ? ms.toFixed(1) : whole(ms));
const isOverMcp = ({ via }: Result) => via === "MCP";
const isBroken = ({ error, timedOut }: Result) => error !== undefined || timedOut;
const fastest = (results: Result[]): Timed | undefined =>
  results.filter((one): one is Timed => Boolean(one.ms)).toSorted((a, b) => a.ms - b.ms)[0];

/** The best peer's time over Tiller's, for one command on one page. A peer's time-out makes it a lower bound. */
function compare(results: Result[]): (Ratio & { page: string }) | undefined {
  const ours = fastest(results.filter((result) => isOurs(result.product) && !isBroken(result)));
  const peer = fastest(results.filter(({ product }) => !isOurs(product)));
  return ours && peer && { ratio: peer.ms / ours.ms, isBound: peer.timedOut, page: peer.page };
}

const times = ({ ratio, isBound }: Ratio): string => `${isBound ? ">" : ""}${ratio.toFixed(2)}×`;

function figure({ ms, calls, timedOut }: Result): string {
  if (ms === undefined) return "FAILED";
  return timedOut ? `>${whole(ms)}` : milliseconds(ms) + (calls.length === 1 ? " (one call)" : "");
}

export function progressLine(command: string, page: string, results: Result[]): string {
  const ratios = Object.entries({ "over MCP": compare(results.filter(isOverMcp)), "any mode": compare(results) });
  const parts = [
    results.map((result) => `${result.tool} ${figure(result)}`).join(", "),
    ...ratios.flatMap(([label, comparison]) => (comparison ? `${label} ${times(comparison)}` : [])),
  ];
  const errors = results.flatMap(({ tool, error }) =>
    error ? `\n    ${tool}: ${JSON.stringify(error.slice(0, 400))}` : [],
  );
  return `${command} on ${page}: ${parts.join("; ")}${errors.join("")}`;
}

function meanRatio(comparisons: Ratio[]): string {
  if (comparisons.length === 0) return "";
  const ratio = geometricMean(comparisons.map(({ ratio }) => ratio));
  return times({ ratio, isBound: comparisons.some(({ isBound }) => isBound) });
}

function summarise(command: string, results: Result[]): { rank: number; cells: string[] } {
  const pages = [...Map.groupBy(results, ({ page }) => page).values()];
  const overMcp = pages.flatMap((page) => compare(page.filter(isOverMcp)) ?? []);
  const anyMode = pages.flatMap((page) => compare(page) ?? []);
  const [worst] = (overMcp.length > 0 ? overMcp : anyMode).toSorted((a, b) => a.ratio - b.ratio);
  const broken = results.find((result) => isOurs(result.product) && isBroken(result));

  // Times are comparable along a line only if they come from the same pages.
  const columns = [
    ...INTERFACES.map((name) => (result: Result) => isOurs(result.product) && result.via === name),
    (result: Result) => !isOurs(result.product) && isOverMcp(result),
    (result: Result) => !isOurs(result.product),
  ].map((belongs) => pages.map((page) => fastest(page.filter(belongs))));
  const filled = columns.filter((column) => column.some(Boolean));
  const shared = [...pages.keys()].filter((index) => filled.every((column) => column[index]));
  const cells = columns.map((column) => {
    const picked = shared.flatMap((index) => column[index] ?? []);
    if (picked.length === 0) return "";
    return (
      (picked.some(({ timedOut }) => timedOut) ? ">" : "") + milliseconds(geometricMean(picked.map(({ ms }) => ms)))
    );
  });

  const last = broken ? `**failed**, ${broken.page}` : worst ? `${times(worst)}, ${worst.page}` : "";
  return {
    rank: broken ? 0 : (worst?.ratio ?? Number.MAX_VALUE),
    cells: [command, ...cells, meanRatio(anyMode), meanRatio(overMcp), last],
  };
}

/** Gives the names of Tiller's commands that no entry calls. */
function untimedCommands(): string[] {
  const page = { url: "url", helperUrl: "url", text: "text", lastText: "text" };
  const unused = () => Promise.reject(new Error("Spelling a call runs nothing."));
  const trial: Trial = {
    page,
    at: () => "@e1",
    word: "word",
    cwd: "",
    path: "file",
    id: "t1",
    run: unused,
    assert: unused,
  };
  const calls = Object.values(COMMANDS).flatMap((entry) => callsOf(entry, "tiller", trial) as Words[]);
  const called = new Set(calls.map((words) => invocationOf(words).name));
  return catalogue.map(({ name }) => name).filter((name) => !called.has(name));
}

/** One line a command, with the worst first. */
export function commandsTable(results: Result[]): string {
  const lines = [...Map.groupBy(results, ({ command }) => command)].map((group) => summarise(...group));
  const heads = ["Command, ms", ...INTERFACES, "Best peer, MCP", "Best peer, any mode"];
  const failures = [...Map.groupBy(results.filter(isBroken), ({ tool }) => tool)].map(([tool, broken]) => {
    const cases = broken.map(({ command, page, timedOut }) => `${command} on ${page}${timedOut ? " (time-out)" : ""}`);
    return `- ${tool} failed at ${cases.join(", ")}.`;
  });
  return [
    table(
      [...heads, "Ratio, any mode", "Ratio, MCP", "Worst page"],
      lines.toSorted((a, b) => a.rank - b.rank).map(({ cells }) => cells),
    ),
    failures.join("\n"),
    `The row does not time: ${untimedCommands().join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
