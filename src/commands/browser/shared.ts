import { type ErrorData, refusal, TillerError } from "../../base/errors.ts";
import { readSessionRecord } from "../../base/session-record.ts";
import type { Controls, SessionStatus } from "../../contract/socket/control.ts";
import type { Answer, ApprovalRequest } from "../../contract/socket/messages.ts";
import type { Target } from "../../settings/call.ts";
import type { LocalContext } from "../define.ts";
import { runningDaemons } from "../sessions.ts";

export type Controlled = SessionStatus & { notices: string[] };

export async function control<Name extends keyof Controls>(
  { daemons }: LocalContext,
  target: Target,
  command: Name,
  input: Controls[Name],
): Promise<Controlled> {
  const answer = await daemons.send(target, { command, input });
  if (!answer.ok) throw new TillerError(answer.error);
  return { ...(answer.data as SessionStatus), notices: answer.notices };
}

/** A daemon that is not running is not started. */
export async function stateIfRunning(context: LocalContext, target: Target): Promise<Controlled | undefined> {
  if (!(await runningDaemons(context.home)).includes(target.daemon)) return undefined;
  return control(context, target, "session describe", {});
}

/** Joins first, so that a session which cannot move stays as it was. Gives its state after, and before if it has left a browser. */
export async function move(
  context: LocalContext,
  daemon: string,
  join: Controls["session join"],
): Promise<{ now: Controlled; before?: Controlled }> {
  const from = readSessionRecord(context.home, context.caller.session)?.daemon;
  const before = from && from !== daemon ? await stateIfRunning(context, { daemon: from }) : undefined;
  const now = await control(context, { daemon }, "session join", join);
  context.daemons.follow();
  if (from && before) await context.daemons.send({ daemon: from }, { command: "close", input: {} });
  return { now, before };
}

/** What a command that moves a session says. */
export interface Moved {
  session: string;
  mode: string;
  profile?: string;
  text: string;
  error?: ErrorData;
}

export function moved({ name, mode, profile }: SessionStatus, lines: (string | false | undefined)[]): Moved {
  return { session: name, mode, profile, text: lines.filter(Boolean).join("\n") };
}

export const linesOf = ({ notices, text }: Answer): string[] => [...notices, text];

export const whereIs = ({ mode, profile, browser }: SessionStatus): string =>
  `mode ${mode}${profile ? `, profile ${profile}` : ""}, in ${browser}`;

export async function requirePerson({ approve }: LocalContext, request: ApprovalRequest, what: string): Promise<void> {
  if ((await approve({ ...request, choices: ["once"] })) !== "no") return;
  throw refusal(`Only a person can ${what}, and none agreed.`, { goal: "Have a person run the command in a terminal" });
}
