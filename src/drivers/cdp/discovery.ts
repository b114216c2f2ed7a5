// Finds closed shadow roots and click listeners in one process, and hands them to the in-page script.
import type { Protocol } from "devtools-protocol";
import { type CdpSession, ignoreCdpError } from "./connection.ts";

const PRESS_EVENTS = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
/** One reply cannot nest much deeper than this. */
const DEPTH_PER_REQUEST = 100;
const MAX_ELEMENTS_FOR_TEXT_COUNT = 2000;
const ADOPTED_PER_CALL = 2000;

export interface Discoverer {
  readonly contextId: number;
  /** The backend ids of the nodes that the in-page script has been given. */
  readonly adopted: Set<number>;
  /** Gives the document's handle in the page's own world. */
  pageRoot(): Promise<string>;
  invoke(
    method: "elementCount" | "census" | "adopt",
    args: Protocol.Runtime.CallArgument[],
    returnByValue: boolean,
  ): Promise<Protocol.Runtime.RemoteObject>;
}

/** Listing listeners through an isolated world's handle corrupts it, and can crash the page. */
export async function inPageWorld(session: CdpSession, objectId: string | undefined): Promise<string> {
  const { node } = await session.send("DOM.describeNode", { objectId, depth: 0 });
  return (await session.send("DOM.resolveNode", { backendNodeId: node.backendNodeId })).object.objectId ?? "";
}

/** The handles of one frame and world differ only in their last part. */
const realmOf = (objectId = ""): string => objectId.replace(/[^.]*$/, "");

export class Discovery {
  readonly #session: CdpSession;
  readonly #documents: () => Promise<Discoverer[]>;
  readonly #hasFrames: () => boolean;
  #running: Promise<void> | undefined;
  /** How many nodes were out of the script's reach even after the last search for closed roots. */
  #unreachable = 0;

  constructor(session: CdpSession, documents: () => Promise<Discoverer[]>, hasFrames: () => boolean) {
    this.#hasFrames = hasFrames;
    this.#session = session;
    this.#documents = documents;
  }

  /** Covers every frame of the process, so frames that ask together share one run. */
  run(): Promise<void> {
    this.#running ??= this.#discover().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  /** Covers one element and all that is in it. */
  async runIn(document: Discoverer, element: string): Promise<void> {
    const objectId = await inPageWorld(this.#session, element);
    await Promise.all([this.#findListeners(document, objectId), this.#findClosedRoots(document, objectId)]);
    this.#session.send("Runtime.releaseObject", { objectId }).catch(ignoreCdpError);
  }

  async #discover(): Promise<void> {
    const documents = await this.#documents();
    // A frame that is replaced meanwhile must not hold up the others.
    const inEach = (find: (document: Discoverer, root: string) => Promise<void>): Promise<unknown> =>
      Promise.all(
        documents.map((one) =>
          one
            .pageRoot()
            .then((root) => find(one, root))
            .catch(ignoreCdpError),
        ),
      );
    const [unreachable] = await Promise.all([
      this.#countUnreachable(documents),
      inEach((document, root) => this.#findListeners(document, root)),
    ]);
    if (unreachable === 0 || unreachable === this.#unreachable) return;
    await inEach((document, root) => this.#findClosedRoots(document, root));
    this.#unreachable = await this.#countUnreachable(documents);
  }

  /**
   * Listing the DOM costs 25 times as much as counting it. A search for "<" counts every element, those in closed
   * roots too, so the list is needed only when that is more than the script can count.
   */
  async #countUnreachable(documents: Discoverer[]): Promise<number> {
    const sum = async (...call: Parameters<Discoverer["invoke"]>): Promise<number> => {
      const counts = await Promise.all(documents.map((document) => document.invoke(...call).catch(ignoreCdpError)));
      return counts.reduce((total, counted) => total + Number(counted?.value ?? 0), 0);
    };
    // An empty search counts texts too, and so finds a root with nothing else in it, at four times the cost.
    const query = (await sum("elementCount", [], true)) < MAX_ELEMENTS_FOR_TEXT_COUNT ? "" : "<";
    const census = (everyRoot: boolean): Promise<number> =>
      sum("census", [{ value: query }, { value: everyRoot }], true);
    const [, { resultCount }, , inPlainSight] = await Promise.all([
      this.#session.send("DOM.enable", {}),
      this.#session.send("DOM.performSearch", { query }),
      this.#session.send("DOM.disable"),
      census(false),
    ]);
    return resultCount === inPlainSight ? 0 : resultCount - (await census(true));
  }

  async #findListeners(document: Discoverer, objectId: string): Promise<void> {
    const { listeners } = await this.#session.send("DOMDebugger.getEventListeners", {
      objectId,
      depth: -1,
      pierce: true,
    });
    const ids = listeners.flatMap(({ type, backendNodeId }) => (PRESS_EVENTS.has(type) && backendNodeId) || []);
    await this.#adopt(document, ids, this.#hasFrames() ? realmOf(objectId) : undefined);
  }

  async #findClosedRoots(document: Discoverer, objectId: string): Promise<void> {
    const roots: number[] = [];
    const explore = async (start: { objectId?: string; backendNodeId?: number }): Promise<void> => {
      const described = await this.#session.send("DOM.describeNode", {
        ...start,
        depth: DEPTH_PER_REQUEST,
        pierce: true,
      });
      const deeper: Promise<void>[] = [];
      const pending = [described.node];
      for (const node of pending) {
        if (node.shadowRootType === "user-agent") continue;
        if (node.shadowRootType === "closed") roots.push(node.backendNodeId);
        if (node.childNodeCount && !node.children && node !== described.node) {
          deeper.push(explore({ backendNodeId: node.backendNodeId }).catch(ignoreCdpError));
        } else for (const inner of [...(node.shadowRoots ?? []), ...(node.children ?? [])]) pending.push(inner);
      }
      await Promise.all(deeper);
    };
    await explore({ objectId });
    await this.#adopt(document, roots);
  }

  /**
   * A list of listeners also covers the frames inside. A node keeps the prototypes of the frame that first resolves it,
   * and with another's it fails every `instanceof` in its own. So with a `realm`, only the nodes of that are resolved.
   */
  async #adopt(document: Discoverer, backendNodeIds: number[], realm?: string): Promise<void> {
    const fresh = [...new Set(backendNodeIds).difference(document.adopted)];
    if (fresh.length === 0) return;
    for (const id of fresh) document.adopted.add(id);
    const objectGroup = crypto.randomUUID();
    const resolve = async (backendNodeId: number, executionContextId?: number): Promise<string | undefined> => {
      const resolving = this.#session.send("DOM.resolveNode", { backendNodeId, executionContextId, objectGroup });
      return (await resolving.catch(ignoreCdpError))?.object.objectId;
    };
    const resolveIfOwn = async (id: number): Promise<string | undefined> =>
      realm === undefined || realmOf(await resolve(id)) === realm ? resolve(id, document.contextId) : undefined;
    for (let start = 0; start < fresh.length; start += ADOPTED_PER_CALL) {
      const resolved = await Promise.all(fresh.slice(start, start + ADOPTED_PER_CALL).map(resolveIfOwn));
      await document.invoke(
        "adopt",
        resolved.flatMap((objectId) => (objectId ? { objectId } : [])),
        true,
      );
    }
    this.#session.send("Runtime.releaseObjectGroup", { objectGroup }).catch(ignoreCdpError);
  }
}
