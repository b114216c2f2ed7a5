// A browser's process, whichever browser it is.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { systemCode, type TillerError, tillerError } from "../base/errors.ts";
import type { Environment } from "../base/paths.ts";
import { clip, seconds } from "../base/text.ts";
import { within } from "../base/time.ts";

export const START_LIMIT_MS = 25_000;
const CLOSE_LIMIT_MS = 10_000;
const RELAUNCH_WITHIN_MS = 5000;
const PROFILE_IN_USE_EXIT_CODES = [0, 21];
/** A stack trace can follow the line that gives the cause. */
const KEPT_OUTPUT = 32_000;
/** A browser prints these whether it starts or not, or while it reports a crash. */
const NOISE = /dbus|crashpad|cpufreq|gpu|vaapi|fontconfig/i;
const IS_WINDOWS = process.platform === "win32";
/** Waits for its input to end, as it does when we die, and gives the browser a moment to write what it has. */
const WATCHDOG = 'read -r _; sleep 2; kill -s KILL -- "-$1"';

/** The first fatal line, since the rest follows from it. Without one, the last error may only say that it is giving up. */
function causeIn(output: string): string {
  const all = output.split("\n").filter((line) => line.trim());
  const fatal = all.filter((line) => /\bFATAL\b/.test(line)).slice(0, 1);
  const lines = all.filter((line) => !NOISE.test(line.replace(/(?<=^\[.*?\] ).*/, "")) || /shared librar/.test(line));
  const errors = lines.filter((line) => /\berror\b/i.test(line)).slice(-2);
  const telling = [fatal, errors].find((some) => some.length > 0) ?? lines.slice(-1);
  return telling.map((line) => line.replace(/^\[.*?\] /, "")).join(" ");
}

export class BrowserProcess {
  /** Resolves when the browser has ended. Some start themselves again, so the process that we started may end sooner. */
  readonly ended: Promise<true>;
  readonly #executable: string;
  readonly #child: ChildProcess;
  readonly #exited: Promise<true>;
  #watchdog: ChildProcess | undefined;
  #spawnError: unknown;
  #stderr = "";

  constructor(executable: string, flags: string[], { env, pipes }: { env?: Environment; pipes?: boolean } = {}) {
    this.#executable = executable;
    this.#child = spawn(executable, flags, {
      stdio: pipes ? ["ignore", "ignore", "pipe", "pipe", "pipe"] : ["ignore", "ignore", "pipe"],
      env: { ...process.env, ...env },
      detached: !IS_WINDOWS,
    });
    this.#child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-KEPT_OUTPUT);
    });
    this.#exited = once(this.#child, "exit").then(
      () => true,
      (error) => {
        this.#spawnError = error;
        return true;
      },
    );
    const outputClosed = new Promise((resolve) => this.#child.stderr?.on("close", resolve));
    const startedAt = performance.now();
    this.ended = this.#exited.then(async () => {
      // A helper, such as a crash reporter, can hold the output open too.
      if (this.exitedWell && performance.now() - startedAt < RELAUNCH_WITHIN_MS) await outputClosed;
      return true as const;
    });
  }

  get pipes(): [Writable, Readable] {
    return [this.#child.stdio[3] as Writable, this.#child.stdio[4] as Readable];
  }

  get exitedWell(): boolean {
    return this.#child.exitCode === 0;
  }

  get foundProfileInUse(): boolean {
    return PROFILE_IN_USE_EXIT_CODES.includes(this.#child.exitCode ?? -1) || /already running/.test(this.#stderr);
  }

  /** For a browser that has no pipe to tell it that we are gone. Windows ends a process's children with it. */
  endWithUs(): void {
    const { pid } = this.#child;
    if (IS_WINDOWS || !pid) return;
    this.#watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "tiller-watchdog", String(pid)], {
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    }).on("error", () => {});
  }

  /** The first match in what it prints, or undefined if it ends first. */
  printed(pattern: RegExp): Promise<RegExpExecArray | undefined> {
    return new Promise((resolve) => {
      const check = (): void => {
        const match = pattern.exec(this.#stderr);
        if (!match) return;
        this.#child.stderr?.off("data", check);
        resolve(match);
      };
      this.#child.stderr?.on("data", check);
      void this.ended.then(() => resolve(undefined));
    });
  }

  /** Of the signals, only this one lets Chromium write its cookies. */
  interrupt(): void {
    this.#child.kill("SIGINT");
  }

  /** Kills what is left of it. `closing` is a request to close, which it is first given time to carry out. */
  async end(closing?: Promise<void>): Promise<void> {
    const hasRelaunched = this.exitedWell;
    if (closing) await within(CLOSE_LIMIT_MS, hasRelaunched ? this.ended : this.#exited);
    this.#watchdog?.kill("SIGKILL");
    const { pid } = this.#child;
    try {
      // The whole group: helpers can outlive a browser that crashed.
      if (pid) process.kill(IS_WINDOWS ? pid : -pid, "SIGKILL");
    } catch (error) {
      if (systemCode(error) !== "ESRCH" && systemCode(error) !== "EPERM") throw error;
    }
    await this.#exited;
  }

  async failure(): Promise<TillerError> {
    const hasExited = await within(500, this.#exited);
    const cause = causeIn(this.#stderr);
    const said = cause ? ` (${clip(cause, 300)})` : "";
    let problem = `exited with ${this.#child.signalCode ?? `code ${this.#child.exitCode}`} as it started${said}`;
    let goal = "Check that it runs by itself, or set CHROME_PATH to another browser";
    if (this.#spawnError) {
      problem =
        systemCode(this.#spawnError) === "ENOENT"
          ? "does not exist"
          : `cannot be run (${systemCode(this.#spawnError)})`;
      goal = "Correct CHROME_PATH or executablePath, or unset it";
    } else if (!hasExited) problem = `did not answer in ${seconds(START_LIMIT_MS)}${said}`;
    else if (this.foundProfileInUse) goal = "If another browser has this profile open, close that one";
    return tillerError("no-browser", `The browser ${this.#executable} ${problem}.`, { goal });
  }
}
