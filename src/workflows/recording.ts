// One session's running recording: its steps in order, whoever did them, and what each brought about.
import { within } from "../base/time.ts";
import { type Scene, WORKFLOW } from "../contract/page/modules/workflow.ts";
import { isSecretLabel } from "../contract/page/secret-label.ts";
import { supported } from "../drivers/driver.ts";
import type { Secrets } from "../policy/masking/secrets.ts";
import type { Access } from "../tab/access/access.ts";
import { concealIfSecret } from "../tab/act/sensitive.ts";
import type { Tab, TabServices } from "../tab/tab.ts";
import type { TabSet } from "../tab/tab-set.ts";
import { type Turn, unlessGone } from "../tab/turn.ts";
import { type Entry, listenerFor } from "./by-hand.ts";
import { compose } from "./compose.ts";
import { type Draft, writeDraft } from "./draft.ts";
import { addressPattern, MAX_STEPS, type Step } from "./format.ts";

/** A page that is stuck or blocked is not waited for longer than this. */
const PAGE_PATIENCE_MS = 3000;

interface Setup extends Pick<Draft, "name" | "path" | "replace"> {
  home: string;
  session: string;
  tabs: TabSet;
  /** Nothing is recorded on a host that the recording's creator may not use. */
  access: Access;
  secrets: Secrets;
}

/** The scene of the main frame, if the page can tell it now. */
export async function sceneOf(tab: Tab): Promise<Scene | undefined> {
  if (tab.hindrance() || tab.activity.isLeaving) return undefined;
  const asking = tab.driver.mainDocument().then((document) => document.module(WORKFLOW).scene());
  return within(PAGE_PATIENCE_MS, unlessGone(asking));
}

export class Recording {
  readonly entries: Entry[] = [];
  /** The turn of the command that is running in each tab. */
  readonly turns = new Map<Tab, Turn>();
  readonly #setup: Setup;
  readonly #services: TabServices;
  readonly #stops: (() => void)[] = [];
  #isOver = false;
  #expectsPopup = false;
  #saving: NodeJS.Immediate | undefined;

