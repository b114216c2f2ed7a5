// A command as a step: its refs and selectors give way to descriptions of what they meant.

import { isAbsolute, relative, resolve } from "node:path";
import { hasCode } from "../base/errors.ts";
import type { Point } from "../contract/page/api.ts";
import { type Sighting, WORKFLOW } from "../contract/page/modules/workflow.ts";
import type { Caller } from "../contract/socket/messages.ts";
import { asksForSecret, originOfDialog } from "../tab/act/sensitive.ts";
import { parseTarget, spellTarget, type Target } from "../tab/see/target.ts";
import { type Turn, unlessGone } from "../tab/turn.ts";
import { noteChoice } from "./compose.ts";
import type { Step } from "./format.ts";
import { type Recording, sceneOf } from "./recording.ts";

export interface RunningCommand {
  command: { name: string; isRecorded?: boolean; readOnly?: boolean; failure?(data: unknown): unknown };
  /** The input has been validated. */
  input: Record<string, unknown>;
  turn: Turn;
  caller: Caller;
  work(): Promise<unknown>;
}

export async function recordCommand(recording: Recording, running: RunningCommand): Promise<unknown> {
  const { command, turn, work } = running;
  const { tab } = turn;
  const { recorder } = tab.driver;
  const takesChooser = !command.readOnly;
  recording.turns.set(tab, turn);
  if (takesChooser) recorder?.showFileChoosers(false);
  try {
    return await (command.isRecorded ? record(recording, running) : work());
  } finally {
    recording.turns.delete(tab);
    if (takesChooser && recording.isRunning) recorder?.showFileChoosers(true);
  }
}

async function record(recording: Recording, running: RunningCommand): Promise<unknown> {
  const { command, input, turn, work } = running;
  const { name } = command;
  const { access } = recording;
  const { tab } = turn;
  const { url, dialog } = tab;
  const { lines } = tab.view;
  const sightings = new Map<unknown, Sighting>();
  turn.onLocated = async (target, { frame, item }) => {
    if (turn.operation.inputSent && sightings.has(target)) return;
    const sighting = await turn.wait(frame.document.module(WORKFLOW).describe(item.id)).catch((error: unknown) => {
      // The command finds that out for itself, and looks again.
      if (!hasCode(error, "stale")) throw error;
    });
    if (sighting) sightings.set(target, sighting);
  };
  const isSeen = access.allowsTab(tab);
  const scene = isSeen && !input.target ? await sceneOf(tab) : undefined;
  const focused = name === "type" || name === "press" ? await focusedIn(turn) : undefined;

  const data = await work();
  const onlyRead = name === "eval" && tab.view.lines === lines && tab.url === url && !tab.dialog;
  // Another agent in the session may go where the recording's creator may not.
  const places = [...(input.url || !isSeen ? [tab.url] : []), ...sightings.values().map(({ origin }) => origin)];
  if (focused) places.push(focused.origin);
  if (command.failure?.(data) || onlyRead || places.some((place) => access.excludes(place))) return data;

  const step: Step = { do: name, focus: focused?.isControl ? focused.locator : undefined };
  for (const [key, value] of Object.entries(input)) step[key] = written(running, key, value, sightings.get(value));
  if (name === "dialog" && dialog?.type === "confirm") step.asks = dialog.message;
  const on = sightings.get(input.target ?? input.from) ?? focused;
  noteChoice(step, on);
  const entry = { tab, url: isSeen ? url : "about:blank", scene: on?.scene ?? scene, origin: on?.origin ?? "" };

  const keys = String(input.text ?? input.key);
  const isCharacters = name === "type" || (name === "press" && /^(Shift\+)?.$|^Space$/u.test(keys));
  if (focused && isCharacters && (focused.isSecret || recording.secrets.holdsPassword(keys))) {
    // Key by key, a password would be spelled out in the steps.
    const last = recording.entries.at(-1);
    const fill = {
      do: "fill",
      target: focused.locator,
      text: keys.trimEnd(),
      submit: keys.endsWith("\n") || undefined,
    };
    const goesOn = last?.isSecret && JSON.stringify(last.step.target) === JSON.stringify(fill.target);
    if (goesOn) Object.assign(last.step, { text: `${last.step.text}${fill.text}`, submit: fill.submit });
    else recording.add({ ...entry, step: fill, isSecret: true });
  } else if (name === "dialog") {
    recording.add({ ...entry, step, origin: originOfDialog(dialog, url), isSecret: asksForSecret(dialog) });
  } else recording.add({ ...entry, step, isSecret: name === "fill" && on?.isSecret });
  recording.save();
  return data;
}

async function focusedIn(turn: Turn): Promise<Sighting | undefined> {
  const { document } = turn.tab.view.focused?.frame ?? (await turn.mainFrame());
  return (await unlessGone(turn.wait(document.module(WORKFLOW).describeFocused()))) ?? undefined;
}

/** One value of a command's input, as a workflow holds it. */
function written(
  { command: { name }, turn, caller }: RunningCommand,
  key: string,
  value: unknown,
  seen?: Sighting,
): unknown {
  const lasting = (target: Target): string => {
    const item = target.by === "ref" ? turn.refs.recordOf(target.ref)?.seen : undefined;
    return spellTarget(item ? { by: "role", role: item.role, name: item.name } : target);
  };
  // Files are named from the workspace, which is somewhere else on the next machine.
  const fromWorkspace = (path: string): string => {
    const whole = resolve(caller.cwd, path);
    const inside = relative(caller.workspace[0] ?? caller.cwd, whole);
    return inside.startsWith("..") || isAbsolute(inside) ? whole : inside;
  };
  if (key === "files") return (value as string[]).map(fromWorkspace);
  if (name === "open" && key === "url" && turn.tab.url.startsWith("file:") && !URL.canParse(String(value)))
    return `./${fromWorkspace(String(value))}`;
  if (key === "gone" && /^@e\d+$/.test(String(value))) return lasting(parseTarget(String(value)));
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (!("by" in value)) return `${(value as Point).x},${(value as Point).y}`;
  const target = value as Target;
  // On a canvas or a map, the point is what was meant.
  const isPointMeant =
    target.by === "point" && !(seen?.isControl && key === "target" && seen.locator.role !== "slider");
  return seen && !isPointMeant ? seen.locator : lasting(target);
}
