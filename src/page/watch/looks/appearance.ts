// Tells what an action changed that no line shows. The screen is sketched as the action's first input arrives, and
// again only if the engine asks.
import type { Point, Sight } from "../../../contract/page/api.ts";
import { closest, contains, drawnParent } from "../../dom.ts";
import { overlap, viewportBox } from "../../geometry.ts";
import { hasListener, isControl } from "../../lines/controls.ts";
import { describe } from "../../lines/item.ts";
import { changeCount, type Mutation } from "../watch.ts";
import { Causes, POINTER_STATE } from "./causes.ts";
import { compare, distanceWords, type Finding, isMeasured, placeWords } from "./compare.ts";
import { digestOf } from "./pixels.ts";
import { type Selected, selected, selectionChange } from "./selection.ts";
import { hasOtherTheme, type Survey, surveyScreen } from "./sketch.ts";

const MAX_NOTED = 2000;
const MAX_CANVASES = 8;
const MAX_SIGHTS = 50;
/** Lines leave out the text of these, or give a name in its place. */
const UNREAD = '[aria-hidden="true"], [aria-label]:is(button, a, [role="button"], [role="img"]), svg';

/** Style sheets seldom select by these, and pages change them all the time. */
const UNSTYLED = /^(value|title|name|tabindex|aria-(label|describedby|controls|activedescendant))$/;

/** All that has happened since an action's first input. */
class Episode {
  readonly survey: Survey;
  readonly target: Element | undefined;
  readonly isHover: boolean;
  readonly selected: Selected = selected();
  readonly media: Map<Element, unknown>;
  /** The value that each changed attribute had at first. */
  readonly attributes = new Map<Element, Map<string, string | null>>();
  readonly added = new Set<Element>();
  readonly retexted = new Set<Element>();
  readonly ticking = new Set<Element>();
  readonly toggled = new Set<Element>();
  readonly scrolledFrom = new Map<Element, Point>();
  readonly scrolled = new Set<Element>();
  readonly animated = new Set<Element>();
  readonly beganAt = Number(document.timeline.currentTime);
  hasChanged = false;
  hasTicked = false;

  constructor(survey: Survey, target: Element | undefined, isHover: boolean, media?: Map<Element, unknown>) {
    this.survey = survey;
    this.target = target;
    this.isHover = isHover;
    this.media = media ?? new Map(survey.media.slice(0, MAX_CANVASES).map((one) => [one, stateOf(one)]));
    for (let at = target ?? document.scrollingElement; at; at = drawnParent(at))
      this.scrolledFrom.set(at, { x: at.scrollLeft, y: at.scrollTop });
  }
}

let episode: Episode | undefined;
let survey: Survey | undefined;
/** What has changed since `survey` was made; undefined if nothing has. */
let restyled: Set<Element> | undefined;
let handling: "focus" | "blur" | undefined;
/** A script gives these their focus style, and takes it away again. */
const styledOnFocus = new WeakSet<Element>();

const stateOf = (media: Element): unknown =>
  media instanceof HTMLCanvasElement ? digestOf(media) : (media as HTMLMediaElement).paused;

/** `followsHover` is for the press that comes after the pointer's move in the same action. */
export function beginEpisode(target: Element | undefined, isHover: boolean, followsHover: boolean): void {
  changeCount();
  if (survey && hasOtherTheme(survey)) survey = undefined;
  const fits = survey && !restyled && (!survey.isPartial || !target || survey.styles.has(target));
  if (!survey || !fits) survey = surveyScreen({ known: survey?.styles, restyled, target });
  restyled = undefined;
  episode = new Episode(survey, target, isHover, followsHover && fits ? episode?.media : undefined);
}

export const hasTicked = (): boolean => episode?.hasTicked ?? false;
export const isHovering = (): boolean => episode?.isHover ?? false;

/** Mutations are delivered late, so those before and in a handler are taken in as it begins and ends. */
export function noteFocusHandling(phase: typeof handling): void {
  changeCount();
  handling = phase;
}

export function noteResize(): void {
  survey = undefined;
}

export function noteScroll(scroller: Element): void {
  restyled ??= new Set();
  episode?.scrolled.add(scroller);
}

export function noteAnimation(element: Element): void {
  // One that no changed attribute accounts for comes of the pointer, or repeats by itself.
  if (episode?.attributes.has(element) && !POINTER_STATE.test(element.getAttribute("class") ?? ""))
    episode.animated.add(element);
}

/** A script's animation that holds its last frame restyles an element with no mutation. */
function heldEffects({ beganAt }: Episode): KeyframeEffect[] {
  return document.getAnimations().flatMap((animation) => {
    const { effect, startTime, playState } = animation;
    const isHeld = playState === "finished" && !(animation instanceof CSSAnimation) && Number(startTime) >= beganAt;
    return isHeld && effect instanceof KeyframeEffect ? effect : [];
  });
}

export function noteToggle(control: Element): void {
  outdate(drawnParent(control) ?? control);
  episode?.toggled.add(control);
}

function outdate(element?: Element): void {
  restyled ??= new Set();
  if (element && restyled.add(element).size > MAX_NOTED) [survey, restyled] = [undefined, undefined];
}

