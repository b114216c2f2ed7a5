// Knows when the present action began in this document, and what it has set going since.
import type { ActionTime, Scheduled, Work } from "../../contract/page/work.ts";
import { awaitedFrame, awaitsFrame, hasSetTimer } from "./schedule.ts";
import { scheduledSince } from "./scheduled.ts";
import { hasTickedSince, lastArmedAt, RUNS_SCRIPTS } from "./watch.ts";

/** An age is out of date by the time that its call took to arrive. */
const TRANSIT_MS = 100;
const LEFT_TO_BROWSER = 'a[href]:not([href^="#"], [href^="javascript:"]), area[href], input[type="file"]';

/** The document as it was when it was armed. */
interface Baseline {
  animations: WeakSet<Animation>;
  wasDrawing: boolean;
}

let baseline: Baseline | undefined;
let action: { id: number; since: number; baseline?: Baseline; hasTimer?: boolean } = { id: -1, since: 0 };
let firstInputAt = Number.POSITIVE_INFINITY;
let typedAt = -1;
let activation: Event | undefined;

export function noteBaseline(animations: WeakSet<Animation>): void {
  if (!RUNS_SCRIPTS) return;
  if (!baseline) listen();
  baseline = { animations, wasDrawing: awaitedFrame() };
  firstInputAt = Number.POSITIVE_INFINITY;
}

function listen(): void {
  const noteInput = (): void => {
    firstInputAt = Math.min(firstInputAt, performance.now());
  };
  for (const type of ["pointermove", "pointerdown", "keydown", "beforeinput"]) addEventListener(type, noteInput, true);
  const noteTyping = ({ inputType }: InputEvent): void => {
    typedAt = /^insert(LineBreak|Paragraph)$/.test(inputType) ? -1 : performance.now();
  };
  addEventListener("beforeinput", noteTyping, true);
  const noteActivation = (event: Event): void => {
    const isLink = event.composedPath().some((node) => node instanceof Element && node.matches(LEFT_TO_BROWSER));
    if (isLink || event.type === "submit") activation = event;
  };
  for (const type of ["click", "auxclick", "submit"]) addEventListener(type, noteActivation, true);
}

/** The document is armed again in the course of an action, so its start is fixed at the first call that names it. */
export function beginAction({ id, age }: ActionTime): void {
  if (action.id === id) return;
  const latest = performance.now() - age;
  const armedAt = lastArmedAt();
  // A long script holds the call up further, and then the first input tells the time better.
  const estimate = Math.min(latest, firstInputAt) - TRANSIT_MS;
  if (armedAt === 0 || latest <= 0) action = { id, since: 0 };
  else action = { id, since: Math.max(estimate, armedAt < latest ? armedAt : 1), baseline };
}

const scheduled = (): Scheduled | undefined =>
  RUNS_SCRIPTS ? scheduledSince(action.since) : { timers: [], handoffs: {}, calls: [], read: [] };

export const lastTaskAt = (): number | undefined => scheduled()?.lastTaskAt;

/** `taskBefore` is what `lastTaskAt` gave a task or a frame ago. */
export function work(taskBefore: number | undefined): Work {
  const told = scheduled();
  const { since, baseline: before } = action;
  const isNewSpinner = (animation: Animation): boolean =>
    !before?.animations.has(animation) && animation.effect?.getComputedTiming().endTime === Number.POSITIVE_INFINITY;
  action.hasTimer ||= hasSetTimer();
  return {
    scheduled: told,
    isSlicing: told?.lastTaskAt !== taskBefore,
    hasTimer: action.hasTimer,
    hasTyped: typedAt >= since,
    hasActivated: activation !== undefined && activation.timeStamp >= since && !activation.defaultPrevented,
    isDrawing: RUNS_SCRIPTS && awaitsFrame() && before?.wasDrawing === false,
    isSpinning: before !== undefined && document.getAnimations().some(isNewSpinner),
    isTicking: hasTickedSince(since),
  };
}
