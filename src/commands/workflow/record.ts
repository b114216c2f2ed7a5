import * as z from "zod";
import { tillerError, usageError } from "../../base/errors.ts";
import { readDraft, removeDraft, writeDraft } from "../../workflows/draft.ts";
import { MAX_STEPS } from "../../workflows/format.ts";
import { Recording } from "../../workflows/recording.ts";
import { Store, writeWorkflow } from "../../workflows/store.ts";
import { inAnyTab, sessionCommand, toAct } from "../define.ts";
import { flag } from "../inputs.ts";
import { Name, Replace, renderSaved, type Saved, summarize } from "./shared.ts";

const LONG_ENOUGH_TO_OPEN_MS = 60_000;
const starting = new Set<string>();

export const record = sessionCommand({
  name: "workflow record",
  summary: "Record what you do with commands, and what a person does by hand, until workflow stop.",
  input: z.strictObject({ name: Name, replace: Replace }),
  positionals: ["name"],
  examples: ["workflow record sign-in"],
  limit: LONG_ENOUGH_TO_OPEN_MS,
  needs: toAct,
  async run({ name, replace }, { caller, home, tabs, access, state, secrets }) {
    const { session } = caller;
    const path = await new Store({ caller, home }).vacant(name, replace);
    const draft = readDraft(home, session);
    if (draft || starting.has(session)) {
      const how = draft && !state.recording ? "was cut short and is not saved yet" : "is running";
      throw usageError(`The recording ${draft?.name ?? name} ${how}.`, { goal: "Save it", command: "workflow stop" });
    }
    starting.add(session);
    state.recording = await Recording.start({
      name,
      path,
      replace: Boolean(replace),
      home,
      session,
      tabs,
      access,
      secrets,
    }).finally(() => starting.delete(session));
    return { name, path };
  },
  render: ({ name }, spell) => `recording ${name}; to save it: ${spell("workflow stop")}`,
});

export const stop = sessionCommand({
  name: "workflow stop",
  summary: "End the recording and save it, also after a crash.",
  input: z.strictObject({ discard: flag("Throw it away.") }),
  examples: ["workflow stop"],
  needs: inAnyTab("read"),
  async run({ discard }, { caller: { session }, home, state }): Promise<Saved & { saved: boolean }> {
    const { recording } = state;
    state.recording = undefined;
    const draft = (await recording?.stop()) ?? readDraft(home, session);
    if (!draft) {
      const remedy = { goal: "Start one", command: "workflow record", input: { name: "NAME" } };
      throw tillerError("not-found", "Nothing is being recorded in this session.", remedy);
    }
    const { name, path, replace, workflow } = draft;
    const saved = !discard && workflow.steps.length > 0;
    if (saved) {
      // If the project's folder cannot be written or the name has been taken, stopping can be tried again.
      writeDraft(home, session, draft);
      await writeWorkflow(path, name, workflow, replace);
    }
    removeDraft(home, session);
    const summary = summarize(home, name, path, workflow);
    if (summary.steps >= MAX_STEPS - 1) summary.warnings.push("the recording was full, and later steps are missing");
    return { ...summary, saved };
  },
  render: (data, spell) =>
    data.saved ? renderSaved(data, spell) : `${data.name} was not saved${data.steps > 0 ? "" : ": nothing was done"}`,
});
