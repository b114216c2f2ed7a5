// Keeps track of which document each frame holds, and of how far it has loaded.
import type * as Bidi from "webdriver-bidi-protocol";
import { DocumentSlot } from "../document-slot.ts";
import { DocumentGone, type Interceptor, type LoadPhase } from "../driver.ts";
import { verdictOn } from "../verdict.ts";
import { ignoreBidiError } from "./connection.ts";
import { BidiDocument } from "./document.ts";
import { leavesPageInPlace } from "./network.ts";
import type { PageParts } from "./parts.ts";

const ERROR_PAGE = /^about:(neterror|certerror|blocked|httpsonlyerror)\b/;
const CRASH_PAGE = /^about:tabcrashed\b/;
/** Any other address is handed to another program, and no event says that the page stays. */
const LOADED_SCHEME = /^(https?|file|data|blob|about|view-source|moz-extension):/;

interface FrameState {
  parent?: string;
  /** The id of the navigation that is under way. */
  navigation?: string | null;
  document: DocumentSlot<BidiDocument>;
}

export class Frames {
  readonly mainId: string;
  readonly #parts: PageParts;
  readonly #interceptors: Set<Interceptor>;
  readonly #onGone: (frame: string) => void;
  readonly #frames = new Map<string, FrameState>();

  constructor(parts: PageParts, interceptors: Set<Interceptor>, onGone: (frame: string) => void) {
    this.mainId = parts.id;
    this.#parts = parts;
    this.#interceptors = interceptors;
    this.#onGone = onGone;
    this.#frames.set(parts.id, { document: new DocumentSlot() });
    this.#watch();
  }

  add(id: string, parent: string): void {
    if (!this.#frames.has(id)) this.#frames.set(id, { parent, document: new DocumentSlot() });
  }

  hasChildren(id: string): boolean {
    return [...this.#frames.values()].some(({ parent }) => parent === id);
  }

  remove(id: string): void {
    for (const [child, { parent }] of this.#frames) if (parent === id) this.remove(child);
    this.#frames.get(id)?.document.forget();
    this.markStopped(id);
    this.#frames.delete(id);
    this.#onGone(id);
  }

  markStopped(id: string): void {
    const frame = this.#frames.get(id);
    if (frame) frame.navigation = undefined;
    this.#announce(id, "stopped");
  }

  documentOf(id: string): Promise<BidiDocument> {
    return this.#frames.get(id)?.document.get(() => this.#load(id)) ?? Promise.reject(new DocumentGone());
  }

  async #load(id: string): Promise<BidiDocument> {
    const document = await BidiDocument.load(this.#parts.connection, id, (child) => this.documentOf(child));
    const isGuarded = [...this.#interceptors].some(({ prefix }) => "file:".startsWith(prefix.slice(0, 5)));
    if (isGuarded && (await this.#evictIfRefused(id, await document.address()))) throw new DocumentGone();
    return document;
  }

  /** The browser does not hold up a request for a file, so a refused one is put away before anything reads it. */
  async #evictIfRefused(context: string, url: string): Promise<boolean> {
    if (!url.startsWith("file:")) return false;
    const verdict = await verdictOn({ url, method: "GET", type: "document", headers: {} }, this.#interceptors);
    if (verdict?.action !== "block") return false;
    const wait = "complete" as Bidi.BrowsingContext.ReadinessState;
    await this.#parts.connection
      .send("browsingContext.navigate", { context, url: "about:blank", wait })
      .catch(ignoreBidiError);
    return true;
  }

  #watch(): void {
    const { incoming, events } = this.#parts;
    const stop = ({ context, navigation }: { context: string | null; navigation: string | null }): void => {
      const current = this.#frames.get(context ?? "")?.navigation;
      if (context && (!current || !navigation || current === navigation)) this.markStopped(context);
    };
    incoming.on("browsingContext.contextDestroyed", ({ context }) => context !== this.mainId && this.remove(context));
    incoming.on("browsingContext.navigationStarted", ({ context, navigation, url }) => {
      const frame = this.#frames.get(context);
      if (frame) frame.navigation = navigation;
      this.#announce(context, !url || LOADED_SCHEME.test(url) ? "started" : "requested");
    });
    incoming.on("browsingContext.navigationCommitted", (event) => this.#onCommitted(event));
    incoming.on("browsingContext.domContentLoaded", ({ context, navigation, url }) => {
      if (ERROR_PAGE.test(url)) stop({ context, navigation });
      else if (navigation && this.#frames.get(context)?.navigation === navigation) this.#announce(context, "parsed");
    });
    incoming.on("browsingContext.load", stop);
    incoming.on("browsingContext.navigationFailed", stop);
    incoming.on("browsingContext.downloadWillBegin", (event) => event.navigation && stop(event));
    incoming.on("network.fetchError", (event) => event.navigation && leavesPageInPlace(event.errorText) && stop(event));
    for (const name of ["browsingContext.fragmentNavigated", "browsingContext.historyUpdated"] as const) {
      incoming.on(name, ({ context, url }) => {
        if (context === this.mainId) events.emit("navigated", { url, sameDocument: true, unreachable: false });
      });
    }
  }

  #onCommitted({ context, navigation, url }: Bidi.BrowsingContext.NavigationInfo): void {
    const frame = this.#frames.get(context);
    if (frame) frame.navigation = navigation;
    frame?.document.forget();
    this.#announce(context, "committed");
    void this.#evictIfRefused(context, url);
    if (context !== this.mainId) return;
    if (CRASH_PAGE.test(url)) {
      this.markStopped(context);
      this.#parts.events.emit("crashed", undefined);
      return;
    }
    const unreachable = ERROR_PAGE.test(url);
    const wanted = unreachable ? URL.parse(url)?.searchParams.get("u") : undefined;
    this.#parts.events.emit("navigated", { url: wanted ?? url, sameDocument: false, unreachable });
  }

  #announce(frame: string, phase: LoadPhase): void {
    this.#parts.events.emit("loading", { frame, isMain: frame === this.mainId, phase });
  }
}
