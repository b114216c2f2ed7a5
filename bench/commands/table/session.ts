// Logs, stored data, network rules and emulation.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertShows } from "../../lib/pages.ts";
import type { Entry, Trial } from "../entry.ts";
import { holding } from "./files.ts";

const theWord = ({ word }: Trial) => word;
const dataUrl = ({ page, word }: Trial) => `${page.helperUrl}/data?${word}`;
const fetchData = (trial: Trial) => `fetch("${dataUrl(trial)}").then((response) => response.text())`;
const setCookie = ({ word }: Trial) => `document.cookie = "bench=${word}; path=/"`;
const setItem = ({ word }: Trial) => `localStorage.bench = "${word}"`;
const stateOf = ({ cwd, word }: Trial) => join(cwd, `${word}-state.json`);
const widthOf = ({ width = 1000 }: Trial) => width;
const schemeOf = ({ scheme = "dark" }: Trial) => scheme;
const IS_DARK = `matchMedia("(prefers-color-scheme: dark)").matches`;

const ON_ONE_PAGE: Record<string, Entry> = {
  console: {
    setUp: ({ word }) => `console.log("${word}")`,
    tiller: () => ["console"],
    agentBrowser: () => ["console"],
    playwright: () => ["console_messages", { level: "info" }],
    devtools: () => ["list_console_messages"],
    shows: theWord,
  },
  network: {
    setUp: fetchData,
    tiller: () => ["network"],
    agentBrowser: () => ["network_requests"],
    playwright: () => ["network_requests", { static: false }],
    devtools: () => ["list_network_requests"],
    shows: theWord,
  },
  events: { setUp: fetchData, tiller: () => ["events"], shows: theWord },
  triage: { setUp: ({ word }) => `console.error("${word}")`, tiller: () => ["triage"], shows: theWord },
  har: { setUp: fetchData, tiller: ({ path }) => ["har", path], file: holding("har") },
  request: { tiller: (trial) => ["request", dataUrl(trial)], shows: () => "from the server" },
  route: {
    tiller: ({ word }) => ["route", `*/mock/${word}`, "--body", word],
    agentBrowser: ({ word }) => {
      const url = `**/mock/${word}`;
      return ["network_route", { url, body: word }, ["network", "route", url, "--body", word]];
    },
    playwright: ({ word }) => ["route", { pattern: `**/mock/${word}`, body: word }],
    holds: ({ word }) => `(await (await fetch("/mock/${word}")).text()) === "${word}"`,
    after: ({ run }) => run("route-clear"),
  },
  "route-list": {
    before: ({ run }) => run("route"),
    tiller: () => ["route", "list"],
    playwright: () => ["route_list"],
    shows: theWord,
    after: ({ run }) => run("route-clear"),
  },
  "route-clear": {
    before: ({ run }) => run("route"),
    tiller: () => ["route", "clear"],
    agentBrowser: () => ["network_unroute"],
    playwright: () => ["unroute"],
    holds: ({ word }) => `(await fetch("/mock/${word}")).status === 404`,
  },
  cookies: {
    setUp: setCookie,
    tiller: () => ["cookies", "--values"],
    agentBrowser: () => ["cookies_get"],
    playwright: () => ["cookie_list"],
    shows: theWord,
  },
  "cookies-set": {
    tiller: ({ word }) => ["cookies", "set", "bench", word],
    agentBrowser: ({ word }) => ["cookies_set", { name: "bench", value: word }],
    playwright: ({ word }) => ["cookie_set", { name: "bench", value: word }],
    holds: ({ word }) => `document.cookie.includes("${word}")`,
  },
  "cookies-audit": { setUp: setCookie, tiller: () => ["cookies", "audit"], shows: () => "bench" },
  "cookies-clear": {
    setUp: setCookie,
    tiller: () => ["cookies", "clear"],
    agentBrowser: () => ["cookies_clear"],
    playwright: () => ["cookie_clear"],
    holds: () => `document.cookie === ""`,
  },
  storage: {
    setUp: setItem,
    tiller: () => ["storage", "local", "bench"],
    agentBrowser: () => ["storage_get", { storageType: "local", key: "bench" }, ["storage", "local", "get", "bench"]],
    playwright: () => ["localstorage_get", { key: "bench" }],
    shows: theWord,
  },
  "storage-set": {
    tiller: ({ word }) => ["storage", "set", "local", "bench", word],
    agentBrowser: ({ word }) => [
      "storage_set",
      { storageType: "local", key: "bench", value: word },
      ["storage", "local", "set", "bench", word],
    ],
    playwright: ({ word }) => ["localstorage_set", { key: "bench", value: word }],
    holds: ({ word }) => `localStorage.bench === "${word}"`,
  },
  "storage-clear": {
    setUp: setItem,
    tiller: () => ["storage", "clear", "local"],
    agentBrowser: () => ["storage_clear", { storageType: "local" }, ["storage", "local", "clear"]],
    playwright: () => ["localstorage_clear"],
    holds: () => "localStorage.length === 0",
  },
  "state-save": {
    setUp: setItem,
    tiller: ({ path }) => ["state", "save", path],
    agentBrowser: ({ path }) => ["state_save", { path }],
    playwright: ({ path }) => ["storage_state", { filename: path }],
    file: holding("json"),
  },
  "state-load": {
    before(trial) {
      const flags = { expires: -1, httpOnly: false, secure: false, sameSite: "Lax" };
      const cookie = { name: "bench", value: trial.word, domain: "127.0.0.1", path: "/", ...flags };
      writeFileSync(stateOf(trial), JSON.stringify({ cookies: [cookie], origins: [] }));
    },
    tiller: (trial) => ["state", "load", stateOf(trial)],
    agentBrowser: (trial) => ["state_load", { path: stateOf(trial) }],
    playwright: (trial) => ["set_storage_state", { filename: stateOf(trial) }],
    holds: ({ word }) => `document.cookie.includes("${word}")`,
  },
  // The headless browser refuses agent-browser the clipboard.
  "clipboard-write": {
    tiller: ({ word }) => ["clipboard", "write", word],
    after: async ({ run, word }) => assertShows(await run("clipboard-read"), word),
  },
  "clipboard-read": {
    before: ({ run }) => run("clipboard-write"),
    tiller: () => ["clipboard", "read"],
    shows: theWord,
  },
  viewport: {
    tiller: (trial) => ["emulate", "--viewport", `${widthOf(trial)}x720`, "--quiet"],
    agentBrowser: (trial) => ["set_viewport", { width: widthOf(trial), height: 720 }],
    playwright: (trial) => ["resize", { width: widthOf(trial), height: 720 }],
    devtools: (trial) => ["emulate", { viewport: `${widthOf(trial)}x720` }],
    holds: (trial) => `innerWidth === ${widthOf(trial)}`,
    after: ({ run }) => run("viewport", { width: 1280 }),
  },
  "color-scheme": {
    tiller: (trial) => ["emulate", "--color-scheme", schemeOf(trial), "--quiet"],
    agentBrowser: (trial) => ["set_media", { colorScheme: schemeOf(trial) }],
    playwright: (trial) => ["emulate_media", { colorScheme: schemeOf(trial) }],
    // It undoes whatever a call leaves out.
    devtools: (trial) => ["emulate", { colorScheme: schemeOf(trial), viewport: "1280x720" }],
    holds: () => IS_DARK,
    after: ({ run }) => run("color-scheme", { scheme: "light" }),
  },
  "emulate-reset": {
    before: ({ run }) => run("color-scheme"),
    tiller: () => ["emulate", "reset", "--quiet"],
    holds: () => `!${IS_DARK}`,
  },
  trace: {
    tiller: ({ path }) => [
      ["trace", "start"],
      ["trace", "stop", path],
    ],
    agentBrowser: ({ path }) => [["trace_start"], ["trace_stop", { path }]],
    file: holding("json", "traceEvents"),
  },
  record: {
    tiller: ({ path }) => [
      ["record", "start", path],
      ["record", "stop"],
    ],
    file: holding("webm", "webm"),
  },
  diff: {
    tiller: ({ page }) => ["diff", page.url, `${page.helperUrl}/elsewhere`, "--all", "--threshold", "100"],
    shows: () => "Another page",
  },
  status: { tiller: () => ["status"], shows: () => "bench" },
  sessions: { tiller: () => ["sessions"], shows: () => "bench" },
};

export const SESSION = Object.fromEntries(
  Object.entries(ON_ONE_PAGE).map(([name, entry]) => [name, { ...entry, onePage: true }]),
);
