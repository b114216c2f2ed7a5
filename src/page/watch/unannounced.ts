// State that has to be compared, because nothing tells of its change in time: the values of controls, and scrolling.
import { holdsSecret } from "../aria/secret.ts";

type State = string | boolean;

interface Watched {
  read(control: Element): State;
  state: State;
}

const controls = new Map<Element, Watched>();
const secretFields = new Set<Element>();
const scrollers = new Set<Element>();
let notedScrolling = "";

const readToggle = (box: Element): State =>
  (box as HTMLInputElement).indeterminate ? "mixed" : (box as HTMLInputElement).checked;
const readChoices = (list: Element): State =>
  Array.from((list as HTMLSelectElement).selectedOptions, ({ index }) => index).join();
const readChoice = (list: Element): State => String((list as HTMLSelectElement).selectedIndex);
const readText = (field: Element): State => (field as HTMLInputElement).value;

export function watchControl(control: Element): void {
  const { type } = control as HTMLInputElement;
  const isToggle = type === "checkbox" || type === "radio";
  const readOther = type === "select-one" ? readChoice : type === "select-multiple" ? readChoices : readText;
  const read = isToggle ? readToggle : readOther;
  controls.set(control, { read, state: read(control) });
  if (read === readText && holdsSecret(control)) secretFields.add(control);
}

export const watchesControls = (): boolean => controls.size > 0;

export const watchedSecretFields = (): Iterable<Element> => secretFields;

/** Those whose state is not what it was at the last call. */
export function changedControls(): Element[] {
  const changed: Element[] = [];
  controls.forEach(({ read, state }, control) => {
    if (read(control) !== state) changed.push(control);
  });
  changed.forEach(watchControl);
  return changed;
}

export function watchScroller(scroller: Element): void {
  scrollers.add(scroller);
}

const scrollPositions = (): string =>
  [scrollX, scrollY, ...Array.from(scrollers, (one) => [one.scrollLeft, one.scrollTop])].join();

export function noteScrollPositions(): void {
  notedScrolling = scrollPositions();
}

/** The page's own scroll listeners hear of it only in the next frame. */
export const hasScrolled = (): boolean => scrollPositions() !== notedScrolling;

export function forgetRemoved(): void {
  for (const scroller of scrollers) if (!scroller.isConnected) scrollers.delete(scroller);
  for (const control of controls.keys()) {
    if (control.isConnected) continue;
    controls.delete(control);
    secretFields.delete(control);
  }
}
