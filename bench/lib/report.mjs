import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem, type } from "node:os";
import { browserPath } from "./scratch.mjs";
import { geometricMean } from "./statistics.mjs";
import { CLI_WAYS } from "./trials.mjs";

const timesBetter = (factor, text) => ({ text, isMet: ({ ratio }) => ratio >= factor });
const MAX_CLICK_TOKENS = 39;
const MAX_CLI_OVERHEAD_MS = 15;

const FIGURES = [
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

export const isOurs = (product) => product.startsWith("Tiller");

/** The results as Markdown. */
export function report(results, { pages, repeats, verbose }) {
  const products = [...new Set(results.map(({ product }) => product))].sort(
    (a, b) => isOurs(b) - isOurs(a) || a.localeCompare(b),
  );
  const figures = FIGURES.filter(({ row }) => results.some((result) => result.row === row)).map((figure) => ({
    ...figure,
    label: `${figure.title} (${figure.unit})`,
    best: (product) => pages.map((page) => bestWay(results, { ...figure, product, page })),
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

function bestWay(results, { row, orRow, unit, product, page }) {
  const ways = results.filter(
    (result) => [row, orRow].includes(result.row) && result.product === product && result.page === page,
  );
  const best = ways.reduce((a, b) => (b[unit] < a[unit] ? b : a));
  return { value: best[unit], way: `${best.tool}: ${best.way}` };
}

export function machineAndVersions() {
  const browser = execFileSync(browserPath, ["--version"], { encoding: "utf8", stdio: "pipe" }).trim();
  const { dependencies } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const peers = ["agent-browser", "@playwright/mcp", "chrome-devtools-mcp"].map(
    (name) => `${name} ${dependencies[name]}`,
  );
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return [
    `${cpus()[0].model}, ${availableParallelism()} cores, ${memory}, ${type()} ${process.arch}.`,
    `Node ${process.versions.node}, ${browser}, ${peers.join(", ")}.`,
  ].join("\n");
}

function figuresTable(figures, products) {
  const cell = (ways) => ways.map(({ value }) => whole(value)).join(" / ");
  return table(
    ["Work", ...products],
    figures.map(({ label, best }) => [label, ...products.map((product) => cell(best(product)))]),
  );
}

function goalsTable(figures, products) {
  const peers = products.filter((product) => !isOurs(product));
  if (peers.length === 0) return "";
  const rows = products.filter(isOurs).flatMap((product) =>
    figures.map(({ label, best, goal }) => {
      const values = best(product).map(({ value }) => value);
      const bestPeer = values.map((_, page) => Math.min(...peers.map((peer) => best(peer)[page].value)));
      const ratio = geometricMean(values.map((value, page) => bestPeer[page] / value));
      const outcome = goal ? [goal.text, verdict(goal.isMet({ ratio, values }))] : ["none", ""];
      return [label, product, `${ratio.toFixed(2)}×`, ...outcome];
    }),
  );
  return table(["Work", "Client", "Best peer ÷ ours, geometric mean", "Goal", "Result"], rows);
}

function commandLineTable(results) {
  const byPage = Map.groupBy(
    results.filter(({ row }) => row === "cli"),
    ({ product, page }) => `${product}, ${page}`,
  );
  const rows = [...byPage].map(([label, ways]) => {
    const [call, node, work] = Object.values(CLI_WAYS).map((name) => ways.find(({ way }) => way === name).ms);
    const overhead = call - node - work;
    const times = [call, node, work, overhead].map((ms) => ms.toFixed(1));
    return [label, ...times, `at most ${MAX_CLI_OVERHEAD_MS}`, verdict(overhead <= MAX_CLI_OVERHEAD_MS)];
  });
  return table(["One CLI call (ms)", "Whole call", "`node -e 0`", "The work", "Overhead", "Goal", "Result"], rows);
}

function waysTable(figures, products) {
  const cell = (ways) => [...new Set(ways.map(({ way }) => way))].join("; ");
  return table(
    ["Cheapest way", ...products],
    figures.map(({ label, best }) => [label, ...products.map((product) => cell(best(product)))]),
  );
}

function everyWayTable(results) {
  return table(
    ["Row", "Page", "Tool", "Way", "ms", "Tokens"],
    results.map(({ row, page, tool, way, ms, tokens }) => [row, page, tool, way, whole(ms), whole(tokens)]),
  );
}

const verdict = (isMet) => (isMet ? "met" : "**missed**");
export const whole = (value) => Math.round(value).toLocaleString("en-US");

export function table(heads, rows) {
  if (rows.length === 0) return "";
  return [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
