// `fill` puts its text in at once, while the text's last key is down. The page hears that key, and it types nothing.
import type { KeyHandling } from "../../contract/page/api.ts";
import { after } from "../watch/schedule.ts";

let stroke: { events: Event[]; hasSetTimer: boolean } | undefined;

const isTaken = (): boolean => stroke?.events.some(({ defaultPrevented }) => defaultPrevented) ?? false;

function timerNumber(): number {
  const number = after(0, () => {});
  clearTimeout(number);
  return number;
}

export function muteKey(key: string, signal: AbortSignal): void {
  const state = { events: [] as Event[], hasSetTimer: false };
  const options = { capture: true, signal };
  let timerBefore = 0;
  const note = (event: KeyboardEvent): void => {
    if (event.key !== key) return;
    if (state.events.push(event) === 1) timerBefore = timerNumber();
  };
  const swallow = (event: InputEvent): void => {
    // A page that writes each key into the field itself would make nonsense of a whole text.
    if (event.data !== key && !isTaken()) return;
    state.hasSetTimer ||= timerNumber() > timerBefore + 1;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  stroke = state;
  addEventListener("keydown", note, options);
  addEventListener("keypress", note, options);
  addEventListener("beforeinput", swallow, options);
}

export function takeKeyHandling(): KeyHandling | undefined {
  const { events: [down, press] = [], hasSetTimer } = stroke ?? {};
  stroke = undefined;
  if (down?.defaultPrevented) return "blocked";
  return press?.defaultPrevented ? "taken" : hasSetTimer ? "deferred" : undefined;
}
