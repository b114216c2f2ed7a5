import { Emitter } from "../../base/emitter.ts";
import { tillerError } from "../../base/errors.ts";
import type { Point, Press, ReachOptions } from "../../contract/page/api.ts";
import type { Modifier, MouseButton, MouseInput } from "../../drivers/driver.ts";
import type { Handle } from "../see/frame.ts";
import type { Target } from "../see/target.ts";
import type { Tab } from "../tab.ts";
import { type Turn, unlessGone } from "../turn.ts";
import { type Aim, aim } from "./aim.ts";

const MAX_PRESSES = 3;
const ARRIVAL_PATIENCE_MS = 1500;

export interface ClickOptions extends ReachOptions {
  button?: MouseButton;
  modifiers?: Modifier[];
  count?: number;
}

/** For those who draw the pointer, which no picture of a page shows. */
export const pointers = new Emitter<{ moved: { tab: Tab; point: Point; isPress: boolean } }>();

export function trackPointer(tab: Tab, inputs: MouseInput[]): void {
  for (const { type, point } of inputs) {
    tab.pointer = point;
    pointers.emit("moved", { tab, point, isPress: type === "down" });
  }
}

export function sendMouse(turn: Turn, inputs: MouseInput[]): Promise<void> {
  trackPointer(turn.tab, inputs);
  return turn.send(() => turn.page.mouse(inputs));
}

export async function click(turn: Turn, target: Target | Handle, options: ClickOptions = {}): Promise<Aim> {
  const { button = "left", modifiers, count = 1, offset } = options;
  const warnings: string[] = [];
  for (let presses = 1; ; presses++) {
    const aimed = await aim(turn, target, { offset, guards: true });
    const { handle, point } = aimed;
    const clicks = Array.from({ length: count }, (_, index): MouseInput[] => [
      { type: "down", point, button, modifiers, clickCount: index + 1 },
      { type: "up", point, button, modifiers, clickCount: index + 1 },
    ]);
    const press = async (): Promise<boolean> => {
      if (!(await turn.leadUp("nothing was clicked", () => arrive(turn, aimed)))) return false;
      const tap = turn.page.tap?.bind(turn.page);
      if (tap && turn.page.hasTouch && button === "left" && count === 1 && !modifiers?.length) {
        trackPointer(turn.tab, clicks.flat());
        await turn.send(() => tap(point));
        return true;
      }
      // A lone move waits for the next frame; sent with the press, it does not.
      await sendMouse(turn, [{ type: "move", point, modifiers }, ...clicks.flat()]);
      return true;
    };
    const release = async (): Promise<Press> => (await turn.afterInput(handle.frame)).press;
    const hasLanded = await guarded(turn, aimed, press, release);
    warnings.push(...aimed.warnings);
    if (hasLanded) return { ...aimed, warnings };
    if (presses < MAX_PRESSES) continue;
    const message = `Something else gets under the pointer each time that it comes to ${turn.label(handle)}, so nothing was clicked.`;
    throw tillerError("covered", message, {
      goal: "See what appears",
      command: "hover",
      input: { target: turn.refs.show(handle) },
    });
  }
}

/** Whether `press` went through and landed on the element. A press anywhere else is swallowed. */
export async function guarded(
  turn: Turn,
  { handle: { frame, item }, isGuarded, warnings }: Aim,
  press: () => Promise<boolean>,
  release = (): Promise<Press> => frame.document.call("releasePointer"),
): Promise<boolean> {
  if (!isGuarded) await turn.call(frame, "guardPointer", item.id);
  const wasSent = await press().catch((error: unknown) => {
    frame.document.call("releasePointer").catch(() => {});
    throw error;
  });
  // A press that starts a navigation has landed, and the old page may not answer again.
  const outcome = await turn.waitTill(turn.operation.deadline + 500, unlessGone(release()));
  if (!outcome && wasSent && !frame.document.gone && !turn.tab.activity.isLeaving)
    warnings.push("the page did not say in time whether the press landed, so look before going on");
  if (outcome !== "in-frame" || !wasSent) return outcome !== "missed" && wasSent;
  throw tillerError(
    "covered",
    `A frame came over ${turn.label({ frame, item })} just as it was pressed, and got the press.`,
    { goal: "See what is there now", command: "snapshot" },
  );
}

/** In a frame, the pointer is known to be on the element before anything is pressed. */
export async function arrive(turn: Turn, { handle: { frame }, point }: Aim): Promise<boolean> {
  if (!frame.owner) return true;
  const giveUpAt = turn.operation.soon(ARRIVAL_PATIENCE_MS);
  do {
    await sendMouse(turn, [{ type: "move", point }]);
    if (await turn.call(frame, "pointerArrived")) return true;
  } while (performance.now() < giveUpAt);
  return false;
}

export async function hover(turn: Turn, target: Target, offset?: Point): Promise<Aim> {
  const aimed = await aim(turn, target, { allowDisabled: true, offset });
  if (!aimed.handle.frame.owner) await sendMouse(turn, [{ type: "move", point: aimed.point }]);
  else if (!(await guarded(turn, aimed, () => arrive(turn, aimed)))) {
    aimed.warnings.push("the frame did not see the pointer arrive");
  }
  return aimed;
}
