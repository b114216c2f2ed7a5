import type { Direction, NodeId, ScrollPosition } from "../../contract/page/api.ts";
import type { Frame } from "../see/frame.ts";
import { asShown, locate } from "../see/locate.ts";
import type { Target } from "../see/target.ts";
import type { Outcome } from "../settle/observe.ts";
import { settle } from "../settle/settle.ts";
import type { Turn } from "../turn.ts";

/** At its end, a feed gets this long to start loading more. */
const FEED_WAIT_MS = 600;
const TIME_TO_ANSWER_MS = 700;

interface Scroller {
  frame: Frame;
  /** Null for the frame's page itself. */
  id: NodeId | null;
  name: string;
}

async function scrollerFor(turn: Turn, target: Target | undefined, direction: Direction): Promise<Scroller> {
  const handle = target && (await locate(turn, target));
  const inner = handle?.frame.children.get(handle.item.id);
  const frame = inner ?? handle?.frame ?? (await turn.mainFrame());
  const item = await turn.call(frame, "scroller", handle && !inner ? handle.item.id : null, direction);
  turn.touched.add(frame);
  // A page that is off screen draws no frames, and so would never hear that it was scrolled.
  if (item) await turn.call(frame, "bringIntoView", item.id);
  return {
    frame,
    id: item?.id ?? null,
    name: item ? turn.label(asShown(frame, item)) : frame.owner ? "frame" : "page",
  };
}

function move(turn: Turn, { frame, id }: Scroller, direction: Direction, amount?: number): Promise<void> {
  return turn.send(() => frame.document.call("scroll", id, direction, amount));
}

const positionOf = (turn: Turn, { frame, id }: Scroller): Promise<ScrollPosition> =>
  turn.call(frame, "scrollPosition", id);

export async function scroll(
  turn: Turn,
  direction: Direction,
  target: Target | undefined,
  amount?: number,
): Promise<Outcome> {
  const scroller = await scrollerFor(turn, target, direction);
  const before = await positionOf(turn, scroller);
  await move(turn, scroller, direction, amount);
  // A feed grows when it is scrolled, and the position is told after that.
  await settle(turn, turn.startedAt);
  const after = await positionOf(turn, scroller);
  const sideways = direction === "left" || direction === "right";
  const [was, at, max] = sideways ? [before.x, after.x, after.maxX] : [before.y, after.y, after.maxY];
  if (max <= 1)
    return {
      sure: true,
      warnings: [`${scroller.name} does not scroll ${sideways ? "sideways" : "up or down"}: it is at its end`],
    };
  const edge = Math.abs(at) >= max - 1 ? "the end" : at === 0 ? (sideways ? "the start" : "the top") : undefined;
  const note = `${scroller.name} at ${at} of ${max}${edge ? `, ${at === was ? "already at " : ""}${edge}` : ""}`;
  return { sure: true, notes: [note], shows: at === was ? undefined : "screen" };
}

/** Goes down from here and then up from here, a screen at a time, until `isFound` or the time is up. */
export async function hunt(
  turn: Turn,
  target: Target | undefined,
  isFound: () => boolean,
): Promise<"found" | "reached-end" | "gave-up"> {
  if (isFound()) return "found";
  const scroller = await scrollerFor(turn, target, "down");
  const start = (await positionOf(turn, scroller)).y;
  const lookAgain = async (): Promise<boolean> => {
    await settle(turn, turn.startedAt);
    await turn.look("changes");
    return isFound();
  };
  // A feed grows at its end, and a chat at its top.
  for (const direction of ["down", "up"] as const) {
    for (let before = await positionOf(turn, scroller); ; ) {
      if (performance.now() >= turn.operation.deadline - TIME_TO_ANSWER_MS) return "gave-up";
      await move(turn, scroller, direction);
      if (await lookAgain()) return "found";
      const { y, maxY } = before;
      const hasMoved = async (): Promise<ScrollPosition | undefined> => {
        const now = await positionOf(turn, scroller);
        return now.y !== y || now.maxY > maxY ? now : undefined;
      };
      const after = await turn.poll(turn.operation.soon(FEED_WAIT_MS), hasMoved);
      if (!after) break;
      before = after;
    }
    if (await lookAgain()) return "found";
    const { y } = await positionOf(turn, scroller);
    if (direction === "down" && y > start) await move(turn, scroller, "up", y - start);
  }
  return "reached-end";
}
