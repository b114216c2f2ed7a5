import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { HEADED_FRESH_DAEMON, modeOfDaemon, profileOfDaemon, readSessionRecord } from "../../base/session-record.ts";
import { count } from "../../base/text.ts";
import { MODES } from "../../contract/socket/messages.ts";
import { rememberSite } from "../../settings/site-modes.ts";
import { toUrl } from "../address.ts";
import { localCommand } from "../define.ts";
import { control, linesOf, move, moved, stateIfRunning, whereIs } from "./shared.ts";

export const setup = localCommand({
  name: "setup",
  summary: "Open a plain window on the profile for a person to sign in, and wait until they close it.",
  input: z.strictObject({ url: z.string().min(1).optional() }),
  positionals: ["url"],
  examples: ["setup", "setup github.com/login --profile work"],
  async run({ url = "about:blank" }, context) {
    const current = await context.daemons.current();
    const daemon = profileOfDaemon(current) ? current : context.daemons.forMode("persistent");
    const state = await control(context, { daemon }, "session hand over", {
      plain: true,
      url: toUrl(url, context.caller.cwd),
    });
    return moved(state, [
      ...state.notices,
      `the window was closed; any sign-in made there is in the profile ${state.profile}`,
    ]);
  },
  render: ({ text }) => text,
});

export const reauth = localCommand({
  name: "reauth",
  summary: "Hand the current page to a person to sign in. When they close the window, every session's tabs come back.",
  input: z.strictObject({
    plain: z.boolean().optional().describe("With no automation in the window, for sites that refuse it."),
    again: z.boolean().optional().describe("The person has asked for another try at the same wall."),
  }),
  examples: ["reauth", "reauth --plain"],
  async run({ plain = false, again }, context) {
    const daemon = await context.daemons.current();
    const before = await stateIfRunning(context, { daemon });
    if (!before?.tabs.some(({ current }) => current))
      throw usageError("No page is open in this session.", {
        goal: "To sign in beforehand",
        command: "setup",
        input: { url: "URL" },
      });
    const state = await control(context, { daemon }, "session hand over", { plain, once: !again });
    // Opened anew, because only that tells whether the wall has gone.
    const page = before.destination ? await context.step("open", { url: before.destination }) : undefined;
    const lines = ["the window was closed", ...state.notices, ...(page ? linesOf(page) : [])];
    return { ...moved(state, lines), error: page?.ok === false ? page.error : undefined };
  },
  render: ({ text }) => text,
  failure: ({ error }) => error,
});

export const switchMode = localCommand({
  name: "switch-mode",
  summary:
    "Move this session to a fresh browser, a profile that keeps logins, or the person's own browser, and open its page there.",
  input: z.strictObject({
    mode: z.enum(MODES),
    headed: z.boolean().optional().describe("Show the window."),
    rememberSite: z.boolean().optional().describe("A new session that opens the current site starts in this mode."),
  }),
  positionals: ["mode"],
  examples: ["switch-mode persistent --remember-site", "switch-mode persistent --headed", "switch-mode fresh"],
  async run({ mode, headed, rememberSite: remembers }, context) {
    const { daemons, home, caller } = context;
    if (headed && mode === "existing")
      throw usageError("The person's browser has a window already.", { goal: "Leave out headed" });
    const open = readSessionRecord(home, caller.session)?.daemon;
    const start = open ? await stateIfRunning(context, { daemon: open }) : undefined;
    const host = URL.parse(start?.destination ?? "")?.host;
    if (remembers && !host)
      throw usageError("There is no site to remember.", {
        goal: "Open it first",
        command: "open",
        input: { url: "URL" },
      });

    const staysPut = open && mode !== "fresh" && modeOfDaemon(open) === mode;
    const wanted = mode === "fresh" && headed ? HEADED_FRESH_DAEMON : undefined;
    const daemon = wanted ?? (staysPut ? await daemons.current() : daemons.forMode(mode));
    const { now, before } = await move(context, daemon, { headed: headed || undefined });
    if (remembers && host) await rememberSite(home, host, mode);
    const page = before?.destination ? await context.step("open", { url: before.destination }) : undefined;
    const left = before?.tabs.filter(({ current }) => !current || !page) ?? [];
    return {
      ...moved(now, [
        `now in ${whereIs(now)}`,
        remembers && `new sessions that open ${host} start in this mode`,
        ...now.notices,
        left.length > 0 && `! left behind: ${count(left.length, "tab")}`,
        ...(page ? linesOf(page) : []),
      ]),
      error: page?.ok === false ? page.error : undefined,
    };
  },
  render: ({ text }) => text,
  failure: ({ error }) => error,
});
