// Keeps a turn to the hosts that its caller may use, wherever the tab, the pointer and the focus go.
import { rm } from "node:fs/promises";
import { cancelled, TillerError } from "../../base/errors.ts";
import type { NodeId, Point } from "../../contract/page/api.ts";
import { ACCESS } from "../../contract/page/modules/access.ts";
import type { DocumentDriver, Interceptor, PageDriver } from "../../drivers/driver.ts";
import type { Download } from "../../drivers/exporter.ts";
import { plainText } from "../see/lines.ts";
import type { Tab } from "../tab.ts";

/** The policy, as a tab needs it. Each `require` throws a refusal. */
export interface Gate {
  /** If not, every frame is in bounds and none has to be asked where it is from. */
  limitsHosts: boolean;
  allowsHost(url: string): boolean;
  requireHost(url: string, subject: string): void;
  allowsTab(tab: Tab): boolean;
  requireTab(tab: Tab): void;
  /** Tells the caller of something that is kept from them. */
  withhold(what: string, url: string): void;
}

/** These hold only what the page around them put there. */
const HOSTLESS = /^(about:|data:|blob:null|chrome-error:)/;
const places = new WeakMap<DocumentDriver, Promise<string>>();
const reported = new WeakSet<DocumentDriver>();

/** A document's origin, or its address if it has none. */
export function placeOf(document: DocumentDriver): Promise<string> {
  const place = places.get(document) ?? document.module(ACCESS).place();
  places.set(document, place);
  return place;
}

export function isOutside(gate: Gate | undefined, url: string): boolean {
  return gate?.limitsHosts === true && !HOSTLESS.test(url) && !gate.allowsHost(url);
}

export class Bounds {
  readonly gate: Gate | undefined;
  readonly #tab: Tab;
  readonly #signal: AbortSignal;

  constructor(tab: Tab, signal: AbortSignal) {
    this.gate = tab.services.gate();
    this.#tab = tab;
    this.#signal = signal;
  }

  async requirePage(main: DocumentDriver): Promise<void> {
    this.gate?.requireTab(this.#tab);
    await this.requireDocument(main, `The page in ${this.#tab.id} is from`);
  }

  async requireDocument(document: DocumentDriver, subject = "That frame is from"): Promise<void> {
    if (!this.gate?.limitsHosts) return;
    const place = await placeOf(document);
    if (isOutside(this.gate, place)) this.gate.requireHost(place, subject);
  }

  /** The place of a frame that the caller may not see. */
  async hiddenPlace(document: DocumentDriver): Promise<string | undefined> {
    const place = this.gate?.limitsHosts ? await placeOf(document) : undefined;
    if (!place || !isOutside(this.gate, place)) return undefined;
    if (!reported.has(document)) this.gate?.withhold("a frame", place);
    reported.add(document);
    return place;
  }

  requirePoint(start: Point): Promise<void> {
    let point = start;
    return this.#descend("The frame at that point is from", async (document) => {
      const hit = await document.call("hitTest", point);
      point = hit?.inner ?? point;
      return hit?.inner ? hit.item.id : null;
    });
  }

  requireFocus(): Promise<void> {
    return this.#descend("The frame that has the focus is from", (document) => document.module(ACCESS).focusedFrame());
  }

  /** For a copy of the whole page, which cannot leave a frame out. */
  requireAll(frames: Iterable<string>): void {
    for (const place of frames) this.gate?.requireHost(place, "That would include a frame from");
  }

  async #descend(subject: string, frameIn: (document: DocumentDriver) => Promise<NodeId | null>): Promise<void> {
    let document: DocumentDriver | undefined = await this.#tab.page.mainDocument();
    await this.requirePage(document);
    while (document) {
      const frame: NodeId | null = await frameIn(document);
      document = frame === null ? undefined : await document.contentOf(frame);
      if (document) await this.requireDocument(document, subject);
    }
    // A dialog can hold these questions up until their command has been answered, and then no input may follow.
    if (this.#signal.aborted || this.#tab.bounds !== this) throw cancelled();
  }
}

