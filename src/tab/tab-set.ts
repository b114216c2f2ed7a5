// The tabs that one session has opened or taken, and those that it could take.
import { tillerError } from "../base/errors.ts";
import type { ListedTab, PageDriver } from "../drivers/driver.ts";
import type { Access } from "./access/access.ts";
import type { Happening } from "./happenings.ts";
import { Tab, type TabServices } from "./tab.ts";

/** A popup that was blocked, or that stays blank, is not waited for longer than this. */
const POPUP_WAIT_MS = 1000;

export interface PageSupply {
  open(): Promise<PageDriver>;
  take(key: string): Promise<PageDriver>;
  release(page: PageDriver): Promise<void>;
}

/** A tab that the session did not open. It has its id from when it is first listed. */
export interface OtherTab extends Omit<ListedTab, "page"> {
  id: string;
  /** This is set while the session has taken the tab. */
  tab?: Tab;
}

const byNumber = (a: { id: string }, b: { id: string }): number => Number(a.id.slice(1)) - Number(b.id.slice(1));
const MAX_IDS_NAMED = 10;

export class TabSet {
  /** The tabs that commands have opened for their own use, until each has finished closing. */
  readonly temporary = new Map<PageDriver, Tab>();
  current: Tab | undefined;
  /** The hosts whose wall a person has been handed. */
  readonly handovers = new Set<string>();

  readonly #services: TabServices;
  readonly #supply: PageSupply;
  readonly #others = new Map<string, OtherTab>();
  readonly #taking = new Map<OtherTab, Promise<Tab>>();
  /** The current tab, if it is that only because it was on screen. */
  #implied: Tab | undefined;
  /** The current tab, while another session has it. */
  #lent: { other: OtherTab; wasImplied: boolean } | undefined;
  /** The one used last comes last. */
  readonly #tabs = new Set<Tab>();
  readonly #expectedPopups = new WeakMap<Tab, (() => void)[]>();
  /** The tabs that closed by themselves, until a caller has heard of it. */
  #closed: { tab: Tab; current?: string }[] = [];
  #next: number;
  #opening: Promise<Tab> | undefined;

  constructor(services: TabServices, firstId: number, supply: PageSupply) {
    this.#services = services;
    this.#next = firstId;
    this.#supply = supply;
  }

  get nextId(): number {
    return this.#next;
  }

