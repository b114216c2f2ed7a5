import * as z from "zod";
import { usageError } from "../base/errors.ts";
import type { Box, NodeId, Property } from "../contract/page/api.ts";
import type { Frame } from "../tab/see/frame.ts";
import { allMatches, locate } from "../tab/see/locate.ts";
import { toScreen } from "../tab/see/screen.ts";
import type { Turn } from "../tab/turn.ts";
import { pageCommand, toRead } from "./define.ts";
import { flag, Target } from "./inputs.ts";

export const get = pageCommand({
  name: "get",
  summary: "Read one thing about an element, as JSON.",
  input: z.strictObject({
    what: z.enum(["text", "value", "html", "name", "attr", "box", "count", "state"]),
    target: Target,
    attr: z.string().min(1).optional().describe("The attribute's name, for attr."),
    all: flag("Give an array with one value for each match, hidden ones included."),
  }),
  positionals: ["what", "target", "attr"],
  examples: ["get value @e2", "get attr 'nav a' href --all", "get count 'tbody tr'"],
  readOnly: true,
  printsValue: true,
  givesPageValue: true,
  needs: toRead,
  async run({ what, target, attr, all }, { turn }): Promise<unknown> {
    if ((what === "attr") !== (attr !== undefined)) {
      throw usageError(attr ? `get ${what} takes nothing after the target.` : "get attr needs the attribute's name.", {
        goal: "For example: tiller get attr @e5 href",
      });
    }
    if (what !== "count" && !all) {
      const { frame, item } = await locate(turn, target);
      return (await valuesOf(turn, frame, [item.id], what, attr))[0];
    }
    const matches = await allMatches(turn, target);
    if (what === "count") return matches.reduce((sum, { ids }) => sum + ids.length, 0);
    return (await Promise.all(matches.map(({ frame, ids }) => valuesOf(turn, frame, ids, what, attr)))).flat();
  },
  render: (value) => JSON.stringify(value),
});

async function valuesOf(
  turn: Turn,
  frame: Frame,
  ids: NodeId[],
  what: Property,
  attribute?: string,
): Promise<unknown[]> {
  const values = await turn.call(frame, "property", ids, what, attribute);
  if (what !== "box") return values;
  const boxes = await toScreen(turn, frame, values as Box[]);
  return boxes.map((box) =>
    Object.fromEntries(Object.entries(box).map(([side, size]) => [side, Math.round(size * 10) / 10])),
  );
}
