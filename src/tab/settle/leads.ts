// The things that may yet add to an action's outcome, and how long each is worth waiting for.
import { seconds } from "../../base/text.ts";
import type { PendingTimer, Scheduled, Work } from "../../contract/page/work.ts";
import type { Turn } from "../turn.ts";
import type { Activity } from "./activity.ts";
import type { Site } from "./call-sites.ts";
import { type Acted, MANY_LINES, type Progress } from "./progress.ts";
import { type Exchange, FLOW_GAP_MS } from "./streams.ts";

/** The longest timer that is waited for at each stage. A longer one that comes with an outcome only takes it away. */
const HORIZON_MS: Record<Progress["stage"], number> = { blank: 3000, promised: 2000, untouched: 1000, shown: 350 };
/** A loop may be endless, so it is followed for only this long. A page that draws on a canvas stays blank for good. */
const LOOP_CAP_MS: Record<Progress["stage"], number> = { blank: 1000, promised: 3000, untouched: 2000, shown: 2000 };
/** An interval that changes nothing for this many runs only keeps watch, as a dialog's focus trap does. */
const SILENT_RUNS = 3;
/** Work whose end nothing reports gets this long to have a first effect. */
const UNSEEN_MS = 400;
/** A message to another frame and its answer get this long. */
const BETWEEN_FRAMES_MS = 50;
const FRAME_MS = 16;
const RECHECK_MS = 50;
/** A page that asks a socket for its content gets it in parts, with pauses of up to this long between them. */
const CONTENT_GAP_MS = 700;
/** A longer timer is housekeeping, and is not named. After an edit that took, only a slow debounce is. */
const NAMED_MS = 15_000;
const NAMED_AFTER_EDIT_MS = 2500;

export interface Lead {
  /** When it has either had its effect or is given up. */
  until: number;
  isAwaited: boolean;
  /** How far into the action a wait for it may begin. */
  cap?: number;
  /** Set for one run of one timer. */
  id?: string;
  site?: Site;
  /** What the answer calls it if it is left unfinished. */
  name?: string;
}

/** What a look and the page's own account have just shown. */
export interface Situation extends Progress {
  works: Work[];
  hasEffect: boolean;
}

/** What the waiting has shown so far. */
interface History {
  began: number;
  /** When a look last found the page changed, after the first. */
  changedAt?: number;
  /** For how long the page has neither changed nor made a request. */
  silence: number;
}

interface Facts extends Situation, History {
  acted: Acted;
  activity: Activity;
  /** When the action began. */
  since: number;
}

export function leadsOf({ tab, startedAt }: Turn, acted: Acted, known: Situation & History): Lead[] {
  const facts = { ...known, acted, activity: tab.activity, since: startedAt };
  const { works, stage, hasEffect, began } = facts;
  return [
    ...works.flatMap((work) => [
      ...(work.scheduled?.timers ?? []).map((timer) => timerLead(timer, work, facts)),
      ...(work.scheduled ? handoffLeads(work.scheduled, facts) : [blindLead(work, facts)]),
      chainLead(work, facts),
      { until: began + UNSEEN_MS, isAwaited: work.hasActivated && !hasEffect },
    ]),
    ...exchangesOf(facts).map((exchange) => streamLead(exchange, facts)),
    opaqueLead(facts),
    { until: began + BETWEEN_FRAMES_MS, isAwaited: works.length > 1 && !hasEffect },
    { until: began + UNSEEN_MS, isAwaited: stage === "blank" },
  ];
}

const isIncomplete = ({ stage }: Facts): boolean => stage === "blank" || stage === "promised";

const expectsMore = (facts: Facts): boolean => !facts.hasEffect || facts.isTargetDisabled || isIncomplete(facts);

const isKnownIdle = (site: Site, facts: Facts): boolean => !isIncomplete(facts) && facts.activity.sites.isIdle(site);

function timerLead(timer: PendingTimer, { hasTyped, hasOrnament }: Work, facts: Facts): Lead {
  const { id, site, delay, dueIn, round, isInterval, hasRun } = timer;
  const { stage, hasEffect, isNewPage, silence } = facts;
  // What typing sets may be a debounce, whatever has shown so far, and one may change nothing until its tenth time.
  const mayDebounce = hasTyped && !hasRun;
  const horizon = Math.max(HORIZON_MS[stage], mayDebounce ? HORIZON_MS.untouched : 0);
  const isTicker = isNewPage && stage !== "blank" && (round > 0 || (isInterval && stage === "shown"));
  const isSilentLoop = hasRun
    ? silence > Math.min(Math.max(delay, FRAME_MS) * SILENT_RUNS, HORIZON_MS.shown)
    : round > 1 && silence > horizon;
  const isSpent = isSilentLoop && hasEffect && !isIncomplete(facts);
  const isAwaited = delay <= horizon && !isTicker && !isSpent && (mayDebounce || !isKnownIdle(site, facts));

  const followsEdit = stage === "untouched" && facts.acted.target !== undefined;
  const namedUpTo = expectsMore(facts) ? NAMED_MS : followsEdit ? NAMED_AFTER_EDIT_MS : 0;
  // A library sets a deadline for each animation, in case its end is never reported.
  const isDeadline = hasOrnament && !timer.isByInput;
  const isNamed = isAwaited || (delay > horizon && delay <= namedUpTo && !isTicker && !isDeadline);
  const name =
    round > 0 ? "a repeating timer" : `a timer, due in ${seconds(Math.max(Math.round(dueIn / 1000), 1) * 1000)}`;
  return {
    until: performance.now() + Math.max(dueIn, 0) + 1,
    isAwaited,
    cap: round > 0 ? LOOP_CAP_MS[stage] : undefined,
    id: `${id} ${site} ${round}`,
    site,
    name: isNamed ? name : undefined,
  };
}

