import type * as Bidi from "webdriver-bidi-protocol";
import { Emitter } from "../../base/emitter.ts";
import { within } from "../../base/time.ts";
import type { Box, ImageFormat } from "../../contract/page/api.ts";
import type { Dialog, DocumentDriver, Interceptor, KeyInput, MouseInput, PageDriver, PageEvents } from "../driver.ts";
import type { Exporter } from "../exporter.ts";
import type { SiteData } from "../site-data.ts";
import { type BidiConnection, BidiError, type BidiEvents, ignoreBidiError } from "./connection.ts";
import { watchConsole } from "./console.ts";
import { SANDBOX } from "./document.ts";
import { Downloads } from "./downloads.ts";
import { bidiExporter } from "./exporter.ts";
import { Frames } from "./frames.ts";
import { BidiInput } from "./input.ts";
import type { Interception } from "./interception.ts";
import { errorName, watchNetwork } from "./network.ts";
import { bidiSiteData } from "./site-data.ts";
import type { Windows } from "./windows.ts";

/** Only the page can say its title or stop its loading, and it may be stuck in a script. */
const ASK_PAGE_MS = 500;
const COMMITTED = "none" as Bidi.BrowsingContext.ReadinessState;

interface NewPage {
  connection: BidiConnection;
  id: string;
  userContext: string;
  downloadFolder: string;
  windows: Windows;
  interception: Interception;
  opener?: BidiPage;
  onFrameGone(frame: string): void;
}

export class BidiPage implements PageDriver {
  readonly events = new Emitter<PageEvents>();
  readonly incoming = new Emitter<BidiEvents>();
  readonly interceptors = new Set<Interceptor>();
  readonly frames: Frames;
  readonly exporter: Exporter;
  readonly siteData: SiteData;
  readonly #connection: BidiConnection;
  readonly #id: string;
  readonly #windows: Windows;
  readonly #interception: Interception;
  readonly #input: BidiInput;
  readonly #downloads: Downloads;
  #dialogFrame: string | undefined;
  #title = "";
  #lastUrl = "about:blank";
  #hasCrashed = false;
  #isClosed = false;

