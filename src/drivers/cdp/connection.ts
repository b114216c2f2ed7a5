import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { Emitter } from "../../base/emitter.ts";
import { KeepRendering } from "./keep-rendering.ts";
import type { Transport } from "./transport.ts";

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

export class CdpError extends Error {}

export class SessionClosed extends CdpError {
  constructor() {
    super("The browser closed the connection to this target.");
  }
}

/** For a command whose target may have gone, which its other events already report. */
export function ignoreCdpError(error: unknown): undefined {
  if (!(error instanceof CdpError)) throw error;
}

export class CdpSession extends Emitter<Events> {
  readonly #connection: CdpConnection;
  readonly #id: string | undefined;
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  readonly #children = new Map<string, CdpSession>();
  #closed = false;
  readonly #rendering = new KeepRendering((method, params) => this.#post(method, params));

  constructor(connection: CdpConnection, id?: string) {
    super();
    this.#connection = connection;
    this.#id = id;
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

  /** For a tab that may be behind another. */
  keepDrawingWhileUsed(): void {
    this.#rendering.isNeeded = true;
  }

  #post(method: string, params: unknown): Promise<never> {
    if (this.#closed) return Promise.reject(new SessionClosed());
    return new Promise((resolve, reject) => {
      this.#waiting.set(this.#connection.post({ method, params, sessionId: this.#id }), { resolve, reject });
    });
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
    if (error) waiting?.reject(error.refusal ?? new CdpError(error.message));
    else waiting?.resolve(result as never);
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#connection.sessions.delete(this.#id);
    this.emit("detached", undefined);
    for (const child of this.#children.values()) child.close();
    for (const { reject } of this.#waiting.values()) reject(new SessionClosed());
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
    // Taken first, because a transport that carries files sends commands of its own.
    const id = ++this.#lastId;
    this.#transport.send(JSON.stringify({ id, ...command }));
    return id;
  }
}
