// Runs a workflow's steps as commands, each through policy like any other.
import { resolve as resolvePath } from "node:path";
import { hasCode, TillerError, tillerError } from "../base/errors.ts";
import { unlessAborted, within } from "../base/time.ts";
import type { Spell } from "../contract/catalogue/spelling.ts";
import type { Answer, Caller } from "../contract/socket/messages.ts";
import { describeHappening } from "../tab/happenings.ts";
import type { Operation } from "../tab/operation.ts";
import { ELEMENT_PATIENCE_MS } from "../tab/see/locate.ts";
import type { Report } from "../tab/settle/report.ts";
import type { Tab } from "../tab/tab.ts";
import type { TabSet } from "../tab/tab-set.ts";
import type { Turn } from "../tab/turn.ts";
import { inputOf, LOCATOR_KEYS, type Step } from "./format.ts";
import { checkOutcome, checkQuestion, resolve } from "./resolve.ts";

const MAX_TRIES = 3;
const RECHECK_MS = 10;

export interface Stage {
  tabs: TabSet;
  caller: Caller;
  operation: Operation;
  /** Which tab had which number is kept, for a replay that is resumed. */
  state: { replayedTabs: Map<number, Tab> };
  spell: Spell;
  takeTurn<Value>(work: (turn: Turn) => Promise<Value>): Promise<Value>;
  step(command: string, input: unknown): Promise<Answer>;
}

export interface Remarks {
  fallbacks: string[];
  /** What a command that only looks has answered, the files that came, and warnings. */
  said: string[];
}

/** The step's input, with a stand-in for each locator. */
export function inputToValidate(step: Step): Record<string, unknown> {
  const input = inputOf(step);
  for (const key of LOCATOR_KEYS) if (typeof input[key] === "object") input[key] = "@e1";
  return input;
}

export class Replay {
  readonly #stage: Stage;
  readonly #tabs: Map<number, Tab>;
  readonly #earlier: Set<Tab>;

  constructor(stage: Stage, first: Step | undefined, isResumed: boolean) {
    const { tabs } = stage;
    this.#stage = stage;
    this.#tabs = stage.state.replayedTabs;
    if (!isResumed) this.#tabs.clear();
    this.#earlier = new Set(isResumed && this.#tabs.size > 0 ? [] : tabs.all);
    const number = first?.tab ?? 1;
    const isKnown = this.#tabs.size > 0 && !this.#tabs.get(number)?.ended;
    if (tabs.current && !isKnown) this.#tabs.set(number, tabs.current);
  }

  /** Throws if the step cannot be done. */
  async perform(step: Step, remarks: Remarks): Promise<void> {
    await this.#enterTab(step);
    const { tabs } = this.#stage;
    if (step.do === "dialog") {
      const dialog = await this.#eventually(() => tabs.current?.dialog);
      if (dialog) checkQuestion(dialog.message, step.asks);
    }
    for (let tries = 1; ; tries++) {
      remarks.fallbacks.length = 0;
      const [command, input] = await this.#commandFor(step, remarks);
      try {
        remarks.said.push(...saidBy(await this.#run(command, input), this.#stage.spell));
        break;
      } catch (error) {
        // The page drew the element anew between the search and the step.
        if (!hasCode(error, "stale") || error.inputSent || tries === MAX_TRIES) throw error;
      }
    }
    // In a browser that Tiller did not launch, `open` leaves the tab that was on screen for one of its own.
    if (tabs.current && (step.do === "open" || !this.#tabs.has(step.tab ?? 1)))
      this.#tabs.set(step.tab ?? 1, tabs.current);
  }

  async check({ expect }: Step): Promise<void> {
    if (expect) await this.#stage.takeTurn((turn) => checkOutcome(turn, expect));
  }

  async #run(command: string, input: object): Promise<Answer> {
    const answer = await this.#stage.step(command, { quiet: true, timeout: this.#stage.operation.timeout, ...input });
    if (answer.ok) return answer;
    throw new TillerError(answer.error);
  }

  async #commandFor(step: Step, { fallbacks }: Remarks): Promise<[string, Record<string, unknown>]> {
    const { workspace, cwd } = this.#stage.caller;
    const inWorkspace = (path: string): string => resolvePath(workspace[0] ?? cwd, path);
    const input = inputOf(step);
    if (step.do === "upload") input.files = [input.files as string].flat().map(inWorkspace);
    if (step.do === "open" && String(input.url).startsWith("./")) input.url = inWorkspace(String(input.url));
    for (const key of LOCATOR_KEYS) {
      const locator = step[key];
      if (typeof locator !== "object") continue;
      const search = { isHarmless: step.do === "scroll", mustHaveFocus: key === "focus" };
      const find = (mayReveal: boolean) =>
        this.#stage.takeTurn((turn) => resolve(turn, locator, { ...search, mayReveal }));
      let found = await find(key === "target");
      if (found.isReveal) {
        await this.#run("hover", { target: found.ref });
        fallbacks.push("hovering over what holds it");
        found = await find(false);
      }
      if (found.by) fallbacks.push(found.by);
      if (key !== "focus") input[key] = found.ref;
      // An imported recording does not say whether what it changed was a field or a list.
      if (step.do === "fill" && found.isList) return ["select", { target: found.ref, options: [input.text] }];
    }
    return [step.do, input];
  }

  async #enterTab({ do: command, tab: number = 1 }: Step): Promise<void> {
    const { tabs } = this.#stage;
    let tab = this.#tabs.get(number);
    if (command === "open" && (!tab || tab.ended === "closed" || tab.ended === "lost")) {
      this.#tabs.delete(number);
      if (tabs.current) await this.#run("tab new", {});
      return;
    }
    if (!tab && this.#tabs.size === 0) return;
    const isNew = (one: Tab): boolean => !this.#earlier.has(one) && ![...this.#tabs.values()].includes(one);
    tab ??= await this.#eventually(() => tabs.all.findLast(isNew));
    if (!tab) throw tillerError("not-found", "The tab that it belongs in did not open.");
    this.#tabs.set(number, tab);
    if (tab !== tabs.current) await this.#run("tab", { id: tab.id });
  }

  async #eventually<Value>(look: () => Value | undefined): Promise<Value | undefined> {
    const { signal, timeout = ELEMENT_PATIENCE_MS } = this.#stage.operation;
    const giveUpAt = performance.now() + timeout;
    while (look() === undefined && performance.now() < giveUpAt)
      await unlessAborted(signal, within(RECHECK_MS, new Promise(() => {})));
    return look();
  }
}

function saidBy({ data, text }: Answer, spell: Spell): string[] {
  if (typeof data !== "object" || data === null || !("happenings" in data)) return text ? [text] : [];
  // Dialogs and new tabs are the business of the steps that follow.
  const { warnings, happenings } = data as Report;
  const told = happenings.filter(
    (one) =>
      one.kind === "failed-request" ||
      one.kind === "field-changed" ||
      (one.kind === "download" && one.state !== "running"),
  );
  return [...warnings.map((warning) => `! ${warning}`), ...told.map((one) => describeHappening(one, spell))];
}
