import type * as Bidi from "webdriver-bidi-protocol";
import { Emitter } from "../../base/emitter.ts";
import type { Transport } from "../cdp/transport.ts";
import type { BrowserDriver, BrowserEvents, BrowserOptions, Interceptor, PageDriver } from "../driver.ts";
import { BrowserGone } from "../driver.ts";
import { TIMER_SCRIPT } from "../timer-script.ts";
import { BidiConnection, type BidiEvents, ignoreBidiError } from "./connection.ts";
import { Interception } from "./interception.ts";
import { keepBodies } from "./network.ts";
import { BidiPage } from "./page.ts";
import { Windows } from "./windows.ts";

const PAGE_EVENTS = [
  "browsingContext.contextDestroyed",
  "browsingContext.domContentLoaded",
  "browsingContext.downloadEnd",
  "browsingContext.downloadWillBegin",
  "browsingContext.fragmentNavigated",
  "browsingContext.historyUpdated",
  "browsingContext.load",
  "browsingContext.navigationCommitted",
  "browsingContext.navigationFailed",
  "browsingContext.navigationStarted",
  "browsingContext.userPromptClosed",
  "browsingContext.userPromptOpened",
  "input.fileDialogOpened",
  "log.entryAdded",
  "network.beforeRequestSent",
  "network.fetchError",
  "network.responseCompleted",
  "network.responseStarted",
] as const;

/** What a session must be asked for at its start: without it, the browser answers dialogs by itself. */
export const BIDI_CAPABILITIES = { unhandledPromptBehavior: { default: "ignore", file: "dismiss" } };

export class BidiBrowser implements BrowserDriver {
  readonly events = new Emitter<BrowserEvents>();
  readonly #connection: BidiConnection;
  readonly #options: BrowserOptions;
  readonly #windows: Windows;
  readonly #interception: Interception;
  /** Each page is here under the id of each of its frames. */
  readonly #pages = new Map<string, BidiPage>();
  #creating = 0;
  /** Pages with no opener that came while `newPage` did not yet know its own id. */
  readonly #unclaimed = new Map<string, () => void>();

  /** Starts a session in a browser that has none. */
  static async start(transport: Transport, options: BrowserOptions, acceptInsecureCerts = false): Promise<BidiBrowser> {
    const connection = new BidiConnection(transport);
    const alwaysMatch = { ...BIDI_CAPABILITIES, acceptInsecureCerts } as Bidi.Session.CapabilityRequest;
    await connection.send("session.new", { capabilities: { alwaysMatch } });
    return BidiBrowser.#open(connection, options);
  }

  /** Takes over a session that exists, which should have been given `BIDI_CAPABILITIES`. */
  static connect(transport: Transport, options: BrowserOptions): Promise<BidiBrowser> {
    return BidiBrowser.#open(new BidiConnection(transport), options);
  }

  static async #open(connection: BidiConnection, options: BrowserOptions): Promise<BidiBrowser> {
    const { contexts } = await connection.send("browsingContext.getTree", { maxDepth: 0 });
    const browser = new BidiBrowser(connection, options, new Windows(connection, contexts));
    const downloadBehavior = { type: "allowed", destinationFolder: options.downloadFolder } as const;
    await Promise.all([
      connection.send("session.subscribe", {
        events: ["browsingContext.contextCreated", "network.authRequired", ...PAGE_EVENTS],
      }),
      connection.send("browser.setDownloadBehavior", { downloadBehavior }).catch(ignoreBidiError),
      browser.#interception.start(),
      keepBodies(connection),
      ...[TIMER_SCRIPT, ...(options.initScripts ?? [])].map((source) =>
        connection.send("script.addPreloadScript", { functionDeclaration: `() => {\n${source}\n}` }),
      ),
      browser.#setViewport("default"),
    ]);
    return browser;
  }

  private constructor(connection: BidiConnection, options: BrowserOptions, windows: Windows) {
    this.#connection = connection;
    this.#options = options;
    this.#windows = windows;
    this.#interception = new Interception(connection, (frame) => this.#pages.get(frame ?? "")?.interceptors ?? []);
    connection.on("browsingContext.contextCreated", (info) => this.#onCreated(info));
    for (const name of PAGE_EVENTS) {
      connection.on(name, (event) => this.#pages.get(frameOf(event))?.incoming.emit(name, event));
    }
    connection.on("closed", () => {
      this.events.emit("closed", undefined);
      for (const page of new Set(this.#pages.values())) page.markClosed();
    });
  }

  async createContext(): Promise<string> {
    const { userContext } = await this.#connection.send("browser.createUserContext", {});
    await this.#setViewport(userContext);
    return userContext;
  }

  async disposeContext(userContext: string): Promise<void> {
    await this.#connection.send("browser.removeUserContext", { userContext }).catch(ignoreBidiError);
  }

  async newPage(userContext?: string): Promise<PageDriver> {
    this.#creating++;
    try {
      const id = await this.#windows.openTab(userContext);
      this.#unclaimed.delete(id);
      const page = this.#pages.get(id);
      if (!page) throw new BrowserGone();
      return page;
    } finally {
      if (--this.#creating === 0) {
        for (const [id, announce] of this.#unclaimed) if (!this.#windows.isAnchor(id)) announce();
        this.#unclaimed.clear();
      }
    }
  }

  async intercept(interceptor: Interceptor): Promise<void> {
    await this.#interception.addForAll(interceptor);
  }

  /** Loads an unpacked extension, which stays until the browser closes. */
  async loadExtension(path: string): Promise<void> {
    await this.#connection.send("webExtension.install", { extensionData: { type: "path", path } });
  }

  async close(): Promise<void> {
    await this.#connection.send("browser.close", {}).catch(ignoreBidiError);
  }

  async #setViewport(userContext: string): Promise<void> {
    const { viewport } = this.#options;
    if (viewport) await this.#connection.send("browsingContext.setViewport", { viewport, userContexts: [userContext] });
  }

  #onCreated({ context: id, parent, originalOpener, userContext }: Bidi.BrowsingContext.Info): void {
    if (parent) {
      const page = this.#pages.get(parent);
      if (page) this.#pages.set(id, page);
      page?.frames.add(id, parent);
      return;
    }
    if (this.#windows.isAnchor(id)) return;
    const opener = this.#pages.get(originalOpener ?? "");
    const page = new BidiPage({
      connection: this.#connection,
      id,
      userContext,
      downloadFolder: this.#options.downloadFolder,
      windows: this.#windows,
      interception: this.#interception,
      opener,
      onFrameGone: (frame) => this.#pages.delete(frame),
    });
    this.#pages.set(id, page);
    const context = userContext === "default" ? undefined : userContext;
    const announce = (): void => this.events.emit("page", { page, opener, context });
    if (opener || this.#creating === 0) announce();
    else this.#unclaimed.set(id, announce);
  }
}

function frameOf(event: BidiEvents[(typeof PAGE_EVENTS)[number]]): string {
  return ("source" in event ? event.source.context : event.context) ?? "";
}
