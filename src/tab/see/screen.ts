import type { Box } from "../../contract/page/api.ts";
import type { Turn } from "../turn.ts";
import type { Frame } from "./frame.ts";

/** Carries boxes in a frame out to the viewport. */
export async function toScreen(turn: Turn, frame: Frame, boxes: Box[]): Promise<Box[]> {
  if (!frame.owner) return boxes;
  const corners = boxes.flatMap(({ x, y, width, height }) =>
    [x, x + width].flatMap((across) => [y, y + height].map((down) => ({ x: across, y: down }))),
  );
  const points = await turn.call(frame.owner.frame, "project", frame.owner.id, corners);
  const outer = boxes.map((_, index) => {
    const own = points.slice(index * 4, index * 4 + 4);
    const [xs, ys] = [own.map(({ x }) => x), own.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
  });
  return toScreen(turn, frame.owner.frame, outer);
}
