// One tool on one page: it gets ready for a trial of a command, makes the timed call, and checks what came of it.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { processesIn } from "../lib/memory.ts";
import { assertShows } from "../lib/pages.ts";
import { type Instance, startTool } from "../lib/running.ts";
import { asText } from "../lib/trials.ts";
import type { Call, Driver, Tool } from "../tools/tool.ts";
import { addControls, CONTROLS, isAtPage, selectorOf, whenTrue } from "./controls.ts";
import { callsOf, type Entry, type Page, type Trial } from "./entry.ts";
import { entryNamed } from "./table.ts";

/** For all that is not timed, during which the other tools are getting ready too. */
const UNTIMED_LIMIT_MS = 45_000;

export class TimeOut extends Error {}

function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  const { promise, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new TimeOut(`no answer in ${ms / 1000} s`)), ms);
  return Promise.race([work, promise]).finally(() => clearTimeout(timer));
}

const untimed = <Result>(work: Promise<Result>): Promise<Result> =>
  within(UNTIMED_LIMIT_MS, work).catch((error) => {
    throw error instanceof TimeOut ? new Error(`while not timed, ${error.message}`, { cause: error }) : error;
  });

let trials = 0;

export class Contestant {
  readonly tool: Tool;
  #instance: Instance<Driver> | undefined;
  #loaded: Page | undefined;
  #refs: Record<string, string | undefined> | undefined;
  /** Pages that it could not open, or get refs on. Trying again for each command would stall the run. */
  readonly #unopened = new Set<Page>();
  readonly #refless = new Set<Page>();
  #trial: Trial | undefined;

  constructor(tool: Tool) {
    this.tool = tool;
  }

  get #running(): Instance<Driver> {
    assert.ok(this.#instance, "The tool has not been started.");
    return this.#instance;
  }

  /** Runs before a command's first trial. */
  async enter(command: Entry, page: Page): Promise<void> {
    assert.ok(!this.#unopened.has(page), "It could not open the page.");
    assert.ok(!(command.usesRefs && this.#refless.has(page)), "It could not get refs on the page.");
    // Any other command may replace the snapshot that the refs came from.
    if (!command.usesRefs) this.#refs = undefined;
    this.#instance ??= await untimed(startTool((scratch) => this.tool.start(scratch, "commands")));
    await untimed(Promise.resolve(this.#instance.driver.refresh?.()));
    if (this.#loaded === page) return;
    this.#refs = undefined;
    this.#unopened.add(page);
    // A tool that gives up on a slow load is marked down at `open`, and can still do the rest.
    const opening = this.#newTrial(page).run("open");
    await untimed(opening).catch(() => untimed(this.#assert(whenTrue(isAtPage({ page })))));
    this.#unopened.delete(page);
    this.#loaded = page;
  }

  prepare(command: Entry, page: Page): Promise<void> {
    this.#trial = this.#newTrial(page, command.file?.extension);
    return untimed(this.#prepare(command, this.#trial));
  }

  async #prepare(command: Entry, trial: Trial): Promise<void> {
    const { page, word } = trial;
    const install = `${whenTrue(page.ready ?? "true")}.then(() => (${addControls})("${page.helperUrl}"))`;
    if (!(await this.#holds("window.bench"))) await this.#assert(`${install}.then(() => true)`);
    if (command.usesRefs) this.#refs ??= await this.#findRefs(trial);
    await this.#assert(`bench.reset("${word}"), await (${command.setUp?.(trial) ?? 0}), bench.drawn()`);
    await command.before?.(trial);
  }

  /** Gives the call's milliseconds and answer, or throws if the tool did not do the work. */
  async time(command: Entry, limitMs: number): Promise<{ ms: number; answer: string }> {
    const trial = this.#trial;
    assert.ok(trial, "No trial has been prepared.");
    const { ready } = trial.page;
    const calls = callsOf(command, this.tool.dialect, trial);
    const work = async () => {
      const answer = await sendAll(this.#running.driver.send, calls);
      if (command.loads && ready) await this.#assert(whenTrue(ready));
      return answer;
    };
    const started = performance.now();
    const answer = await within(limitMs, work());
    const ms = performance.now() - started;
    await untimed(this.#check(command, trial, answer));
    return { ms, answer };
  }

  async #check(command: Entry, trial: Trial, answer: string): Promise<void> {
    if (command.holds) await this.#assert(command.holds(trial));
    for (const text of [command.shows?.(trial) ?? []].flat()) assertShows(answer, text);
    if (command.file) {
      assert.ok(command.file.is(readFileSync(trial.path), trial), "The file does not hold what was asked for.");
      rmSync(trial.path);
    }
    await command.after?.(trial, answer);
    // A browser goes on drawing after a load, which would slow the next tool's turn.
    if (command.loads) await this.#assert("new Promise((resolve) => requestIdleCallback(resolve, { timeout: 2000 }))");
  }

  /** After a failure the tool may be busy or anywhere, so it starts anew. */
  async abandon(): Promise<void> {
    const instance = this.#instance;
    this.#instance = this.#loaded = undefined;
    if (!instance) return;
    if (process.platform === "linux") for (const pid of processesIn(instance.scratch)) kill(pid);
    await delay(100);
    await within(UNTIMED_LIMIT_MS, instance.stop()).catch(() => {});
  }

  #newTrial(page: Page, extension?: string): Trial {
    const { driver, scratch } = this.#running;
    const word = `word${1000 + trials++}`;
    const trial: Trial = {
      page,
      id: "",
      word,
      cwd: scratch.cwd,
      path: join(scratch.cwd, `${word}.${extension}`),
      at: (key) => this.#refs?.[key] ?? selectorOf(key),
      assert: (expression) => this.#assert(expression),
      run: (name, changes) =>
        sendAll(driver.aside ?? driver.send, callsOf(entryNamed(name), this.tool.dialect, { ...trial, ...changes })),
    };
    return trial;
  }

  async #findRefs(trial: Trial): Promise<Record<string, string | undefined>> {
    const { refPattern, prefersSelectors, dialect } = this.tool;
    if (prefersSelectors) return {};
    this.#refless.add(trial.page);
    const lines = (await trial.run(dialect in entryNamed("snapshot-scoped") ? "snapshot-scoped" : "snapshot")).split(
      "\n",
    );
    this.#refless.delete(trial.page);
    const refOf = (name: string) => lines.find((line) => line.includes(`"${name}"`))?.match(refPattern)?.[1];
    return Object.fromEntries(Object.entries(CONTROLS).map(([key, name]) => [key, refOf(name)]));
  }

  async #holds(expression: string): Promise<boolean> {
    const answer = await this.#running.driver.evaluate(`(async () => "it is " + Boolean(await (${expression})))()`);
    return answer.includes("it is true");
  }

  async #assert(expression: string): Promise<void> {
    assert.ok(await this.#holds(expression), `Not so in the page: ${expression.slice(0, 200)}`);
  }
}

async function sendAll(send: Driver["send"], calls: Call[]): Promise<string> {
  return asText((await Array.fromAsync(calls, (call) => send(call))).flat());
}

function kill(pid: string): void {
  try {
    process.kill(Number(pid), "SIGKILL");
  } catch {
    // It ended with its parent.
  }
}
