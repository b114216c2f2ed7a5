import * as z from "zod";
import { tillerError } from "../../base/errors.ts";
import { modeOfDaemon, profileOfDaemon, readSessionRecord } from "../../base/session-record.ts";
import { count } from "../../base/text.ts";
import type { Spell } from "../../contract/catalogue/spelling.ts";
import { endpointKindOfDaemon, type SessionStatus } from "../../contract/socket/control.ts";
import { showUrl } from "../../tab/happenings.ts";
import { type LocalContext, localCommand } from "../define.ts";
import { openSessions } from "../sessions.ts";
import { type Controlled, control, stateIfRunning, whereIs } from "./shared.ts";

type Shown = Omit<Controlled, "destination">;

const MAX_TABS_SHOWN = 20;
const Name = z.string().min(1);

const shown = ({ destination: _, ...state }: Controlled): Shown => state;

function describe(state: Shown): string[] {
  const { name, tabs, otherTabs, notices } = state;
  const lines = tabs
    .slice(0, MAX_TABS_SHOWN)
    .map(({ id, url, current }) => `${id} ${showUrl(url)}${current ? " current" : ""}`);
  const others = otherTabs > 0 ? `; that browser has ${count(otherTabs, "tab")} of its own` : "";
  return [
    `Session ${name} is open: ${whereIs(state)}, using ${count(tabs.length, "tab")}${others}.`,
    ...lines,
    ...notices,
  ];
}

function nextStep({ wall, tabs, otherTabs }: Omit<SessionStatus, "destination">, spell: Spell): string {
  if (wall) return `! ${wall}`;
  if (tabs.some(({ current }) => current))
    return `Next: ${spell("snapshot")} shows the page, and ${spell("close")} ends the session.`;
  return otherTabs > 0 ? `Next: choose a tab from ${spell("tabs")}` : `Next: ${spell("open", { url: "URL" })}`;
}

export const status = localCommand({
  name: "status",
  summary: "Say what is running for this session, and what to do next. It starts nothing.",
  input: z.strictObject({}),
  examples: ["status"],
  readOnly: true,
  async run(_, context) {
    const { home, caller } = context;
    const daemon = await context.daemons.current();
    const [state, all] = await Promise.all([stateIfRunning(context, { daemon }), openSessions(home)]);
    const record = readSessionRecord(home, caller.session);
    return {
      session: caller.session,
      mode: modeOfDaemon(daemon),
      profile: profileOfDaemon(daemon),
      state: state?.isOpen ? shown(state) : undefined,
      isWithPerson: state?.isWithPerson ?? false,
      /** Why its browser is gone. */
      ended:
        state?.isOpen || record?.daemon !== daemon ? undefined : (record.ended?.reason ?? "Tiller's daemon was killed"),
      wasAttached: record?.moved === true && endpointKindOfDaemon(daemon) !== undefined,
      others: all.map(({ name }) => name).filter((name) => name !== caller.session),
    };
  },
  render({ session, mode, profile, state, isWithPerson, ended, wasAttached, others }, spell) {
    const elsewhere = others.length > 0 ? [`${count(others.length, "other session")}: ${spell("sessions")}`] : [];
    if (isWithPerson)
      return `A person is signing in to the profile ${profile}.\nNext: wait until they close that window; then all tabs come back.`;
    if (state) return [...describe(state), ...elsewhere, nextStep(state, spell)].join("\n");
    const next = wasAttached
      ? `attach again, or ${spell("close")} to go back to Tiller's own browser.`
      : `${spell("open", { url: "URL" })} opens it in the mode ${mode}${profile ? `, on the profile ${profile}` : ""}.`;
    return [`Session ${session} is not open.${ended ? ` ${ended}.` : ""}`, ...elsewhere, `Next: ${next}`].join("\n");
  },
});

async function targetOf(
  name: string | undefined,
  { home, caller }: LocalContext,
): Promise<{ daemon: string; session: string }> {
  const session = name ?? caller.session;
  const places = (await openSessions(home)).filter((one) => one.name === session).map(({ daemon }) => daemon);
  const daemon = places.find((one) => one === readSessionRecord(home, session)?.daemon) ?? places[0];
  if (daemon) return { daemon, session };
  const message = `No session ${JSON.stringify(session)} is open.`;
  throw tillerError("not-found", message, { goal: "List them", command: "sessions" });
}

export const sessionsShow = localCommand({
  name: "sessions show",
  summary: "Show a session's mode, profile, browser and tabs; by default this one's.",
  input: z.strictObject({ name: Name.optional() }),
  positionals: ["name"],
  examples: ["sessions show", "sessions show checkout"],
  readOnly: true,
  run: async ({ name }, context) =>
    shown(await control(context, await targetOf(name, context), "session describe", {})),
  render: (state) => describe(state).join("\n"),
});

export const sessionsRename = localCommand({
  name: "sessions rename",
  summary: "Give an open session another name. It keeps its tabs, and its profile until it closes.",
  input: z.strictObject({ from: Name, to: Name }),
  positionals: ["from", "to"],
  examples: ["sessions rename default checkout"],
  async run({ from, to }, context) {
    await control(context, await targetOf(from, context), "session rename", { to });
    return { from, to };
  },
  render: ({ from, to }) => `renamed ${from} to ${to}; from now on give that as the session`,
});
