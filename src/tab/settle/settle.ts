// Waits for what an action started: navigation, requests, animations and changes to the DOM.
import type { PageActivity } from "../../contract/page/api.ts";
import type { Turn } from "../turn.ts";

const NETWORK_CAP_MS = 3000;
const MOTION_CAP_MS = 1000;

export interface Settled {
  /** What had not finished at the cap. */
  unfinished: string[];
  /** False while the page takes no calls: it is between two documents, or stuck in a script. */
  answers: boolean;
  /** Something may yet come of a timer that the page has set. */
  hasTimer?: boolean;
}

/** `caps` of false waits until the deadline, for a caller who asked to wait. */
export async function settle(turn: Turn, since: number, caps = true): Promise<Settled> {
  const { tab, operation } = turn;
  const capAt = (milliseconds: number): number => (caps ? operation.soon(milliseconds) : operation.deadline);
  const unfinished = (): string[] => tab.activity.unfinished(since, tab.url);
  const awaitsDocument = (): boolean => tab.activity.awaitsDocument(since) && performance.now() < operation.deadline;
  let networkCap = capAt(NETWORK_CAP_MS);
  let motionCap = capAt(MOTION_CAP_MS);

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
      await turn.until(networkCap, () => unfinished().length === 0 || awaitsDocument());
      if (awaitsDocument()) continue;
      motionCap = Math.min(capAt(MOTION_CAP_MS), networkCap);
    }

    const startsBefore = tab.activity.starts;
    const activities = await turn.waitTill(operation.deadline + 500, activityOfFrames(turn));
    if (!activities)
      return {
        unfinished: tab.activity.isLeaving ? unfinished() : ["a script, which keeps the page from answering"],
        answers: false,
      };
    if (activities.includes(undefined) || awaitsDocument()) continue;
    if (activities.some((activity) => activity?.grown)) tab.view.freshness.noteGrowth();

    const now = performance.now();
    const busy = activities.some((activity) => activity?.busy);
    const moving = activities.some((activity) => activity?.moving);
    const isWorking = busy || unfinished().length > 0 || tab.activity.starts !== startsBefore;
    if (isWorking ? now < networkCap : moving && now < motionCap) continue;
    const signs = busy ? ["something that the page marks as busy"] : moving ? ["changes to the page"] : [];
    return {
      unfinished: [...unfinished(), ...signs],
      answers: true,
      hasTimer: activities.some((activity) => activity?.hasTimer),
    };
  }
}

async function activityOfFrames(turn: Turn): Promise<(PageActivity | undefined)[]> {
  const frames = new Set([await turn.mainFrame(), ...[...turn.touched].filter(({ document }) => !document.gone)]);
  return Promise.all([...frames].map((frame) => turn.activity(frame)));
}
