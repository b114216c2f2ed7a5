// Which session a client speaks for, and which daemon holds it.
import { basename } from "node:path";
import { TillerError, usageError } from "../base/errors.ts";
import { type Environment, shortHash } from "../base/paths.ts";
import { checkedName, daemonOfProfile, FRESH_DAEMON, modeOfDaemon, readSessionRecord } from "../base/session-record.ts";
import { MODES, type Mode } from "../contract/socket/messages.ts";
import { existingDaemon } from "./existing.ts";
import type { Preferences } from "./preferences.ts";

export interface RouteOptions {
  /** A session that is named gets a profile of that name. */
  session?: string;
  /** This session is used when none is named. It shares the profile `default`. */
  defaultSession?: string;
  profile?: string;
  mode?: string;
}

export interface Route {
  session: string;
  isNamed: boolean;
  namesProfile: boolean;
  /** The daemon is looked up at each call, so that an open session keeps its browser without the options being repeated. */
  daemon(preferences: () => Promise<Preferences>): Promise<string>;
  /** Gives the daemon that would hold the session in that mode. */
  daemonIn(mode: Mode, preferences: Preferences): string;
  /** After a command has moved the session, the options that this client began with no longer hold. */
  follow(): void;
}

export function route(options: RouteOptions, env: Environment, home: string, workTree: string | undefined): Route {
  const named = checkedName("session", options.session ?? (env.TILLER_SESSION || undefined));
  const mode = checkedMode(options.mode ?? (env.TILLER_MODE || undefined));
  const profile = options.profile ?? (env.TILLER_PROFILE || undefined);
  if (mode === "fresh" && profile)
    throw usageError("A fresh session has no profile.", { goal: "Leave out the mode or the profile" });
  const session =
    named ??
    options.defaultSession ??
    (env.PI_SESSION_ID ? piSession(env.PI_SESSION_ID) : workTree ? treeSession(workTree) : "default");
  let followsMoves = !options.mode && !options.profile;

  function daemonIn(wanted: Mode, preferences: Preferences): string {
    if (wanted === "fresh") return FRESH_DAEMON;
    // A label that a person gave their browser may hold anything, so it is not checked as a name.
    if (wanted === "existing") return (!profile && preferences.daemon) || existingDaemon(home, profile);
    return daemonOfProfile(checkedName("profile", profile) ?? named ?? preferences.profile ?? "default");
  }

  return {
    session,
    isNamed: named !== undefined,
    namesProfile: (profile ?? named) !== undefined,
    daemonIn,
    async daemon(read) {
      const open = readSessionRecord(home, session);
      if (open?.moved && followsMoves) return open.daemon;
      if (open && !profile && (!mode || modeOfDaemon(open.daemon) === mode)) return open.daemon;
      if (profile || mode === "fresh") return daemonIn(mode ?? "persistent", {});
      const preferences = await read();
      if (preferences.error) throw new TillerError(preferences.error);
      const usual = preferences.mode ?? (preferences.daemon ? "existing" : "persistent");
      return daemonIn(mode ?? preferences.siteMode ?? usual, preferences);
    },
    follow() {
      followsMoves = true;
    },
  };
}

export const piSession = (id: string): string => `pi-${shortHash(id).slice(0, 8)}`;

const treeSession = (workTree: string): string =>
  `${basename(workTree)
    .replace(/[^\w.-]/g, "_")
    .replace(/^\W+/, "")
    .slice(0, 40)}-${shortHash(workTree).slice(0, 5)}`;

function checkedMode(mode: string | undefined): Mode | undefined {
  if (mode === undefined || MODES.includes(mode as Mode)) return mode as Mode | undefined;
  throw usageError(`There is no mode ${JSON.stringify(mode)}.`, { goal: `Use ${MODES.join(", ")}` });
}
