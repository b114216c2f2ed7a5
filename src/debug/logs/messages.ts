// Console messages as they are shown: folded, with their stacks mapped to source.
import { clip, quote } from "../../base/text.ts";
import type { ConsoleMessage, StackFrame } from "../../drivers/capture.ts";
import type { Entry } from "../../tab/journal.ts";
import type { Tab } from "../../tab/tab.ts";
import { type Mapped, Sources, showPlace } from "../sources.ts";
import { splitStack } from "./stack.ts";

const SHOWN_FRAMES = 4;
const SHOWN_LENGTH = 1000;

export interface Message extends Pick<ConsoleMessage, "level" | "source" | "text" | "location"> {
  stack?: Mapped<StackFrame>[];
  times: number;
}

/** A message that came several times stands where it came last. */
export function fold(entries: Entry<ConsoleMessage>[]): Entry<ConsoleMessage>[] {
  const folded = new Map<string, Entry<ConsoleMessage>>();
  for (const entry of entries) {
    const key = `${entry.value.level} ${entry.value.text}`;
    const times = entry.times + (folded.get(key)?.times ?? 0);
    folded.delete(key);
    folded.set(key, { ...entry, times });
  }
  return [...folded.values()];
}

export function mapMessages(tab: Tab, entries: Entry<ConsoleMessage>[]): Promise<Message[]> {
  const sources = new Sources(tab);
  return Promise.all(
    entries.map(async ({ value: { level, source, location, stack: reported, scripts, text: whole }, times }) => {
      // An error's own stack says where it was made, which tells more than where it was logged.
      const { text, frames } = splitStack(whole);
      const isFault = level === "error" || level === "warning";
      const raw = [frames, reported ?? [], isFault && location ? [location] : []].find(({ length }) => length > 0);
      if (!raw) return { level, source, text, location, times };
      const stack = await Promise.all(raw.map((frame) => sources.ofScript(frame, scripts)));
      const { url, line, column } = ownFrames(stack)[0] as StackFrame;
      return { level, source, text, location: { url, line, column }, stack, times };
    }),
  );
}

function ownFrames(stack: Mapped<StackFrame>[]): StackFrame[] {
  const own = stack.filter(({ foreign }) => !foreign);
  return own.length > 0 ? own : stack.slice(0, 1);
}

export function showMessage({ level, source, text, stack = [], times }: Message, pageUrl: string, all = false): string {
  const [top, ...callers] = all ? stack : ownFrames(stack).slice(0, source === "browser" ? 1 : SHOWN_FRAMES);
  const at = ({ name, ...place }: StackFrame): string =>
    ` at ${showPlace(place, pageUrl)}${name && /^[\w$.<> ]{3,60}$/.test(name) ? ` in ${name}` : ""}`;
  const head = `${level} ${quote(all ? text : clip(text, SHOWN_LENGTH))}${top ? at(top) : ""}${times > 1 ? ` ×${times}` : ""}`;
  return [head, ...callers.map(at)].join("\n");
}
