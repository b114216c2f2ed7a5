// These need no browser, and so a client can ask for the status as often as it likes.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import * as z from "zod";
import { writeOutput } from "../../artifacts/artifacts.ts";
import { asTillerError, tillerError, usageError } from "../../base/errors.ts";
import { clip, count, estimateTokens, quote } from "../../base/text.ts";
import { FileAccess } from "../../policy/files.ts";
import { loadSettings } from "../../settings/settings.ts";
import { isInterrupted, readDraft } from "../../workflows/draft.ts";
import { playwrightTest } from "../../workflows/export/playwright.ts";
import { puppeteerScript } from "../../workflows/export/puppeteer.ts";
import { recorderFlow } from "../../workflows/export/recorder.ts";
import { describeStep } from "../../workflows/format.ts";
import { FlowSchema, importFlow } from "../../workflows/import.ts";
import { NAME, readLimited, Store, writeWorkflow } from "../../workflows/store.ts";
import { onePage, pageNote } from "../content/listing.ts";
import { type LocalContext, localCommand } from "../define.ts";
import { flag, PageNumber } from "../inputs.ts";
import { Name, Replace, renderSaved, summarize } from "./shared.ts";

const FORMATS = {
  puppeteer: { write: puppeteerScript, ending: ".mjs" },
  playwright: { write: playwrightTest, ending: ".spec.mjs" },
  recorder: { write: recorderFlow, ending: ".recorder.json" },
};
const LISTED = 100;

const filesOf = ({ caller, home, env }: LocalContext): FileAccess =>
  new FileAccess(caller, { home, settings: loadSettings(home, env) });

interface Listed {
  name: string;
  steps: number;
  parameters: string[];
  description?: string;
  /** Why its file cannot be read. */
  problem?: string;
}

