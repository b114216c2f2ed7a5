// /workflows
import { count } from "../../base/text.ts";
import type { DataOf } from "../library/index.ts";
import type { Item, Menu } from "./menu.ts";

const FORMATS = {
  playwright: "A Playwright test",
  puppeteer: "A Puppeteer script",
  recorder: "Chrome DevTools Recorder JSON",
};

export async function manageWorkflows(menu: Menu): Promise<void> {
  const [status, workflows] = await Promise.all([menu.read("workflow status"), menu.read("workflow list")]);
  if (!status || !workflows) return;
  const discard = async (): Promise<unknown> =>
    (await menu.confirm(`Throw ${status.name} away?`, "Discard")) && menu.run("workflow stop", { discard: true });
  const recording: Item[] = status.name
    ? [
        [`Stop and save ${status.name} (${count(status.steps, "step")})`, () => menu.run("workflow stop", {})],
        ["Discard the recording", discard],
      ]
    : [["Record a workflow", () => record(menu)]];
  await menu.choose("Workflows", [
    ...recording,
    ...workflows.map(
      (one): Item => [
        `${one.name} · ${one.problem ? "cannot be read" : count(one.steps, "step")}`,
        () => use(menu, one),
      ],
    ),
  ]);
}

async function record(menu: Menu): Promise<void> {
  const name = await menu.ask("Name of the workflow");
  if (name) await menu.run("workflow record", { name });
}

async function use(menu: Menu, { name, parameters }: DataOf<"workflow list">[number]): Promise<void> {
  const replay = async (): Promise<void> => {
    const set: string[] = [];
    for (const parameter of parameters) {
      const value = await menu.ask(`Value of ${parameter} (empty for the recorded one)`);
      if (value === undefined) return;
      if (value) set.push(`${parameter}=${value}`);
    }
    await menu.run("workflow replay", { name, set });
  };
  const rename = async (): Promise<void> => {
    const to = await menu.ask(`New name of ${name}`);
    if (to) await menu.run("workflow rename", { name, to });
  };
  const write = async (): Promise<void> => {
    const format = await menu.pick(`Export ${name} as`, FORMATS);
    const path = format && (await menu.ask("File (empty for one named after the workflow)"));
    if (path !== undefined) await menu.run("workflow export", { name, format, path: path || undefined });
  };
  const remove = async (): Promise<void> => {
    if (await menu.confirm(`Delete ${name}?`, "Delete")) await menu.run("workflow delete", { name });
  };
  await menu.choose(`Workflow ${name}`, [
    ["Replay", replay],
    ["Show its steps", () => menu.run("workflow show", { name })],
    ["Rename", rename],
    ["Export", write],
    ["Delete", remove],
  ]);
}
