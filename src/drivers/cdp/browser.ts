import { setTimeout as sleep } from "node:timers/promises";
import type { Protocol } from "devtools-protocol";
import { Emitter } from "../../base/emitter.ts";
import { within } from "../../base/time.ts";
import type { BrowserDriver, BrowserEvents, BrowserOptions, Interceptor, PageDriver } from "../driver.ts";
import { BrowserGone } from "../driver.ts";
import { CdpConnection, type CdpSession, ignoreCdpError } from "./connection.ts";
import { watchDownloads } from "./downloads.ts";
import { Interception } from "./interception.ts";
import { CdpPage } from "./page.ts";
import type { Transport } from "./transport.ts";

const FLUSH_EVERY_MS = 500;

export class CdpBrowser implements BrowserDriver {
  readonly events = new Emitter<BrowserEvents>();
  readonly #root: CdpSession;
  readonly #options: BrowserOptions;
  readonly #pages = new Map<string, CdpPage>();
  readonly #contexts = new Set<string>();
  readonly #interception = new Interception();
  #creating = 0;
  /** Pages with no opener that came while `newPage` did not yet know its own id. */
  readonly #unclaimed = new Map<string, () => void>();

  static async connect(transport: Transport, options: BrowserOptions): Promise<CdpBrowser> {
    const browser = new CdpBrowser(new CdpConnection(transport).root, options);
    await Promise.all([
      // Each page is held at its start until we listen, so that nothing that it logs or requests is missed.
      browser.#root.send("Target.setAutoAttach", {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter: [{ type: "page" }],
      }),
      browser.#allowDownloads(),
    ]);
    if (options.isPersistent) void browser.#keepFlushingCookies();
    return browser;
  }

  private constructor(root: CdpSession, options: BrowserOptions) {
    this.#root = root;
    this.#options = options;
    root.on("Target.attachedToTarget", (event) => this.#onAttached(event));
    void this.#interception.watch(root);
    root.on("detached", () => this.events.emit("closed", undefined));
    watchDownloads(root, options.downloadFolder, (frame) =>
      [...this.#pages.values()].find((page) => page.hasFrame(frame)),
    );
  }

  async createContext(): Promise<string> {
    const { browserContextId } = await this.#root.send("Target.createBrowserContext", { disposeOnDetach: true });
    this.#contexts.add(browserContextId);
    await this.#allowDownloads(browserContextId);
    return browserContextId;
  }

  async disposeContext(browserContextId: string): Promise<void> {
    this.#contexts.delete(browserContextId);
    await this.#root.send("Target.disposeBrowserContext", { browserContextId }).catch(ignoreCdpError);
  }

  async newPage(browserContextId?: string): Promise<PageDriver> {
    this.#creating++;
    try {
      // Behind another tab of its window, a page would stop drawing.
      const newWindow = this.#options.viewport ? true : undefined;
      const { targetId } = await this.#root.send("Target.createTarget", {
        url: "about:blank",
        browserContextId,
        newWindow,
      });
      this.#unclaimed.delete(targetId);
      const page = this.#pages.get(targetId);
      if (!page) throw new BrowserGone();
      await page.ready;
      return page;
    } finally {
      if (--this.#creating === 0) {
        for (const announce of this.#unclaimed.values()) announce();
        this.#unclaimed.clear();
      }
    }
  }

  async intercept(interceptor: Interceptor): Promise<void> {
    await this.#interception.add(interceptor);
  }

  /** Loads an unpacked extension, which stays until the browser closes. */
  async loadExtension(path: string): Promise<void> {
    await this.#root.send("Extensions.loadUnpacked", { path, enableInIncognito: true });
  }

  async close(): Promise<void> {
    await this.#root.send("Browser.close").catch(ignoreCdpError);
  }

  /** No event reports a cookie that a script sets, so this goes by the clock. With nothing changed, nothing is written. */
  async #keepFlushingCookies(): Promise<void> {
    while (!this.#root.closed) {
      await sleep(FLUSH_EVERY_MS, undefined, { ref: false });
      for (const page of this.#pages.values()) if (await within(FLUSH_EVERY_MS, page.flushCookies())) break;
    }
  }

  async #allowDownloads(browserContextId?: string): Promise<void> {
    await this.#root.send("Browser.setDownloadBehavior", {
      behavior: "allowAndName",
      downloadPath: this.#options.downloadFolder,
      eventsEnabled: true,
      browserContextId,
    });
  }

  #onAttached({ sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const { targetId, openerId, browserContextId = "" } = targetInfo;
    const session = this.#root.child(sessionId);
    if (!this.#options.viewport) session.keepDrawingWhileUsed();
    const opener = this.#pages.get(openerId ?? "");
    const context = this.#contexts.has(browserContextId) ? browserContextId : undefined;
    const page = new CdpPage({
      root: this.#root,
      session,
      targetId,
      browserContextId: context,
      options: this.#options,
      opener,
    });
    this.#pages.set(targetId, page);
    session.on("detached", () => this.#pages.delete(targetId));
    const announce = (): void => {
      // It shares a window with the page that opened it, which the browser does not always name.
      for (const one of opener ? [page, opener] : this.#pages.values()) one.keepDrawingWhileUsed();
      this.events.emit("page", { page, opener, context });
    };
    if (opener || this.#creating === 0) announce();
    else this.#unclaimed.set(targetId, announce);
  }
}