export const workflowLocal = [
  localCommand({
    name: "workflow status",
    summary: "Say whether this session is recording a workflow.",
    input: z.strictObject({}),
    examples: ["workflow status"],
    readOnly: true,
    async run(_, { home, caller }) {
      const draft = readDraft(home, caller.session);
      const interrupted = draft !== undefined && isInterrupted(draft);
      const steps = draft?.workflow.steps.length ?? 0;
      return { recording: draft !== undefined && !interrupted, interrupted, name: draft?.name, steps };
    },
    render({ recording, name, steps }, spell) {
      if (!name) return "not recording";
      if (recording) return `recording ${name}: ${count(steps, "step")}`;
      return `${name} was cut short after ${count(steps, "step")}; to save it: ${spell("workflow stop")}`;
    },
  }),
  localCommand({
    name: "workflow list",
    summary: "List this project's workflows.",
    input: z.strictObject({}),
    examples: ["workflow list"],
    readOnly: true,
    run(_, context) {
      const store = new Store(context);
      const entry = async (name: string): Promise<Listed> => {
        try {
          const { steps, parameters, description } = await store.read(name);
          return { name, steps: steps.length, parameters: Object.keys(parameters), description };
        } catch (error) {
          return { name, steps: 0, parameters: [], problem: asTillerError(error).message };
        }
      };
      return Promise.all(store.names().map(entry));
    },
    render(list) {
      const lines = list.slice(0, LISTED).map(({ name, steps, parameters, description, problem }) => {
        if (problem) return `${name}: ! ${clip(problem, 300)}`;
        const takes = parameters.length > 0 ? `; takes ${clip(parameters.join(", "), 200)}` : "";
        return `${name}: ${count(steps, "step")}${takes}${description ? ` ${quote(clip(description, 200))}` : ""}`;
      });
      if (list.length > LISTED) lines.push(`… ${list.length - LISTED} more are in .tiller/workflows`);
      return lines.join("\n") || "no workflows";
    },
  }),
  localCommand({
    name: "workflow show",
    summary: "Show a workflow's parameters and its numbered steps.",
    input: z.strictObject({ name: Name, page: PageNumber, all: flag("Lift the budget.") }),
    positionals: ["name"],
    examples: ["workflow show sign-in"],
    readOnly: true,
    async run({ name, ...paging }, context) {
      const workflow = await new Store(context).read(name);
      const parameters = Object.entries(workflow.parameters).map(
        ([key, value]) => `${key} ${value === null ? "has to be set" : `= ${quote(clip(value, 120))}`}`,
      );
      const steps = workflow.steps.map((step, index) => {
        const outcomes = [step.expect?.url, step.expect?.text].flatMap((text) => (text ? quote(text) : []));
        return `${index + 1}. ${describeStep(step)}${outcomes.length > 0 ? ` → ${outcomes.join(" ")}` : ""}`;
      });
      return { name, workflow, ...onePage([...parameters, ...steps], paging, estimateTokens) };
    },
    render: ({ name, shown, page, pages }, spell) =>
      [...shown, ...pageNote("workflow show", { page, pages }, spell, { name })].join("\n") || "no steps",
  }),
  localCommand({
    name: "workflow rename",
    summary: "Give a workflow another name.",
    input: z.strictObject({ name: Name, to: Name }),
    positionals: ["name", "to"],
    examples: ["workflow rename sign-in login"],
    async run({ name, to }, context) {
      await new Store(context).rename(name, to);
      return { name, to };
    },
    render: ({ name, to }) => `renamed ${name} to ${to}`,
  }),
  localCommand({
    name: "workflow delete",
    summary: "Delete a workflow.",
    input: z.strictObject({ name: Name }),
    positionals: ["name"],
    examples: ["workflow delete sign-in"],
    async run({ name }, context) {
      await rm(await new Store(context).existing(name));
      return { name };
    },
    render: ({ name }) => `deleted ${name}`,
  }),
  localCommand({
    name: "workflow export",
    summary: "Write a workflow as a Puppeteer script, a Playwright test or Chrome DevTools Recorder JSON.",
    input: z.strictObject({
      name: Name,
      format: z.enum(["puppeteer", "playwright", "recorder"]),
      path: z.string().min(1).optional().describe("By default, a new file named after it in the working directory."),
    }),
    positionals: ["name", "format", "path"],
    examples: ["workflow export sign-in playwright tests/sign-in.spec.ts", "workflow export sign-in recorder"],
    async run({ name, format, path: given }, context) {
      const { write, ending } = FORMATS[format];
      const { text, warnings } = write(name, await new Store(context).read(name));
      const path = await filesOf(context).forWriting(given ?? join(context.caller.cwd, name + ending));
      if (given === undefined && existsSync(path)) {
        const remedy = { goal: "To replace it, name it", command: "workflow export", input: { name, format, path } };
        throw tillerError("file", `${path} is already there.`, remedy);
      }
      await writeOutput(path, text);
      return { name, format, path, warnings };
    },
    render: ({ path, warnings }) => [`wrote ${path}`, ...warnings.map((warning) => `! ${warning}`)].join("\n"),
  }),
  localCommand({
    name: "workflow import",
    summary: "Make a workflow from a Chrome DevTools Recorder JSON file.",
    input: z.strictObject({
      path: z.string().min(1),
      name: Name.optional().describe("By default, the file's name."),
      replace: Replace,
    }),
    positionals: ["path", "name"],
    examples: ["workflow import checkout.json"],
    async run({ path: given, name = nameAfter(given), replace }, context) {
      const flow = readLimited(await filesOf(context).forReading(given), FlowSchema);
      const { workflow, warnings } = importFlow(name, flow);
      const path = await new Store(context).vacant(name, replace);
      await writeWorkflow(path, name, workflow, Boolean(replace));
      const saved = summarize(context.home, name, path, workflow);
      return { ...saved, warnings: [...warnings, ...saved.warnings] };
    },
    render: renderSaved,
  }),
];

function nameAfter(path: string): string {
  const name = basename(path)
    .replace(/(\.recorder)?\.json$/i, "")
    .replace(/[^\w.-]+/g, "-")
    .slice(0, 50);
  if (NAME.test(name)) return name;
  throw usageError("That file's name is no name for a workflow.", { goal: "Give a name after the path" });
}