  constructor({ connection, id, userContext, downloadFolder, windows, interception, opener, onFrameGone }: NewPage) {
    this.#connection = connection;
    this.#id = id;
    this.#windows = windows;
    this.#interception = interception;
    const { incoming, events } = this;
    const parts = { connection, id, userContext, incoming, events };
    watchNetwork(parts);
    watchConsole(parts);
    this.#downloads = new Downloads(parts, downloadFolder);
    this.exporter = bidiExporter(parts, this.#downloads);
    this.siteData = bidiSiteData(parts);
    this.frames = new Frames(parts, this.interceptors, onFrameGone);
    this.#input = new BidiInput(connection, this.frames);

    incoming.on("browsingContext.contextDestroyed", ({ context }) => context === id && this.markClosed());
    events.on("navigated", ({ url }) => {
      this.#hasCrashed = false;
      if (url !== "about:blank") this.#lastUrl = url;
    });
    events.on("crashed", () => {
      this.#hasCrashed = true;
    });
    incoming.on("browsingContext.userPromptOpened", ({ context, type, message, defaultValue }) => {
      this.#dialogFrame = context;
      events.emit("dialog", {
        type: type as Dialog["type"],
        message,
        defaultText: defaultValue || undefined,
        frameUrl: context === this.#id ? undefined : "about:blank",
      });
    });
    incoming.on("browsingContext.userPromptClosed", () => {
      this.#dialogFrame = undefined;
      events.emit("dialog", undefined);
    });
    incoming.on("input.fileDialogOpened", ({ context, element, multiple }) => {
      if (!element) return;
      const input = { context, element: { sharedId: element.sharedId } };
      events.emit("fileChooser", {
        multiple,
        setFiles: async (files) => void (await connection.send("input.setFiles", { ...input, files })),
      });
    });
    for (const one of opener?.interceptors ?? []) if (one.inherited) void this.intercept(one).catch(ignoreBidiError);
  }

  markClosed(): void {
    this.#announceClosed();
    this.#downloads.abandon();
    this.frames.remove(this.#id);
    for (const interceptor of this.interceptors) void this.#interception.remove(this.interceptors, interceptor);
  }

  async mainDocument(): Promise<DocumentDriver> {
    await this.#windows.raise(this.#id);
    return this.frames.documentOf(this.#id);
  }

  async title(): Promise<string> {
    this.#title = (await this.#ask("document.title")) ?? this.#title;
    return this.#title;
  }

  async navigate(url: string): Promise<{ error?: string; isDownload?: boolean }> {
    let isDownload = false;
    using _listening = this.incoming.on("browsingContext.downloadWillBegin", ({ navigation }) => {
      isDownload ||= navigation !== null;
    });
    try {
      await this.#connection.send("browsingContext.navigate", { context: this.#id, url, wait: COMMITTED });
      return { isDownload };
    } catch (error) {
      if (!(error instanceof BidiError)) throw error;
      return isDownload ? { isDownload } : { error: errorName(error.message) };
    }
  }

  async traverse(delta: number): Promise<boolean> {
    try {
      await this.#connection.send("browsingContext.traverseHistory", { context: this.#id, delta });
      return true;
    } catch (error) {
      if (error instanceof BidiError && error.code === "no such history entry") return false;
      throw error;
    }
  }

  async reload(): Promise<void> {
    // A crashed tab has lost its address.
    if (this.#hasCrashed) return void (await this.navigate(this.#lastUrl));
    // It fails when the page cannot be loaded, which the events report.
    await this.#connection
      .send("browsingContext.reload", { context: this.#id, wait: COMMITTED })
      .catch(ignoreBidiError);
  }

  async stopLoading(): Promise<void> {
    await this.#ask("stop()");
    this.frames.markStopped(this.#id);
  }

  /** The protocol has no way to. A Firefox that Tiller launched ends an endless script by itself. */
  async interruptScript(): Promise<void> {}

  async intercept(interceptor: Interceptor): Promise<() => Promise<void>> {
    await this.#interception.add(this.interceptors, interceptor);
    return () => this.#interception.remove(this.interceptors, interceptor);
  }

  async mouse(inputs: MouseInput[]): Promise<void> {
    await this.#windows.raise(this.#id);
    await this.#input.mouse(inputs);
  }

  async keys(inputs: KeyInput[]): Promise<void> {
    await this.#windows.raise(this.#id);
    await this.#input.keys(inputs);
  }

  async insertText(text: string): Promise<void> {
    await this.#windows.raise(this.#id);
    await this.#input.insertText(text);
  }

  async answerDialog(accept: boolean, userText?: string): Promise<void> {
    const context = this.#dialogFrame ?? this.#id;
    await this.#connection.send("browsingContext.handleUserPrompt", { context, accept, userText });
  }

  async screenshot({ format, clip }: { format: ImageFormat; clip?: Box }): Promise<string> {
    const { data } = await this.#connection.send("browsingContext.captureScreenshot", {
      context: this.#id,
      format: { type: `image/${format}` },
      origin: clip ? "document" : "viewport",
      clip: clip && { type: "box", ...clip },
    });
    return data;
  }

  async close(): Promise<boolean> {
    const context = this.#id;
    const close = (): Promise<unknown> =>
      this.#connection.send("browsingContext.close", { context }).catch(ignoreBidiError);
    const { finishing } = this.#downloads;
    if (finishing) {
      // The browser says no more of a download once its tab has closed, so that stays, empty, until then.
      this.#announceClosed();
      void this.navigate("about:blank");
      void finishing.then(close);
    } else await close();
    return true;
  }

  #announceClosed(): void {
    if (!this.#isClosed) this.events.emit("closed", undefined);
    this.#isClosed = true;
  }

  async #ask(expression: string): Promise<string | undefined> {
    const target = { context: this.#id, sandbox: SANDBOX };
    const asked = this.#connection.send("script.evaluate", { expression, target, awaitPromise: false });
    const answer = await within(ASK_PAGE_MS, asked.catch(ignoreBidiError));
    return answer?.type === "success" && answer.result.type === "string" ? answer.result.value : undefined;
  }
}
