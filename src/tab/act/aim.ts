// Waits until an element is visible, enabled, still and uncovered, and finds its point on the screen.
import { type TillerError, tillerError } from "../../base/errors.ts";
import type { NodeId, Obstacle, Point, Reach, ReachOptions } from "../../contract/page/api.ts";
import type { Frame, Handle } from "../see/frame.ts";
import { asShown, ELEMENT_PATIENCE_MS, locateNow, notFound } from "../see/locate.ts";
import type { Target } from "../see/target.ts";
import type { Turn } from "../turn.ts";
import { pressChord } from "./keyboard.ts";

/** A toast or a fading backdrop goes by itself within this; a banner never does. */
const COVER_PATIENCE_MS = 2500;

export interface Aim {
  handle: Handle;
  point: Point;
  isGuarded?: boolean;
  /** The control that the element is, or lies in. */
  control?: NodeId;
  /** What had to be done to get at it. */
  warnings: string[];
}

type Blocked = { obstacle: Obstacle; frame: Frame; handle: Handle };

/** A target is looked up again at each try: scrolling to a row can recycle it. */
export async function aim(turn: Turn, target: Target | Handle, options: ReachOptions = {}): Promise<Aim> {
  const warnings: string[] = [];
  let blocked: Blocked | undefined;
  let coveredUntil: number | undefined;

  const attempt = async (tries: number): Promise<Aim | undefined> => {
    for (let scrolls = 0; ; scrolls++) {
      if (scrolls > 0 && "by" in target) {
        await turn.look("additions");
        if (!turn.operation.inputSent) turn.linesWhenReached = turn.tab.view.lines;
      }
      const handle = "by" in target ? await locateNow(turn, target, tries > 0 && scrolls === 0) : target;
      blocked = undefined;
      if (!handle) return undefined;
      if ("by" in target && target.by === "point") return { handle, point: target.point, warnings };
      const reached = await reach(turn, handle, options);
      if ("obstacle" in reached) {
        blocked = reached;
        break;
      }
      if (!reached.scrolled || scrolls === 3) return { ...reached, handle, warnings };
      await turn.call(handle.frame, "activity");
    }
    const { obstacle, frame } = blocked;
    if (obstacle.problem !== "covered") return undefined;
    if (obstacle.transient && warnings.length === 0) {
      warnings.push(`pressed Escape to close ${turn.label(asShown(frame, obstacle.cover))}, which covered the target`);
      await pressChord(turn, "Escape");
    }
    coveredUntil ??= turn.operation.patience(COVER_PATIENCE_MS);
    if (performance.now() >= coveredUntil) throw refusal(turn, blocked);
    return undefined;
  };

  const aimed = await turn.leadUp("the target was not reached", () =>
    turn.poll(turn.operation.patience(ELEMENT_PATIENCE_MS), attempt),
  );
  if (!aimed) throw blocked ? refusal(turn, blocked) : "by" in target ? notFound(turn, target) : gone(turn, target);
  for (let frame: Frame | undefined = aimed.handle.frame; frame; frame = frame.owner?.frame) turn.touched.add(frame);
  return aimed;
}

async function reach(turn: Turn, handle: Handle, options: ReachOptions): Promise<Blocked | Exclude<Reach, Obstacle>> {
  let { frame } = handle;
  let reached = await turn.call(frame, "reach", handle.item.id, options);
  const control = "point" in reached ? reached.control : undefined;
  let scrolled = false;
  while ("point" in reached) {
    scrolled ||= reached.scrolled;
    if (!frame.owner) return { ...reached, scrolled, control };
    const { id } = frame.owner;
    frame = frame.owner.frame;
    reached = await turn.call(frame, "reachThrough", id, reached.point);
  }
  return { obstacle: reached, frame, handle };
}

function gone(turn: Turn, handle: Handle): TillerError {
  return refusal(turn, { obstacle: { problem: "gone" }, frame: handle.frame, handle });
}

function refusal(turn: Turn, { obstacle, frame, handle }: Blocked): TillerError {
  const name = turn.label(handle);
  const lookAgain = { goal: "See what is there now", command: "snapshot" };
  switch (obstacle.problem) {
    case "gone":
      return tillerError("stale", `${name} is no longer on the page.`, lookAgain);
    case "hidden":
    case "off-screen": {
      const why =
        obstacle.problem === "hidden" ? "is not visible" : "lies outside the screen, and scrolling does not reach it";
      return tillerError("hidden", `${name} ${why}.`, { goal: "Open or hover over whatever shows it first" });
    }
    case "disabled":
      return tillerError("disabled", `${name} is disabled.`, { goal: "Do what the page needs to enable it first" });
    case "moving":
      return tillerError("moving", `${name} does not stop moving.`, {
        goal: "Try again with a longer timeout, or click X,Y",
      });
    case "covered": {
      const cover = asShown(frame, obstacle.cover);
      const closer = obstacle.closer && asShown(frame, obstacle.closer);
      const remedy = closer
        ? { goal: `Close it with ${turn.label(closer)}`, command: "click", input: { target: turn.refs.show(closer) } }
        : { goal: "Find the control that closes it", command: "snapshot", input: { target: turn.refs.show(cover) } };
      return tillerError("covered", `${name} is covered by ${turn.label(cover)}.`, remedy);
    }
  }
}
