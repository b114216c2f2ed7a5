// Waits for what an action started: navigation, requests, animations and changes to the DOM.
import type { PageActivity } from "../../contract/page/api.ts";
import type { Work } from "../../contract/page/work.ts";
import type { Frame } from "../see/frame.ts";
import type { Turn } from "../turn.ts";

const NETWORK_CAP_MS = 3000;
const MOTION_CAP_MS = 1000;
/** A request that takes longer than this is worth asking the page about: it may be the page's own polling. */
const TRACE_AFTER_MS = 30;

export interface Settled {
  /** What had not finished at the cap. */
  unfinished: string[];
  /** False while the page takes no calls: it is between two documents, or stuck in a script. */
  answers: boolean;
  /** What the action has set going in the main frame, and in those that had input. */
  works?: Work[];
}

/** `caps` of false waits until the deadline, for a caller who asked to wait. */
export async function settle(turn: Turn, since: number, caps = true): Promise<Settled> {
  const { tab, operation } = turn;
  const capAt = (milliseconds: number): number => (caps ? operation.soon(milliseconds) : operation.deadline);
  const unfinished = (): string[] => tab.activity.unfinished(since, tab.url);
  const awaitsDocument = (): boolean => tab.activity.awaitsDocument(since) && performance.now() < operation.deadline;
  let networkCap = capAt(NETWORK_CAP_MS);
  let motionCap = capAt(MOTION_CAP_MS);
  let tracedStarts: number | undefined;

  for (;;) {
    if (awaitsDocument()) {
      // A page that streams for ever is shown as far as it has come.
      await turn.until(operation.deadline, () => !tab.activity.isLeaving);
      await turn.until(operation.patience(NETWORK_CAP_MS * 2), () => !awaitsDocument());
      if (tab.activity.awaitsDocument(since) && (!tab.activity.isLeaving || !awaitsDocument())) {
        tab.view.freshness.noteGrowth();
        return { unfinished: unfinished(), answers: !tab.activity.isLeaving };
      }
      networkCap = capAt(NETWORK_CAP_MS);
      continue;
    }
    if (tab.activity.isLeaving) return { unfinished: unfinished(), answers: false };
    if (unfinished().length > 0) {
      const isOver = (): boolean => unfinished().length === 0 || awaitsDocument();
      await turn.until(networkCap, () => isOver() || tab.activity.starts !== tracedStarts);
      await turn.until(Math.min(performance.now() + TRACE_AFTER_MS, networkCap), isOver);
      if (awaitsDocument()) continue;
      motionCap = Math.min(capAt(MOTION_CAP_MS), networkCap);
    }

    const wasWaiting = unfinished().length > 0;
    tracedStarts = tab.activity.starts;
    const activities = await turn.waitTill(operation.deadline + 500, activityOfFrames(turn, since));
    if (!activities)
      return {
        unfinished: tab.activity.isLeaving ? unfinished() : ["a script, which keeps the page from answering"],
        answers: false,
      };
    if (activities.includes(undefined) || awaitsDocument()) continue;
    if (activities.some((activity) => activity?.grown)) tab.view.freshness.noteGrowth();
    const works = activities.flatMap((activity) => activity?.work ?? []);
    const told = works.flatMap(({ scheduled }) => scheduled ?? []);
    tab.activity.requests.trace(since, {
      calls: told.flatMap(({ calls }) => calls),
      read: told.flatMap(({ read }) => read),
    });

    const now = performance.now();
    const busy = activities.some((activity) => activity?.busy);
    const moving = activities.some((activity) => activity?.moving);
    const isWorking = busy || wasWaiting || unfinished().length > 0 || tab.activity.starts !== tracedStarts;
    if (isWorking ? now < networkCap : moving && now < motionCap) continue;
    const signs = busy ? ["something that the page marks as busy"] : moving ? ["changes to the page"] : [];
    return { unfinished: [...unfinished(), ...signs], answers: true, works };
  }
}

/** The frames that settling watches. */
export function watchedFrames({ touched }: Turn, main: Frame): Set<Frame> {
  return new Set([main, ...[...touched].filter(({ document }) => !document.gone)]);
}

async function activityOfFrames(turn: Turn, since: number): Promise<(PageActivity | undefined)[]> {
  return Promise.all([...watchedFrames(turn, await turn.mainFrame())].map((frame) => turn.activity(frame, since)));
}
