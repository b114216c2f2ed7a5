import { rmSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { keepDownload } from "../../artifacts/artifacts.ts";
import { type TillerError, tillerError } from "../../base/errors.ts";
import { makePrivateFolder } from "../../base/paths.ts";
import {
  profileOfDaemon,
  readSessionRecord,
  type SessionRecord,
  sessionFile,
  sessionFolder,
} from "../../base/session-record.ts";
import { seconds } from "../../base/text.ts";
import { unlessAborted, within } from "../../base/time.ts";
import type { Uses } from "../../commands/define.ts";
import { SessionState } from "../../commands/session-state.ts";
import type { Mode, SessionSummary } from "../../contract/socket/messages.ts";
import type { BrowserDriver, ListedTab, PageDriver } from "../../drivers/driver.ts";
import type { Cage } from "../../policy/cage.ts";
import type { Grants } from "../../policy/grants.ts";
import { Secrets } from "../../policy/masking/secrets.ts";
import { SecretWatcher } from "../../policy/masking/watcher.ts";
import type { BrowserKind } from "../../policy/permissions.ts";
import { Sites } from "../../policy/sites.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Access } from "../../tab/access/access.ts";
import { DownloadAllowance } from "../../tab/download-allowance.ts";
import { Refs } from "../../tab/see/refs.ts";
import { tabsLost } from "../../tab/tab.ts";
import { TabSet } from "../../tab/tab-set.ts";

/** Numbers are set aside in blocks, so that the record is seldom written and yet none is reused after a crash. */
const REF_BLOCK = 10_000;
const TAB_BLOCK = 100;
/** This is under the minute after which MCP clients give up. */
const HAND_BACK_PATIENCE_MS = 50_000;

export interface Host {
  readonly home: string;
  readonly name: string;
  readonly settings: Settings;
  readonly browserKind: BrowserKind;
  readonly mode: Mode;
  cage(): Cage | undefined;
  /** Whether the person has that page before them. It matters only in their own browser. */
  isOnScreen(page: PageDriver): boolean;
  browser(): Promise<BrowserDriver>;
  /** Lists the tabs that no session opened. */
  listTabs(): Promise<ListedTab[]>;
  takeTab(key: string): Promise<PageDriver>;
  /** Resolves when the browser, if nobody else needs it, has closed. */
  release(session: Session): Promise<void>;
}

export class Session {
  name: string;
  readonly mode: Mode;
  readonly tabs: TabSet;
  readonly secrets = new Secrets(() => this.host.settings.redactNetworkHeaders);
  readonly host: Host;
  readonly sites = new Sites(() => this.#blankPage());
  /** What a person has allowed until this session closes. */
  readonly approved: Grants["approvals"] = [];
  readonly openedFiles = new Set<string>();
  readonly state = new SessionState();
  /** This is set while a person has taken the session over, and resolves when they hand it back. */
  handBack: Promise<true> | undefined;
  lastUsedAt = performance.now();
  runningCalls = 0;

  readonly #refs: Refs;
  /** A line that names an agent is for that agent alone. */
  readonly #untold = new Map<string, string | undefined>();
  readonly #told = new Set<string>();
  #wasMoved: boolean | undefined;
  #record: SessionRecord | undefined;
  #context: Promise<string> | undefined;
  #contextId: string | undefined;
  #loss: TillerError | undefined;
  #isOpen = false;
  /** This is the latest close. A tab that is opened across one would be left in a context or a browser that has gone. */
  #closing: Promise<unknown> = Promise.resolve();

  constructor(name: string, host: Host) {
    const earlier = readSessionRecord(host.home, name);
    this.name = name;
    this.mode = host.mode;
    this.host = host;
    this.#wasMoved = earlier?.daemon === host.name ? earlier.moved : undefined;
    if (earlier?.daemon === host.name)
      this.#loss = tabsLost(earlier.ended?.reason ?? "Tiller's daemon was killed", earlier.ended?.url);
    this.#refs = new Refs(earlier?.nextRef ?? 1);
    const services = {
      refs: this.#refs,
      secrets: this.secrets,
      downloadAllowance: new DownloadAllowance(),
      keepDownload: (file: string, suggestedName: string) => keepDownload(host, file, this.secrets.mask(suggestedName)),
      watchSecrets: (page: PageDriver) => new SecretWatcher(this.secrets, page),
    };
    this.tabs = new TabSet(services, earlier?.nextTab ?? 1, {
      open: () => this.#newTab(),
      take: async (key) => this.#watched(await this.#caged(await host.takeTab(key))),
      release: async (page) => (await host.browser()).otherTabs?.release(page),
    });
  }

  get home(): string {
    return this.host.home;
  }

  /** A session is open from its first tab until it is closed. */
  get isOpen(): boolean {
    return this.#isOpen;
  }

  get context(): string | undefined {
    return this.#contextId;
  }

  summary(): SessionSummary {
    const { name, mode, tabs, host } = this;
    // Anyone may ask for this, so it tells nothing of a person's pages.
    const url = host.browserKind === "person's" ? undefined : this.#safeUrl();
    return { name, mode, profile: profileOfDaemon(host.name), tabs: tabs.all.length, url };
  }

  /** In a browser that Tiller did not launch: learns what tabs there are, and takes the one that the command needs. */
  async prepare(uses: Uses, access: Access): Promise<void> {
    const { tabs, host } = this;
    if (host.browserKind === "own" || uses === "session" || uses === "nothing") return;
    if (host.browserKind === "person's" || uses === "tab list" || !tabs.current) tabs.know(await host.listTabs());
    this.#markOpen();
    if (uses === "tab list") return;
    // A tab that is current only because it was on screen is not led away, nor kept once it may not be read.
    if (tabs.current && (uses === "own tab" || !access.allowsTab(tabs.current))) tabs.dropImplied();
    await tabs.resume(uses === "current tab");
  }

  async untilHandedBack(
    { signal, progress }: { signal: AbortSignal; progress(message: string): void },
    patience = HAND_BACK_PATIENCE_MS,
  ): Promise<void> {
    const { handBack } = this;
    if (!handBack) return;
    progress("waiting for a person to hand this session back");
    if (await unlessAborted(signal, within(patience, handBack))) return;
    throw tillerError(
      "timeout",
      `A person has taken over this session in the live view, and did not hand it back in ${seconds(patience)}, so this was not done.`,
      { goal: "Repeat what was not done to go on waiting, with a longer timeout if you like" },
    );
  }

  /** The line goes at the top of the next answer. */
  tell(line: string, agent?: string): void {
    this.#untold.set(line, agent);
  }

  tellOnce(line: string): void {
    if (!this.#told.has(line)) this.tell(line);
    this.#told.add(line);
  }

  takeUntold(agent: string): string[] {
    const lines = [...this.#untold.keys()].filter((line) => (this.#untold.get(line) ?? agent) === agent);
    for (const line of lines) this.#untold.delete(line);
    return lines;
  }

  /** From now on the session's calls come here, wherever it was open before. */
  moveHere(): void {
    this.#loss = undefined;
    this.#wasMoved = this.#isOpen = true;
    this.#write();
  }

  rename(name: string): void {
    const earlier = sessionFile(this.home, this.name);
    this.name = name;
    this.#write();
    rmSync(earlier, { force: true });
  }

  /** Gives the loss of the tabs since the last call, once. */
  takeLoss(): TillerError | undefined {
    const loss = this.#loss;
    this.#loss = undefined;
    return loss;
  }

  /** Takes in a page that one of this session's pages opened. */
  adopt(page: PageDriver, opener: PageDriver | undefined): void {
    void this.sites.watch(page);
    this.tabs.adopt(page, (opener && this.tabs.ownerOf(opener)) ?? this.tabs.current);
  }

  browserEnded(): void {
    this.#context = this.#contextId = undefined;
    if (this.tabs.current) this.#loss = tabsLost("The browser ended unexpectedly", this.#safeUrl());
    for (const tab of this.tabs.all) tab.ended = "lost";
  }

  answerSent(): void {
    this.#refs.answerSent();
    const record = this.#record;
    if (record && (this.#refs.next > record.nextRef || this.tabs.nextId > record.nextTab)) this.#save();
  }

  /** With a reason, the next call is told that the tabs are gone, and why. */
  close(reason?: string): Promise<boolean> {
    const closing = this.#close(reason);
    this.#closing = Promise.allSettled([this.#closing, closing]).then(() => {});
    return closing;
  }

  async #close(reason?: string): Promise<boolean> {
    const wasOpen = this.#isOpen;
    this.#isOpen = false;
    this.approved.length = 0;
    this.openedFiles.clear();
    this.sites.forget();
    if (reason && wasOpen) this.#save({ reason, url: this.#safeUrl() });
    else if (this.#ownsRecord()) rmSync(sessionFile(this.home, this.name), { force: true });
    this.#record = undefined;
    try {
      await this.tabs.leaveAll();
      if (this.#contextId) await (await this.host.browser()).disposeContext(this.#contextId);
    } finally {
      this.#context = this.#contextId = undefined;
      await this.host.release(this);
    }
    return wasOpen;
  }

  #safeUrl(): string | undefined {
    return this.tabs.current && this.secrets.mask(this.tabs.current.url);
  }

  #markOpen(): void {
    this.#isOpen = true;
    if (!this.#record) this.#save();
  }

  async #newTab(): Promise<PageDriver> {
    const closing = this.#closing;
    await closing;
    const page = closing === this.#closing ? await this.#watched(await this.#blankPage()) : undefined;
    if (page && closing === this.#closing) return page;
    await page?.close().catch(() => {});
    const remedy = { goal: "Open the page again", command: "open", input: { url: "URL" } };
    throw tillerError("tab-closed", "The session was closed while this tab was opening.", remedy);
  }

  async #watched(page: PageDriver): Promise<PageDriver> {
    await this.sites.watch(page);
    return page;
  }

  /** A browser that Tiller launched is caged as a whole. */
  async #caged(page: PageDriver): Promise<PageDriver> {
    const cage = this.host.browserKind === "own" ? undefined : this.host.cage();
    if (cage) await page.intercept(cage.interceptor);
    return page;
  }

  async #blankPage(): Promise<PageDriver> {
    const browser = await this.host.browser();
    if (this.mode === "fresh") {
      this.#context ??= browser.createContext();
      this.#contextId = await this.#context;
    }
    const creating = browser.newPage(this.#contextId);
    try {
      this.#markOpen();
    } catch (error) {
      await (await creating).close();
      throw error;
    }
    return this.#caged(await creating);
  }

  /** A session of this name that is open in another browser keeps the record. */
  #ownsRecord(): boolean {
    const record = readSessionRecord(this.home, this.name);
    return !record || record.daemon === this.host.name || record.ended !== undefined;
  }

  #save(ended?: SessionRecord["ended"]): void {
    if (this.#ownsRecord()) this.#write(ended);
  }

  #write(ended?: SessionRecord["ended"]): void {
    const nextRef = this.#refs.next + (ended ? 0 : REF_BLOCK);
    const nextTab = this.tabs.nextId + (ended ? 0 : TAB_BLOCK);
    const record: SessionRecord = {
      version: 1,
      name: this.name,
      daemon: this.host.name,
      nextRef,
      nextTab,
      moved: this.#wasMoved,
      ended,
    };
    makePrivateFolder(sessionFolder(this.home));
    writeFileAtomic.sync(sessionFile(this.home, this.name), JSON.stringify(record), { mode: 0o600, fsync: false });
    this.#record = record;
  }
}
