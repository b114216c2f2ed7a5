// One browser and the sessions that share it.
import { Emitter } from "../../base/emitter.ts";
import { tillerError } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import type { RunningBrowser } from "../../browsers/launch.ts";
import type { Mode } from "../../contract/socket/messages.ts";
import {
  type BrowserDriver,
  type BrowserEvents,
  type ListedTab,
  type PageDriver,
  supported,
} from "../../drivers/driver.ts";
import { Cage } from "../../policy/cage.ts";
import type { BrowserKind } from "../../policy/permissions.ts";
import type { ConfiguredCall } from "../../settings/call.ts";
import type { Settings } from "../../settings/settings.ts";
import type { BrowserSource, LaunchContext } from "./browser-source.ts";
import { LiveSettings } from "./live-settings.ts";
import { type Host, Session } from "./session.ts";

export class SessionHost implements Host {
  /** `idle` comes when no session is left. */
  readonly events = new Emitter<{ idle: undefined }>();
  readonly home: string;
  readonly name: string;
  readonly browserKind: BrowserKind;
  readonly mode: Mode;
  /** A choice by `switch-mode` wins over the setting. */
  headed: boolean | undefined;
  /** Set while the browser is being restarted, or a person has the profile. */
  pause: { isWithPerson: boolean; over: Promise<unknown> } | undefined;

  readonly #source: BrowserSource;
  readonly #settings: LiveSettings;
  /** What launching had to say goes with the next answer. */
  protected readonly untold: string[] = [];
  readonly launchContext: LaunchContext = { notify: (line) => this.untold.push(line) };
  readonly #sessions = new Map<string, Session>();
  readonly #idleTimers = new Map<Session, NodeJS.Timeout>();
  #cage: { rules: Cage | undefined } | undefined;
  #browser: Promise<RunningBrowser> | undefined;
  #closingBrowser: Promise<unknown> = Promise.resolve();
  /** How many commands are running, which a restart would cut off. */
  working = 0;
  #opening: AbortController | undefined;
  #runningCalls = 0;
  #listed: ListedTab[] = [];

  constructor(home: string, name: string, settings: Settings, source: BrowserSource) {
    this.home = home;
    this.name = name;
    this.#settings = new LiveSettings(settings, source.kind === "own", source.select);
    this.#source = source;
    this.browserKind = source.kind;
    this.mode = source.mode;
  }

  get settings(): Settings {
    const { current } = this.#settings;
    return this.headed === undefined ? current : { ...current, headed: this.headed };
  }

  /** Whether there would be a window if `headed` were that. */
  headedWith(choice: boolean | undefined): boolean {
    return choice ?? this.#settings.current.headed;
  }