  get all(): Tab[] {
    return [...this.#tabs].sort(byNumber);
  }

  get others(): OtherTab[] {
    return [...this.#others.values()];
  }

  other(id: string): OtherTab | undefined {
    return this.others.find((one) => one.id === id || one.id === `t${id}`);
  }

  holding(key: string): Tab | undefined {
    return this.#others.get(key)?.tab;
  }

  /** Brings the list of other tabs up to date. */
  know(listed: ListedTab[]): void {
    const keys = new Set(listed.map(({ key }) => key));
    for (const { key, tab } of this.others) if (!tab && !keys.has(key)) this.#others.delete(key);
    for (const { key, url, title, isOnScreen } of listed) {
      const known = this.#others.get(key);
      if (known) Object.assign(known, { url, title, isOnScreen });
      else this.#others.set(key, { key, url, title, isOnScreen, id: `t${this.#next++}` });
    }
  }

  /** Does not make it the current one. */
  async take(other: OtherTab): Promise<Tab> {
    if (other.tab) return other.tab;
    const taking =
      this.#taking.get(other) ??
      this.#supply
        .take(other.key)
        .then((page) => {
          other.tab = this.#add(page, other.id);
          other.tab.url = other.url;
          return other.tab;
        })
        .finally(() => this.#taking.delete(other));
    this.#taking.set(other, taking);
    return taking;
  }

  /** With no current tab: takes back the one that was lent, or else, if `orOnScreen`, the one on screen. */
  async resume(orOnScreen: boolean): Promise<void> {
    const lent = this.#lent;
    if (lent && !lent.wasImplied) return void this.select(await this.take(lent.other));
    // The caller must hear that its tab has closed before a command goes to another.
    if (this.current || !orOnScreen || this.#closed.length > 0) return;
    const onScreen = this.others.find(({ isOnScreen }) => isOnScreen);
    const other = lent && this.#others.has(lent.other.key) ? lent.other : onScreen;
    if (other) this.#implied = this.select(await this.take(other));
  }

  dropImplied(): void {
    if (this.current === this.#implied) this.current = undefined;
  }

  /** Lets go of a taken tab for another session's sake. */
  async giveUp(key: string): Promise<void> {
    const other = this.#others.get(key);
    const tab = other?.tab;
    if (!other || !tab) return;
    const wasCurrent = tab === this.current;
    this.#remove(tab);
    if (wasCurrent) {
      this.#lent = { other, wasImplied: tab === this.#implied };
      this.current = undefined;
    }
    await this.#supply.release(tab.driver);
  }

  /** Closes what the session opened, and lets go of the rest. */
  async leaveAll(): Promise<void> {
    const leaving = this.all.map((tab) => {
      const other = this.other(tab.id);
      return other ? this.giveUp(other.key) : this.close(tab);
    });
    this.#others.clear();
    this.handovers.clear();
    this.#lent = undefined;
    await Promise.all(leaving);
  }

  byId(id: string): Tab {
    const tab = this.all.find((one) => one.id === id || one.id === `t${id}`);
    if (tab) return tab;
    const ids = [...new Set([...this.all, ...this.others].sort(byNumber).map((one) => one.id))];
    const named = ids.length > MAX_IDS_NAMED ? `${ids.length} are open` : `the open ones are ${ids.join(", ")}`;
    const open = ids.length > 0 ? named : "none is open";
    throw tillerError("not-found", `There is no tab ${id}; ${open}.`, { goal: "List them", command: "tabs" });
  }

  requireCurrent(): Tab {
    if (this.current) return this.current;
    const remedy =
      this.#others.size > 0
        ? { goal: "Choose one of the browser's tabs", command: "tabs" }
        : { goal: "Open one", command: "open", input: { url: "URL" } };
    throw tillerError("no-page", "No page is open in this session.", remedy);
  }

  /** Calls that come at once all get the same first tab. */
  async currentOrNew(): Promise<Tab> {
    if (this.current) return this.current;
    this.#opening ??= this.open()
      .then((tab) => this.select(tab))
      .finally(() => {
        this.#opening = undefined;
      });
    return this.#opening;
  }

  /** Does not make it the current one. With an id, it stands for the tab that had it before a restart. */
  async open(id?: string): Promise<Tab> {
    return this.#add(await this.#supply.open(), id);
  }

  select(tab: Tab): Tab {
    this.#tabs.delete(tab);
    this.#tabs.add(tab);
    this.current = tab;
    this.#implied = this.#lent = undefined;
    return tab;
  }

  /** False if the browser keeps it open. The session lets go of it either way. */
  close(tab: Tab): Promise<boolean> {
    this.#remove(tab);
    return tab.driver.close();
  }

  ownerOf(page: PageDriver): Tab | undefined {
    return [...this.#tabs].find((tab) => tab.driver === page);
  }

  /** Takes in a tab that a page opened. An action in the opener waits until its address is known. */
  adopt(page: PageDriver, opener: Tab | undefined): void {
    const tab = this.#add(page);
    const happening = { kind: "new-tab" as const, tab: tab.id, url: tab.url };
    const teller = opener ?? tab;
    tab.initiator = teller.initiator;
    const stopWaiting = this.#expectedPopups.get(teller)?.shift() ?? awaitPopup(teller);
    page.events.on("request", ({ isMainDocument, url }) => {
      if (isMainDocument) happening.url = url;
    });
    page.events.on("navigated", ({ url }) => {
      happening.url = url;
      if (url !== "about:blank") stopWaiting();
    });
    page.events.on("closed", stopWaiting);
    this.current ??= tab;
    teller.tell(happening);
  }

  /** Other tabs' errors and failed requests wait until those tabs are current. */
  takeNews(access: Access): Happening[] {
    const closed = this.#closed
      .splice(0)
      .flatMap(({ tab, current }): Happening[] => [
        ...tab.takeNews(access),
        { kind: "tab-closed", tab: tab.id, current },
      ]);
    return [...closed, ...this.all.flatMap((tab) => tab.takeNews(access, tab === this.current))];
  }

  #add(page: PageDriver, id = `t${this.#next++}`): Tab {
    const tab = new Tab(id, page, this.#services);
    const others = [...this.#tabs];
    this.#tabs.clear();
    for (const one of [tab, ...others]) this.#tabs.add(one);
    const expected: (() => void)[] = [];
    this.#expectedPopups.set(tab, expected);
    page.events.on("opening", () => {
      const stopWaiting = awaitPopup(tab, () => expected.includes(stopWaiting) && expected.shift());
      expected.push(stopWaiting);
    });
    page.events.on("closed", () => {
      const wasCurrent = tab === this.current;
      if (!this.#remove(tab) || tab.ended === "lost") return;
      this.#closed.push({ tab, current: wasCurrent ? this.current?.id : undefined });
    });
    return tab;
  }

  #remove(tab: Tab): boolean {
    const wasOpen = this.#tabs.delete(tab);
    const other = this.other(tab.id);
    if (other?.tab === tab) other.tab = undefined;
    if (this.current === tab) this.current = [...this.#tabs].at(-1);
    return wasOpen;
  }
}

function awaitPopup(opener: Tab, onExpiry?: () => void): () => void {
  const end = opener.activity.begin("a new tab");
  const stopWaiting = (): void => {
    clearTimeout(timer);
    end();
    opener.changed();
  };
  const timer = setTimeout(() => {
    onExpiry?.();
    stopWaiting();
  }, POPUP_WAIT_MS);
  return stopWaiting;
}
