// Joining a browser, handing it to a person, and other things that concern a session's browser and not its pages.

import { asTillerError, TillerError, usageError } from "../../base/errors.ts";
import { checkedName, profileOfDaemon, readSessionRecord } from "../../base/session-record.ts";
import { unlessAborted } from "../../base/time.ts";
import { thisBuild } from "../../contract/catalogue/build.ts";
import { speller } from "../../contract/catalogue/spelling.ts";
import type { Control, SessionState } from "../../contract/socket/control.ts";
import type { Answer } from "../../contract/socket/messages.ts";
import { audit } from "../../policy/audit.ts";
import type { Need } from "../../policy/permissions.ts";
import { explainWall, wallAt } from "../../tab/see/walls.ts";
import { Guard } from "./call-access.ts";
import type { Call } from "./step.ts";
import { requireDisplay } from "../sessions/browser-source.ts";
import type { Engine } from "../sessions/session-host.ts";
import { destinationOf, restart, showToPerson } from "../sessions/restart.ts";

export async function runControl(engine: Engine, call: Call, control: Control): Promise<Answer> {
  const { session, caller, approve } = call;
  const command = control.do;
  const notices: string[] = [];
  const decisions: string[] = [];
  let outcome = "ok";
  try {
    const note = (decision: string): void => void decisions.push(decision);
    const notify = (line: string): void => void notices.push(line);
    const guard = await Guard.create({
      session,
      caller,
      command,
      need: needOf(engine, control),
      approve,
      note,
      notify,
    });
    if (control.do !== "describe") await guard.admit();
    if (control.do === "join") await join(engine, call, control);
    else if (control.do === "hand over") await handOver(engine, call, control);
    else if (control.do === "rename") rename(engine, call, control.to);
    return { ok: true, data: stateOf(engine, call, guard), notices, text: "", images: [] };
  } catch (error) {
    outcome = asTillerError(error).code;
    throw error;
  } finally {
    const entry = { agent: caller.agent, session: session.name, command, input: {}, outcome, decisions };
    if (control.do !== "describe") audit(engine.home, entry, (text) => session.secrets.mask(text));
  }
}

/** Whatever restarts a browser reloads the pages of other sessions too. */
function needOf(engine: Engine, control: Control): Need {
  if (control.do === "hand over") return { tier: "act", url: control.url, anyTab: true };
  return { tier: control.do === "join" && changesWindow(engine, control.headed) ? "act" : "read", anyTab: true };
}

function changesWindow(engine: Engine, headed: boolean | undefined): boolean {
  return engine.mode === "persistent" && engine.hasBrowser && engine.headedWith(headed) !== engine.settings.headed;
}

async function join(engine: Engine, call: Call, { endpoint, headed }: Control & { do: "join" }): Promise<void> {
  const before = engine.headed;
  if (headed) requireDisplay();
  engine.launchContext.endpoint = endpoint ?? engine.launchContext.endpoint;
  try {
    if (changesWindow(engine, headed)) {
      await restart(engine, false, async () => {
        engine.headed = headed;
        await engine.browser().catch((error) => {
          engine.headed = before;
          throw error;
        });
      });
    } else if (engine.mode === "persistent") engine.headed = headed;
    await unlessAborted(call.signal, engine.browser());
  } catch (error) {
    engine.headed = before;
    throw error;
  }
  if (engine.browserKind !== "own") call.session.tabs.know(await engine.listTabs());
  call.session.moveHere();
}

async function handOver(
  engine: Engine,
  call: Call,
  { plain, url, once }: Control & { do: "hand over" },
): Promise<void> {
  const { tabs } = call.session;
  const profile = profileOfDaemon(engine.name);
  if (!profile) {
    throw usageError(`Only a profile keeps a sign-in, and this session is in the mode ${engine.mode}.`, {
      goal: "Go to one first",
      command: "switch-mode",
      input: { mode: "persistent" },
    });
  }
  const host = tabs.current && wallAt(tabs.current)?.wall.host;
  if (once && host && tabs.handovers.has(host)) {
    throw new TillerError({
      code: "no-effect",
      message: `The person has had the window for ${host} already, and the wall is still there.`,
      remedy: {
        goal: "Tell them so; only if they want another try",
        command: "reauth",
        input: { plain: true, again: true },
      },
    });
  }
  requireDisplay();
  const address = url ?? (tabs.current && destinationOf(tabs.current)) ?? "about:blank";
  await restart(engine, true, async () => {
    call.progress("A window is opening. Sign in there, and then close it.");
    await showToPerson(engine, profile, address, plain, call.signal);
    if (host) for (const session of engine.sessions) session.tabs.handovers.add(host);
  });
}

function rename(engine: Engine, { session }: Call, to: string): void {
  if (!session.isOpen)
    throw usageError(`The session ${session.name} is not open.`, { goal: "List them", command: "sessions" });
  const isTaken =
    readSessionRecord(engine.home, checkedName("session", to)) || engine.sessions.some(({ name }) => name === to);
  if (isTaken)
    throw usageError(`There is a session ${to} already.`, { goal: "Choose another name, or close that one" });
  engine.rename(session, to);
}

function stateOf(engine: Engine, { session, caller }: Call, guard: Guard): SessionState {
  const { name, mode, tabs, isOpen, secrets } = session;
  const visible = tabs.all.filter((tab) => guard.allowsTab(tab));
  const current = visible.find((tab) => tab === tabs.current);
  const wall = current && wallAt(current)?.wall;
  return {
    name,
    mode,
    isOpen,
    profile: profileOfDaemon(engine.name),
    browser: engine.description,
    isWithPerson: engine.pause?.isWithPerson ?? false,
    tabs: visible.map((tab) => ({ id: tab.id, url: secrets.mask(tab.url), current: tab === current })),
    otherTabs: tabs.others.length,
    destination: current && destinationOf(current),
    wall: wall && explainWall(wall, mode, tabs, speller(thisBuild().catalogue, caller.dialect)),
  };
}
