// Moving between pages and tabs. Each leaves the tool at the page, with one tab.

import assert from "node:assert/strict";
import { assertShows } from "../../lib/pages.ts";
import { playwrightScript } from "../../tools/playwright-mcp.ts";
import { isAtPage, whenTrue } from "../controls.ts";
import type { Entry, Trial } from "../entry.ts";

const elsewhere = ({ page }: Trial) => `${page.helperUrl}/elsewhere`;
const urlOf = ({ page, url = page.url }: Trial) => url;
const leave = (trial: Trial) => trial.run("open", { url: elsewhere(trial) });
const isNewlyAtPage = (trial: Trial) => `${isAtPage(trial)} && !window.bench`;

/** Notes the last id that the tool's list has before the new tab's address: `t2`, or a number that starts a line. */
async function noteNewTab(trial: Trial): Promise<void> {
  const list = await trial.run("tabs");
  assertShows(list, elsewhere(trial));
  const ids = list.slice(0, list.indexOf(elsewhere(trial))).match(/\bt\d+\b|(?<=^\W*)\d+(?=:)/gm);
  trial.id = ids?.at(-1) ?? assert.fail("The list has no id for the new tab.");
}
const openTab = (trial: Trial) => trial.run("tab-new").then(() => noteNewTab(trial));
const closeTab = (trial: Trial) => trial.run("tab-close").then(() => trial.run("tab-switch"));

export const NAVIGATION: Record<string, Entry> = {
  tabs: {
    onePage: true,
    tiller: () => ["tabs"],
    agentBrowser: () => ["tab_list"],
    playwright: () => ["tabs", { action: "list" }],
    devtools: () => ["list_pages"],
    shows: ({ page }) => page.url,
  },
  "tab-new": {
    onePage: true,
    tiller: (trial) => ["tab", "new", elsewhere(trial), "--quiet"],
    agentBrowser: (trial) => ["tab_new", { url: elsewhere(trial) }],
    playwright: (trial) => ["tabs", { action: "new", url: elsewhere(trial) }],
    devtools: (trial) => ["new_page", { url: elsewhere(trial) }],
    after: (trial) => noteNewTab(trial).then(() => closeTab(trial)),
  },
  "tab-switch": {
    onePage: true,
    before: openTab,
    tiller: () => ["tab", "t1", "--quiet"],
    agentBrowser: () => ["tab_switch", { tab: "t1" }, ["tab", "t1"]],
    playwright: () => ["tabs", { action: "select", index: 0 }],
    devtools: () => ["select_page", { bringToFront: true }],
    holds: isAtPage,
    after: closeTab,
  },
  "tab-close": {
    onePage: true,
    before: openTab,
    tiller: ({ id }) => ["tab", "close", id, "--quiet"],
    agentBrowser: ({ id }) => ["tab_close", { tab: id }],
    playwright: ({ id }) => ["tabs", { action: "close", index: Number(id) }],
    devtools: ({ id }) => ["close_page", { pageId: Number(id) }],
    async after(trial) {
      await trial.run("tab-switch");
      assert.ok(!(await trial.run("tabs")).includes(elsewhere(trial)), "The tab is still listed.");
    },
  },
  open: {
    loads: true,
    before: leave,
    tiller: (trial) => ["open", urlOf(trial), "--quiet"],
    agentBrowser: (trial) => ["open", { url: urlOf(trial) }],
    playwright: (trial) => ["navigate", { url: urlOf(trial) }],
    devtools: (trial) => ["navigate_page", { type: "url", url: urlOf(trial) }],
    holds: isNewlyAtPage,
  },
  reload: {
    loads: true,
    tiller: () => ["reload", "--quiet"],
    agentBrowser: () => ["reload"],
    playwright: () => ["run_code_unsafe", { code: "async (page) => void (await page.reload())" }],
    devtools: () => ["navigate_page", { type: "reload" }],
    holds: isNewlyAtPage,
  },
  back: {
    loads: true,
    before: leave,
    tiller: () => ["back", "--quiet"],
    agentBrowser: () => ["back"],
    // It answers before the page has loaded.
    playwright: (trial) => [["navigate_back"], playwrightScript(whenTrue(isAtPage(trial)))],
    devtools: () => ["navigate_page", { type: "back" }],
    holds: isAtPage,
  },
  forward: {
    loads: true,
    onePage: true,
    async before(trial) {
      await leave(trial);
      await trial.run("open");
      await trial.run("back");
    },
    tiller: () => ["forward", "--quiet"],
    agentBrowser: () => ["forward"],
    playwright: () => ["run_code_unsafe", { code: "async (page) => void (await page.goForward())" }],
    devtools: () => ["navigate_page", { type: "forward" }],
    holds: isAtPage,
  },
};
