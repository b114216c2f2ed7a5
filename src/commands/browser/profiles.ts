import { lstatSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { connectedProfiles } from "../../base/chrome-profiles.ts";
import { tillerError, usageError } from "../../base/errors.ts";
import { checkedName, daemonOfProfile, isFolderProfile } from "../../base/session-record.ts";
import { didYouMean } from "../../base/suggest.ts";
import { quote } from "../../base/text.ts";
import { prepareProfile, profileProblem, removeFolder, storedProfiles } from "../../browsers/profile.ts";
import { localCommand } from "../define.ts";
import { openSessions, runningDaemons } from "../sessions.ts";
import { requirePerson } from "./shared.ts";

const LEAVING_MS = 500;
const Named = z.strictObject({ name: z.string().min(1) });

export const profiles = [
  localCommand({
    name: "profiles",
    summary: "List the profiles that keep logins, and those of the person's browser that are connected.",
    input: z.strictObject({}),
    examples: ["profiles"],
    readOnly: true,
    async run(_, { home }) {
      const sessions = await openSessions(home);
      const usersOf = (daemon: string): string[] =>
        sessions.filter((one) => one.daemon === daemon).map(({ name }) => name);
      return {
        profiles: [...storedProfiles(home)]
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([name, folders]) => {
            const [folder = ""] = folders.sort((a, b) => lstatSync(b).mtimeMs - lstatSync(a).mtimeMs);
            const used = lstatSync(folder).mtime.toISOString();
            return { name, folder, used, problem: profileProblem(folder), sessions: usersOf(daemonOfProfile(name)) };
          }),
        connected: connectedProfiles(home).map(({ id, label, daemon }) => ({ id, label, sessions: usersOf(daemon) })),
      };
    },
    render({ profiles: own, connected }) {
      const use = (sessions: string[]): string => (sessions.length > 0 ? `, in use by ${sessions.join(", ")}` : "");
      const lines = [
        ...own.map(
          ({ name, used, problem, sessions }) =>
            `${name} ${problem ? "unreadable" : `last used ${used.slice(0, 10)}`}${use(sessions)}`,
        ),
        ...connected.map(
          ({ id, label, sessions }) =>
            `${id}${label ? ` ${quote(label)}` : ""} the person's browser, for the mode existing${use(sessions)}`,
        ),
      ];
      return lines.join("\n") || "no profiles";
    },
  }),
  localCommand({
    name: "profiles create",
    summary: "Make an empty profile.",
    input: Named,
    positionals: ["name"],
    examples: ["profiles create work"],
    async run({ name }, { home }) {
      if (isFolderProfile(checkedName("profile", name)) || storedProfiles(home).has(name))
        throw usageError(`The name ${name} is taken.`, { goal: "See the profiles", command: "profiles" });
      return { name, folder: await prepareProfile(home, name) };
    },
    render: ({ name }) => `created the profile ${name}`,
  }),
  localCommand({
    name: "profiles remove",
    summary: "Delete a profile with all its logins. Through a tool, a person is asked.",
    input: Named,
    positionals: ["name"],
    examples: ["profiles remove work"],
    async run({ name }, context) {
      const { home, caller } = context;
      const stored = storedProfiles(home);
      const folders = stored.get(name);
      if (!folders) {
        const message = `There is no profile ${quote(name)}.${didYouMean(name, stored.keys())}`;
        throw tillerError("not-found", message, { goal: "List them", command: "profiles" });
      }
      if (caller.dialect !== "cli")
        await requirePerson(
          context,
          { question: `Delete the profile ${name} with all its logins?`, details: [] },
          "delete a profile",
        );
      // A daemon that has closed its last session takes a moment to go.
      const isInUse = async (): Promise<boolean> => (await runningDaemons(home)).includes(daemonOfProfile(name));
      if ((await isInUse()) && (await sleep(LEAVING_MS).then(isInUse)))
        throw usageError(`The profile ${name} is in use.`, { goal: "Close its sessions first", command: "sessions" });
      await Promise.all(folders.map(removeFolder));
      return { name };
    },
    render: ({ name }) => `removed the profile ${name}`,
  }),
];
