export const showTime = (milliseconds: number): string => `${Math.round(milliseconds)} ms`;

/** Such as `wait 40 ms, receive 3 ms`, without the parts that took no time. */
export function showParts(parts: Record<string, number | undefined>): string {
  return Object.entries(parts)
    .flatMap(([name, time = 0]) => (time >= 0.5 ? `${name} ${showTime(time)}` : []))
    .join(", ");
}
