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
  invoke(
    method: "elementCount" | "census" | "adopt" | "root",
    args: Protocol.Runtime.CallArgument[],
    returnByValue: boolean,
  ): Promise<Protocol.Runtime.RemoteObject>;
}

interface Known {
  rootId: string;
  adopted: Set<number>;
}

export class Discovery {
  #adoptions = 0;
  readonly #session: CdpSession;
  readonly #documents: () => Promise<Discoverer[]>;
  readonly #known = new WeakMap<Discoverer, Promise<Known>>();
  #running: Promise<void> | undefined;
  /** How many nodes were out of the script's reach even after the last search for closed roots. */
  #unreachable = 0;

  constructor(session: CdpSession, documents: () => Promise<Discoverer[]>) {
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
    const objectId = await this.#inPageWorld(element);
    await Promise.all([this.#findListeners(document, objectId), this.#findClosedRoots(document, objectId)]);
    this.#session.send("Runtime.releaseObject", { objectId }).catch(ignoreCdpError);
  }

  async #discover(): Promise<void> {
    const documents = await this.#documents();
    const [unreachable] = await Promise.all([
      this.#countUnreachable(documents),
      ...documents.map(async (document) => this.#findListeners(document, (await this.#stateOf(document)).rootId)),
    ]);
    if (unreachable === 0 || unreachable === this.#unreachable) return;
    await Promise.all(
      documents.map(async (document) => this.#findClosedRoots(document, (await this.#stateOf(document)).rootId)),
    );
    this.#unreachable = await this.#countUnreachable(documents);
  }

  /**
   * Listing the DOM costs 25 times as much as counting it. A search for "<" counts every element, those in closed
   * roots too, so the list is needed only when that is more than the script can count.
   */
  async #countUnreachable(documents: Discoverer[]): Promise<number> {
    const sum = async (...call: Parameters<Discoverer["invoke"]>): Promise<number> => {
      const counts = await Promise.all(documents.map((document) => document.invoke(...call)));
      return counts.reduce((total, { value }) => total + Number(value), 0);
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

  /** Can be done while the document loads. */
  async prepare(document: Discoverer): Promise<void> {
    await this.#stateOf(document);
  }

  #stateOf(document: Discoverer): Promise<Known> {
    const learn = async (): Promise<Known> => {
      const { objectId } = await document.invoke("root", [], false);
      return { rootId: await this.#inPageWorld(objectId), adopted: new Set() };
    };
    const state = this.#known.get(document) ?? learn();
    this.#known.set(document, state);
    return state;
  }

  /** Listing listeners through an isolated world's handle corrupts it, and can crash the page. */
  async #inPageWorld(objectId: string | undefined): Promise<string> {
    const { node } = await this.#session.send("DOM.describeNode", { objectId, depth: 0 });
    return (await this.#session.send("DOM.resolveNode", { backendNodeId: node.backendNodeId })).object.objectId ?? "";
  }

  async #findListeners(document: Discoverer, objectId: string): Promise<void> {
    const { listeners } = await this.#session.send("DOMDebugger.getEventListeners", {
      objectId,
      depth: -1,
      pierce: true,
    });
    await this.#adopt(
      document,
      listeners.flatMap(({ type, backendNodeId }) => (PRESS_EVENTS.has(type) && backendNodeId) || []),
    );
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

  async #adopt(document: Discoverer, backendNodeIds: number[]): Promise<void> {
    const state = await this.#stateOf(document);
    const fresh = [...new Set(backendNodeIds)].filter((id) => !state.adopted.has(id));
    if (fresh.length === 0) return;
    for (const id of fresh) state.adopted.add(id);
    const objectGroup = `adopted-${++this.#adoptions}`;
    for (let start = 0; start < fresh.length; start += ADOPTED_PER_CALL) {
      const resolved = await Promise.all(
        fresh
          .slice(start, start + ADOPTED_PER_CALL)
          .map((backendNodeId) =>
            this.#session
              .send("DOM.resolveNode", { backendNodeId, executionContextId: document.contextId, objectGroup })
              .catch(ignoreCdpError),
          ),
      );
      const nodes = resolved.flatMap((result) => (result?.object.objectId ? { objectId: result.object.objectId } : []));
      await document.invoke("adopt", nodes, true);
    }
    this.#session.send("Runtime.releaseObjectGroup", { objectGroup }).catch(ignoreCdpError);
  }
}
