import type { Box, NodeId } from "../../contract/page/api.ts";
import { boxesOf, middle, overlap, viewportBox } from "../geometry.ts";
import { landsOn } from "../input/reach.ts";
import { elementIfPresent } from "../nodes.ts";
import { elementAt } from "../roots.ts";
import { labelsOf } from "./controls.ts";

export function visibleBoxes(ids: NodeId[], wholePage: boolean): (Box | null)[] {
  return ids.map((id) => {
    const element = elementIfPresent(id);
    const box = element && [element, ...labelsOf(element)].flatMap(boxesOf).find(({ width }) => width > 2);
    if (!element || !box) return null;
    const shown = overlap(box, viewportBox());
    if (!shown) return wholePage ? { x: box.x, y: box.y, width: box.width, height: box.height } : null;
    const { x, y } = middle(shown);
    const hit = elementAt(x, y);
    return hit && landsOn(element, hit) ? shown : null;
  });
}