/** The page as commands get it: while hosts are limited, all input and every picture is checked first. */
export function bounded(page: PageDriver, tab: Tab): PageDriver {
  const checked =
    <Args extends unknown[], Result>(
      check: (bounds: Bounds, args: NoInfer<Args>) => unknown,
      run: (...args: Args) => Promise<Result>,
    ) =>
    async (...args: Args): Promise<Result> => {
      if (tab.bounds?.gate?.limitsHosts) await check(tab.bounds, args);
      return run(...args);
    };
  const focus = (bounds: Bounds): Promise<void> => bounds.requireFocus();
  const drawn = (bounds: Bounds): void => bounds.requireAll(tab.view.hidden);
  const loaded = (bounds: Bounds): void => bounds.requireAll(tab.censor.foreignFrames());
  const { exporter } = page;
  return overriding(page, {
    mouse: checked(async (bounds, [inputs]) => {
      const points = new Set(inputs.flatMap(({ type, point }) => (type === "move" ? [] : point)));
      for (const point of points) await bounds.requirePoint(point);
    }, page.mouse.bind(page)),
    tap: page.tap && checked((bounds, [point]) => bounds.requirePoint(point), page.tap.bind(page)),
    keys: checked(focus, page.keys.bind(page)),
    insertText: checked(focus, page.insertText.bind(page)),
    screenshot: checked(drawn, page.screenshot.bind(page)),
    intercept: (interceptor) => page.intercept(confined(tab, interceptor)),
    exporter:
      exporter &&
      overriding(exporter, {
        pdf: checked(drawn, () => {
          requireNoSecretShown(tab);
          return exporter.pdf();
        }),
        mhtml: checked(loaded, exporter.mhtml.bind(exporter)),
        divertDownloads: (take) => exporter.divertDownloads((download) => take(admitDownload(tab, download))),
      }),
  });
}

/** A download from a host that is out of bounds fails, and leaves no file. */
export function admitDownload({ services }: Tab, download: Download): Download {
  const gate = services.gate();
  if (!isOutside(gate, download.url)) return download;
  gate?.withhold("a download", download.url);
  void download.cancel?.();
  download.finished.then((file) => (file ? rm(file) : undefined)).catch(() => {});
  return { url: download.url, suggestedName: "file", finished: Promise.resolve(undefined) };
}

/**
 * A rule that supplied another host's page or script would run the caller's code as that host, and one that changed
 * its response's headers could let the caller's page read that response.
 */
function confined({ services }: Tab, interceptor: Interceptor): Interceptor {
  return {
    ...interceptor,
    async decide(request) {
      const verdict = await interceptor.decide?.(request);
      const isCode = request.type === "document" || request.type === "script";
      const amends = verdict?.action === "continue" && verdict.responseHeaders !== undefined;
      const isHarmless = !verdict || verdict.action === "block" || !(isCode || amends);
      if (isHarmless || !isOutside(services.gate(), request.url)) return verdict;
      services.gate()?.withhold(isCode ? "a rule for a page or a script" : "a rule for a response", request.url);
      return undefined;
    },
  };
}

/** The text of a PDF can be read back, and cannot be masked. */
function requireNoSecretShown({ view, services }: Tab): void {
  const shown = [view.main?.latest?.title, ...view.lines.map(({ line }) => plainText(line))].join("\n");
  if (services.secrets.maskTyped(shown) === shown) return;
  throw new TillerError({
    code: "not-permitted",
    message: "The page shows a password or another secret, which a PDF would keep.",
    remedy: { goal: "Save it in a format that can be masked", command: "save", input: { format: "mhtml" } },
  });
}

function overriding<Target extends object>(target: Target, overrides: Partial<Target>): Target {
  return new Proxy(target, {
    get(_, key) {
      const value = overrides[key as keyof Target] ?? target[key as keyof Target];
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}
