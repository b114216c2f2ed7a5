// Sets a checkbox, switch or radio button, and sees that it took.
import { tillerError } from "../../base/errors.ts";
import { locate, locateAgain } from "../see/locate.ts";
import type { Target } from "../see/target.ts";
import type { Outcome } from "../settle/observe.ts";
import type { Turn } from "../turn.ts";
import { click } from "./pointer.ts";

const TOGGLE_PATIENCE_MS = 1500;

export async function setChecked(turn: Turn, target: Target, wanted: boolean): Promise<Outcome> {
  const handle = await locate(turn, target);
  const word = wanted ? "checked" : "unchecked";
  const state = await turn.call(handle.frame, "checkedState", handle.item.id);
  const clickIt = { command: "click", input: { target: turn.refs.show(handle) } };
  if (!state)
    throw tillerError("wrong-element", `${turn.label(handle)} cannot be checked.`, { goal: "Click it", ...clickIt });
  if (state.checked === wanted) return { notes: [`already ${word}`], sure: true };
  if (state.radio && !wanted) {
    throw tillerError("wrong-element", `${turn.label(handle)} is a radio button, which cannot be unchecked.`, {
      goal: "Check another one in its group",
    });
  }

  /** Undefined once it has gone, as a task does from a list of open ones. */
  const checkedNow = async (): Promise<boolean | "mixed" | undefined> => {
    const isThere = await turn.call(handle.frame, "describe", handle.item.id);
    const now = isThere ? handle : await locateAgain(turn, target);
    if (
      !now ||
      now.item.name !== handle.item.name ||
      (isThere && isThere.role === handle.item.role && isThere.name !== handle.item.name)
    )
      return undefined;
    return (await turn.call(now.frame, "checkedState", now.item.id))?.checked;
  };
  const { warnings } = await click(turn, target);
  // From the mixed state, the first click may go either way.
  if (state.checked === "mixed" && (await checkedNow()) === !wanted) await click(turn, target);
  const hasTaken = async (): Promise<true | undefined> =>
    [wanted, undefined].includes((await checkedNow()) as boolean) || undefined;
  if (await turn.poll(turn.operation.patience(TOGGLE_PATIENCE_MS), hasTaken))
    return { warnings, target: handle, sure: true };
  throw tillerError("no-effect", `${turn.label(handle)} was clicked, but the page did not let it be ${word}.`, {
    goal: "See whether the page says why",
    command: "snapshot",
  });
}
