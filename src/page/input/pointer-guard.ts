// The page can change between aiming and pressing. A press that would land elsewhere is swallowed.
import type { NodeId, Press } from "../../contract/page/api.ts";
import { boxesOf, middle } from "../geometry.ts";
import { elementOf } from "../nodes.ts";
import { elementAt } from "../roots.ts";
import { nextFrame } from "../watch/schedule.ts";
import { RUNS_SCRIPTS } from "../watch/watch.ts";
import { landsOn } from "./reach.ts";

const PRESS_EVENTS = [
  "pointerdown",
  "touchstart",
  "touchend",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
/** A guard that a killed daemon left in a person's browser must not swallow their clicks for ever. */
const GUARD_LIFE_MS = 30_000;

let guard: { element: Element; stop: AbortController; outcome: Press; arrived: boolean } | undefined;

export function guardPointer(id: NodeId): void {
  releasePointer();
  const element = elementOf(id);
  const state = { element, stop: new AbortController(), outcome: "unseen" as Press, arrived: false };
  const options = { capture: true, signal: state.stop.signal };
  const expiresAt = performance.now() + GUARD_LIFE_MS;
  const isOnTarget = ({ clientX, clientY }: MouseEvent): boolean => {
    const hit = elementAt(clientX, clientY);
    return hit !== null && element.isConnected && landsOn(element, hit);
  };
  const judge = (event: Event): void => {
    if (!event.isTrusted || performance.now() > expiresAt) return;
    if (state.outcome === "unseen") state.outcome = isOnTarget(event as MouseEvent) ? "hit" : "missed";
    if (state.outcome === "hit") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  guard = state;
  if (!RUNS_SCRIPTS) return;
  for (const type of PRESS_EVENTS) addEventListener(type, judge, options);
  if (window !== top) {
    const noteArrival = (event: PointerEvent): void => {
      state.arrived = isOnTarget(event);
    };
    addEventListener("pointermove", noteArrival, options);
  }
}

/** The browser routes input to a frame by the last picture that it drew, which can be behind the page. */
export async function pointerArrived(): Promise<boolean> {
  if (!RUNS_SCRIPTS) return guard?.element.matches(":hover") ?? false;
  if (!guard?.arrived) await nextFrame();
  return guard?.arrived ?? false;
}

function isUnderFrame(element: Element): boolean {
  const [box] = RUNS_SCRIPTS && element.isConnected ? boxesOf(element) : [];
  const hit = box && elementAt(middle(box).x, middle(box).y);
  return hit instanceof HTMLIFrameElement && !landsOn(element, hit);
}

export function releasePointer(): Press {
  const outcome =
    guard?.outcome === "unseen" && isUnderFrame(guard.element) ? "in-frame" : (guard?.outcome ?? "unseen");
  guard?.stop.abort();
  guard = undefined;
  return outcome;
}
