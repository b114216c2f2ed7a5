// One attached tab as a DevTools connection. Its root session stands in for the browser's, which no extension gets.
import { hasCode } from "../../base/errors.ts";
import type { CdpCommand, Switch } from "../../contract/extension/api.ts";
import { CdpConnection, type CdpSession } from "../cdp/connection.ts";
import type { Extension } from "./native.ts";
import { byName, reachOf, requireSwitch } from "./relayed-methods.ts";
import { attachFiles } from "./uploads.ts";

const OWN_SESSION = "tab";

type Params = Record<string, unknown>;

interface Sent {
  method: string;
  params: unknown;
  sessionId?: string;
}

export interface LinkedTab {
  id: number;
  /** Whether Tiller opened it. */
  isOwn: boolean;
}

export class TabLink extends CdpConnection {
  readonly session: CdpSession = this.root.child(OWN_SESSION);
  readonly #extension: Extension;
  readonly #tab: LinkedTab;
  readonly #switches: () => Switch[];
  #lastId = 0;

  constructor(extension: Extension, tab: LinkedTab, switches: () => Switch[]) {
    super({ send() {}, listen() {} });
    this.#extension = extension;
    this.#tab = tab;
    this.#switches = switches;
  }

  /** What is refused here fails its `send` with a `TillerError`, which nothing mistakes for a target that has gone. */
  override post({ sessionId, ...sent }: Sent): number {
    const id = ++this.#lastId;
    const [method, params = {}] = byName(sent.method, sent.params as Params);
    const reply = {
      resolve: (result: unknown = {}) => this.#deliver(sessionId, { id, result }),
      reject: (error: Error) => this.#fail(sessionId, id, error),
    };
    const standIn =
      sessionId === undefined ? this.#asBrowser(method, params) : this.#instead(method, params, sessionId);
    if (standIn) standIn.then(reply.resolve, reply.reject);
    else this.#extension.request("cdp", [this.#checked(method, params, sessionId)], reply);
    return id;
  }

  hear({ sessionId = OWN_SESSION, method, params }: Omit<CdpCommand, "tab">): void {
    this.#deliver(sessionId, { method, params });
  }

  #deliver(sessionId: string | undefined, message: object): void {
    this.sessions.get(sessionId)?.receive(message);
  }

  #fail(sessionId: string | undefined, id: number, error: Error): void {
    const refusal = sessionId !== undefined && hasCode(error, "not-permitted") ? error : undefined;
    // It is delivered later, because a connection that has ended refuses before `send` is waiting.
    queueMicrotask(() => this.#deliver(sessionId, { id, error: { message: error.message, refusal } }));
  }

  #checked(method: string, params: Params, sessionId: string | undefined): CdpCommand {
    reachOf(method, params, this.#switches());
    return {
      tab: this.#tab.id,
      sessionId: sessionId === OWN_SESSION ? undefined : sessionId,
      method,
      params: keepingNulls(params),
    };
  }

  #asBrowser(method: string, params: Params): Promise<unknown> | undefined {
    const [extension, { id }] = [this.#extension, this.#tab];
    if (method === "Target.getTargetInfo") return extension.call("title", id).then((targetInfo) => ({ targetInfo }));
    if (method === "Target.closeTarget") return extension.call("closeTab", id);
    if (method === "Browser.cancelDownload") return extension.call("cancelDownload", String(params.guid));
    // No permission was ever granted, so none has to be taken back.
    if (method === "Browser.setPermission" && params.setting === "prompt") return Promise.resolve();
    if (method !== "Storage.getCookies") return undefined;
    requireSwitch("cookies", this.#switches());
    return extension.call("cookies", id);
  }

  #instead(method: string, params: Params, sessionId: string): Promise<unknown> | undefined {
    const session = this.sessions.get(sessionId);
    return method === "DOM.setFileInputFiles" && session ? attachFiles(session, params as never) : undefined;
  }
}

/** The extension API drops every property that is null. An argument can also be given as source, which keeps them. */
function keepingNulls(params: Params): Params {
  if (!Array.isArray(params?.arguments)) return params;
  const args = params.arguments.map((one: { value?: unknown }) => {
    const json = typeof one.value === "object" ? JSON.stringify(one.value) : "";
    return json.includes("null") ? { unserializableValue: `(${json})` } : one;
  });
  return { ...params, arguments: args };
}