function handoffLeads({ handoffs, calls }: Scheduled, facts: Facts): Lead[] {
  const { stage, hasEffect, began, activity } = facts;
  const { task = Infinity, job = Infinity } = handoffs;
  const jobPatience = hasEffect && stage === "untouched" ? UNSEEN_MS : HORIZON_MS[stage];
  const awaitsJob = stage !== "shown" && !(hasEffect && isKnownIdle("job", facts));
  // The browser has yet to report such a request, or reads it from memory and never will.
  const isUnreported = calls.some(({ at, by }) => by !== "page" && at > activity.requests.latestWallTime + FRAME_MS);
  return [
    { until: performance.now() - task + UNSEEN_MS, isAwaited: !hasEffect },
    // A deferred render may still be in the queue when the field already shows its text.
    { until: performance.now() - task + RECHECK_MS, isAwaited: stage !== "shown", cap: UNSEEN_MS },
    { until: performance.now() - job + jobPatience, isAwaited: awaitsJob, site: "job" },
    { until: began + UNSEEN_MS, isAwaited: isUnreported && stage !== "shown" },
  ];
}

/** Without the timer script, nothing tells when a timer or a worker will be done. */
function blindLead({ hasTimer }: Work, { stage, hasEffect, acted, began }: Facts): Lead {
  const isAwaited = hasTimer ? stage !== "shown" : !hasEffect && !acted.expectsNoEffect;
  return { until: began + UNSEEN_MS, isAwaited };
}

function chainLead({ isDrawing, isSlicing }: Work, facts: Facts): Lead {
  const until = performance.now() + FRAME_MS;
  // Tasks that come with frames are most likely queued by them, and may go on as long.
  if (!isDrawing) return { until, isAwaited: isSlicing };
  return { until, isAwaited: !isKnownIdle("drawing", facts), cap: HORIZON_MS[facts.stage], site: "drawing" };
}

function opaqueLead(facts: Facts): Lead {
  const isAwaited = expectsMore(facts) && facts.activity.requests.hasOpaqueSince(facts.since);
  return { until: performance.now() + RECHECK_MS, isAwaited, cap: HORIZON_MS[facts.stage] };
}

function exchangesOf({ works, activity, since }: Facts): Exchange[] {
  const ages = works.flatMap(({ scheduled }) => scheduled?.handoffs.socket ?? []);
  const mayHaveSent = ages.length > 0 || works.some(({ scheduled }) => !scheduled);
  const exchanges = activity.streams.exchanges(since, mayHaveSent);
  if (ages.length === 0 || exchanges.some(({ hasSent }) => hasSent)) return exchanges;
  // Not every browser reports what is sent.
  return [...exchanges, { askedAt: performance.now() - Math.min(...ages), hasSent: true }];
}

function streamLead({ askedAt, hasSent, flowingSince = Infinity, reply: reported }: Exchange, facts: Facts): Lead {
  // If messages were coming already, those that follow need be no reply.
  const isFeed = flowingSince < facts.since;
  const { stage, hasEffect, isNewPage, changedAt = -Infinity } = facts;
  // Where the browser reports no messages, a change of the page is the only sign of one.
  const reply = reported ?? (changedAt > askedAt ? { first: changedAt, last: changedAt } : undefined);
  const name = "a stream of messages";
  if (isIncomplete(facts)) return { until: (reply?.last ?? askedAt) + HORIZON_MS[stage], isAwaited: true, name };
  if (!reply || !hasEffect) {
    const isAwaited = !hasEffect || !isKnownIdle("stream", facts);
    return { until: askedAt + HORIZON_MS[isNewPage ? "untouched" : stage], isAwaited, site: "stream" };
  }
  if (!isNewPage) return { until: reply.last + FLOW_GAP_MS, isAwaited: !isFeed, name: isFeed ? undefined : name };
  if (hasSent && facts.added.length <= MANY_LINES) {
    // Messages that never pause are a feed, and no part of loading.
    const isAwaited = reply.last - flowingSince < CONTENT_GAP_MS;
    return { until: reply.last + CONTENT_GAP_MS, isAwaited, cap: LOOP_CAP_MS.shown };
  }
  // A socket that only greets a new page, as a development server's does, has nothing more to say.
  return { until: reply.first + FLOW_GAP_MS, isAwaited: hasSent || changedAt > askedAt };
}
