import { connect, type Socket } from "node:net";
import { Emitter } from "../../base/emitter.ts";
import { systemCode } from "../../base/errors.ts";
import { encodeMessage, readMessages } from "./framing.ts";
import type { ClientMessage, DaemonMessage } from "./messages.ts";

const NOBODY_THERE = new Set(["ENOENT", "ECONNREFUSED", "ENOTSOCK", "ECONNRESET"]);

/** A client's end of a daemon's socket. */
export class Link {
  readonly events = new Emitter<{ message: DaemonMessage; close: undefined }>();
  readonly socket: Socket;
  /** Whether `close` has been announced, which is later than the socket calls itself closed. */
  isClosed = false;

  /** Gives undefined if no daemon is listening. */
  static open(path: string): Promise<Link | undefined> {
    return new Promise((resolve, reject) => {
      const socket = connect(path, () => resolve(new Link(socket)));
      socket.on("error", (error) => (NOBODY_THERE.has(systemCode(error) ?? "") ? resolve(undefined) : reject(error)));
    });
  }

  private constructor(socket: Socket) {
    this.socket = socket;
    readMessages<DaemonMessage>(socket, (message) => this.events.emit("message", message));
    socket.on("close", () => {
      this.isClosed = true;
      this.events.emit("close", undefined);
    });
  }

  /** `onLost` comes before `close` if the daemon had gone, and so never got the message. */
  send(message: ClientMessage, onLost?: () => void): void {
    this.socket.write(encodeMessage(message), (error) => error && onLost?.());
  }

  async closed(): Promise<true> {
    if (!this.isClosed) await this.events.next("close");
    return true;
  }
}
