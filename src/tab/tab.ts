import { Emitter } from "../base/emitter.ts";
import { TillerError } from "../base/errors.ts";
import type { Point, Secrets } from "../contract/page/api.ts";
import type { Dialog, PageDriver, PageEvents } from "../drivers/driver.ts";
import type { Download } from "../drivers/exporter.ts";
import { admitDownload, type Bounds, bounded, type Gate } from "./access/checked-page.ts";
import { Censor } from "./access/censor.ts";
import { describeDialog, type Happening } from "./happenings.ts";
import { Journal } from "./journal.ts";
import type { Frame } from "./see/frame.ts";
import type { Refs } from "./see/refs.ts";
import { View, type ViewLine } from "./see/view.ts";
import { Activity } from "./settle/activity.ts";

const MAX_UNTOLD = 20;

/** Learns of everything that must be kept out of answers. */
export interface SecretSink {
  addValue(value: string): void;
  maskTyped(text: string): string;
  addFromPage(secrets: Secrets): void;
  addFromHeaders(headers: Record<string, string>): void;
  addFromUrl(url: string): void;
}

/** What the tabs of one session share. */
export interface TabServices {
  refs: Refs;
  secrets: SecretSink;
  /** Moves a finished download to its place, and gives that path. */
  keepDownload(file: string, suggestedName: string): Promise<string>;
  allowsFile(url: string): boolean;
  /** That of the latest command. */
  gate(): Gate | undefined;
  /** Set while a recording runs. */
  onNewTab?(tab: Tab): void;
}

export function tabsLost(cause: string, lastUrl: string | undefined): TillerError {
  const remedy = { goal: "Open the page again", command: "open", input: { url: lastUrl ?? "URL" } };
  return new TillerError({ code: "browser-lost", message: `${cause}, and this session's tabs went with it.`, remedy });
}

export class Tab {
  readonly id: string;
  readonly page: PageDriver;
  /** The same page as the browser knows it, with no checks. */
  readonly driver: PageDriver;
  readonly services: TabServices;
  readonly view: View;
  readonly journal: Journal;
  readonly censor: Censor;
  readonly activity: Activity;
  /** `changed` is for anything that a wait may be waiting for. */
  readonly events = new Emitter<{ changed: undefined }>();

  /** Those of the latest turn. */
  bounds: Bounds | undefined;
  url = "about:blank";
  /** The browser is showing its own error page in place of `url`. */
  unreachable = false;
  dialog: Dialog | undefined;
  /** A tab is `lost` when its whole browser ends. */
  ended: "closed" | "crashed" | "lost" | undefined;
  /** When the action that a dialog interrupted began, so that its effects are still waited for afterwards. */
  interruptedSince: number | undefined;
  pointer: Point = { x: 0, y: 0 };
  /** What change reports are measured from. */
  seen: { main?: Frame; isRead?: boolean; lines: ViewLine[]; url: string } = { lines: [], url: "about:blank" };
  /** Takes the next file chooser, which is otherwise only reported. */
  onFileChooser: ((chooser: PageEvents["fileChooser"]) => void) | undefined;

  #untold: Happening[] = [];
  #isDialogTold = false;
  #lastInQueue: Promise<unknown> = Promise.resolve();

  constructor(id: string, page: PageDriver, services: TabServices) {
    this.id = id;
    this.driver = page;
    this.page = bounded(page, this);
    this.services = services;
    this.journal = new Journal(page);
    this.censor = new Censor(this);
    this.activity = new Activity(page, () => this.changed());
    this.view = new View(
      page,
      () => this.bounds,
      (frame, changed) => {
        if (frame.latest) services.secrets.addFromPage(frame.latest.secrets);
        if (changed) services.refs.followTwins(frame);
      },
    );

    const { events } = page;
    events.on("request", ({ url }) => services.secrets.addFromUrl(url));
    events.on("headers", (headers) => services.secrets.addFromHeaders(headers));
    events.on("download", (download) => void this.#follow(admitDownload(this, download)));
    events.on("fileChooser", (chooser) =>
      this.onFileChooser ? this.onFileChooser(chooser) : this.tell({ kind: "file-chooser" }),
    );
    events.on("navigated", ({ url, unreachable }) => this.#update({ url, unreachable, ended: undefined }));
    events.on("crashed", () => this.#update({ ended: "crashed", dialog: undefined }));
    events.on("closed", () => this.#update({ ended: this.ended === "lost" ? "lost" : "closed", dialog: undefined }));
    events.on("dialog", (dialog) => {
      this.#isDialogTold = false;
      this.#update({ dialog });
    });
    services.onNewTab?.(this);
  }

  get refs(): Refs {
    return this.services.refs;
  }

  get hasNews(): boolean {
    return this.#untold.length > 0 || this.journal.hasNews;
  }

  changed(): void {
    this.events.emit("changed", undefined);
  }

  tell(happening: Happening): void {
    if (this.#untold.length < MAX_UNTOLD) this.#untold.push(happening);
    this.changed();
  }

  /** What no answer has mentioned yet. Errors and failed requests wait in the journal unless `withFaults`. */
  takeNews(withFaults: boolean): Happening[] {
    const news = [...this.#untold, ...(withFaults ? this.censor.filter(this.journal.takeNews(this.url)) : [])];
    if (this.dialog && !this.#isDialogTold) news.push({ kind: "dialog", tab: this.id, ...this.dialog });
    this.#isDialogTold = true;
    this.#untold = [];
    return this.services.gate()?.allowsTab(this) === false ? [] : news;
  }

  markSeen(): void {
    const { main, lines } = this.view;
    this.seen = { main, isRead: main?.isRead, lines, url: this.url };
  }

  /** Why the page cannot be used at all just now. */
  hindrance(): TillerError | undefined {
    if (this.ended === "lost") return tabsLost("The browser ended unexpectedly", this.url);
    if (this.ended === "closed") {
      return new TillerError({
        code: "tab-closed",
        message: `Tab ${this.id} has closed.`,
        remedy: { goal: "See the others", command: "tabs" },
      });
    }
    if (this.ended === "crashed") {
      const message = `The page in ${this.id} crashed, and what was not saved in it is lost.`;
      return new TillerError({ code: "browser-lost", message, remedy: { goal: "Load it again", command: "reload" } });
    }
    if (!this.dialog) return undefined;
    const remedy = { goal: "Accept or dismiss it first", command: "dialog", input: { answer: "accept" } };
    return new TillerError({
      code: "dialog",
      message: `The page is blocked by ${describeDialog(this.dialog)}.`,
      remedy,
    });
  }

  /** Commands take turns at a tab. `ready` resolves when it is this one's, and `leave` must always be called. */
  enqueue(): { ready: Promise<unknown>; leave: () => void } {
    const ready = this.#lastInQueue;
    let leave = (): void => {};
    const left = new Promise<void>((resolve) => {
      leave = resolve;
    });
    this.#lastInQueue = ready.then(() => left);
    return { ready, leave };
  }

  #update(state: Partial<Pick<Tab, "url" | "unreachable" | "dialog" | "ended">>): void {
    Object.assign(this, state);
    this.changed();
  }

  async #follow({ suggestedName: name, finished }: Download): Promise<void> {
    const running: Happening = { kind: "download", name, state: "running" };
    const end = this.activity.begin("a download");
    this.tell(running);
    const file = await finished;
    const path = file && (await this.services.keepDownload(file, name).catch(() => undefined));
    this.#untold = this.#untold.filter((happening) => happening !== running);
    end();
    this.tell({ kind: "download", name, state: path ? "done" : "failed", path });
  }
}
