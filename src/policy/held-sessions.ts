// While a person has taken a session over, its agent waits: at each call, and between the steps of one.
import { type Remedy, TillerError } from "../base/errors.ts";
import { seconds } from "../base/text.ts";
import { unlessAborted, within } from "../base/time.ts";
import type { TabSet } from "../tab/tab-set.ts";

/** Under the minute after which MCP clients give up. */
const AGENT_PATIENCE_MS = 50_000;

const handingBack = new WeakMap<TabSet, Promise<true>>();

interface Waiter {
  signal: AbortSignal;
  /** As the caller gave it, checked or not. */
  timeout: unknown;
  progress(message: string): void;
  /** For when the time is up. */
  remedy: Remedy;
}

/** Gives the function that hands the session back. */
export function holdSession(tabs: TabSet): () => void {
  let announce = (_: true): void => {};
  handingBack.set(
    tabs,
    new Promise((resolve) => {
      announce = resolve;
    }),
  );
  return () => {
    handingBack.delete(tabs);
    announce(true);
  };
}

export async function untilHandedBack(tabs: TabSet, { signal, timeout, progress, remedy }: Waiter): Promise<void> {
  const handedBack = handingBack.get(tabs);
  if (!handedBack) return;
  const patience = typeof timeout === "number" ? timeout : AGENT_PATIENCE_MS;
  progress("waiting for a person to hand this session back");
  if (await unlessAborted(signal, within(patience, handedBack))) return;
  const message = `A person has taken over this session in the live view, and did not hand it back in ${seconds(patience)}, so this was not done.`;
  throw new TillerError({ code: "timeout", message, remedy });
}
