import * as z from "zod";
import {
  headingOf,
  lookForSnapshot,
  renderHeading,
  renderSnapshot,
  type Snapshot,
  takeSnapshot,
} from "../tab/see/snapshot.ts";
import { lateMessages } from "../tab/settle/report.ts";
import { pageCommand, toRead } from "./define.ts";
import { flag, PageNumber, Target } from "./inputs.ts";

export const snapshot = pageCommand({
  name: "snapshot",
  summary:
    "Show the page's text and controls, with refs: all of it if it fits about 2,500 tokens, else what is on screen and an outline.",
  input: z.strictObject({
    target: Target.optional(),
    page: PageNumber,
    interactive: flag("Keep only controls, their labels and alerts."),
    all: flag("Lift the budget."),
  }),
  positionals: ["target"],
  examples: ["snapshot", "snapshot @e12", "snapshot --interactive"],
  readOnly: true,
  skipsFirstLook: true,
  needs: toRead,
  async run({ target, ...options }, { turn, quiet, notify }) {
    const { tab } = turn;
    const scope = await lookForSnapshot(turn, target, options);
    notify(...lateMessages(turn));
    // A part of the page does not tell what became of the rest, so that is still news for the next answer.
    if (!scope || tab.seen.main !== tab.view.main) tab.markSeen();
    return quiet ? headingOf(turn) : takeSnapshot(turn, { ...options, scope });
  },
  render: (data, spell) => ("lines" in data ? renderSnapshot(data as Snapshot, spell) : renderHeading(data)),
  shows: (data, { target, page, interactive }) => ({
    tab: "lines" in data ? data.tab : undefined,
    isPart: Boolean(target || page || interactive) || undefined,
    rest: renderHeading(data),
  }),
});
