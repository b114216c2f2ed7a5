// A project's workflows, in its `.tiller/workflows`.
import { existsSync, readdirSync, statSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { tillerError } from "../base/errors.ts";
import { changeFile, jsonText, lock } from "../base/locked-file.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Caller } from "../contract/socket/messages.ts";
import { FileAccess } from "../policy/files.ts";
import { checkJson, parseJsonFile } from "../settings/json-file.ts";
import { type Workflow, WorkflowSchema } from "./format.ts";
import { withImpliedParameters } from "./parameters.ts";

export const NAME = /^\w[\w.-]{0,49}$/;
const MAX_BYTES = 32 * 1024 * 1024;

/** Enough to tell our format from the Recorder's, which people put in each other's place. */
const Steps = z.object({ steps: z.array(z.looseObject({})) });

export function readLimited<Schema extends z.ZodObject>(path: string, schema: Schema): z.output<Schema> {
  if (statSync(path).size > MAX_BYTES) throw tillerError("too-large", `${path} is over 32 MiB.`, { goal: "Split it" });
  const content = parseJsonFile(path, "file");
  const [first] = Steps.safeParse(content).data?.steps ?? [];
  const isWorkflowWanted = "version" in schema.shape;
  if (first?.type && !first.do && isWorkflowWanted) {
    const remedy = { goal: "Convert it", command: "workflow import", input: { path, name: "NAME" } };
    throw tillerError("file", `${path} is in the format of Chrome's Recorder.`, remedy);
  }
  if (first?.do && !first.type && !isWorkflowWanted) {
    const remedy = { goal: "Copy it into .tiller/workflows" };
    throw tillerError("file", `${path} is a workflow already.`, remedy);
  }
  return checkJson(path, content, schema, "file");
}

function requireVacant(path: string, name: string): void {
  if (!existsSync(path)) return;
  const remedy = { goal: "Choose another name, or first", command: "workflow delete", input: { name } };
  throw tillerError("file", `There is already a workflow ${name}.`, remedy);
}

/** The name was free when it was chosen, and another caller may have taken it since. */
export async function writeWorkflow(path: string, name: string, workflow: Workflow, replace: boolean): Promise<void> {
  await changeFile(path, () => {
    if (!replace) requireVacant(path, name);
    return jsonText(workflow);
  });
}

export class Store {
  readonly #folder: string;
  readonly #files: FileAccess;

  constructor({ caller, home }: { caller: Caller; home: string }) {
    this.#folder = join(caller.workspace[0] ?? caller.cwd, ".tiller", "workflows");
    // Keeping workflows takes no tier, but no link leads out of the workspace.
    this.#files = new FileAccess(caller, { home, settings: {} });
  }

  names(): string[] {
    const files = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    const names = files.flatMap((file) => (file.endsWith(".json") ? file.slice(0, -".json".length) : []));
    return names.filter((name) => NAME.test(name)).sort();
  }

  /** Throws unless there is one of that name. The path is the folder's entry, even if that is a link. */
  async existing(name: string): Promise<string> {
    const path = this.#pathOf(name);
    if (!existsSync(path)) {
      const message = `There is no workflow ${name}.${didYouMean(name, this.names())}`;
      throw tillerError("not-found", message, { goal: "List them", command: "workflow list" });
    }
    await this.#files.forReading(path);
    return path;
  }

  /** Throws if there is one of that name, unless it is to be replaced. */
  vacant(name: string, replace = false): Promise<string> {
    const path = this.#pathOf(name);
    if (!replace) requireVacant(path, name);
    return this.#files.forWriting(path);
  }

  async rename(name: string, to: string): Promise<void> {
    const path = await this.existing(name);
    using _held = await lock(this.#pathOf(to));
    await rename(path, await this.vacant(to));
  }

  async read(name: string): Promise<Workflow> {
    return withImpliedParameters(readLimited(await this.existing(name), WorkflowSchema));
  }

  #pathOf(name: string): string {
    return join(this.#folder, `${name}.json`);
  }
}
