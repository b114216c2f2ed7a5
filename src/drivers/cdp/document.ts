import type { Protocol } from "devtools-protocol";
import type { NodeId, PageApi, PageModule, PageNodeApi } from "../../contract/page/api.ts";
import { type DocumentDriver, DocumentGone, type PageMethod, type PageResult, type Remote } from "../driver.ts";
import { pageScript, remote, unlessRefused } from "../page-script.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";
import { type Discovery, inPageWorld } from "./discovery.ts";
import { describeException, evaluate } from "./evaluate.ts";

export const WORLD = "tiller";
const INVOKE = "function (...args) { return this(...args); }";

/** A frame that has a target of its own, with the frames in its process. */
export interface FrameHost {
  session: CdpSession;
  discovery: Discovery;
  /** Numeric context ids start again in each process; the unique ones do not. */
  uniqueContextIds: Map<number, string>;
  contentOf(frameId: string): Promise<CdpDocument>;
}

export class CdpDocument implements DocumentDriver {
  readonly contextId: number;
  readonly frameId: string;
  readonly adopted = new Set<number>();
  readonly #host: FrameHost;
  /** Unlike a context id, an object id cannot name something else after a change of process. */
  readonly #script: string | undefined;
  readonly #frameIds = new Map<NodeId, string>();
  readonly #modules = new Map<string, Promise<void>>();
  #pageRoot: Promise<string> | undefined;
  #gone = false;

  static async load(host: FrameHost, frameId: string): Promise<CdpDocument> {
    const world = await host.session.send("Page.createIsolatedWorld", { frameId, worldName: WORLD });
    const script = await runIn(host, world.executionContextId, pageScript());
    return new CdpDocument(host, frameId, world.executionContextId, script.objectId);
  }

  private constructor(host: FrameHost, frameId: string, contextId: number, script: string | undefined) {
    this.#host = host;
    this.frameId = frameId;
    this.contextId = contextId;
    this.#script = script;
  }

  get gone(): boolean {
    return this.#gone;
  }

  markGone(): void {
    this.#gone = true;
  }

  async call<Method extends PageMethod>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<PageResult<Method>> {
    const values = args.map((value) => ({ value }));
    return unlessRefused((await this.invoke(method, values, true)).value as PageResult<Method>);
  }

  module<Api>({ name }: PageModule<Api>): Remote<Api> {
    return remote(async (method, args) => {
      // Calls run in the order that they are sent, so this one need not wait for the module to be installed.
      const installed = this.#modules.getOrInsertComputed(name, () => this.#install(name));
      const values = [name, method, ...args].map((value) => ({ value }));
      const [, { value }] = await Promise.all([installed, this.invoke("callModule", values, true)]);
      return unlessRefused(value);
    });
  }

  async #install(name: string): Promise<void> {
    const install = `function (method, name) { return this(method, name, ${pageScript(name)}); }`;
    await this.invoke("installModule", [{ value: name }], true, install);
  }

  async invoke(
    method: PageMethod | keyof PageNodeApi,
    args: Protocol.Runtime.CallArgument[],
    returnByValue: boolean,
    functionDeclaration = INVOKE,
  ): Promise<Protocol.Runtime.RemoteObject> {
    if (this.#gone) throw new DocumentGone();
    const outcome = await this.#host.session.send("Runtime.callFunctionOn", {
      objectId: this.#script,
      functionDeclaration,
      arguments: [{ value: method }, ...args],
      awaitPromise: true,
      returnByValue,
    });
    return checked(outcome);
  }

  evaluate(source: string): Promise<{ value: unknown } | { thrown: string }> {
    return evaluate(this.#host.session, source);
  }

  async contentOf(frame: NodeId): Promise<DocumentDriver | undefined> {
    const frameId =
      this.#frameIds.get(frame) ??
      (await this.withNode(frame, (objectId) => this.#host.session.send("DOM.describeNode", { objectId }))).node
        .frameId;
    if (!frameId) return undefined;
    this.#frameIds.set(frame, frameId);
    try {
      return await this.#host.contentOf(frameId);
    } catch (error) {
      // A frame element that is put back into the page gets a new frame.
      this.#frameIds.delete(frame);
      throw error;
    }
  }

  pageRoot(): Promise<string> {
    this.#pageRoot ??= this.invoke("root", [], false).then(({ objectId }) => inPageWorld(this.#host.session, objectId));
    return this.#pageRoot;
  }

  async discover(parts?: NodeId[]): Promise<void> {
    const { discovery } = this.#host;
    if (parts)
      await Promise.allSettled(parts.map((id) => this.withNode(id, (objectId) => discovery.runIn(this, objectId))));
    else await discovery.run();
    if (this.#gone) throw new DocumentGone();
  }

  async setFiles(input: NodeId, files: string[]): Promise<void> {
    await this.withNode(input, (objectId) => this.#host.session.send("DOM.setFileInputFiles", { objectId, files }));
  }

  /** For the driver's other parts: runs `use` with the element's handle and the session that knows it. */
  async withNode<Result>(id: NodeId, use: (objectId: string, session: CdpSession) => Promise<Result>): Promise<Result> {
    const { objectId, subtype } = await this.invoke("node", [{ value: id }], false);
    if (!objectId || subtype !== "node") throw new DocumentGone();
    try {
      return await use(objectId, this.#host.session);
    } finally {
      this.#host.session.send("Runtime.releaseObject", { objectId }).catch(ignoreCdpError);
    }
  }
}

async function runIn(host: FrameHost, contextId: number, expression: string): Promise<Protocol.Runtime.RemoteObject> {
  const uniqueContextId = host.uniqueContextIds.get(contextId);
  if (!uniqueContextId) throw new DocumentGone();
  return checked(await host.session.send("Runtime.evaluate", { expression, uniqueContextId }));
}

function checked({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Protocol.Runtime.RemoteObject {
  if (exceptionDetails) throw new Error(`The in-page script failed: ${describeException(exceptionDetails)}`);
  return result;
}
