import { Emitter } from "../base/emitter.ts";
import { type TillerError, tillerError } from "../base/errors.ts";
import type { Point, Secrets } from "../contract/page/api.ts";
import type { Dialog, DocumentDriver, PageDriver, PageEvents } from "../drivers/driver.ts";
import { type Download, discard } from "../drivers/exporter.ts";
import type { Emulation } from "../drivers/inspector.ts";
import type { Access } from "./access/access.ts";
import { admitDownload } from "./access/downloads.ts";
import type { DownloadAllowance } from "./download-allowance.ts";
import { describeDialog, type Happening } from "./happenings.ts";
import { Journal } from "./journal.ts";
import { Queue } from "./queue.ts";
import type { Frame } from "./see/frame.ts";
import { Messages } from "./see/messages.ts";
import type { Refs } from "./see/refs.ts";
import { View, type ViewLine } from "./see/view.ts";
import { Activity } from "./settle/activity.ts";

const MAX_UNTOLD = 20;

export interface EmulationState extends Emulation {
  device?: string;
  networkName?: string;
}

export interface Wall {
  kind: "login" | "challenge";
  host: string;
}

/** Learns of everything that must be kept out of answers. */
export interface SecretSink {
  addValue(value: string): void;
  addFromPage(secrets: Secrets): void;
}

/** Learns the secrets that pass through one tab. */
export interface SecretWatch {
  follow(document: DocumentDriver): void;
  catchUp(document?: DocumentDriver, words?: string[]): Promise<boolean>;
}

/** What the tabs of one session share. */
export interface TabServices {
  refs: Refs;
  secrets: SecretSink;
  watchSecrets(page: PageDriver): SecretWatch;
  /** Each input starts a new one. */
  downloadAllowance: DownloadAllowance;
  /** Moves a finished download to its place, and gives that path. */
  keepDownload(file: string, suggestedName: string): Promise<string>;
  /** Set while a recording runs. */
  onNewTab?(tab: Tab): void;
}

export function tabsLost(cause: string, lastUrl: string | undefined): TillerError {
  const remedy = { goal: "Open the page again", command: "open", input: { url: lastUrl ?? "URL" } };
  return tillerError("browser-lost", `${cause}, and this session's tabs went with it.`, remedy);
}

export class Tab {
  readonly id: string;
  /** The page with no checks. Input and pictures go through a turn's `page`. */
  readonly driver: PageDriver;
  readonly services: TabServices;
  readonly view: View;
  readonly journal: Journal;
  readonly secretWatcher: SecretWatch;
  readonly messages = new Messages();
  readonly queue: Queue;
  readonly activity: Activity;
  /** `changed` is for anything that a wait may be waiting for. */
  readonly events = new Emitter<{ changed: undefined }>();

  /**
   * What the page does by itself, such as starting a download or loading a local file, is the doing of the call that
   * last sent it input. No later call is checked against this.
   */
  initiator: Access | undefined;
  /** Whether the page's requests for local files are being checked. */
  limitsFiles = false;
  /** The sign-in page or challenge that the tab met at the address `at`, on its way to `wanted`. */
  wall: { wall: Wall; at: string; wanted: string } | undefined;
  url = "about:blank";
  /** The browser is showing its own error page in place of `url`. */
  unreachable = false;
  dialog: Dialog | undefined;
  /** A tab is `lost` when its whole browser ends. */
  ended: "closed" | "crashed" | "lost" | undefined;
  /** When the action that a dialog interrupted began, so that its effects are still waited for afterwards. */
  interruptedSince: number | undefined;
  emulation: EmulationState = {};
  pointer: Point = { x: 0, y: 0 };
  /** Change reports are measured from this state of the page. */
  seen: { main?: Frame; isRead?: boolean; lines: ViewLine[]; url: string } = { lines: [], url: "about:blank" };
  /** Takes the next file chooser, which is otherwise only reported. */
  onFileChooser: ((chooser: PageEvents["fileChooser"]) => void) | undefined;

  /** Each happening has the addresses that a caller must be allowed, to hear of it. */
  #untold: { happening: Happening; places: string[] }[] = [];
  #isDialogTold = false;