  get sessions(): Session[] {
    return [...this.#sessions.values()];
  }

  get hasBrowser(): boolean {
    return this.#browser !== undefined;
  }

  get description(): string {
    return this.#source.describe?.(this.settings) ?? "the person's own browser";
  }

  get isIdle(): boolean {
    return !this.#source.isResident && this.#sessions.size === 0 && this.#runningCalls === 0;
  }

  /** The session is not closed as idle while it is in use, and is forgotten afterwards unless it is open. */
  protected async withSession<Result>(name: string, use: (session: Session) => Promise<Result>): Promise<Result> {
    const session = this.#sessions.get(name) ?? new Session(name, this);
    this.#sessions.set(session.name, session);
    clearTimeout(this.#idleTimers.get(session));
    session.lastUsedAt = performance.now();
    session.runningCalls++;
    this.#runningCalls++;
    try {
      return await use(session);
    } finally {
      this.#runningCalls--;
      if (--session.runningCalls === 0) this.#rest(session);
    }
  }

  protected takeSettings({ sources, namesProfile }: Pick<ConfiguredCall, "sources" | "namesProfile">): string[] {
    const isRunning = this.hasBrowser || this.pause !== undefined;
    if (!isRunning) {
      this.#cage = undefined;
      this.launchContext.namesProfile = namesProfile;
    }
    return sources ? this.#settings.take(sources, isRunning) : [];
  }

  rename(session: Session, name: string): void {
    this.#sessions.delete(session.name);
    session.rename(name);
    this.#sessions.set(name, session);
  }

  cage(): Cage | undefined {
    this.#cage ??= { rules: Cage.of(this.settings) };
    return this.#cage.rules;
  }

  isOnScreen(page: PageDriver): boolean {
    if (this.browserKind !== "person's") return true;
    return this.#source.isOnScreen?.(page) ?? this.#listed.some((tab) => tab.page === page && tab.isOnScreen);
  }

  async listTabs(): Promise<ListedTab[]> {
    this.#listed = (await (await this.browser()).otherTabs?.list()) ?? [];
    return this.#listed.filter(({ key, page }) => !page || this.sessions.some(({ tabs }) => tabs.holding(key)));
  }

  /** A tab has one holder at a time. The session that loses it takes it back when it next needs it. */
  async takeTab(key: string): Promise<PageDriver> {
    const otherTabs = supported((await this.browser()).otherTabs, "tabs that Tiller did not open");
    const holder = this.sessions.find(({ tabs }) => tabs.holding(key));
    if (holder?.runningCalls) {
      const message = `The session ${holder.name} is using that tab just now.`;
      throw tillerError("timeout", message, { goal: "Try again when it has finished" });
    }
    await holder?.tabs.giveUp(key);
    const page = await otherTabs.take(key);
    for (const tab of this.#listed) if (tab.key === key) tab.page = page;
    return page;
  }

  async browser(): Promise<BrowserDriver> {
    this.#browser ??= this.#launch();
    return (await this.#browser).driver;
  }

  async release(session: Session): Promise<void> {
    const isNeeded = this.sessions.some((other) => other !== session && (other.isOpen || other.runningCalls > 0));
    if (!isNeeded) await this.closeBrowser();
  }

  /** With a reason, each session's next call is told of it. */
  async stop(reason?: string): Promise<void> {
    for (const timer of this.#idleTimers.values()) clearTimeout(timer);
    await Promise.allSettled(this.sessions.map((session) => session.close(reason)));
    await this.closeBrowser();
  }

  #rest(session: Session): void {
    if (!session.isOpen) {
      this.#idleTimers.delete(session);
      this.#sessions.delete(session.name);
      if (this.isIdle) this.events.emit("idle", undefined);
      return;
    }
    const { idleMinutes } = this.settings;
    const expire = async (): Promise<void> => {
      await session.close(`The browser was closed after ${count(idleMinutes, "idle minute")}`).catch(console.error);
      if (session.runningCalls === 0) this.#rest(session);
    };
    this.#idleTimers.set(session, setTimeout(expire, idleMinutes * 60_000));
  }

  async #launch(): Promise<RunningBrowser> {
    this.#opening = new AbortController();
    this.launchContext.abandoned = this.#opening.signal;
    await this.#closingBrowser;
    try {
      const { driver, close } = await this.#source.open(this.settings, this.cage(), this.launchContext);
      const launched = this.#browser;
      const stopAdopting = driver.events.on("page", (event) => this.#adopt(driver, event));
      const stopWatching = driver.events.on("closed", () => {
        if (this.#browser !== launched) return;
        for (const session of this.#sessions.values()) session.browserEnded();
        void this.closeBrowser();
      });
      return {
        driver,
        close() {
          stopAdopting();
          stopWatching();
          return close();
        },
      };
    } catch (error) {
      this.#browser = undefined;
      throw error;
    }
  }

  async closeBrowser(): Promise<void> {
    const browser = this.#browser;
    this.#browser = undefined;
    this.#opening?.abort();
    if (browser)
      this.#closingBrowser = browser.then(
        (running) => running.close(),
        () => {},
      );
    await this.#closingBrowser;
  }

  /** A tab from a middle click has no opener, so it goes to whoever acted last. */
  #adopt(browser: BrowserDriver, { page, opener, context }: BrowserEvents["page"]): void {
    const candidates = this.sessions.filter((session) => session.isOpen && session.context === context);
    const owner =
      candidates.find(({ tabs }) => opener && tabs.ownerOf(opener)) ??
      candidates.sort((a, b) => a.lastUsedAt - b.lastUsedAt).at(-1);
    // Between commands, it is a person who opened it, and it must not be closed with the session.
    const isPersons = browser.otherTabs !== undefined && !owner?.runningCalls;
    if (owner && !isPersons) owner.adopt(page, opener);
    else void (browser.otherTabs ? browser.otherTabs.release(page) : page.close());
  }
}
