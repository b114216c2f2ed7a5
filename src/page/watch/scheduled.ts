// Asks the timer script, which runs in the page's world. The page could answer in its place, so answers are checked.
import { type Scheduled, WORK_EVENTS } from "../../contract/page/work.ts";

/** Undefined where the script is missing. */
export function scheduledSince(time: number): Scheduled | undefined {
  let answer: unknown;
  const hear = (event: Event): void => {
    answer = (event as CustomEvent).detail;
  };
  addEventListener(WORK_EVENTS.answer, hear);
  dispatchEvent(new CustomEvent(WORK_EVENTS.ask, { detail: time }));
  removeEventListener(WORK_EVENTS.answer, hear);
  return typeof answer === "string" ? parse(answer) : undefined;
}

function parse(json: string): Scheduled | undefined {
  try {
    const scheduled = JSON.parse(json) as Scheduled;
    const { timers, handoffs, calls, read, lastTaskAt, startsIn } = scheduled;
    const numbers = [
      ...timers.flatMap(({ id, site, delay, dueIn, round }) => [id, site, delay, dueIn, round]),
      ...Object.values(handoffs),
      ...calls.map(({ at }) => at),
      lastTaskAt ?? 0,
      startsIn ?? 0,
    ];
    return numbers.every(Number.isFinite) && Array.isArray(read) ? scheduled : undefined;
  } catch {
    // Some old libraries give arrays a `toJSON` that turns them into strings.
    return undefined;
  }
}

/** Whether the code that has just run came of a repeating timer that began before that time. */
export function isTickerRunning(before: number): boolean {
  return !dispatchEvent(new CustomEvent(WORK_EVENTS.probe, { detail: before, cancelable: true }));
}
