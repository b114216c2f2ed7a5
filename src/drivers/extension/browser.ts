// One profile of the person's own browser, reached through the extension.
import { join } from "node:path";
import { moveFile } from "../../artifacts/artifacts.ts";
import { Emitter } from "../../base/emitter.ts";
import { TillerError } from "../../base/errors.ts";
import type { ChromeTab, ExtensionEvents, Holder, Profile } from "../../contract/extension/api.ts";
import type { CdpSession } from "../cdp/connection.ts";
import { watchDownloads } from "../cdp/downloads.ts";
import type { BrowserDriver, BrowserEvents, BrowserOptions, ListedTab, OtherTabs, PageDriver } from "../driver.ts";
import type { PersonalBrowser } from "../personal-browser.ts";
import type { Extension } from "./native.ts";
import { ExtensionPage } from "./page.ts";
import { haltError, unsupported } from "./relayed-methods.ts";
import { TabLink } from "./tab-link.ts";

export class ExtensionBrowser implements BrowserDriver {
  readonly events = new Emitter<BrowserEvents>();
  /** `lost` is for a tab that stays open but is out of reach. */
  readonly news = new Emitter<{ uses: undefined; lost: { holder: Holder; page: PageDriver; cause: TillerError } }>();
  readonly otherTabs: OtherTabs = {
    list: () => this.#list(),
    take: (key) => this.#take(Number(key)),
    release: (page) => this.#release(page as ExtensionPage),
  };
  profile: Profile;

  readonly #extension: Extension;
  readonly #options: BrowserOptions;
  readonly #pages = new Map<number, ExtensionPage>();
  readonly #holders = new Map<number, Holder>();
  /** A download outlives its tab. */
  readonly #downloading = new Map<string, CdpSession>();
  #tabs: ChromeTab[] = [];