  static async start(setup: Setup): Promise<Recording> {
    const tab = await setup.tabs.currentOrNew();
    supported(tab.driver.recorder, "recording workflows");
    const recording = new Recording(setup, tab.services);
    recording.save();
    tab.services.onNewTab = (opened) => {
      void recording.#follow(opened, recording.#takePopup());
      recording.changed();
    };
    await Promise.all(setup.tabs.all.map((one) => within(PAGE_PATIENCE_MS, recording.#follow(one))));
    return recording;
  }

  private constructor(setup: Setup, services: TabServices) {
    this.#setup = setup;
    this.#services = services;
  }

  get access(): Access {
    return this.#setup.access;
  }

  get secrets(): Secrets {
    return this.#setup.secrets;
  }

  get isRunning(): boolean {
    return !this.#isOver;
  }

  add(entry: Entry): void {
    if (this.#isOver || this.entries.length >= MAX_STEPS - 1) return;
    const last = this.entries.at(-1);
    const { tab, step, url } = entry;
    // A dialog holds up what its step brings about, until it is answered.
    if (step.do === "dialog" && last?.tab === tab) Object.assign(entry, { url: last.url, scene: last.scene });
    else this.#conclude(last, last?.tab === tab ? entry.scene : undefined, last?.tab === tab ? url : undefined);
    if (!last && step.do !== "open" && url !== "about:blank")
      this.entries.push({ step: { do: "open", url }, tab, url, origin: entry.origin, isConcluded: true });
    this.entries.push(entry);
    this.changed();
  }

  /** Many keys may come at once, and one write serves them all. */
  changed(): void {
    this.#saving ??= setImmediate(() => {
      this.#saving = undefined;
      try {
        this.save();
      } catch (error) {
        // The steps are still in memory, and stopping reports a disk that is still full.
        console.error(error);
      }
    });
  }

  save(): void {
    if (this.#isOver) return;
    const { home, session } = this.#setup;
    const last = this.entries.at(-1);
    // Digits that are still being typed may yet turn out to be a card number or a code.
    const isUnsure = last?.element && !last.isConcluded && /^[\d -]+$/.test(String(last.step.text));
    writeDraft(home, session, this.#draft(isUnsure ? this.entries.slice(0, -1) : this.entries));
  }

  async stop(): Promise<Draft> {
    const { tabs } = this.#setup;
    // What a page has yet to report comes before its answer to this.
    const scenes = new Map(await Promise.all(tabs.all.map(async (tab) => [tab, await sceneOf(tab)] as const)));
    const last = this.entries.at(-1);
    this.#conclude(last, last && scenes.get(last.tab), undefined);
    this.#isOver = true;
    this.#services.onNewTab = undefined;
    for (const stop of this.#stops) stop();
    return this.#draft(this.entries);
  }

  #conclude(entry: Entry | undefined, scene: Scene | undefined, url = entry?.tab.url): void {
    if (!entry || entry.isConcluded) return;
    entry.isConcluded = true;
    const { step, tab, scene: before } = entry;
    if (step.do === "fill" && typeof step.text === "string") {
      const name = typeof step.target === "object" ? (step.target.name ?? "") : "";
      entry.isSecret ||= isSecretLabel(name);
      concealIfSecret({ tab }, step.text, undefined, entry.isSecret);
    }
    const isQuiet = /^(open|scroll|hover|wait)$/.test(step.do);
    if (isQuiet || !url || tab.ended || tab.dialog || !this.access.allowsTab(tab)) return;
    const hasMoved = /^(https?|file):/.test(url) && addressPattern(url) !== addressPattern(entry.url);
    const isLasting = (mark: string): boolean => !/\d/.test(mark) && this.#setup.secrets.mask(mark) === mark;
    const fresh = scene?.frame === before?.frame ? scene?.marks.filter((mark) => !before?.marks.includes(mark)) : [];
    const text = step.do === "fill" && !step.submit ? undefined : fresh?.find(isLasting);
    if (hasMoved || text) step.expect = { url: hasMoved ? addressPattern(url) : undefined, text };
  }

  #draft(entries: Entry[]): Draft {
    const { name, path, replace, secrets, tabs: tabSet } = this.#setup;
    const tabs = [...new Set(entries.map(({ tab }) => tab))];
    const taken = entries.map((entry) => {
      const step: Step = { ...entry.step, tab: entry.tab === tabs[0] ? undefined : tabs.indexOf(entry.tab) + 1 };
      return { ...entry, step };
    });
    const workflow = compose(name, taken, secrets);
    // A session that has lost its last tab may be forgotten at any time, and its recording with it.
    const isLive = !this.#isOver && tabSet.all.length > 0;
    return { version: 1, name, path, replace, pid: isLive ? process.pid : undefined, workflow };
  }

  /** Whether a step opened the tab that has just come, and not a person from the browser's own controls. */
  #takePopup(): boolean {
    const { button, modifiers } = this.entries.at(-1)?.step ?? ({} as Step);
    const isPopup = this.#expectsPopup || this.turns.size > 0 || button === "middle" || modifiers !== undefined;
    this.#expectsPopup = false;
    return isPopup;
  }

  async #follow(tab: Tab, isPopup = false): Promise<void> {
    const { recorder, events } = tab.driver;
    if (!recorder) return;
    const findClosedRoots = async (): Promise<void> => {
      if (this.turns.has(tab) || !(await sceneOf(tab))) return;
      await (await tab.driver.mainDocument()).discover();
    };
    const explore = (): Promise<void> => findClosedRoots().catch(() => {});
    recorder.showFileChoosers(true);
    this.#stops.push(
      events.on("loading", ({ isMain, phase }) => isMain && phase === "stopped" && explore()),
      events.on("opening", () => {
        this.#expectsPopup = true;
      }),
      events.on("closed", () => this.changed()),
      () => recorder.showFileChoosers(false),
    );
    const stop = await recorder.listen(WORKFLOW, listenerFor(this, tab, isPopup));
    if (this.#isOver) return stop();
    this.#stops.push(stop);
    await explore();
  }
}
