import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { Emitter } from "../../base/emitter.ts";
import { BrowserGone, DocumentGone } from "../driver.ts";
import { valueTooLarge } from "../evaluation.ts";
import { KeepRendering } from "./keep-rendering.ts";
import { type Transport, VALUE_TOO_LARGE } from "./transport.ts";

type Commands = ProtocolMapping.Commands;
type Events = { [Name in keyof ProtocolMapping.Events]: ProtocolMapping.Events[Name][0] } & { detached: undefined };

interface Incoming {
  id?: number;
  sessionId?: string;
  method?: keyof Events;
  params?: never;
  result?: never;
  /** A `refusal` is the extension's own, which nothing may take for a target that has gone. */
  error?: { message: string; refusal?: Error };
}

/** A refusal by the browser, from a target that is still there. */
export class CdpError extends Error {}

// The protocol has no error codes worth the name, so these are the browser's words for what has gone.
const TARGET_GONE = /find browser context|Failed to open a new tab|(No target|Session) with given id/i;
const DOCUMENT_GONE =
  /\bcontext\b|ContextId|navigated|closed|crashed|Not attached|Detached while|No frame|not find object|was collected|node with given id/i;

/** Lets a command fail unseen. If its target has gone, other events report that. */
export function ignoreCdpError(error: unknown): undefined {
  if (!(error instanceof CdpError || error instanceof DocumentGone)) throw error;
}

export class CdpSession extends Emitter<Events> {
  readonly #connection: CdpConnection;
  readonly #id: string | undefined;
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void; document: number }>();
  readonly #children = new Map<string, CdpSession>();
  #closed = false;
  /** Counts the documents that this target has held. */
  #document = 0;
  readonly #rendering = new KeepRendering((method, params) => this.#post(method, params));

  constructor(connection: CdpConnection, id?: string) {
    super();
    this.#connection = connection;
    this.#id = id;
    this.on("Runtime.executionContextsCleared", () => this.#document++);
    this.on("Target.detachedFromTarget", ({ sessionId }) => {
      this.#children.get(sessionId)?.close();
      this.#children.delete(sessionId);
    });
  }

  get closed(): boolean {
    return this.#closed;
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]["paramsType"]
  ): Promise<Commands[Method]["returnType"]> {
    return this.#rendering.around(method, params, () => this.#post(method, params));
  }

  /** A tab that may be behind another needs this, or it would hardly draw. */
  keepDrawingWhileUsed(): void {
    this.#rendering.isNeeded = true;
  }

  #post(method: string, params: unknown): Promise<never> {
    if (this.#closed) return Promise.reject(this.#gone());
    return new Promise((resolve, reject) => {
      const id = this.#connection.post({ method, params, sessionId: this.#id });
      this.#waiting.set(id, { resolve, reject, document: this.#document });
    });
  }

  #gone(): DocumentGone {
    return this.#id === undefined ? new BrowserGone() : new DocumentGone();
  }

  /** Whatever fails across a change of document, such as a screenshot, is taken to have failed because of it. */
  #classify(message: string, sentTo: number): Error {
    if (message === VALUE_TOO_LARGE) return valueTooLarge();
    const isDocumentGone = this.#id !== undefined && (sentTo !== this.#document || DOCUMENT_GONE.test(message));
    return isDocumentGone || TARGET_GONE.test(message) ? this.#gone() : new CdpError(message);
  }

  /** The session of a target that attached through this one. It closes when this one does. */
  child(id: string): CdpSession {
    const child = this.#children.get(id) ?? new CdpSession(this.#connection, id);
    this.#children.set(id, child);
    this.#connection.sessions.set(id, child);
    return child;
  }

  receive({ id, method, params, result, error }: Incoming): void {
    if (method) this.emit(method, params as never);
    if (id === undefined) return;
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(error.refusal ?? this.#classify(error.message, waiting.document));
    else waiting?.resolve(result as never);
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#connection.sessions.delete(this.#id);
    this.emit("detached", undefined);
    for (const child of this.#children.values()) child.close();
    for (const { reject } of this.#waiting.values()) reject(this.#gone());
    this.#waiting.clear();
  }
}

export class CdpConnection {
  readonly root: CdpSession = new CdpSession(this);
  readonly sessions = new Map<string | undefined, CdpSession>([[undefined, this.root]]);
  readonly #transport: Transport;
  #lastId = 0;

  constructor(transport: Transport) {
    this.#transport = transport;
    transport.listen(
      (text) => {
        const message = JSON.parse(text) as Incoming;
        this.sessions.get(message.sessionId)?.receive(message);
      },
      () => this.root.close(),
    );
  }

  post(command: { method: string; params: unknown; sessionId?: string }): number {
    // The id is taken first, because a transport that carries files sends commands of its own.
    const id = ++this.#lastId;
    this.#transport.send(JSON.stringify({ id, ...command }));
    return id;
  }
}