  constructor(extension: Extension, profile: Profile, options: BrowserOptions) {
    this.#extension = extension;
    this.profile = profile;
    this.#options = options;
    const { events } = extension;
    events.on("cdp", (event) => this.#pages.get(event.tab)?.link.hear(event));
    events.on("detached", ({ tab, cause }) => this.#forget(tab, cause && new TillerError(cause)));
    events.on("opened", (event) => void this.#adopt(event).catch(() => {}));
    events.on("download", (event) => void this.#download(event));
  }

  get uses(): (Holder & { tab: number })[] {
    return [...this.#holders].map(([tab, holder]) => ({ ...holder, tab }));
  }

  get showsWebPage(): boolean {
    return this.#tabs.some(({ isOnScreen }) => isOnScreen);
  }

  requireRunning(): void {
    if (this.profile.halted) throw haltError(this.profile.halted);
  }

  createContext(): Promise<string> {
    return Promise.reject(unsupported("keep a session's cookies apart"));
  }

  async disposeContext(): Promise<void> {}

  intercept(): Promise<void> {
    return Promise.reject(unsupported("intercept the requests of every tab"));
  }

  /** The browser is the person's, and stays. */
  async close(): Promise<void> {}

  async newPage(): Promise<PageDriver> {
    const id = await this.#extension.call("openTab");
    try {
      const page = await this.#attach(id, true);
      await page.ready;
      return page;
    } catch (error) {
      await this.#extension.call("closeTab", id).catch(() => {});
      throw error;
    }
  }

  /** The tabs that a session opened and is no longer attached to, as after a restart of the extension. */
  async strandedTabs(session: string): Promise<number[]> {
    await this.#refresh();
    return this.#tabs.filter(({ id, owner }) => owner === session && !this.#pages.has(id)).map(({ id }) => id);
  }

  reattach(tab: number): Promise<ExtensionPage> {
    return this.#attach(tab, true);
  }

  async closeStranded(session: string): Promise<void> {
    const tabs = await this.strandedTabs(session);
    await Promise.allSettled(tabs.map((tab) => this.#extension.call("closeTab", tab)));
  }

  personalBrowserOf(holder: Holder): PersonalBrowser {
    const extension = this.#extension;
    const numberOf = (page: PageDriver): number => (page as ExtensionPage).tab.id;
    return {
      numberOf,
      hold: async (page) => {
        this.#holders.set(numberOf(page), holder);
        this.news.emit("uses", undefined);
        // The browser refuses to group while the person drags a tab, and the tab works without.
        await extension.call("assignTab", numberOf(page), holder).catch(() => {});
      },
      readClipboard: () => extension.call("readClipboard"),
      writeClipboard: (text) => extension.call("writeClipboard", text),
      windows: () => extension.call("windows"),
      workArea: () => extension.call("workArea"),
      placeWindow: (window, place) => extension.call("placeWindow", window, place),
      openTabs: (urls, window) => extension.call("openTabs", urls, window),
      moveTab: (tab, to) => extension.call("moveTab", tab, to),
      groupTabs: (tabs, group) => extension.call("groupTabs", tabs, group),
    };
  }

  async #refresh(): Promise<void> {
    this.#tabs = (await this.#extension.call("tabs")) ?? this.#tabs;
  }

  async #list(): Promise<ListedTab[]> {
    await this.#refresh();
    return this.#tabs
      .filter(({ id, owner }) => owner === undefined || this.#pages.has(id))
      .map(({ id, url, title, isOnScreen }) => ({
        key: String(id),
        url,
        title,
        isOnScreen,
        page: this.#pages.get(id),
      }));
  }

  async #take(id: number): Promise<PageDriver> {
    const page = await this.#attach(id, false);
    page.catchUp();
    return page;
  }

  async #release({ tab }: ExtensionPage): Promise<void> {
    this.#forget(tab.id);
    await this.#extension.call("detach", tab.id);
  }

  async #adopt({ tab, opener: openerId }: ExtensionEvents["opened"]): Promise<void> {
    const opener = this.#pages.get(openerId);
    const page = await this.#attach(tab, true, opener);
    this.events.emit("page", { page, opener });
    page.catchUp();
  }

  async #attach(id: number, isOwn: boolean, opener?: ExtensionPage): Promise<ExtensionPage> {
    const { downloadFolder } = this.#options;
    const tab = { id, isOwn };
    const found = await this.#extension.call("attach", id);
    const link = new TabLink(this.#extension, tab, () => this.profile.switches);
    const page = new ExtensionPage({
      tab,
      link,
      ...found,
      opener,
      options: isOwn ? this.#options : { downloadFolder },
    });
    this.#pages.set(id, page);
    watchDownloads(link.root, downloadFolder, () => page);
    return page;
  }

  /** The browser saves into the person's own folder. An agent's file is moved out, and told of as the protocol would. */
  async #download({ tab, guid, beginning, received, total, file, failed }: ExtensionEvents["download"]): Promise<void> {
    const root = this.#downloading.get(guid) ?? this.#pages.get(tab)?.link.root;
    if (!root) return;
    this.#downloading.set(guid, root);
    if (beginning) root.emit("Browser.downloadWillBegin", { guid, frameId: "", ...beginning });
    const kept = file && (await moveFile(file, join(this.#options.downloadFolder, guid), guid, false).catch(() => ""));
    const state = kept ? "completed" : file || failed ? "canceled" : "inProgress";
    root.emit("Browser.downloadProgress", { guid, state, receivedBytes: received, totalBytes: total });
    if (state === "inProgress") return;
    this.#downloading.delete(guid);
    await this.#extension.call("forgetDownload", guid);
  }

  #forget(tab: number, cause?: TillerError): void {
    const [page, holder] = [this.#pages.get(tab), this.#holders.get(tab)];
    for (const known of [this.#pages, this.#holders]) known.delete(tab);
    if (cause && holder && page) this.news.emit("lost", { holder, page, cause });
    page?.link.session.close();
    this.news.emit("uses", undefined);
  }
}
