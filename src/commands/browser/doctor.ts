import { execFile } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { promisify } from "node:util";
import * as z from "zod";
import { connectedProfiles } from "../../base/chrome-profiles.ts";
import { asTillerError, type ErrorData, type Remedy, systemCode, TillerError } from "../../base/errors.ts";
import { profileFolder } from "../../base/paths.ts";
import { profileOfDaemon } from "../../base/session-record.ts";
import { clip, count } from "../../base/text.ts";
import { chooseBrowser } from "../../browsers/choose.ts";
import { profileProblem, storedProfiles } from "../../browsers/profile.ts";
import { forProfile } from "../../settings/destination.ts";
import { type ResolvedSettings, resolveSettings, type Settings } from "../../settings/settings.ts";
import { settingSources } from "../../settings/sources.ts";
import { type LocalContext, localCommand } from "../define.ts";
import { surveyDaemons } from "../sessions.ts";
import { renderSetting, settingsOf, shownSettings } from "./config.ts";

const PROGRAM_LIMIT_MS = 15_000;

interface Finding {
  /** `off` is for a part that Tiller works without. */
  state: "ok" | "off" | "problem";
  detail: string;
  remedy?: Remedy | null;
}

type Check = (settings: Settings, context: LocalContext) => Promise<Finding>;

const ok = (detail: string): Finding => ({ state: "ok", detail });
const problem = (detail: string, goal: string): Finding => ({ state: "problem", detail, remedy: { goal } });

function failed(thrown: unknown): Finding {
  const { message, remedy } = asTillerError(thrown);
  return { state: "problem", detail: message.replace(/\.$/, ""), remedy };
}

async function firstLineOf(program: string, flag: string, { env, signal }: LocalContext): Promise<string> {
  const { stdout } = await promisify(execFile)(program, [flag], { env, signal, timeout: PROGRAM_LIMIT_MS });
  return clip(
    stdout
      .split("\n")[0]
      ?.replace(/ (Copyright|built on) .*/, "")
      .trim() ?? "",
    100,
  );
}

const whyNot = (error: unknown): string => (systemCode(error) === "ENOENT" ? "was not found" : "does not run");

const CHECKS: Record<string, Check> = {
  async node(_, context) {
    // On an older Node, Tiller would not have started. But Pi's standalone binary runs the daemon on the PATH's.
    const version = process.versions.bun
      ? await firstLineOf("node", "--version", context).catch(() => "none")
      : process.version;
    if (Number.parseInt(version.slice(1), 10) >= 26) return ok(version);
    return problem(`the PATH has ${version}`, "Install Node 26 or later");
  },
  async browser(settings, context) {
    const { kind, executable } = await chooseBrowser(settings);
    try {
      // On Windows a browser answers that flag by opening a window.
      if (process.platform === "win32") accessSync(executable, constants.X_OK);
      return ok(
        `${process.platform === "win32" ? kind : await firstLineOf(executable, "--version", context)} at ${executable}`,
      );
    } catch (error) {
      return problem(`${executable} ${whyNot(error)}`, "Correct CHROME_PATH or executablePath, or unset it");
    }
  },
  async profile(settings, { home, daemons }) {
    const name = profileOfDaemon(await daemons.current());
    if (!name) return { state: "off", detail: "this session uses none" };
    const folder =
      forProfile(settings, name).userDataDir ?? storedProfiles(home).get(name)?.[0] ?? profileFolder(home, name);
    const fault = profileProblem(folder);
    if (fault) return problem(fault, "Correct its owner and permissions, or move it away");
    return ok(`${name} at ${folder}${existsSync(folder) ? "" : ", made at first use"}`);
  },
  async daemon(_, { home }) {
    const daemons = await surveyDaemons(home);
    const silent = daemons.find(({ sessions }) => !sessions);
    if (silent)
      return {
        ...problem(`${silent.daemon} does not answer`, ""),
        remedy: { goal: "Stop it", command: "daemon stop" },
      };
    const running = daemons.map(({ daemon, sessions = [] }) => `${daemon} with ${count(sessions.length, "session")}`);
    return ok(running.join(", ") || "none is running; one starts when needed");
  },
  async extension(_, { home }) {
    const connected = connectedProfiles(home).length;
    if (connected > 0) return ok(`${count(connected, "browser profile")} connected`);
    return {
      state: "off",
      detail: "not connected",
      remedy: { goal: "To use the person's own browser", command: "extension install" },
    };
  },
  ffmpeg: ({ ffmpegPath }, context) =>
    firstLineOf(ffmpegPath ?? "ffmpeg", "-version", context).then(ok, (error) => ({
      state: ffmpegPath ? "problem" : "off",
      detail: `${ffmpegPath ?? "ffmpeg"} ${whyNot(error)}`,
      remedy: { goal: "For videos, install it or set ffmpegPath" },
    })),
  async search({ searxngUrl }, { step }) {
    if (!searxngUrl) return { state: "off", detail: "not set up", remedy: { goal: "For web search, set searxngUrl" } };
    const answer = await step("search", { query: "test" });
    return answer.ok ? ok(`${new URL(searxngUrl).origin} answers`) : failed(new TillerError(answer.error));
  },
};

/** With a broken file, the other checks go on with the defaults. */
function checkSettings(context: LocalContext): { resolved: ResolvedSettings; finding: Finding } {
  try {
    const resolved = settingsOf(context);
    const detail = resolved.warnings.join("; ");
    return { resolved, finding: detail ? { state: "off", detail } : ok("those not listed below are the defaults") };
  } catch (error) {
    const { env } = settingSources(context.home, context.env);
    return { resolved: resolveSettings({ files: [], env }), finding: failed(error) };
  }
}

export const doctor = localCommand({
  name: "doctor",
  summary:
    "Check Node, the browser, the profile, the daemon, the extension, ffmpeg and search, and show where each setting came from.",
  input: z.strictObject({}),
  examples: ["doctor"],
  readOnly: true,
  async run(_, context) {
    const { resolved, finding } = checkSettings(context);
    const checks = await Promise.all(
      Object.entries(CHECKS).map(async ([name, check]) => ({
        name,
        ...(await check(resolved.settings, context).catch(failed)),
      })),
    );
    const settings = shownSettings(resolved).filter(({ from }) => from !== "default");
    return { checks: [...checks, { name: "settings", ...finding }], settings };
  },
  render: ({ checks, settings }, spell) =>
    [
      ...checks.map(({ name, state, detail, remedy }) => {
        const next = remedy
          ? `. ${remedy.goal}${remedy.command ? `: ${spell(remedy.command, remedy.input)}` : ""}`
          : "";
        return `${state} ${name}: ${detail}${next}`;
      }),
      ...settings.map((setting) => ` ${renderSetting(setting)}`),
    ].join("\n"),
  failure({ checks }): ErrorData | undefined {
    const names = checks.filter(({ state }) => state === "problem").map(({ name }) => name);
    if (names.length === 0) return undefined;
    return {
      code: "bad-config",
      message: `There is a problem with: ${names.join(", ")}.`,
      inputSent: false,
      remedy: { goal: "Follow the advice on that line" },
    };
  },
});
