// All that the engine asks of a browser, whatever protocol it speaks.
import type { Emitter } from "../base/emitter.ts";
import { tillerError } from "../base/errors.ts";
import type { Box, ImageFormat, NodeId, PageApi, PageModule, Point } from "../contract/page/api.ts";
import type { CaptureEvents } from "./capture.ts";
import type { Download, Exporter } from "./exporter.ts";
import type { Inspector } from "./inspector.ts";
import type { Recorder } from "./recorder.ts";
import type { Screencast } from "./screencast.ts";
import type { SiteData } from "./site-data.ts";

export interface BrowserEvents {
  /** A page that the engine did not ask for, such as a popup. It is announced before it loads anything. */
  page: { page: PageDriver; opener?: PageDriver; context?: string };
  closed: undefined;
}

export interface BrowserDriver {
  readonly events: Emitter<BrowserEvents>;
  /** Only a browser that Tiller did not launch has these. */
  readonly otherTabs?: OtherTabs;
  /** A context has cookies and storage of its own, which are kept in memory only. */
  createContext(): Promise<string>;
  disposeContext(context: string): Promise<void>;
  newPage(context?: string): Promise<PageDriver>;
  /** Covers the requests of every page and worker, for as long as the browser runs. */
  intercept(interceptor: Interceptor): Promise<void>;
  close(): Promise<void>;
}

export interface ListedTab {
  /** The driver's own name for the tab, the same for as long as that is open. */
  key: string;
  url: string;
  title: string;
  /** It is the tab that the person has before them. */
  isOnScreen: boolean;
  /** Set while the driver is attached to it, whether it was taken, opened or announced. */
  page?: PageDriver;
}

/**
 * The tabs of a browser that was there before Tiller. A session lists them all, and takes one only when it uses it.
 * Such a driver announces with `page` only what an attached page opens, and its `newPage` opens a tab in the background.
 */
export interface OtherTabs {
  /** Every tab, without attaching to any or waiting for any. In the person's browser it is asked before each command. */
  list(): Promise<ListedTab[]>;
  /** Attaches to a tab that has no `page`, and neither resizes nor focuses it. */
  take(key: string): Promise<PageDriver>;
  /** Detaches, and leaves the tab open. The page then emits `closed`. */
  release(page: PageDriver): Promise<void>;
}

export interface BrowserOptions {
  /** There is none when the window sets the size. */
  viewport?: { width: number; height: number };
  downloadFolder: string;
  /** The profile outlives the browser, so what it stores should reach the disk before a crash can lose it. */
  isPersistent?: boolean;
  /** Sources to run in every document, before the page's own scripts. */
  initScripts?: string[];
}

export interface Dialog {
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  defaultText?: string;
  /** Set if a frame opened it, and not the page. It is `about:blank` where the browser does not say which. */
  frameUrl?: string;
}

/** `requested` may come to nothing; `started` always ends in `stopped`. */
export type LoadPhase = "requested" | "started" | "committed" | "parsed" | "stopped";

export interface PageEvents extends CaptureEvents {
  loading: { frame: string; isMain: boolean; phase: LoadPhase };
  navigated: { url: string; sameDocument: boolean; unreachable: boolean };
  dialog: Dialog | undefined;
  /** The page is about to open another. */
  opening: undefined;
  download: Download;
  fileChooser: { multiple: boolean; setFiles(paths: string[]): Promise<void> };
  crashed: undefined;
  closed: undefined;
}

export type Modifier = "Alt" | "Control" | "Meta" | "Shift";
export type MouseButton = "left" | "right" | "middle";

export type MouseInput = { point: Point; modifiers?: Modifier[] } & (
  | { type: "move" }
  | { type: "down" | "up"; button: MouseButton; clickCount: number }
  | { type: "wheel"; delta: Point }
);

export interface Key {
  /** These three are as in a `KeyboardEvent`. */
  key: string;
  code: string;
  keyCode: number;
  text?: string;
}

export interface KeyInput {
  type: "down" | "up";
  key: Key;
  modifiers: Modifier[];
}

export type Verdict =
  | { action: "block" }
  /** `responseHeaders` are set on the server's response. An empty value takes one away. */
  | { action: "continue"; headers: Record<string, string>; responseHeaders?: Amendment; isFallback?: boolean }
  | { action: "respond"; status: number; headers: Record<string, string>; body: string | Uint8Array };

