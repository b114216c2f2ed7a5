// Serves an engine over a socket, until the engine has nothing left to do.
import type { Socket } from "node:net";
import { cancelled } from "../../base/errors.ts";
import { thisBuild } from "../../contract/catalogue/build.ts";
import { encodeMessage, readMessages } from "../../contract/socket/framing.ts";
import {
  type Approval,
  type ApprovalRequest,
  type CallMessage,
  type ClientMessage,
  type DaemonMessage,
  PROTOCOL_VERSION,
} from "../../contract/socket/messages.ts";
import type { FromViewer } from "../../contract/socket/watching.ts";
import { collectEnded, finishRecordings } from "../../video/recordings.ts";
import type { Engine } from "../pipeline/engine.ts";
import type { Viewer } from "../view/viewer.ts";
import { summaryOf } from "../view/watched-session.ts";
import { Watching } from "../view/watching.ts";

/** The client that started this daemon may have died before it could connect. */
const FIRST_CALL_WAIT_MS = 10_000;

interface Pending {
  controller: AbortController;
  onApproval?: (approval: Approval) => void;
}

export class DaemonServer {
  readonly #engine: Engine;
  readonly #watching: Watching;
  readonly #onEnd: () => void;
  readonly #build = thisBuild().id;
  readonly #sockets = new Set<Socket>();
  readonly #running = new Map<Pending, Promise<void>>();
  #isStopping = false;

  constructor(engine: Engine, onEnd: () => void) {
    this.#engine = engine;
    this.#watching = new Watching(engine);
    this.#onEnd = onEnd;
    const stopIfIdle = (): void => {
      if (engine.isIdle) void this.stop();
    };
    // After the answer that made it idle has been written.
    engine.events.on("idle", () => setImmediate(stopIfIdle));
    setTimeout(stopIfIdle, FIRST_CALL_WAIT_MS);
  }

  /** The socket stays bound until the browser is gone, so that no new daemon finds the profile in use. */
  async stop(reason?: string): Promise<void> {
    if (this.#isStopping) return;
    this.#isStopping = true;
    for (const { controller } of this.#running.keys()) controller.abort(cancelled());
    await Promise.all(this.#running.values());
    for (const socket of this.#sockets) send(socket, { type: "closing" });
    // Whatever fails here, a daemon that takes no more calls must not keep its socket.
    const endings = [finishRecordings(), this.#engine.stop(reason)];
    await Promise.all(endings.map((ending) => ending.catch(console.error)));
    this.#onEnd();
  }

  accept(socket: Socket): void {
    const calls = new Map<number, Pending>();
    let isCompatible = true;
    let viewer: Viewer | undefined;
    const handle = (message: ClientMessage): void => {
      if (this.#isStopping) return;
      if (message.type === "hello") {
        isCompatible = message.protocol === PROTOCOL_VERSION;
        // Never restart a daemon that has work: an older one serves a newer client as long as they can talk.
        if ((message.build !== this.#build || !isCompatible) && this.#engine.isIdle) void this.stop();
        else if (!isCompatible) send(socket, { type: "incompatible", protocol: PROTOCOL_VERSION });
      } else if (message.type === "stop") void this.stop();
      else if (message.type === "survey")
        send(socket, {
          type: "sessions",
          sessions: this.#engine.sessions.filter(({ isOpen }) => isOpen).map(summaryOf),
        });
      else if (message.type === "cancel") calls.get(message.id)?.controller.abort(cancelled());
      else if (message.type === "approval") calls.get(message.id)?.onApproval?.(message.approval);
      else if (message.type === "viewer") {
        viewer ??= this.#watching.admit(socket);
        viewer.receive(message.message as FromViewer);
      } else if (message.type === "call" && isCompatible) {
        const pending: Pending = { controller: new AbortController() };
        calls.set(message.id, pending);
        const finished = this.#run(socket, message, pending).finally(() => {
          calls.delete(message.id);
          this.#running.delete(pending);
        });
        this.#running.set(pending, finished);
      }
    };

    this.#sockets.add(socket);
    if (this.#isStopping) send(socket, { type: "closing" });
    socket.on("error", () => socket.destroy());
    readMessages(socket, handle);
    socket.on("close", () => {
      this.#sockets.delete(socket);
      for (const { controller } of calls.values()) controller.abort(cancelled());
    });
  }

  async #run(socket: Socket, call: CallMessage, pending: Pending): Promise<void> {
    const { id } = call;
    const { signal } = pending.controller;
    const progress = (message: string): void => send(socket, { type: "progress", id, message });
    const ask = (request: ApprovalRequest): Promise<Approval> =>
      new Promise((resolve) => {
        if (signal.aborted) return resolve("no");
        pending.onApproval = resolve;
        signal.addEventListener("abort", () => resolve("no"));
        send(socket, { type: "approve", id, request });
      });
    // One question at a time, because an answer names only its call.
    let lastAnswer = Promise.resolve<Approval>("no");
    const approve = (request: ApprovalRequest): Promise<Approval> => {
      lastAnswer = lastAnswer.then(() => ask(request));
      return lastAnswer;
    };
    // Looked up first, because the engine forgets a session that the call closes.
    const session = this.#engine.sessions.find(({ name }) => name === call.caller.session);
    const answer = await this.#watching.call(call, { signal, progress, approve });
    if (session && !this.#engine.commandOf(call)?.isPassive) answer.notices.push(...(await collectEnded(session)));
    send(socket, { type: "answer", id, answer });
  }
}

function send(socket: Socket, message: DaemonMessage): void {
  if (socket.writable) socket.write(encodeMessage(message));
}
