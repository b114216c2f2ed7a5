// Keeps track of which document each frame holds, as frames navigate and move between processes.
import type { Protocol } from "devtools-protocol";
import type { Emitter } from "../../base/emitter.ts";
import { DocumentSlot } from "../document-slot.ts";
import { DocumentGone, type LoadPhase, type PageEvents } from "../driver.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";
import { Discovery } from "./discovery.ts";
import { CdpDocument, type FrameHost } from "./document.ts";

interface HostState extends FrameHost {
  frameIds: Set<string>;
  documents: Map<string, DocumentSlot<CdpDocument>>;
}

export class Frames {
  readonly #mainFrameId: string;
  readonly #events: Emitter<PageEvents>;
  /** Each host is under the id of its own frame, which is also its target's id. */
  readonly #hosts = new Map<string, HostState>();

  constructor(mainFrameId: string, events: Emitter<PageEvents>) {
    this.#mainFrameId = mainFrameId;
    this.#events = events;
  }

  has(frameId: string): boolean {
    return [...this.#hosts.values()].some((host) => host.frameIds.has(frameId));
  }

  async watch(session: CdpSession, ownFrameId: string): Promise<void> {
    const host: HostState = {
      session,
      frameIds: new Set([ownFrameId]),
      documents: new Map(),
      uniqueContextIds: new Map(),
      contentOf: (frameId) => this.documentOf(frameId, session),
      discovery: new Discovery(
        session,
        async () => {
          const frameIds = [...host.frameIds].filter((id) => id === ownFrameId || !this.#hosts.has(id));
          const documents = await Promise.allSettled(frameIds.map((id) => this.#documentIn(host, id)));
          return documents.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
        },
        () => host.frameIds.size > 1,
      ),
    };
    this.#hosts.set(ownFrameId, host);
    this.#watchDocuments(host, ownFrameId);
    this.#watchLoading(session);
    // A frame with no request of its own may have loaded before we listen, and these events are sent again.
    const isInner = ownFrameId !== this.#mainFrameId;
    session.on("Page.lifecycleEvent", ({ frameId, name }) => name === "load" && this.#announce(frameId, "stopped"));
    await Promise.all([
      session.send("Page.enable"),
      isInner && session.send("Page.setLifecycleEventsEnabled", { enabled: true }),
    ]).catch(ignoreCdpError);
  }

  documentOf(frameId: string, parentSession: CdpSession): Promise<CdpDocument> {
    const host = this.#hosts.get(frameId) ?? [...this.#hosts.values()].find(({ session }) => session === parentSession);
    return host ? this.#documentIn(host, frameId) : Promise.reject(new DocumentGone());
  }

  #documentIn(host: HostState, frameId: string): Promise<CdpDocument> {
    const slot = host.documents.getOrInsertComputed(frameId, () => new DocumentSlot());
    return slot.get(() => CdpDocument.load(host, frameId));
  }

  #watchDocuments(host: HostState, ownFrameId: string): void {
    const { session, documents, uniqueContextIds, frameIds } = host;
    const forget = (frameId: string): void => {
      documents.get(frameId)?.forget();
      documents.delete(frameId);
    };
    const forgetAll = (): void => [...documents.keys()].forEach(forget);
    session.on("Runtime.executionContextCreated", ({ context }) => uniqueContextIds.set(context.id, context.uniqueId));
    session.on("Runtime.executionContextDestroyed", ({ executionContextId, executionContextUniqueId }) => {
      if (uniqueContextIds.get(executionContextId) === executionContextUniqueId)
        uniqueContextIds.delete(executionContextId);
      for (const [frameId, { loaded }] of documents) if (loaded?.contextId === executionContextId) forget(frameId);
    });
    session.on("Runtime.executionContextsCleared", () => {
      uniqueContextIds.clear();
      forgetAll();
    });
    session.on("Page.frameAttached", ({ frameId }) => frameIds.add(frameId));
    session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.id === ownFrameId) frameIds.clear();
      frameIds.add(frame.id);
      forget(frame.id);
      // While the page waits for its styles and scripts, loading ours costs no time.
      if (frame.id === this.#mainFrameId && frame.url !== "about:blank")
        this.#documentIn(host, frame.id)
          .then((document) => document.pageRoot())
          .catch(() => {});
    });
    session.on("Page.documentOpened", ({ frame }) => forget(frame.id));
    session.on("Page.frameDetached", ({ frameId }) => {
      frameIds.delete(frameId);
      forget(frameId);
    });
    session.on("Inspector.targetCrashed", forgetAll);
    session.on("detached", () => {
      forgetAll();
      if (this.#hosts.get(ownFrameId) === host) this.#hosts.delete(ownFrameId);
      this.#announce(ownFrameId, "stopped");
    });
  }

  #watchLoading(session: CdpSession): void {
    session.on("Page.frameRequestedNavigation", ({ frameId, disposition }) => {
      if (disposition === "currentTab") this.#announce(frameId, "requested");
    });
    session.on("Page.frameStartedLoading", ({ frameId }) => this.#announce(frameId, "started"));
    session.on("Page.frameStartedNavigating", ({ frameId }) => this.#announce(frameId, "started"));
    session.on("Page.frameStoppedLoading", ({ frameId }) => this.#announce(frameId, "stopped"));
    session.on("Page.frameDetached", ({ frameId, reason }) => {
      if (reason === "remove") this.#announce(frameId, "stopped");
    });
    session.on("Page.frameNavigated", ({ type, frame: { id, url, urlFragment = "", unreachableUrl } }) => {
      this.#announce(id, "committed");
      if (id !== this.#mainFrameId) return;
      const unreachable = unreachableUrl !== undefined;
      this.#events.emit("navigated", { url: unreachableUrl ?? url + urlFragment, sameDocument: false, unreachable });
      // A browser that we did not launch has that cache, and a page that comes from it sends no load events.
      if (type !== "BackForwardCacheRestore") return;
      this.#announce(id, "parsed");
      this.#announce(id, "stopped");
    });
    session.on("Page.navigatedWithinDocument", ({ frameId, url }) => {
      if (frameId === this.#mainFrameId)
        this.#events.emit("navigated", { url, sameDocument: true, unreachable: false });
    });
    session.on("Page.domContentEventFired", () => {
      if (this.#hosts.get(this.#mainFrameId)?.session === session) this.#announce(this.#mainFrameId, "parsed");
    });
  }

  #announce(frame: string, phase: LoadPhase): void {
    this.#events.emit("loading", { frame, isMain: frame === this.#mainFrameId, phase });
  }
}

/** For a page that was running before we attached, the browser does not report the frames that are there already. */
export async function announceFrames(session: CdpSession): Promise<void> {
  const announce = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
    for (const child of childFrames) {
      session.emit("Page.frameAttached", { frameId: child.frame.id, parentFrameId: frame.id });
      announce(child);
    }
  };
  announce((await session.send("Page.getFrameTree")).frameTree);
}
