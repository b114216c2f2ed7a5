import type { PageActivity } from "../../contract/page/api.ts";
import type { ActionTime } from "../../contract/page/work.ts";
import { isDrawn } from "../geometry.ts";
import { beginAction, lastTaskAt, noteBaseline, work } from "./action.ts";
import { after, awaitsFrame, forgetTimers, hasSetTimer, nextFrame, nextTask } from "./schedule.ts";
import { hasScrolled, noteScrollPositions } from "./unannounced.ts";
import {
  changeCount,
  hasDamage,
  hasGrown,
  markArmed,
  markStill,
  onAnyChange,
  onChange,
  RUNS_SCRIPTS,
  shapeVersion,
  standingSelection,
} from "./watch.ts";

const SHOWS_OR_MOVES =
  /opacity|transform|translate|scale|rotate|visibility|display|height|width|^(top|left|right|bottom)|inset|margin|clip|grid/i;
/** After these, CSS alone may show something else. */
const RESTYLING_EVENTS = [
  "resize",
  "pointerover",
  "pointerout",
  "focusin",
  "hashchange",
  "toggle",
  "animationend",
  "transitionend",
];

const markedBusy = standingSelection(
  '[aria-busy="true"], [role="progressbar"]:not([aria-valuenow]), progress:not([value])',
);

let earlierAnimations = new WeakSet<Animation>();
let earlierBusy = new WeakSet<Element>();
let changesWhenArmed = 0;
let shapeWhenArmed = -1;

export function arm(): void {
  changesWhenArmed = changeCount();
  shapeWhenArmed = shapeVersion(true);
  markArmed();
  forgetTimers();
  noteScrollPositions();
  earlierAnimations = new WeakSet(document.getAnimations());
  noteBaseline(earlierAnimations);
  earlierBusy = new WeakSet(busyElements());
}

export async function activity(onlyIfNeeded = false, action?: ActionTime): Promise<PageActivity> {
  if (action) beginAction(action);
  const before = changeCount();
  const taskBefore = action ? lastTaskAt() : undefined;
  if (!onlyIfNeeded || (await needsFrame())) await nextFrame();
  const moving = isAnimating() || changeCount() !== before;
  if (!moving) markStill();
  const busy = changeCount() !== changesWhenArmed && busyElements().some((element) => !earlierBusy.has(element));
  return {
    moving,
    busy,
    grown: hasGrown(),
    work: action && { ...work(taskBefore), hasOrnament: document.getAnimations().some(isOrnament) },
  };
}

/** After a change of nothing but text and values, a frame brings nothing that the page has not asked for. */
async function needsFrame(): Promise<boolean> {
  const hasReason = (): boolean => shapeVersion(true) !== shapeWhenArmed || hasSetTimer() || hasScrolled();
  if (hasReason()) return true;
  await nextTask();
  return hasReason() || isAnimating() || awaitsFrame();
}

function isAnimating(): boolean {
  return document.getAnimations().some((one) => !earlierAnimations.has(one) && showsOrMoves(one) && !isOrnament(one));
}

/** An empty element that takes no input, such as a button's ripple, has nothing to bring into view. */
function isOrnament({ effect }: Animation): boolean {
  const { target } = effect as KeyframeEffect;
  if (!target || target.textContent || target.shadowRoot || target.querySelector(":not(span, div)")) return false;
  return target.matches("span, div") && getComputedStyle(target).pointerEvents === "none";
}

export function nextChange(milliseconds: number): Promise<boolean> {
  if (!RUNS_SCRIPTS) return Promise.resolve(false);
  return new Promise((resolve) => {
    const finish = (changed: boolean): void => {
      stopListening();
      clearTimeout(timer);
      resolve(changed);
    };
    const stopListening = onChange(() => finish(true));
    const timer = after(milliseconds, () => finish(false));
  });
}

export function rest(): Promise<void> {
  if (hasDamage()) return Promise.resolve();
  // While it rests, no command will come to do this.
  arm();
  const stop = new AbortController();
  return new Promise<void>((wake) => {
    onAnyChange(wake);
    for (const type of RESTYLING_EVENTS) addEventListener(type, () => wake(), { capture: true, signal: stop.signal });
  }).finally(() => stop.abort());
}

/** A fading colour or an endless spinner is not worth waiting for. */
export function showsOrMoves(animation: Animation): boolean {
  const { effect, playState, timeline } = animation;
  if (playState !== "running" || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return false;
  if (effect.pseudoElement || !Number.isFinite(effect.getComputedTiming().endTime)) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => SHOWS_OR_MOVES.test(property)));
}

function busyElements(): Element[] {
  return markedBusy().filter(isDrawn);
}
