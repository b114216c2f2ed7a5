import type { Entry } from "./entry.ts";
import { ACTIONS } from "./table/actions.ts";
import { LOOKS } from "./table/looks.ts";
import { NAVIGATION } from "./table/navigation.ts";
import { SESSION } from "./table/session.ts";

export const COMMANDS: Record<string, Entry> = { ...ACTIONS, ...LOOKS, ...SESSION, ...NAVIGATION };

export function entryNamed(name: string): Entry {
  const entry = COMMANDS[name];
  if (!entry) throw new Error(`The table has no entry ${name}.`);
  return entry;
}
