import type { Box } from "../../../contract/page/api.ts";
import type { Turn } from "../../turn.ts";
import type { Handle } from "../frame.ts";
import { itemsOf } from "../item-index.ts";
import { toScreen } from "../screen.ts";

/** Gives the controls that can be seen, with their boxes in the viewport. `wholePage` adds those beyond it. */
export async function controlBoxes(turn: Turn, wholePage: boolean): Promise<{ handle: Handle; box: Box }[]> {
  const perFrame = (await turn.answeringFrames()).map(async (frame) => {
    const items = frame.lines.flatMap(itemsOf).filter(({ kind }) => kind === "control");
    const boxes = await turn.call(
      frame,
      "visibleBoxes",
      items.map(({ id }) => id),
      wholePage && !frame.owner,
    );
    const shown = items.filter((_, index) => boxes[index]);
    const onScreen = await toScreen(
      turn,
      frame,
      boxes.filter((box) => box !== null),
    );
    return shown.map((item, index) => ({ handle: { frame, item }, box: onScreen[index] as Box }));
  });
  return (await Promise.all(perFrame)).flat();
}
