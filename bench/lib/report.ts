import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, totalmem, type } from "node:os";
import { join } from "node:path";
import { manifestOf, root } from "../../scripts/lib/project.ts";
import type { Options } from "./options.ts";
import { browserPath } from "./scratch.ts";
import { geometricMean, type Sample } from "./statistics.ts";
import { CLI_WAYS } from "./trials.ts";

type Result = Required<Sample>;

interface Goal {
  text: string;
  isMet(outcome: { ratio: number; values: number[] }): boolean;
}

interface Figure {
  row: string;
  orRow?: string;
  unit: "ms" | "tokens";
  title: string;
  goal?: Goal;
}

interface Best {
  value: number;
  way: string;
}

interface MeasuredFigure extends Figure {
  label: string;
  /** Gives the product's best way on each page. */
  best(product: string): Best[];
}

const timesBetter = (factor: number, text: string): Goal => ({ text, isMet: ({ ratio }) => ratio >= factor });
const MAX_CLICK_TOKENS = 39;
const MAX_CLI_OVERHEAD_MS = 15;

const FIGURES: Figure[] = [
  { row: "click", unit: "ms", title: "Click and see the changed text", goal: timesBetter(5, "5× faster") },
  {
    row: "click",
    unit: "tokens",
    title: "Click and see the changed text",
    goal: { text: `at most ${MAX_CLICK_TOKENS}`, isMet: ({ values }) => Math.max(...values) <= MAX_CLICK_TOKENS },
  },
  { row: "read", unit: "ms", title: "The same, told which element changes" },
  { row: "read", unit: "tokens", title: "The same, told which element changes" },
  { row: "load", unit: "ms", title: "Load and whole snapshot", goal: timesBetter(2, "2× faster") },
  // Refs get longer with every page that a tool has seen, so its first snapshot is usually its smallest.
  { row: "load", orRow: "cold", unit: "tokens", title: "Whole snapshot", goal: timesBetter(2, "half or fewer") },
  { row: "cold", unit: "ms", title: "Cold start to first snapshot", goal: timesBetter(1, "no slower") },
  { row: "screenshot", unit: "ms", title: "Screenshot", goal: timesBetter(1, "no slower") },
];

export const isOurs = (product: string): boolean => product.startsWith("Tiller");

/** Gives the results as Markdown. */
export function report(results: Result[], { pages, repeats, verbose }: Options): string {
  const products = [...new Set(results.map(({ product }) => product))].sort(
    (a, b) => Number(isOurs(b)) - Number(isOurs(a)) || a.localeCompare(b),
  );
  const figures = FIGURES.filter(({ row }) => results.some((result) => result.row === row)).map((figure) => ({
    ...figure,
    label: `${figure.title} (${figure.unit})`,
    best: (product: string) => pages.map((page) => bestWay(results, figure, product, page)),
  }));
  return [
    `${machineAndVersions()}\nMedians of ${repeats} interleaved runs, given for ${pages.join(" / ")}. Tokens are o200k_base.`,
    figuresTable(figures, products),
    goalsTable(figures, products),
    commandLineTable(results),
    waysTable(figures, products),
    verbose && everyWayTable(results),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function bestWay(results: Result[], { row, orRow, unit }: Figure, product: string, page: string): Best {
  const ways = results.filter(
    (result) => [row, orRow].includes(result.row) && result.product === product && result.page === page,
  );
  const best = ways.reduce((a, b) => (b[unit] < a[unit] ? b : a));
  return { value: best[unit], way: `${best.tool}: ${best.way}` };
}

export function machineAndVersions(): string {
  const browser = execFileSync(browserPath, ["--version"], { encoding: "utf8", stdio: "pipe" }).trim();
  const { dependencies = {} } = manifestOf(join(root, "bench"));
  const peers = ["agent-browser", "@playwright/mcp", "chrome-devtools-mcp"].map(
    (name) => `${name} ${dependencies[name]}`,
  );
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return [
    `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}, ${type()} ${process.arch}.`,
    `Node ${process.versions.node}, ${browser}, ${peers.join(", ")}.`,
  ].join("\n");
}

function figuresTable(figures: MeasuredFigure[], products: string[]): string {
  const cell = (ways: Best[]) => ways.map(({ value }) => whole(value)).join(" / ");
  return table(
    ["Work", ...products],
    figures.map(({ label, best }) => [label, ...products.map((product) => cell(best(product)))]),
  );
}

function goalsTable(figures: MeasuredFigure[], products: string[]): string {
  const peers = products.filter((product) => !isOurs(product));
  if (peers.length === 0) return "";
  const rows = products.filter(isOurs).flatMap((product) =>
    figures.map(({ label, best, goal }) => {
      const values = best(product).map(({ value }) => value);
      const bestPeer = (page: number) => Math.min(...peers.flatMap((peer) => best(peer)[page]?.value ?? []));
      const ratio = geometricMean(values.map((value, page) => bestPeer(page) / value));
      const outcome = goal ? [goal.text, verdict(goal.isMet({ ratio, values }))] : ["none", ""];
      return [label, product, `${ratio.toFixed(2)}×`, ...outcome];
    }),
  );
  return table(["Work", "Client", "Best peer ÷ ours, geometric mean", "Goal", "Result"], rows);
}

function commandLineTable(results: Result[]): string {
  const byPage = Map.groupBy(
    results.filter(({ row }) => row === "cli"),
    ({ product, page }) => `${product}, ${page}`,
  );
  const rows = [...byPage].map(([label, ways]) => {
    const msOf = (name: string) => ways.find(({ way }) => way === name)?.ms ?? Number.NaN;
    const [call, node, work] = [msOf(CLI_WAYS.call), msOf(CLI_WAYS.node), msOf(CLI_WAYS.work)];
    const overhead = call - node - work;
    const times = [call, node, work, overhead].map((ms) => ms.toFixed(1));
    return [label, ...times, `at most ${MAX_CLI_OVERHEAD_MS}`, verdict(overhead <= MAX_CLI_OVERHEAD_MS)];
  });
  return table(["One CLI call (ms)", "Whole call", "`node -e 0`", "The work", "Overhead", "Goal", "Result"], rows);
}

function waysTable(figures: MeasuredFigure[], products: string[]): string {
  const cell = (ways: Best[]) => [...new Set(ways.map(({ way }) => way))].join("; ");
  return table(
    ["Cheapest way", ...products],
    figures.map(({ label, best }) => [label, ...products.map((product) => cell(best(product)))]),
  );
}

function everyWayTable(results: Result[]): string {
  return table(
    ["Row", "Page", "Tool", "Way", "ms", "Tokens"],
    results.map(({ row, page, tool, way, ms, tokens }) => [row, page, tool, way, whole(ms), whole(tokens)]),
  );
}

const verdict = (isMet: boolean): string => (isMet ? "met" : "**missed**");
export const whole = (value: number): string => Math.round(value).toLocaleString("en-US");

export function table(heads: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  return [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