  constructor(id: string, page: PageDriver, services: TabServices) {
    this.id = id;
    this.driver = page;
    this.services = services;
    this.secretWatcher = services.watchSecrets(page);
    this.journal = new Journal(page);
    this.queue = new Queue(id);
    this.activity = new Activity(page, () => this.changed());
    this.view = new View(page, (frame, changed) => {
      if (frame.latest) services.secrets.addFromPage(frame.latest.secrets);
      if (frame.latest?.secrets.hasFields) this.secretWatcher.follow(frame.document);
      this.messages.note(frame);
      if (changed) services.refs.followTwins(frame);
    });

    const { events } = page;
    events.on("download", (download) => void this.#follow(admitDownload(this.initiator, download)));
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

  hasNews(access: Access): boolean {
    return this.#untoldFor(access).length > 0 || this.journal.hasNews(access);
  }

  changed(): void {
    this.events.emit("changed", undefined);
  }

  tell(happening: Happening, places = [this.url]): void {
    if (this.#untold.push({ happening, places }) > MAX_UNTOLD) this.#untold.shift();
    this.changed();
  }

  /** Gives what no answer has mentioned yet. What this caller may not see waits for one who may. */
  takeNews(access: Access, withFaults = false): Happening[] {
    if (!access.allowsTab(this)) return [];
    const told = this.#untoldFor(access);
    this.#untold = this.#untold.filter(({ happening }) => !told.includes(happening));
    const news = [...told, ...(withFaults ? this.journal.takeNews(this.url, access) : [])];
    if (this.dialog && !this.#isDialogTold) news.push({ kind: "dialog", tab: this.id, ...this.dialog });
    this.#isDialogTold = true;
    return news;
  }

  /** Lines of frames that were read for a caller with other hosts must not reach this one, even as lines that went. */
  showTo(access: Access): void {
    this.initiator ??= access;
    if (this.view.narrowTo(access.scope)) this.seen.lines = this.seen.lines.filter(({ frame }) => !frame.owner);
  }

  markSeen(): void {
    const { main, lines } = this.view;
    this.seen = { main, isRead: main?.isRead, lines, url: this.url };
    this.messages.forget();
  }

  /** Why the page cannot be used at all just now. */
  hindrance(): TillerError | undefined {
    if (this.ended === "lost") return tabsLost("The browser ended unexpectedly", this.url);
    if (this.ended === "closed") {
      return tillerError("tab-closed", `Tab ${this.id} has closed.`, { goal: "See the others", command: "tabs" });
    }
    if (this.ended === "crashed") {
      const message = `The page in ${this.id} crashed, and what was not saved in it is lost.`;
      return tillerError("browser-lost", message, { goal: "Load it again", command: "reload" });
    }
    if (!this.dialog) return undefined;
    const remedy = { goal: "Accept or dismiss it first", command: "dialog", input: { answer: "accept" } };
    return tillerError("dialog", `The page is blocked by ${describeDialog(this.dialog)}.`, remedy);
  }

  #untoldFor(access: Access): Happening[] {
    return this.#untold.flatMap(({ happening, places }) =>
      places.some((url) => access.excludes(url)) ? [] : happening,
    );
  }

  #update(state: Partial<Pick<Tab, "url" | "unreachable" | "dialog" | "ended">>): void {
    Object.assign(this, state);
    this.changed();
  }

  async #follow(download: Download): Promise<void> {
    const { url, suggestedName: name } = download;
    if (this.services.downloadAllowance.isExceeded) return discard(download);
    const running: Happening = { kind: "download", name, state: "running" };
    const end = this.activity.begin("a download");
    const places = [this.url, url];
    this.tell(running, places);
    const { file, limit } = await this.services.downloadAllowance.receive(download);
    const path = file && (await this.services.keepDownload(file, name).catch(() => undefined));
    this.#untold = this.#untold.filter(({ happening }) => happening !== running);
    end();
    this.tell({ kind: "download", name, state: path ? "done" : "failed", path, ...(limit && { limit, url }) }, places);
  }
}
