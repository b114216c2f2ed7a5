// Commands that read the page.

import { assertShows } from "../../lib/pages.ts";
import { devtoolsScript } from "../../tools/chrome-devtools-mcp.ts";
import { playwrightScript } from "../../tools/playwright-mcp.ts";
import { CONTROLS, selectorOf } from "../controls.ts";
import type { Entry, Trial } from "../entry.ts";
import { holding, png } from "./files.ts";

const PANEL = selectorOf("panel");
const STAMP = selectorOf("stamp");
const STAMP_TEXT = `document.querySelector("${STAMP}").innerText`;

const theWord = ({ word }: Trial) => word;
/** An answer that only repeats the question does not hold the whole text. */
const partOfLastText = ({ page }: Trial) => page.lastText.slice(0, -2);

const peersSnapshot: Entry = {
  agentBrowser: () => ["snapshot", { interactive: false }, ["snapshot"]],
  playwright: () => ["snapshot"],
  devtools: () => ["take_snapshot"],
};

export const LOOKS: Record<string, Entry> = {
  eval: {
    tiller: () => ["eval", STAMP_TEXT, "--quiet"],
    agentBrowser: () => ["eval", { script: STAMP_TEXT }],
    playwright: () => playwrightScript(STAMP_TEXT),
    devtools: () => devtoolsScript(STAMP_TEXT),
    shows: theWord,
  },
  get: {
    tiller: () => ["get", "text", STAMP],
    agentBrowser: () => ["get_text", { selector: STAMP }],
    playwright: () => playwrightScript(STAMP_TEXT),
    devtools: () => devtoolsScript(STAMP_TEXT),
    shows: theWord,
  },
  // The text is there already, so a tool that does not see it fails or times out.
  wait: {
    tiller: ({ word }) => ["wait", "--text", word, "--quiet"],
    agentBrowser: ({ word }) => ["wait_for_text", { text: word }, ["wait", "--text", word]],
    playwright: ({ word }) => ["wait_for", { text: word }],
    devtools: ({ word }) => ["wait_for", { text: [word] }],
  },
  screenshot: {
    tiller: ({ path }) => ["screenshot", path],
    agentBrowser: ({ path }) => ["screenshot", { path }],
    playwright: ({ path }) => ["take_screenshot", { filename: path, scale: "css" }],
    devtools: ({ path }) => ["take_screenshot", { filePath: path }],
    file: png((width, height) => width === 1280 && height === 720),
  },
  "screenshot-full": {
    tiller: ({ path }) => ["screenshot", path, "--full"],
    agentBrowser: ({ path }) => ["screenshot", { path, fullPage: true }, ["screenshot", path, "--full"]],
    playwright: ({ path }) => ["take_screenshot", { filename: path, fullPage: true, scale: "css" }],
    devtools: ({ path }) => ["take_screenshot", { filePath: path, fullPage: true }],
    file: png((width, height) => width > 1200 && height > 720),
  },
  pdf: {
    onePage: true,
    tiller: ({ path }) => ["save", "pdf", path],
    agentBrowser: ({ path }) => ["pdf", { path }],
    playwright: ({ path }) => ["pdf_save", { filename: path }],
    file: holding("pdf", "%%EOF"),
  },
  html: { onePage: true, tiller: ({ path }) => ["save", "html", path], file: holding("html") },
  read: {
    tiller: () => ["read", "--all"],
    agentBrowser: () => ["read"],
    shows: ({ page }) => page.text,
  },
  table: { tiller: ({ page }) => ["table", page.table ?? selectorOf("table")], shows: () => "| Item 1 |" },
  links: { tiller: () => ["links"], shows: () => "/report.csv" },
  forms: { tiller: () => ["forms"], shows: () => "/bench-form" },
  assets: { onePage: true, tiller: () => ["assets"], shows: () => "/report.csv" },
  frames: { tiller: () => ["frames"], shows: ({ page }) => new URL(page.url).port },
  find: {
    tiller: (trial) => ["find", partOfLastText(trial)],
    agentBrowser: (trial) => ["find", { locator: "text", value: partOfLastText(trial), action: "text" }],
    playwright: (trial) => ["find", { text: partOfLastText(trial) }],
    shows: ({ page }) => page.lastText,
  },
  "snapshot-scoped": {
    tiller: () => ["snapshot", PANEL],
    agentBrowser: () => ["snapshot", { selector: PANEL, interactive: false }, ["snapshot", "--selector", PANEL]],
    playwright: () => ["snapshot", { target: PANEL }],
    shows: theWord,
  },
  "snapshot-interactive": {
    tiller: () => ["snapshot", "--interactive", "--all"],
    agentBrowser: () => ["snapshot", { interactive: true }, ["snapshot", "--interactive"]],
    shows: () => CONTROLS.save,
  },
  // Each tool's default. On a long page Tiller's has a budget, and the peers give everything.
  snapshot: { tiller: () => ["snapshot"], ...peersSnapshot, shows: theWord },
  "snapshot-all": {
    tiller: () => ["snapshot", "--all"],
    ...peersSnapshot,
    shows: ({ page, word }) => [word, page.lastText],
  },
  layout: {
    setUp: () => `bench.control("stamp").insertAdjacentHTML("beforeend", '<img src="data:,x" alt="Lost">')`,
    tiller: () => ["layout", "--all"],
    shows: () => "Lost",
  },
  audit: {
    onePage: true,
    setUp: () => `bench.control("stamp").append(document.createElement("button"))`,
    tiller: () => ["audit"],
    agentBrowser: () => ["a11y"],
    shows: () => "button-name",
  },
  // agent-browser's reloads the page and waits, which is other work.
  vitals: { onePage: true, tiller: () => ["vitals"], shows: () => "TTFB" },
  "baseline-save": {
    onePage: true,
    tiller: ({ word }) => ["baseline", "save", word],
    after: async ({ run, word }) => assertShows(await run("baseline-list"), word),
  },
  "baseline-list": {
    onePage: true,
    before: ({ run }) => run("baseline-save"),
    tiller: () => ["baseline", "list", "--all"],
    shows: theWord,
  },
  "baseline-compare": {
    onePage: true,
    async before({ run, assert }) {
      await run("baseline-save");
      await assert(`bench.control("stamp").textContent = "Something else"`);
    },
    tiller: ({ word }) => ["baseline", "compare", word, "--threshold", "100"],
    shows: () => "%",
  },
  heap: {
    onePage: true,
    tiller: ({ path }) => ["heap", "--path", path],
    devtools: ({ path }) => ["take_heapsnapshot", { filePath: path }],
    file: holding("heapsnapshot", "node_fields"),
  },
};
