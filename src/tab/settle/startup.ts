// A page that a server has drawn looks ready before its scripts have run, and input that comes then is lost.
import type { NetworkRequest } from "../../drivers/capture.ts";
import type { Turn } from "../turn.ts";
import type { Situation } from "./leads.ts";
import type { Acted } from "./progress.ts";

/** A script that has taken longer than this has hung, and the page has gone on without it. */
const HUNG_MS = 20_000;
/** One action waits this long for scripts, and none waits for a script that is older than the second figure. */
const CAP_MS = 3000;
const AWAITED_MS = 8000;

/** The scripts whose absence may explain why an action has done nothing, or only what the browser does by itself. */
export function missingScripts({ tab, startedAt }: Turn, acted: Acted, situation: Situation): NetworkRequest[] {
  const { stage, hasEffect } = situation;
  if (stage !== "untouched" || (hasEffect && !acted.target)) return [];
  const origin = URL.parse(tab.url)?.origin;
  return tab.activity.requests
    .scriptsLoadingAt(startedAt)
    .filter((script) => startedAt - script.startedAt < HUNG_MS)
    .filter(({ url }) => !hasEffect || URL.parse(url)?.origin === origin);
}

export async function awaitScripts(turn: Turn, scripts: NetworkRequest[]): Promise<void> {
  const isOver = ({ startedAt, endedAt }: NetworkRequest): boolean =>
    endedAt !== undefined || performance.now() - startedAt > AWAITED_MS;
  await turn.until(turn.operation.soon(CAP_MS), () => scripts.every(isOver));
}

/** What the page had not yet finished when the input came, if that may be why nothing came of it. */
export function startupCause({ tab }: Turn, acted: Acted, situation: Situation): string | undefined {
  if (situation.hasEffect || acted.expectsNoEffect) return undefined;
  if (tab.activity.awaitsDocument(0)) return "the rest of its document";
  return situation.works.some(({ scheduled }) => scheduled?.startsIn !== undefined) ? "a timer" : undefined;
}

export const startupWarning = (cause: string): string =>
  `the page was still starting (waiting for ${cause}), so it may have missed this input`;
