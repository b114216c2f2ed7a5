import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { GROUP_COLORS } from "../../contract/extension/api.ts";
import { inAnyTab, type SessionContext, sessionCommand } from "../define.ts";
import { flag } from "../inputs.ts";
import { personalBrowserOf, renderWindows, shownWindows, windowNamed } from "./shared.ts";

const TabIds = z.array(z.string().min(1)).min(1).describe("Such as t2 t3.");

/** The browser's number for a tab that the caller may act on. */
function numberOf(id: string, context: SessionContext): number {
  const { tabs, permissions } = context;
  const personal = personalBrowserOf(context);
  const other = tabs.other(id);
  const { url } = other ?? tabs.byId(id);
  permissions.requireHost(url, `${id} is on`, "act");
  return other ? Number(other.key) : (personal.numberOf(tabs.byId(id).driver) as number);
}

export const arranging = [
  sessionCommand({
    name: "tab move",
    summary: "Move a tab of the person's browser along its strip, or to another window.",
    input: z.strictObject({
      id: z.string().min(1).describe("Such as t2."),
      position: z.int().min(1).optional().describe("From 1; by default the end."),
      window: z.string().min(1).optional().describe("As `windows` names it."),
    }),
    positionals: ["id"],
    examples: ["tab move t3 --position 1", "tab move t3 --window w12"],
    uses: "tab list",
    needs: inAnyTab("act"),
    async run({ id, position, window }, context) {
      const tab = numberOf(id, context);
      if (position === undefined && window === undefined)
        throw usageError("tab move needs a place.", { goal: "Give a position, a window or both" });
      const to = window === undefined ? undefined : (await windowNamed(window, context)).id;
      await personalBrowserOf(context).moveTab(tab, { index: (position ?? 0) - 1, window: to });
      return shownWindows(context);
    },
    render: renderWindows,
  }),
  sessionCommand({
    name: "tab group",
    summary: "Put tabs of the person's browser into a named group.",
    input: z.strictObject({
      name: z.string().min(1).max(200),
      ids: TabIds,
      color: z.enum(GROUP_COLORS).optional(),
      collapsed: flag("Fold the group."),
    }),
    positionals: ["name", "ids"],
    examples: ["tab group Research t2 t3 --color green"],
    uses: "tab list",
    needs: inAnyTab("act"),
    async run({ ids, ...group }, context) {
      await personalBrowserOf(context).groupTabs(
        ids.map((id) => numberOf(id, context)),
        group,
      );
      return shownWindows(context);
    },
    render: renderWindows,
  }),
  sessionCommand({
    name: "tab ungroup",
    summary: "Take tabs of the person's browser out of their groups.",
    input: z.strictObject({ ids: TabIds }),
    positionals: ["ids"],
    examples: ["tab ungroup t2 t3"],
    uses: "tab list",
    needs: inAnyTab("act"),
    async run({ ids }, context) {
      await personalBrowserOf(context).groupTabs(
        ids.map((id) => numberOf(id, context)),
        null,
      );
      return shownWindows(context);
    },
    render: renderWindows,
  }),
];
