// A browser that was there before us. Nothing here grows with its tabs or waits for one that is not being used.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Protocol } from "devtools-protocol";
import { Emitter } from "../../base/emitter.ts";
import { tillerError } from "../../base/errors.ts";
import { within } from "../../base/time.ts";
import {
  type BrowserDriver,
  type BrowserEvents,
  type BrowserOptions,
  type ListedTab,
  type OtherTabs,
  type PageDriver,
  supported,
} from "../driver.ts";
import type { FileCarrier } from "../file-carrier.ts";
import { CdpConnection, CdpError, CdpSession, ignoreCdpError } from "./connection.ts";
import { watchDownloads } from "./downloads.ts";
import { CdpPage } from "./page.ts";
import type { Transport } from "./transport.ts";

type Target = Protocol.Target.TargetInfo;

/** A frozen page never answers, and can still be closed or led elsewhere. */
const READY_WAIT_MS = 2000;
const POPUP_POLLS = 20;
const POPUP_POLL_MS = 50;
/** A popup that lives longer has been found, and a later download of its address may be the person's. */
const POPUP_DOWNLOAD_MS = 2 * POPUP_POLLS * POPUP_POLL_MS;

const isTab = ({ type, subtype, url }: Target): boolean =>
  type === "page" && subtype === undefined && !url.startsWith("devtools:");

export class AttachedCdpBrowser implements BrowserDriver {
  readonly events = new Emitter<BrowserEvents>();
  readonly otherTabs: OtherTabs = {
    list: () => this.#list(),
    take: (key) => this.#take(key),
    release: (page) => this.#release(page),
  };
  readonly #root: CdpSession;
  readonly #options: BrowserOptions;
  readonly #pages = new Map<string, { page: CdpPage; sessionId: string; ownsDownloads: boolean }>();
  /** Every tab that has been seen, so that none is taken for a popup later. */
  readonly #known = new Set<string>();
  /** A popup that is only a download may have closed again before we find it. */
  #lastPopup: { url: string; openerId: string; expiresAt: number } | undefined;