/** Changes to a response's headers, which may depend on those that it has. All names are in lower case. */
export type Amendment = Record<string, string> | ((real: Record<string, string>) => Record<string, string>);

export interface Interceptor {
  /** Only requests whose URL starts with this are held up. */
  prefix: string;
  /** It also applies to pages that this one opens. */
  inherited?: boolean;
  decide?(request: {
    url: string;
    method: string;
    type: string;
    headers: Record<string, string>;
  }): Verdict | undefined | Promise<Verdict | undefined>;
  /** These answer a challenge for HTTP authentication. */
  credentials?: { username: string; password: string };
}

export interface PageDriver {
  readonly events: Emitter<PageEvents>;
  /** Not every browser has these; see `supported`. */
  readonly inspector?: Inspector;
  readonly siteData?: SiteData;
  readonly exporter?: Exporter;
  readonly recorder?: Recorder;
  readonly screencast?: Screencast;
  mainDocument(): Promise<DocumentDriver>;
  title(): Promise<string>;
  /** Resolves once the navigation has committed or come to nothing, with the browser's error if it failed. */
  navigate(url: string): Promise<{ error?: string; isDownload?: boolean }>;
  /** Gives false if the history has no such entry. */
  traverse(delta: number): Promise<boolean>;
  reload(): Promise<void>;
  stopLoading(): Promise<void>;
  /** Ends a script that keeps the page from answering. */
  interruptScript(): Promise<void>;
  /** Returns the function that takes it off again. */
  intercept(interceptor: Interceptor): Promise<() => Promise<void>>;
  /** Sends the events in order without waiting between them, and resolves when the page has had them all. */
  mouse(inputs: MouseInput[]): Promise<void>;
  /** Set while a touch screen is emulated. */
  readonly hasTouch?: boolean;
  tap?(point: Point): Promise<void>;
  keys(inputs: KeyInput[]): Promise<void>;
  insertText(text: string): Promise<void>;
  answerDialog(accept: boolean, text?: string): Promise<void>;
  /** Gives the picture as base64, in the screen's own pixels. `clip` is in the page's CSS pixels. */
  screenshot(options: { format: ImageFormat; clip?: Box; beyondViewport?: boolean; scale?: number }): Promise<string>;
  /** A file input can be given a folder. */
  readonly takesFolders?: boolean;
  /** The browser can `scale` a picture that has a `clip`. */
  readonly scalesPictures?: boolean;
  /** Waits until the page is gone. Gives false if the browser keeps it open. */
  close(): Promise<boolean>;
}

export type PageMethod = keyof PageApi;
export type PageResult<Method extends PageMethod> = Awaited<ReturnType<PageApi[Method]>>;

/** One document in one frame. Once it is replaced, every call rejects with `DocumentGone`. */
export interface DocumentDriver {
  readonly gone: boolean;
  call<Method extends PageMethod>(method: Method, ...args: Parameters<PageApi[Method]>): Promise<PageResult<Method>>;
  /** The functions of a script in `src/page/modules`, which is loaded at the first call. */
  module<Api>(module: PageModule<Api>): Remote<Api>;
  /** Runs the caller's script among the page's own. */
  evaluate(source: string): Promise<{ value: unknown } | { thrown: string }>;
  contentOf(frame: NodeId): Promise<DocumentDriver | undefined>;
  /** Tells the in-page script of what it cannot see: closed shadow roots and click listeners, at least in `parts`. */
  discover(parts?: NodeId[]): Promise<void>;
  setFiles(input: NodeId, paths: string[]): Promise<void>;
}

export type Remote<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** Refuses by name what this browser cannot do. */
export function supported<Capability>(capability: Capability | undefined, what: string): Capability {
  if (capability !== undefined) return capability;
  throw tillerError("unsupported", `This browser does not support ${what}.`, {
    goal: "Use a Chromium browser that Tiller launches",
  });
}

/** Callers that can go on with the next document catch this. Any other lets it pass, and its cause is the answer. */
export class DocumentGone extends Error {
  constructor(
    cause = tillerError("stale", "The page was replaced during the command.", {
      goal: "See what is there now",
      command: "snapshot",
    }),
  ) {
    super(cause.message, { cause });
  }
}

/** No document will follow, because the tab, its context or the whole browser has closed. */
export class BrowserGone extends DocumentGone {
  constructor() {
    const message = "The tab or its browser was closed during the command.";
    super(tillerError("tab-closed", message, { goal: "Open the page again", command: "open", input: { url: "URL" } }));
  }
}
