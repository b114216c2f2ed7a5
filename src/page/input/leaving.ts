// Sees what a page does to a field's value as the field loses the focus.
import type { NodeId, ValueChange } from "../../contract/page/api.ts";
import { elementIfPresent } from "../nodes.ts";
import { focusedElement } from "../roots.ts";
import { RUNS_SCRIPTS } from "../watch/watch.ts";

let watching: AbortController | undefined;

export function changeOnLeaving(id: NodeId): Promise<ValueChange | null> {
  const field = elementIfPresent(id) as HTMLInputElement | undefined;
  watching?.abort();
  if (!field || !RUNS_SCRIPTS) return Promise.resolve(null);
  const stop = new AbortController();
  const { signal } = stop;
  const root = field.getRootNode();
  let before: string | undefined;
  const noteValue = ({ type, target }: Event): void => {
    // A mask may announce a change after each key.
    if (target === field && (type === "blur" || focusedElement() !== field)) before ??= field.value;
  };
  watching = stop;
  for (const type of ["change", "blur"]) root.addEventListener(type, noteValue, { capture: true, signal });
  // It ends with the last of these events, since the click that took the focus may go on to send and empty the field.
  root.addEventListener("focusout", ({ target }) => target === field && stop.abort(), { signal });
  return new Promise((resolve) => {
    const answer = (): void =>
      resolve(before === undefined || before === field.value ? null : { before, after: field.value });
    signal.addEventListener("abort", answer);
  });
}
