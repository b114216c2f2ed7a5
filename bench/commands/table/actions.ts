// Bare actions: Tiller is told to leave out what changed, as the peers do.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { devtoolsScript } from "../../tools/chrome-devtools-mcp.ts";
import { playwrightScript } from "../../tools/playwright-mcp.ts";
import type { Control } from "../controls.ts";
import type { Changes, Entry, Trial } from "../entry.ts";
import { png } from "./files.ts";

const focusField = () => `bench.control("field").focus()`;
const fieldHas = ({ word }: Pick<Trial, "word">) => `bench.control("field").value === "${word}"`;
const clickedOnce = (control: Control) => `bench.count("click", "${control}") === 1`;
const isChecked = `bench.control("agree").checked`;
const uploadOf = ({ cwd, word }: Trial) => join(cwd, `${word}.txt`);
const SCROLL = `scrollBy({ top: 300, behavior: "instant" })`;

/** The corner, and then a place in the panel's first line, which is 40 px from the right and 100 px from the top. */
const AWAY: Changes = { point: [2, 2] };
const pointOf = ({ point = [1100, 128] }: Trial) => point;

const clickOn = (control: Control): Entry => ({
  usesRefs: true,
  tiller: ({ at }) => ["click", at(control), "--quiet"],
  agentBrowser: ({ at }) => ["click", { selector: at(control) }],
  playwright: ({ at }) => ["click", { target: at(control) }],
  devtools: ({ at }) => ["click", { uid: at(control) }],
  holds: () => clickedOnce(control),
});

const setChecked = (name: string, isOn: boolean): Entry => ({
  ...clickOn("agree"),
  setUp: () => `${isChecked} = ${!isOn}`,
  tiller: ({ at }) => [name, at("agree"), "--quiet"],
  agentBrowser: ({ at }) => [name, { selector: at("agree") }],
  holds: () => `${isChecked} === ${isOn}`,
});

