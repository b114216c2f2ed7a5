import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { WINDOW_STATES } from "../../contract/extension/api.ts";
import { inAnyTab, sessionCommand } from "../define.ts";
import { personalBrowserOf, renderWindows, shownWindows, windowNamed } from "./shared.ts";

const Size = z.int().min(100).max(20_000).optional();
const Offset = z.int().min(-20_000).max(20_000).optional();

export const windows = [
  sessionCommand({
    name: "windows",
    summary: "List the windows of the person's browser, with their places and tabs.",
    input: z.strictObject({}),
    examples: ["windows"],
    readOnly: true,
    uses: "tab list",
    needs: inAnyTab("read"),
    run: (_, context) => shownWindows(context),
    render: renderWindows,
  }),
  sessionCommand({
    name: "windows place",
    summary: "Move, resize, minimise or maximise a window of the person's browser.",
    input: z.strictObject({
      window: z.string().min(1).describe("As `windows` names it."),
      left: Offset,
      top: Offset,
      width: Size,
      height: Size,
      state: z.enum(WINDOW_STATES).optional(),
    }),
    positionals: ["window"],
    examples: ["windows place w12 --left 0 --top 0 --width 900 --height 700", "windows place w12 --state maximized"],
    uses: "tab list",
    needs: inAnyTab("act"),
    async run({ window, ...place }, context) {
      if (Object.values(place).every((value) => value === undefined))
        throw usageError("windows place needs a place.", { goal: "Give left, top, width, height or state" });
      const { id } = await windowNamed(window, context);
      await personalBrowserOf(context)
        .placeWindow(id, place)
        .catch((error) => {
          const isOffScreen = /bounds/i.test(error.message);
          throw isOffScreen
            ? usageError("Half of a window has to stay on screen.", { goal: "Give another place" })
            : error;
        });
      return shownWindows(context);
    },
    render: renderWindows,
  }),
  sessionCommand({
    name: "windows arrange",
    summary: "Tile the windows of the person's browser on the display that is in use.",
    input: z.strictObject({ how: z.enum(["columns", "rows", "grid"]) }),
    positionals: ["how"],
    examples: ["windows arrange columns"],
    uses: "tab list",
    needs: inAnyTab("act"),
    async run({ how }, context) {
      const personal = personalBrowserOf(context);
      const [all, area] = await Promise.all([personal.windows(), personal.workArea()]);
      const shown = all.filter(({ state }) => state !== "minimized");
      const columns = { columns: shown.length, rows: 1, grid: Math.ceil(Math.sqrt(shown.length)) }[how];
      const width = Math.floor(area.width / columns);
      const height = Math.floor(area.height / Math.ceil(shown.length / columns));
      for (const [index, { id }] of shown.entries()) {
        const [left, top] = [area.left + (index % columns) * width, area.top + Math.floor(index / columns) * height];
        await personal.placeWindow(id, { left, top, width, height });
      }
      return shownWindows(context);
    },
    render: renderWindows,
  }),
];
