import { Emitter } from "../../base/emitter.ts";
import { within } from "../../base/time.ts";
import type { Box, Point } from "../../contract/page/api.ts";
import type {
  BrowserOptions,
  DocumentDriver,
  Interceptor,
  KeyInput,
  MouseInput,
  PageDriver,
  PageEvents,
} from "../driver.ts";
import type { Inspector } from "../inspector.ts";
import type { Recorder } from "../recorder.ts";
import type { Screencast } from "../screencast.ts";
import type { SiteData } from "../site-data.ts";
import { TIMER_SCRIPT } from "../timer-script.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";
import { watchConsole } from "./console.ts";
import { type CdpExporter, cdpExporter } from "./exporter.ts";
import { announceFrames, Frames } from "./frames.ts";
import { CdpInput } from "./input.ts";
import { scriptLister } from "./inspector/sources.ts";
import { cdpInspector } from "./inspector.ts";
import { Interception } from "./interception.ts";
import { NetworkWatcher } from "./network.ts";
import type { PageParts } from "./parts.ts";
import { cdpRecorder } from "./recorder.ts";
import { cdpScreencast } from "./screencast.ts";
import { cdpSiteData } from "./site-data.ts";

interface NewPage {
  root: CdpSession;
  session: CdpSession;
  targetId: string;
  options: BrowserOptions;
  browserContextId?: string;
  opener?: CdpPage;
  /** It was running before we attached, in a browser that a person may be using. */
  isShared?: boolean;
}

/** For this long after our input, what a shared page does is taken to be our doing and not the person's. */
const DRIVEN_MS = 5000;
/** This is a little over what the browser gives a closing page for its last scripts. */
const UNLOAD_MS = 600;
const CLOSE_REQUESTS = 5;

export class CdpPage implements PageDriver {
  readonly scalesPictures = true;
  readonly takesFolders: boolean = true;
  readonly events = new Emitter<PageEvents>();
  readonly ready: Promise<unknown>;
  readonly inspector: Inspector;
  readonly siteData: SiteData;
  readonly exporter: CdpExporter;
  readonly recorder: Recorder;
  readonly screencast: Screencast;
  readonly #parts: PageParts;
  readonly #session: CdpSession;
  readonly #isShared: boolean;
  readonly #isPersistent: boolean;
  #driving: NodeJS.Timeout | undefined;
  readonly #frames: Frames;
  readonly #network: NetworkWatcher;
  readonly #input: CdpInput;
  readonly #interception = new Interception();
  readonly #frameSessions = new Set<CdpSession>();
  readonly #frameSessionUsers: ((session: CdpSession) => void)[] = [];
  #watchesTimers = false;

