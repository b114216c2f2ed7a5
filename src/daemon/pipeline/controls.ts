// The commands that local commands send about a session's browser, as opposed to its pages. No catalogue lists them.
import * as z from "zod";
import { tillerError, usageError } from "../../base/errors.ts";
import { checkedName, profileOfDaemon, readSessionRecord } from "../../base/session-record.ts";
import { unlessAborted } from "../../base/time.ts";
import { inAnyTab, type SessionCommand, type SessionContext, sessionCommand } from "../../commands/define.ts";
import type { Controls, SessionStatus } from "../../contract/socket/control.ts";
import type { Need } from "../../policy/permissions.ts";
import { explainWall, wallAt } from "../../tab/see/walls.ts";
import { requireDisplay } from "../sessions/browser-source.ts";
import { destinationOf, restart, showToPerson } from "../sessions/restart.ts";
import type { Session } from "../sessions/session.ts";
import type { SessionHost } from "../sessions/session-host.ts";

export function controlsOf(host: SessionHost): SessionCommand[] {
  function control<Name extends keyof Controls>(
    name: Name,
    input: z.ZodObject & z.ZodType<Controls[Name]>,
    declared: Partial<Pick<SessionCommand, "uses" | "isPassive">> & { needs?(input: Controls[Name]): Need },
    act: (input: Controls[Name], session: Session, context: SessionContext) => unknown,
  ): SessionCommand {
    return sessionCommand({
      name,
      input,
      summary: "",
      examples: [],
      uses: "session",
      needs: inAnyTab("read"),
      ...(declared as Partial<SessionCommand>),
      // A browser that starts and a person who signs in both take their own time.
      limit: 60_000,
      async run(given, context) {
        const session = host.sessions.find(({ tabs }) => tabs === context.tabs) as Session;
        await context.operation.hold(Promise.try(() => act(given as Controls[Name], session, context)));
        return statusOf(host, session, context);
      },
      render: () => "",
    });
  }
  const [flag, url] = [z.boolean().optional(), z.string().optional()];
  return [
    control("session describe", z.object({}), { uses: "nothing", isPassive: true }, () => {}),
    control("session rename", z.object({ to: z.string() }), {}, ({ to }, session) => rename(host, session, to)),
    // Whatever restarts a browser reloads the pages of other sessions too, and so needs the act tier.
    control(
      "session join",
      z.object({ endpoint: z.custom<Controls["session join"]["endpoint"]>().optional(), headed: flag }),
      { needs: ({ headed }) => ({ tier: changesWindow(host, headed) ? "act" : "read", anyTab: true }) },
      (input, session, { operation }) => join(host, session, input, operation.signal),
    ),
    control(
      "session hand over",
      z.object({ plain: z.boolean(), url, once: flag }),
      { needs: ({ url }) => ({ tier: "act", url, anyTab: true }) },
      (input, session, context) => handOver(host, session, input, context),
    ),
  ];
}

function changesWindow(host: SessionHost, headed: boolean | undefined): boolean {
  return host.mode === "persistent" && host.hasBrowser && host.headedWith(headed) !== host.settings.headed;
}

async function join(
  host: SessionHost,
  session: Session,
  { endpoint, headed }: Controls["session join"],
  signal: AbortSignal,
): Promise<void> {
  const before = host.headed;
  if (headed) requireDisplay();
  host.launchContext.endpoint = endpoint ?? host.launchContext.endpoint;
  try {
    if (changesWindow(host, headed)) {
      await restart(host, false, async () => {
        host.headed = headed;
        await host.browser().catch((error) => {
          host.headed = before;
          throw error;
        });
      });
    } else if (host.mode === "persistent") host.headed = headed;
    await unlessAborted(signal, host.browser());
  } catch (error) {
    host.headed = before;
    throw error;
  }
  if (host.browserKind !== "own") session.tabs.know(await host.listTabs());
  session.moveHere();
}

async function handOver(
  host: SessionHost,
  { tabs }: Session,
  { plain, url, once }: Controls["session hand over"],
  { operation, progress }: SessionContext,
): Promise<void> {
  const profile = profileOfDaemon(host.name);
  if (!profile) {
    throw usageError(`Only a profile keeps a sign-in, and this session is in the mode ${host.mode}.`, {
      goal: "Go to one first",
      command: "switch-mode",
      input: { mode: "persistent" },
    });
  }
  const site = tabs.current && wallAt(tabs.current)?.wall.host;
  if (once && site && tabs.handovers.has(site)) {
    throw tillerError("no-effect", `The person has had the window for ${site} already, and the wall is still there.`, {
      goal: "Tell them so; only if they want another try",
      command: "reauth",
      input: { plain: true, again: true },
    });
  }
  requireDisplay();
  const address = url ?? (tabs.current && destinationOf(tabs.current)) ?? "about:blank";
  await restart(host, true, async () => {
    progress("A window is opening. Sign in there, and then close it.");
    await showToPerson(host, profile, address, plain, operation.signal);
    if (site) for (const { tabs } of host.sessions) tabs.handovers.add(site);
  });
}

function rename(host: SessionHost, session: Session, to: string): void {
  if (!session.isOpen)
    throw usageError(`The session ${session.name} is not open.`, { goal: "List them", command: "sessions" });
  const isTaken =
    readSessionRecord(host.home, checkedName("session", to)) || host.sessions.some(({ name }) => name === to);
  if (isTaken)
    throw usageError(`There is a session ${to} already.`, { goal: "Choose another name, or close that one" });
  host.rename(session, to);
}

function statusOf(host: SessionHost, session: Session, { access, reveal, spell }: SessionContext): SessionStatus {
  const { name, mode, tabs, isOpen } = session;
  const visible = tabs.all.filter((tab) => access.allowsTab(tab));
  const current = visible.find((tab) => tab === tabs.current);
  const wall = current && wallAt(current)?.wall;
  const destination = current && destinationOf(current);
  return {
    name,
    mode,
    isOpen,
    profile: profileOfDaemon(host.name),
    browser: host.description,
    isWithPerson: host.pause?.isWithPerson ?? false,
    tabs: visible.map((tab) => ({ id: tab.id, url: tab.url, current: tab === current })),
    otherTabs: tabs.others.length,
    destination: destination && reveal(destination),
    wall: wall && explainWall(wall, mode, tabs, spell),
  };
}
