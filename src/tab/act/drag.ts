import { tillerError } from "../../base/errors.ts";
import type { Point } from "../../contract/page/api.ts";
import type { MouseInput } from "../../drivers/driver.ts";
import type { Target } from "../see/target.ts";
import type { Turn } from "../turn.ts";
import { type Aim, aim } from "./aim.ts";
import { arrive, guarded, sendMouse } from "./pointer.ts";

const STEPS = 6;
/** Drag libraries wait for the pointer to travel a little before they start. */
const LIFT_PIXELS = 12;

interface End {
  target: Target;
  offset?: Point;
}

type Destination = End | { by: Point };

const press = (type: "down" | "up", point: Point): MouseInput => ({ type, point, button: "left", clickCount: 1 });
const aimAtEnd = (turn: Turn, { target, offset }: End): Promise<Aim> =>
  aim(turn, target, { allowDisabled: true, offset });

export async function drag(turn: Turn, from: End, to: Destination): Promise<Aim> {
  // Both ends must be there before the button goes down.
  const goal = "target" in to ? (await aimAtEnd(turn, to)).point : to.by;
  const linesAtGoal = turn.linesWhenReached;
  const start = await aim(turn, from.target, { offset: from.offset });
  const way = "by" in to ? goal : { x: goal.x - start.point.x, y: goal.y - start.point.y };
  // After a scroll back to the start, the end is no longer where it was seen.
  const lift = "by" in to || turn.linesWhenReached === linesAtGoal ? liftAlong(way) : { x: 0, y: LIFT_PIXELS };
  let end: Point;
  try {
    end = await turn.leadUp("nothing was dropped", async () => {
      await pickUp(turn, start);
      return carry(turn, start.point, lift, to);
    });
  } catch (error) {
    // A button left down would turn every later move into a drag.
    turn.tab.driver.mouse([{ type: "move", point: start.point }, press("up", start.point)]).catch(() => {});
    throw error;
  }
  await sendMouse(turn, [press("up", end)]);
  return start;
}

async function pickUp(turn: Turn, start: Aim): Promise<void> {
  const { handle, point } = start;
  const isHeld = await guarded(turn, start, async () => {
    if (!(await arrive(turn, start))) return false;
    await sendMouse(turn, [{ type: "move", point }, press("down", point)]);
    return true;
  });
  if (isHeld) return;
  const message = `Something else got under the pointer at ${turn.label(handle)}, so nothing was dragged.`;
  throw tillerError("covered", message, { goal: "See what is there now", command: "snapshot" });
}

function liftAlong({ x, y }: Point): Point {
  const share = Math.min(LIFT_PIXELS / Math.hypot(x, y), 1);
  return { x: x * share, y: y * share };
}

async function carry(turn: Turn, start: Point, lift: Point, to: Destination): Promise<Point> {
  const moveTo = (point: Point): Promise<void> => sendMouse(turn, [{ type: "move", point }]);
  const lifted = { x: start.x + lift.x, y: start.y + lift.y };
  await moveTo(lifted);
  // Only now, since scrolling to a far end would have taken the start away.
  const end = "by" in to ? { x: start.x + to.by.x, y: start.y + to.by.y } : await dropPoint(turn, to);
  for (let step = 1; step <= STEPS; step++) {
    const share = step / STEPS;
    await moveTo({ x: lifted.x + (end.x - lifted.x) * share, y: lifted.y + (end.y - lifted.y) * share });
  }
  // The first move onto a drop zone only enters it.
  await moveTo(end);
  return end;
}

/** It was uncovered before the drag. What lies over it now is the thing in hand, or a shield put up for the drag. */
async function dropPoint(turn: Turn, { target, offset }: End): Promise<Point> {
  if (target.by === "point") return target.point;
  return (await aim(turn, target, { allowDisabled: true, allowCovered: true, offset })).point;
}