  constructor({ root, session, targetId, browserContextId, options, opener, isShared = false }: NewPage) {
    this.#isShared = isShared;
    this.#isPersistent = Boolean(options.isPersistent) && browserContextId === undefined;
    this.#session = session;
    this.#frames = new Frames(targetId, this.events);
    this.#network = new NetworkWatcher(targetId, this.events);
    this.#input = new CdpInput(session);
    const eachFrameSession = (use: (session: CdpSession) => void): void => {
      this.#frameSessionUsers.push(use);
      for (const one of this.#frameSessions) use(one);
    };
    const parts: PageParts = {
      root,
      session,
      targetId,
      browserContextId,
      viewport: options.viewport,
      events: this.events,
      frameSessions: this.#frameSessions,
      scripts: scriptLister(session),
      emulation: {},
      eachFrameSession,
    };
    this.#parts = parts;
    if (!isShared) this.#watchTimers();
    for (const source of options.initScripts ?? []) this.#addInitScript(source);
    this.inspector = cdpInspector(parts);
    this.siteData = cdpSiteData(parts);
    this.exporter = cdpExporter(parts);
    this.recorder = cdpRecorder(parts);
    this.screencast = cdpScreencast(parts);

    session.on("detached", () => this.events.emit("closed", undefined));
    session.on("Inspector.targetCrashed", () => this.events.emit("crashed", undefined));
    session.on("Page.javascriptDialogOpening", ({ type, message, defaultPrompt, url, frameId }) =>
      this.events.emit("dialog", {
        type,
        message,
        defaultText: defaultPrompt || undefined,
        frameUrl: frameId === targetId ? undefined : url,
      }),
    );
    session.on("Page.javascriptDialogClosed", () => this.events.emit("dialog", undefined));

    for (const interceptor of opener ? opener.#interception.inherited : []) void this.intercept(interceptor);
    this.ready = Promise.all([
      options.viewport &&
        session.send("Emulation.setDeviceMetricsOverride", {
          ...options.viewport,
          deviceScaleFactor: 1,
          mobile: false,
        }),
      session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      this.#adopt(session, targetId),
    ]).catch(ignoreCdpError);
  }

  /** Listens to the page's own target, a cross-site frame or a worker, and then lets it run. */
  #adopt(session: CdpSession, frameId: string | undefined): Promise<unknown> {
    session.on("Target.attachedToTarget", ({ sessionId, targetInfo: { type, targetId } }) => {
      this.#adopt(session.child(sessionId), type === "iframe" ? targetId : undefined).catch(ignoreCdpError);
    });
    session.on("Page.windowOpen", () => this.events.emit("opening", undefined));
    session.on("Page.fileChooserOpened", ({ mode, backendNodeId }) =>
      this.events.emit("fileChooser", {
        multiple: mode === "selectMultiple",
        setFiles: (files) => session.send("DOM.setFileInputFiles", { files, backendNodeId }),
      }),
    );
    if (frameId) {
      this.#frameSessions.add(session);
      session.on("detached", () => this.#frameSessions.delete(session));
      for (const use of this.#frameSessionUsers) use(session);
    }
    return Promise.all([
      frameId && this.#interception.watch(session),
      frameId && this.#frames.watch(session, frameId),
      frameId && this.#isShared && announceFrames(session),
      frameId && this.isDriven && session.send("Page.setInterceptFileChooserDialog", { enabled: true }),
      this.#network.watch(session),
      watchConsole(session, session === this.#session ? this.#parts.scripts : scriptLister(session), (message) =>
        this.events.emit("console", message),
      ),
      session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
      session.send("Runtime.runIfWaitingForDebugger"),
    ]);
  }

  #addInitScript(source: string): void {
    this.#parts.eachFrameSession((one) =>
      one.send("Page.addScriptToEvaluateOnNewDocument", { source }).catch(ignoreCdpError),
    );
  }

  /** A page that is shared gets the script only once we act on it, so that reading leaves it as it is. */
  #watchTimers(): void {
    if (!this.#watchesTimers) this.#addInitScript(TIMER_SCRIPT);
    this.#watchesTimers = true;
  }

  get isDriven(): boolean {
    return !this.#isShared || this.#driving !== undefined;
  }

  /** The person's own file choosers must still open, so a shared page's are caught only just after our input. */
  #drive(): void {
    if (!this.#isShared) return;
    this.#watchTimers();
    const catchChoosers = (enabled: boolean): void => {
      for (const session of this.#frameSessions)
        session.send("Page.setInterceptFileChooserDialog", { enabled }).catch(ignoreCdpError);
    };
    if (!this.#driving) catchChoosers(true);
    clearTimeout(this.#driving);
    this.#driving = setTimeout(() => {
      this.#driving = undefined;
      catchChoosers(false);
    }, DRIVEN_MS).unref();
  }

  keepDrawingWhileUsed(): void {
    this.#session.keepDrawingWhileUsed();
  }

  hasFrame(frameId: string): boolean {
    return this.#frames.has(frameId);
  }

  mainDocument(): Promise<DocumentDriver> {
    return this.#frames.documentOf(this.#parts.targetId, this.#session);
  }

  async title(): Promise<string> {
    const info = await this.#parts.root
      .send("Target.getTargetInfo", { targetId: this.#parts.targetId })
      .catch(ignoreCdpError);
    const { title = "", url = "" } = info?.targetInfo ?? {};
    // The browser shows the address in place of a missing title.
    const host = URL.parse(url)?.host.replace(/^www\./, "");
    return title === url || title === host || title.startsWith(`${host}/`) ? "" : title;
  }

  async navigate(url: string): Promise<{ error?: string; isDownload?: boolean }> {
    this.#drive();
    const { errorText, isDownload } = await this.#session.send("Page.navigate", { url });
    return { error: errorText, isDownload };
  }

  async traverse(delta: number): Promise<boolean> {
    const { currentIndex, entries } = await this.#session.send("Page.getNavigationHistory");
    const entry = entries[currentIndex + delta];
    // The blank page that every tab starts on is not a place that the caller has been.
    if (!entry || (entry === entries[0] && entry.url === "about:blank")) return false;
    await this.#session.send("Page.navigateToHistoryEntry", { entryId: entry.id });
    return true;
  }

  async reload(): Promise<void> {
    this.#watchTimers();
    await this.#session.send("Page.reload");
  }

  async stopLoading(): Promise<void> {
    await this.#session.send("Page.stopLoading").catch(ignoreCdpError);
  }

  async interruptScript(): Promise<void> {
    await this.#session.send("Runtime.terminateExecution").catch(ignoreCdpError);
  }

  intercept(interceptor: Interceptor): Promise<() => Promise<void>> {
    return this.#interception.add(interceptor);
  }

  mouse(inputs: MouseInput[]): Promise<void> {
    this.#drive();
    return this.#input.mouse(inputs);
  }

  get hasTouch(): boolean {
    return this.#parts.emulation.screen?.touch ?? false;
  }

  tap(point: Point): Promise<void> {
    this.#drive();
    return this.#input.tap(point);
  }

  keys(inputs: KeyInput[]): Promise<void> {
    this.#drive();
    return this.#input.keys(inputs);
  }

  async insertText(text: string): Promise<void> {
    await this.#session.send("Input.insertText", { text });
  }

  async answerDialog(accept: boolean, promptText?: string): Promise<void> {
    await this.#session.send("Page.handleJavaScriptDialog", { accept, promptText });
  }

  async screenshot(options: Parameters<PageDriver["screenshot"]>[0]): Promise<string> {
    const { format, beyondViewport, clip, scale = 1 } = options;
    const { data } = await this.#session.send("Page.captureScreenshot", {
      format,
      clip: clip && { ...(await this.#zoomed(clip)), scale },
      captureBeyondViewport: beyondViewport,
      optimizeForSpeed: true,
    });
    return data;
  }

  /** A clip is in the pixels of a page that its person has not zoomed. */
  async #zoomed({ x, y, width, height }: Box): Promise<Box> {
    const { zoom = 1 } = (await this.#session.send("Page.getLayoutMetrics")).cssVisualViewport;
    return { x: x * zoom, y: y * zoom, width: width * zoom, height: height * zoom };
  }

  /**
   * The browser writes a profile's cookies every 30 s, and after any deletion, even one that finds nothing. Only a page
   * can ask for that. Gives false if this one cannot, or its cookies are not the profile's.
   */
  async flushCookies(): Promise<boolean> {
    if (!this.#isPersistent) return false;
    const nothing = { origin: "https://tiller.invalid", storageTypes: "cookies" };
    return (await this.#session.send("Storage.clearDataForOrigin", nothing).catch(ignoreCdpError)) !== undefined;
  }

  /** The browser agrees at once and closes later, or forgets to if a new page arrives meanwhile. */
  async close(): Promise<boolean> {
    // This may be the last page.
    void this.flushCookies();
    const gone = new Promise((resolve) => this.#session.on("detached", resolve));
    for (let request = 1; request <= CLOSE_REQUESTS; request++) {
      await this.#parts.root.send("Target.closeTarget", { targetId: this.#parts.targetId }).catch(ignoreCdpError);
      if (!this.#session.closed) await within(UNLOAD_MS, gone);
      if (this.#session.closed) return true;
    }
    return false;
  }
}