export function noteMutation({ record, element, isTicker }: Mutation): void {
  if (!episode) return;
  const { attributeName, addedNodes, removedNodes } = record;
  const added = [...addedNodes].filter((node) => node instanceof Element);
  const isText = !attributeName && added.length === 0 && ![...removedNodes].some((node) => node instanceof Element);
  episode.hasTicked ||= isTicker;
  if (isText ? !element.closest(UNREAD) : UNSTYLED.test(attributeName ?? "")) return;
  outdate(attributeName ? element : undefined);
  if (added.some((one) => one instanceof HTMLStyleElement)) survey = undefined;
  if (handling === "focus") styledOnFocus.add(element);
  if (handling && styledOnFocus.has(element)) return;

  const { target, attributes, ticking } = episode;
  if (attributes.size + episode.added.size + ticking.size > MAX_NOTED) return;
  if (isTicker && !(attributeName && target && contains(element, target))) {
    for (const one of attributeName || isText ? [element] : [...added, ...removedNodes]) ticking.add(one as Element);
    return;
  }
  episode.hasChanged = true;
  if (isText) episode.retexted.add(element);
  for (const one of added) episode.added.add(one);
  if (!attributeName) return;
  const values = attributes.get(element) ?? new Map<string, string | null>();
  if (!values.has(attributeName)) attributes.set(element, values.set(attributeName, record.oldValue));
}

/** It is false only if `sights` would find nothing. */
export function mayLookDifferent(): boolean {
  if (!episode) return false;
  const { hasChanged, media, scrolled, toggled } = episode;
  const signs = media.size + scrolled.size + toggled.size + heldEffects(episode).length;
  return hasChanged || signs > 0 || selectionChange(episode.selected) !== undefined;
}

export function sights(): Sight[] {
  changeCount();
  if (!episode) return [];
  const selection = selectionChange(episode.selected);
  const scrolls = scrolling(episode);
  // Scrolling moves everything, and brings other elements on screen.
  const findings = [...(scrolls.length > 0 ? scrolls : restyling(episode)), ...redrawing(episode)];
  const all = [...(selection ? [selection] : []), ...findings].slice(0, MAX_SIGHTS);
  return all.map(({ element, ...said }) => ({ ...said, ...(element && subjectOf(element, said.words)) }));
}

/** An icon or a label stands for the control that it is in. */
function subjectOf(element: Element, words: string): Pick<Sight, "item" | "words"> {
  if (element === document.body || element === document.documentElement) return { words: `the page ${words}` };
  const hasPlace = /\d,\d/.test(words);
  const parent = drawnParent(element);
  const isKnob = parent && hasListener(parent) && !hasListener(element) && !hasPlace && parent.childElementCount < 3;
  const control = closest(element, isControl) ?? (isKnob && element.textContent.trim() === "" ? parent : element);
  const item = describe(control);
  const hasLine = isControl(control) || hasListener(control) || control.matches("canvas, video, audio");
  const place = item.name || hasPlace || hasLine ? "" : `at ${placeWords(control.getBoundingClientRect())} `;
  return { item, words: `${place}${control === element ? "" : "has a part that "}${words}` };
}

function scrolling({ scrolled, scrolledFrom }: Episode): Finding[] {
  return [...scrolled].flatMap((element) => {
    const from = scrolledFrom.get(element);
    const distance = from && distanceWords(element.scrollLeft - from.x, element.scrollTop - from.y);
    return distance === "" || !element.isConnected
      ? []
      : { element, words: distance ? `scrolled ${distance}` : "scrolled" };
  });
}

function restyling(since: Episode): Finding[] {
  const effects = heldEffects(since);
  if (!since.hasChanged && since.toggled.size + effects.length === 0) return [];
  const causes = new Causes(isMeasured);
  for (const [element, values] of since.attributes)
    if (element.isConnected) for (const [name, value] of values) causes.noteAttribute(element, name, value);
  for (const control of since.toggled) causes.noteSelector(control, ":checked");
  for (const one of since.added) if (one instanceof HTMLStyleElement && one.sheet) causes.noteSheet(one.sheet);
  for (const effect of effects) causes.noteEffect(effect);
  survey = surveyScreen({ target: since.target });
  restyled = undefined;
  const [before, after] = [since.survey.root, survey.root];
  const isPartial = since.survey.isPartial || survey.isPartial;
  const findings = before && after ? compare(before, after, { ...since, causes, isPartial }) : [];
  const animated = [...since.animated].filter(({ isConnected }) => isConnected && !since.isHover);
  if (findings.length > 0) return findings;
  if (animated.length > 0) return animated.map((element) => ({ element, words: "was animated" }));
  const isUnsketched = (element: Element): boolean =>
    !since.survey.styles.has(element) && overlap(element.getBoundingClientRect(), viewportBox()) !== undefined;
  const changed = [...since.added, ...[...since.attributes.keys()].filter((one) => [...causes.at(one)].length > 0)];
  const element = isPartial && !since.isHover ? changed.find(isUnsketched) : undefined;
  return element ? [{ element, words: "may look different", isDoubt: true }] : [];
}

function redrawing({ media }: Episode): Finding[] {
  return [...media].flatMap(([element, before]) => {
    const now = element.isConnected ? stateOf(element) : null;
    if (now === undefined && before === undefined) return { element, words: "may have been redrawn", isDoubt: true };
    if (now === before || now === null) return [];
    return { element, words: typeof now !== "boolean" ? "was redrawn" : now ? "is paused" : "is playing" };
  });
}
