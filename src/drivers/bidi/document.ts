import { setTimeout as sleep } from "node:timers/promises";
import type * as Bidi from "webdriver-bidi-protocol";
import type { Aftermath, NodeId, PageActivity, PageApi, PageModule, PageNodeApi } from "../../contract/page/api.ts";
import { STAND_INS, type StandIns } from "../../contract/page/stand-ins.ts";
import { type DocumentDriver, DocumentGone, type PageMethod, type PageResult, type Remote } from "../driver.ts";
import { pageScript, remote, unlessRefused } from "../page-script.ts";
import { type BidiConnection, HandleGone } from "./connection.ts";
import { evaluate, ROOT } from "./evaluate.ts";

type Value = Bidi.Script.RemoteValue;
type Handle = Bidi.Script.RemoteObjectReference;
type DocumentOf = (frame: string) => Promise<BidiDocument>;

export const SANDBOX = "tiller";
const NETWORK_LAG_MS = 20;
/** One string crosses the protocol much faster than the same data in its own form. Wrapping keeps `undefined`. */
const INVOKE_WITH_JSON =
  "async function (json) { return JSON.stringify({ value: await this(...JSON.parse(json).map((one) => one.value)) }); }";
const INVOKE = "function (...args) { return this(...args); }";

const text = (value: string): Bidi.Script.LocalValue => ({ type: "string", value });

export class BidiDocument implements DocumentDriver {
  readonly frameId: string;
  readonly standIns: Remote<StandIns> = remote((method, args) =>
    this.#invokeWithJson(["callModule", STAND_INS.name, method, ...args]),
  );
  readonly #connection: BidiConnection;
  /** A handle means nothing in the frame's next document, so no call can reach that by mistake. */
  readonly #script: Handle;
  readonly #documentOf: DocumentOf;
  readonly #modules = new Map<string, Promise<unknown>>();
  readonly #pending = new Set<(error: Error) => void>();
  #gone = false;

  static async load(connection: BidiConnection, frameId: string, documentOf: DocumentOf): Promise<BidiDocument> {
    return new BidiDocument(connection, frameId, await install(connection, frameId, pageScript()), documentOf);
  }

  private constructor(connection: BidiConnection, frameId: string, script: Handle, documentOf: DocumentOf) {
    this.#connection = connection;
    this.frameId = frameId;
    this.#script = script;
    this.#documentOf = documentOf;
  }

  get gone(): boolean {
    return this.#gone;
  }

  markGone(): void {
    this.#gone = true;
    for (const reject of this.#pending) reject(new DocumentGone());
  }

  call<Method extends PageMethod>(method: Method, ...args: Parameters<PageApi[Method]>): Promise<PageResult<Method>> {
    if (method === "afterInput") return this.#afterInput(args[1]) as Promise<PageResult<Method>>;
    return (method === "activity" ? this.#activity(args[1]) : this.#invokeWithJson([method, ...args])) as Promise<
      PageResult<Method>
    >;
  }

  /** It cannot be known this soon that the page is still. */
  async #afterInput(action: unknown): Promise<Aftermath> {
    const aftermath = (await this.#invokeWithJson(["afterInput", false, action])) as Aftermath;
    return { ...aftermath, activity: { ...aftermath.activity, moving: true } };
  }

  /** Requests are reported by another process, a little before the page sees them end and after it starts them. */
  async #activity(action: unknown): Promise<PageActivity> {
    const first = (await this.#invokeWithJson(["activity", false, action])) as PageActivity;
    if (first.moving) return first;
    await sleep(NETWORK_LAG_MS);
    return (await this.#invokeWithJson(["activity", false, action])) as PageActivity;
  }

  module<Api>({ name }: PageModule<Api>): Remote<Api> {
    return remote(async (method, args) => {
      await this.#installed(name);
      return this.#invokeWithJson(["callModule", name, method, ...args]);
    });
  }

  evaluate(source: string): Promise<{ value: unknown } | { thrown: string }> {
    return this.#whileHere(() => evaluate(this.#connection, this.frameId, source));
  }

  async address(): Promise<string> {
    const address = await this.#run("() => location.href", []);
    return address.type === "string" ? address.value : "";
  }

  async contentOf(frame: NodeId): Promise<BidiDocument | undefined> {
    const content = await this.#run('async function (id) { return (await this("node", id)).contentWindow; }', [
      { type: "number", value: frame },
    ]);
    return content.type === "window" ? this.#documentOf(content.value.context) : undefined;
  }

  /** The protocol shows an element's closed shadow root, but no listeners: only `onclick` and its like are found. */
  async discover(): Promise<void> {
    for (let roots: Bidi.Script.SharedReference[] = []; ; ) {
      const hosts = await this.#invoke("callModule", [text(STAND_INS.name), text("explore"), ...roots]);
      roots = (hosts.type === "array" ? (hosts.value ?? []) : []).flatMap((host) => {
        const sharedId = host.type === "node" ? host.value?.shadowRoot?.sharedId : undefined;
        return sharedId ? { sharedId } : [];
      });
      if (roots.length === 0) return;
    }
  }

  async setFiles(input: NodeId, files: string[]): Promise<void> {
    const node = await this.#invoke("node", [{ type: "number", value: input }]);
    if (node.type !== "node" || !node.sharedId) throw new DocumentGone();
    await this.#connection.send("input.setFiles", {
      context: this.frameId,
      element: { sharedId: node.sharedId },
      files,
    });
  }

  #installed(name: string): Promise<unknown> {
    return this.#modules.getOrInsertComputed(name, async () =>
      this.#invoke("installModule", [text(name), await install(this.#connection, this.frameId, pageScript(name))]),
    );
  }

  async #invokeWithJson(args: unknown[]): Promise<unknown> {
    const result = await this.#run(INVOKE_WITH_JSON, [text(JSON.stringify(args.map((value) => ({ value }))))]);
    return unlessRefused(result.type === "string" ? (JSON.parse(result.value) as { value: unknown }).value : undefined);
  }

  #invoke(method: keyof PageNodeApi, args: Bidi.Script.LocalValue[]): Promise<Value> {
    return this.#run(INVOKE, [text(method), ...args]);
  }

  async #run(functionDeclaration: string, args: Bidi.Script.LocalValue[]): Promise<Value> {
    const target = { context: this.frameId, sandbox: SANDBOX };
    const call = { functionDeclaration, this: this.#script, arguments: args, target, awaitPromise: true };
    return checked(await this.#whileHere(() => this.#connection.send("script.callFunction", call)));
  }

  /** A call that waits on a promise may never be answered once its document has gone. */
  #whileHere<Result>(send: () => Promise<Result>): Promise<Result> {
    if (this.#gone) return Promise.reject(new DocumentGone());
    return new Promise((resolve, reject) => {
      this.#pending.add(reject);
      const fail = (error: unknown): void => {
        if (error instanceof HandleGone) this.markGone();
        reject(error);
      };
      send()
        .then(resolve, fail)
        .finally(() => this.#pending.delete(reject));
    });
  }
}

async function install(connection: BidiConnection, context: string, expression: string): Promise<Handle> {
  const target = { context, sandbox: SANDBOX };
  const sent = connection.send("script.evaluate", { expression, target, awaitPromise: false, resultOwnership: ROOT });
  return { handle: (checked(await sent) as Bidi.Script.FunctionRemoteValue).handle ?? "" };
}

function checked(outcome: Bidi.Script.EvaluateResult): Value {
  if (outcome.type === "exception") throw new Error(`The in-page script failed: ${outcome.exceptionDetails.text}`);
  return outcome.result;
}