export const ACTIONS: Record<string, Entry> = {
  click: clickOn("save"),
  // Nothing comes of it, so a tool that waits for an effect waits in vain.
  "click-inert": { ...clickOn("inert"), onePage: true },
  dblclick: {
    usesRefs: true,
    tiller: ({ at }) => ["dblclick", at("save"), "--quiet"],
    agentBrowser: ({ at }) => ["dblclick", { selector: at("save") }],
    playwright: ({ at }) => ["click", { target: at("save"), doubleClick: true }],
    devtools: ({ at }) => ["click", { uid: at("save"), dblClick: true }],
    holds: () => `bench.count("dblclick", "save") === 1`,
  },
  hover: {
    usesRefs: true,
    before: ({ run }) => run("hover", { control: "tray" }),
    tiller: ({ at, control = "save" }) => ["hover", at(control), "--quiet"],
    agentBrowser: ({ at, control = "save" }) => ["hover", { selector: at(control) }],
    playwright: ({ at, control = "save" }) => ["hover", { target: at(control) }],
    devtools: ({ at, control = "save" }) => ["hover", { uid: at(control) }],
    holds: () => `bench.control("save").matches(":hover")`,
  },
  mouse: {
    usesRefs: true,
    onePage: true,
    before: ({ run }) => run("mouse", AWAY),
    tiller: (trial) => ["mouse", "move", pointOf(trial).join(), "--quiet"],
    agentBrowser: (trial) => ["mouse_move", { x: pointOf(trial)[0], y: pointOf(trial)[1] }],
    playwright: (trial) => ["mouse_move_xy", { x: pointOf(trial)[0], y: pointOf(trial)[1] }],
    holds: () => `bench.control("panel").matches(":hover")`,
  },
  fill: {
    usesRefs: true,
    tiller: ({ at, word }) => ["fill", at("field"), word, "--quiet"],
    agentBrowser: ({ at, word }) => ["fill", { selector: at("field"), text: word }],
    playwright: ({ at, word }) => ["type", { target: at("field"), text: word }],
    devtools: ({ at, word }) => ["fill", { uid: at("field"), value: word }],
    holds: fieldHas,
  },
  type: {
    usesRefs: true,
    setUp: focusField,
    tiller: ({ word }) => ["type", word, "--quiet"],
    agentBrowser: ({ word }) => ["keyboard_type", { text: word }],
    playwright: ({ at, word }) => ["type", { target: at("field"), text: word, slowly: true }],
    devtools: ({ word }) => ["type_text", { text: word }],
    holds: fieldHas,
  },
  press: {
    usesRefs: true,
    setUp: focusField,
    tiller: () => ["press", "x", "--quiet"],
    agentBrowser: () => ["press", { key: "x" }],
    playwright: () => ["press_key", { key: "x" }],
    devtools: () => ["press_key", { key: "x" }],
    holds: () => fieldHas({ word: "x" }),
  },
  select: {
    usesRefs: true,
    tiller: ({ at }) => ["select", at("colour"), "Green", "--quiet"],
    agentBrowser: ({ at }) => ["select", { selector: at("colour"), values: ["Green"] }],
    playwright: ({ at }) => ["select_option", { target: at("colour"), values: ["Green"] }],
    devtools: ({ at }) => ["fill", { uid: at("colour"), value: "Green" }],
    holds: () => `bench.control("colour").value === "Green"`,
  },
  check: setChecked("check", true),
  uncheck: { ...setChecked("uncheck", false), onePage: true },
  drag: {
    usesRefs: true,
    tiller: ({ at }) => ["drag", at("card"), at("tray"), "--quiet"],
    agentBrowser: ({ at }) => ["drag", { source: at("card"), target: at("tray") }],
    playwright: ({ at }) => ["drag", { startTarget: at("card"), endTarget: at("tray") }],
    devtools: ({ at }) => ["drag", { from_uid: at("card"), to_uid: at("tray") }],
    holds: () => `bench.count("drop", "tray") === 1`,
  },
  upload: {
    usesRefs: true,
    before: (trial) => writeFileSync(uploadOf(trial), trial.word),
    tiller: ({ at, word }) => ["upload", at("file"), `${word}.txt`, "--quiet"],
    agentBrowser: (trial) => ["upload", { selector: trial.at("file"), files: [uploadOf(trial)] }],
    playwright: (trial) => [
      ["click", { target: trial.at("file") }],
      ["file_upload", { paths: [uploadOf(trial)] }],
    ],
    devtools: (trial) => ["upload_file", { uid: trial.at("file"), filePaths: [uploadOf(trial)] }],
    holds: ({ word }) => `(await bench.control("file").files[0].text()) === "${word}"`,
  },
  download: {
    usesRefs: true,
    onePage: true,
    tiller: ({ at, path }) => ["download", at("download"), path],
    agentBrowser: ({ at, path }) => ["download", { selector: at("download"), path }],
    file: { extension: "csv", is: (bytes) => bytes.includes("rope,3") },
  },
  batch: {
    usesRefs: true,
    tiller: ({ at, word }) => [
      "batch",
      `fill ${at("field")} ${word}`,
      `check ${at("agree")}`,
      `click ${at("save")}`,
      "--quiet",
    ],
    agentBrowser({ at, word }) {
      const commands = [
        ["fill", at("field"), word],
        ["check", at("agree")],
        ["click", at("save")],
      ];
      return ["batch", { commands, bail: true }, ["batch", "--bail", ...commands.map((words) => words.join(" "))]];
    },
    playwright({ at, word }) {
      const find = (key: Control) => `await page.locator("${at(key)}")`;
      const steps = `${find("field")}.fill("${word}"); ${find("agree")}.check(); ${find("save")}.click();`;
      return ["run_code_unsafe", { code: `async (page) => { ${steps} }` }];
    },
    devtools: ({ at, word }) => [
      [
        "fill_form",
        {
          elements: [
            { uid: at("field"), value: word },
            { uid: at("agree"), value: "true" },
          ],
        },
      ],
      ["click", { uid: at("save") }],
    ],
    holds: (trial) => `${fieldHas(trial)} && ${isChecked} && ${clickedOnce("save")}`,
  },
  css: {
    usesRefs: true,
    tiller: ({ at }) => ["css", at("save")],
    agentBrowser: ({ at }) => ["get_styles", { selector: at("save") }],
    devtools: ({ at }) => ["get_css_styles", { uid: at("save") }],
    shows: () => ["letter-spacing", "3px"],
  },
  "screenshot-element": {
    usesRefs: true,
    tiller: ({ at, path }) => ["screenshot", path, "--target", at("tray")],
    agentBrowser: ({ at, path }) => ["screenshot", { selector: at("tray"), path }],
    playwright: ({ at, path }) => ["take_screenshot", { target: at("tray"), filename: path, scale: "css" }],
    devtools: ({ at, path }) => ["take_screenshot", { uid: at("tray"), filePath: path }],
    file: png((width, height) => width > 250 && width < 350 && height < 120),
  },
  scroll: {
    tiller: () => ["scroll", "down", "--amount", "300", "--quiet"],
    agentBrowser: () => ["scroll", { direction: "down", amount: 300 }],
    playwright: () => playwrightScript(SCROLL),
    devtools: () => devtoolsScript(SCROLL),
    holds: () => "scrollY > 0",
  },
  dialog: {
    onePage: true,
    // It opens once the script that asks for it has been answered, or the tool would handle it there.
    async before({ assert }) {
      await assert(`setTimeout(() => (bench.reply = prompt("Name?")), 300)`);
      await delay(500);
    },
    tiller: ({ word }) => ["dialog", "accept", word, "--quiet"],
    agentBrowser: ({ word }) => ["dialog_accept", { text: word }],
    playwright: ({ word }) => ["handle_dialog", { accept: true, promptText: word }],
    devtools: ({ word }) => ["handle_dialog", { action: "accept", promptText: word }],
    holds: ({ word }) => `bench.reply === "${word}"`,
  },
};