  /** `options` hold for the pages that we open. */
  static async connect(
    transport: Transport,
    options: BrowserOptions,
    carrier: FileCarrier,
  ): Promise<AttachedCdpBrowser> {
    const browser = new AttachedCdpBrowser(new CdpConnection(transport), options, carrier);
    // The person's own downloads must go where they always do.
    const reporting = browser.#root.send("Browser.setDownloadBehavior", { behavior: "default", eventsEnabled: true });
    await Promise.all([browser.#list(), reporting.catch(ignoreCdpError)]);
    return browser;
  }

  private constructor(connection: CdpConnection, options: BrowserOptions, carrier: FileCarrier) {
    this.#root = connection.root;
    this.#options = options;
    this.#root.on("detached", () => this.events.emit("closed", undefined));
    this.#watchDownloads(new CdpSession(connection), carrier);
  }

  createContext = async (): Promise<string> => supported<string>(undefined, "fresh sessions");
  disposeContext = async (): Promise<void> => {};
  intercept = async (): Promise<void> => supported<void>(undefined, "rules for the whole browser");
  /** It stays running; whoever made the connection ends that. */
  close = async (): Promise<void> => {};

  async newPage(): Promise<PageDriver> {
    const creating = this.#root.send("Target.createTarget", { url: "about:blank", background: true });
    const { targetId } = await creating.catch((error) => {
      if (!(error instanceof CdpError)) throw error;
      const message = `This browser opens no new tabs (${error.message}).`;
      throw tillerError("unsupported", message, { goal: "Choose one that it has", command: "tabs" });
    });
    this.#known.add(targetId);
    const page = await this.#attach(targetId, true);
    await page.ready;
    return page;
  }

  async #targets(): Promise<Target[]> {
    return (await this.#root.send("Target.getTargets", { filter: [{ type: "page" }, { type: "tab" }] })).targetInfos;
  }

  /** A page and the tab around it are two targets with nothing to link them but what they show. */
  async #list(): Promise<ListedTab[]> {
    const targets = await this.#targets();
    const pages = targets.filter(isTab);
    const tabs = targets.filter(({ type }) => type === "tab");
    const looks = ({ url, title, browserContextId }: Target): string => JSON.stringify([url, title, browserContextId]);
    const inFront = tabs.filter(({ embedderData }) => embedderData?.tabActive).map(looks);
    const behind = new Set(tabs.filter(({ embedderData }) => embedderData?.tabActive === false).map(looks));
    const doubtful = pages.filter((page) => inFront.includes(looks(page)) && behind.has(looks(page)));
    const twins = doubtful.length > 0 ? await this.#pagesInFront(tabs) : new Set<string>();
    const places = new Map(tabs.map((tab) => [looks(tab), Number(tab.embedderData?.tabStripIndex ?? 0)]));
    pages.sort((a, b) => (places.get(looks(a)) ?? 0) - (places.get(looks(b)) ?? 0));
    return pages.map((target) => {
      const { targetId: key, url, title } = target;
      this.#known.add(key);
      const isOnScreen = doubtful.includes(target)
        ? twins.has(key)
        : pages.length === 1 || inFront.includes(looks(target));
      return { key, url, title, isOnScreen, page: this.#pages.get(key)?.page };
    });
  }

  /** Asks each window's front tab for its page. Only the browser's process answers, so a frozen page holds nothing up. */
  async #pagesInFront(tabs: Target[]): Promise<Set<string>> {
    const ids = new Set<string>();
    const ask = async ({ targetId }: Target): Promise<void> => {
      const { sessionId } = await this.#root.send("Target.attachToTarget", { targetId, flatten: true });
      const session = this.#root.child(sessionId);
      session.on("Target.attachedToTarget", ({ targetInfo }) => ids.add(targetInfo.targetId));
      await session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: false, flatten: true });
      await this.#root.send("Target.detachFromTarget", { sessionId });
    };
    await Promise.all(
      tabs.filter(({ embedderData }) => embedderData?.tabActive).map((tab) => ask(tab).catch(ignoreCdpError)),
    );
    return ids;
  }

  async #take(key: string): Promise<PageDriver> {
    const page = await this.#attach(key, false).catch(ignoreCdpError);
    if (!page) {
      const remedy = { goal: "See the others", command: "tabs" };
      throw tillerError("tab-closed", "That tab has closed, or cannot be attached to.", remedy);
    }
    await within(READY_WAIT_MS, page.ready);
    return page;
  }

  async #release(page: PageDriver): Promise<void> {
    const { sessionId } = [...this.#pages.values()].find((one) => one.page === page) ?? {};
    if (sessionId) await this.#root.send("Target.detachFromTarget", { sessionId }).catch(ignoreCdpError);
  }

  async #attach(targetId: string, isOurs: boolean, opener?: CdpPage): Promise<CdpPage> {
    const { sessionId } = await this.#root.send("Target.attachToTarget", { targetId, flatten: true });
    const session = this.#root.child(sessionId);
    session.keepDrawingWhileUsed();
    const options = isOurs ? this.#options : { downloadFolder: this.#options.downloadFolder };
    const page = new CdpPage({ root: this.#root, session, targetId, options, opener, isShared: true });
    this.#pages.set(targetId, { page, sessionId, ownsDownloads: isOurs || opener !== undefined });
    session.on("detached", () => this.#pages.get(targetId)?.page === page && this.#pages.delete(targetId));
    session.on("Page.windowOpen", ({ url }) => {
      this.#lastPopup = { url, openerId: targetId, expiresAt: performance.now() + POPUP_DOWNLOAD_MS };
    });
    page.events.on("opening", () => void this.#findPopup(targetId, page).catch(ignoreCdpError));
    return page;
  }

  /** Polls, because to be told of new tabs is to be told of every tab. */
  async #findPopup(openerId: string, opener: CdpPage): Promise<void> {
    for (let poll = 1; poll <= POPUP_POLLS; poll++) {
      const popup = (await this.#targets()).find(
        (target) => isTab(target) && target.openerId === openerId && !this.#known.has(target.targetId),
      );
      if (popup) return this.#announce(popup.targetId, opener);
      await sleep(POPUP_POLL_MS);
    }
  }

  async #announce(targetId: string, opener: CdpPage): Promise<void> {
    this.#known.add(targetId);
    const page = await this.#attach(targetId, false, opener);
    let hasNavigated = false;
    page.events.on("navigated", () => {
      hasNavigated = true;
    });
    this.events.emit("page", { page, opener });
    await page.ready;
    // It was not held at its start, so it may have arrived before we listened.
    const { url } = (await this.#root.send("Target.getTargetInfo", { targetId })).targetInfo;
    if (url && !hasNavigated) page.events.emit("navigated", { url, sameDocument: false, unreachable: false });
  }

  /** `relay` reports only our own downloads, as if the browser had saved them in our folder. */
  #watchDownloads(relay: CdpSession, carrier: FileCarrier): void {
    const { downloadFolder } = this.#options;
    const ours = new Set<string>();
    const pageOf = (frame: string): CdpPage | undefined =>
      [...this.#pages.values()].find(
        ({ page, ownsDownloads }) => page.hasFrame(frame) && (ownsDownloads || page.isDriven),
      )?.page;
    watchDownloads(relay, downloadFolder, pageOf);
    this.#root.on("detached", () => relay.emit("detached", undefined));
    this.#root.on("Browser.downloadWillBegin", (event) => {
      let { frameId } = event;
      if (this.#lastPopup?.url === event.url && performance.now() < this.#lastPopup.expiresAt) {
        frameId = this.#lastPopup.openerId;
        this.#lastPopup = undefined;
      }
      // The id becomes a file's name here, and this browser is not ours to trust.
      if (!pageOf(frameId) || !/^[\w-]+$/.test(event.guid)) return;
      ours.add(event.guid);
      relay.emit("Browser.downloadWillBegin", { ...event, frameId });
    });
    this.#root.on("Browser.downloadProgress", (event) => {
      const { guid, state, filePath = "" } = event;
      if (!ours.has(guid)) return;
      if (state !== "inProgress") ours.delete(guid);
      if (state !== "completed") return relay.emit("Browser.downloadProgress", event);
      carrier.bring(filePath, join(downloadFolder, guid)).then(
        () => relay.emit("Browser.downloadProgress", event),
        () => relay.emit("Browser.downloadProgress", { ...event, state: "canceled" }),
      );
    });
  }
}
