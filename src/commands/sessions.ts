import { rmSync } from "node:fs";
import * as z from "zod";
import { tillerError } from "../base/errors.ts";
import { pidFile, socketPath } from "../base/paths.ts";
import { listedDaemons } from "../base/processes.ts";
import { sessionFolder } from "../base/session-record.ts";
import { count } from "../base/text.ts";
import { within } from "../base/time.ts";
import { Link } from "../contract/socket/link.ts";
import type { SessionSummary } from "../contract/socket/messages.ts";
import { showUrl } from "../tab/happenings.ts";
import { inAnyTab, localCommand, sessionCommand } from "./define.ts";

const STOP_LIMIT_MS = 9000;
const SURVEY_LIMIT_MS = 3000;

export const close = sessionCommand({
  name: "close",
  summary: "Close this session's tabs, and its browser if no other session uses it. A profile keeps its logins.",
  input: z.strictObject({}),
  examples: ["close"],
  showsFaults: true,
  uses: "nothing",
  needs: inAnyTab("read"),
  run: async (_, { caller, closeSession }) => ({ session: caller.session, wasOpen: await closeSession() }),
  render: ({ session, wasOpen }) => (wasOpen ? `closed session ${session}` : `session ${session} was not open`),
});

/** Runs `use` on a link to each daemon that is running. */
async function withEachDaemon<Result>(
  home: string,
  use: (link: Link, daemon: string) => Promise<Result>,
): Promise<Result[]> {
  const results = listedDaemons(home).map(async (daemon) => {
    const link = await Link.open(socketPath(home, daemon));
    return link ? [await use(link, daemon).finally(() => link.socket.destroy())] : [];
  });
  return (await Promise.all(results)).flat() as Result[];
}

/** A daemon that does not answer has no `sessions`. */
export function surveyDaemons(home: string): Promise<{ daemon: string; sessions?: SessionSummary[] }[]> {
  return withEachDaemon(home, async (link, daemon) => {
    link.send({ type: "survey" });
    const reply = new Promise<SessionSummary[]>((resolve) => {
      link.events.on("message", (message) => resolve(message.type === "sessions" ? message.sessions : []));
      link.events.on("close", () => resolve([]));
    });
    return { daemon, sessions: await within(SURVEY_LIMIT_MS, reply) };
  });
}

export async function openSessions(home: string): Promise<(SessionSummary & { daemon: string })[]> {
  return (await surveyDaemons(home)).flatMap(({ daemon, sessions = [] }) =>
    sessions.map((one) => ({ ...one, daemon })),
  );
}

export const runningDaemons = (home: string): Promise<string[]> => withEachDaemon(home, async (_, daemon) => daemon);

export const sessions = localCommand({
  name: "sessions",
  summary: "List the open sessions.",
  input: z.strictObject({}),
  examples: ["sessions"],
  readOnly: true,
  run: async (_, { home, caller }) =>
    (await openSessions(home)).map(({ daemon: _daemon, ...session }) => ({
      ...session,
      current: session.name === caller.session,
    })),
  render: (list) =>
    list
      .map(({ name, mode, profile, tabs, url, current }) =>
        [name, mode, profile && `profile ${profile}`, count(tabs, "tab"), url && showUrl(url), current && "current"]
          .filter(Boolean)
          .join(" "),
      )
      .join("\n") || "no sessions",
});

export const daemonStop = localCommand({
  name: "daemon stop",
  summary: "Close every session, browser and daemon.",
  input: z.strictObject({}),
  examples: ["daemon stop"],
  async run(_, { home }) {
    const stopped = await withEachDaemon(home, async (link, daemon) => {
      link.send({ type: "stop" });
      if (await within(STOP_LIMIT_MS, link.closed())) return;
      throw tillerError("daemon", `The daemon ${daemon} does not answer.`, {
        goal: `End the process whose id is in ${pidFile(home, daemon)}`,
      });
    });
    rmSync(sessionFolder(home), { recursive: true, force: true });
    return { stopped: stopped.length };
  },
  render: ({ stopped }) => (stopped > 0 ? `stopped ${count(stopped, "daemon")}` : "no daemon was running"),
});
