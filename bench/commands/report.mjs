import { isOurs, table, whole } from "../lib/report.mjs";
import { geometricMean } from "../lib/statistics.mjs";
import { commandsWithout } from "./catalogue.mjs";
import { COMMANDS } from "./table.mjs";

const INTERFACES = ["CLI", "MCP", "Pi", "Library"];

const milliseconds = (ms) => (ms < 10 ? ms.toFixed(1) : whole(ms));
const isOverMcp = ({ via }) => via === "MCP";
const isBroken = ({ error, timedOut }) => error !== undefined || timedOut;
const fastest = (results) => results.filter(({ ms }) => ms).toSorted((a, b) => a.ms - b.ms)[0];

/** The best peer's time over Tiller's, for one command on one page. A peer's time-out makes it a lower bound. */
function compare(results) {
  const ours = fastest(results.filter((result) => isOurs(result.product) && !isBroken(result)));
  const peer = fastest(results.filter(({ product }) => !isOurs(product)));
  return ours && peer && { ratio: peer.ms / ours.ms, isBound: peer.timedOut, page: peer.page, peer };
}

const times = ({ ratio, isBound }) => `${isBound ? ">" : ""}${ratio.toFixed(2)}×`;

function figure({ ms, calls, error, timedOut }) {
  if (error !== undefined) return "FAILED";
  return timedOut ? `>${whole(ms)}` : milliseconds(ms) + (calls.length === 1 ? " (one call)" : "");
}

export function progressLine(results) {
  const [{ command, page }] = results;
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

function meanRatio(comparisons) {
  if (comparisons.length === 0) return "";
  const ratio = geometricMean(comparisons.map(({ ratio }) => ratio));
  return times({ ratio, isBound: comparisons.some(({ isBound }) => isBound) });
}

function summarise(command, results) {
  const pages = [...Map.groupBy(results, ({ page }) => page).values()];
  const overMcp = pages.flatMap((page) => compare(page.filter(isOverMcp)) ?? []);
  const anyMode = pages.flatMap((page) => compare(page) ?? []);
  const [worst] = (overMcp.length > 0 ? overMcp : anyMode).toSorted((a, b) => a.ratio - b.ratio);
  const broken = results.find((result) => isOurs(result.product) && isBroken(result));

  // Times are comparable along a line only if they come from the same pages.
  const columns = [
    ...INTERFACES.map((name) => (result) => isOurs(result.product) && result.via === name),
    (result) => !isOurs(result.product) && isOverMcp(result),
    (result) => !isOurs(result.product),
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

/** One line a command, with the worst first. */
export function commandsTable(results) {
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
    `The row does not time: ${commandsWithout(Object.values(COMMANDS)).join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
