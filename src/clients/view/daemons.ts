// Keeps a link to every daemon that is running, and starts none.
import { Emitter } from "../../base/emitter.ts";
import { socketPath } from "../../base/paths.ts";
import { listedDaemons } from "../../base/processes.ts";
import { Link } from "../../contract/socket/link.ts";
import type { FromViewer, ToViewer } from "../../contract/socket/watching.ts";

export const VIEW_PREFIX = "view+";

export class Daemons {
  readonly events = new Emitter<{ message: { daemon: string; message: ToViewer }; gone: string }>();
  readonly #home: string;
  readonly #port: number;
  /** A link is undefined while it is being opened. */
  readonly #links = new Map<string, Link | undefined>();
  #isClosed = false;

  constructor(home: string, port: number) {
    this.#home = home;
    this.#port = port;
  }

  findNew(): void {
    for (const daemon of listedDaemons(this.#home)) {
      if (!daemon.startsWith(VIEW_PREFIX) && !this.#links.has(daemon)) void this.#join(daemon);
    }
  }

  send(daemon: string, message: FromViewer): void {
    this.#links.get(daemon)?.send({ type: "viewer", message });
  }

  /** Each daemon then hands back what the person held, and refuses what they were being asked. */
  close(): void {
    this.#isClosed = true;
    for (const link of this.#links.values()) link?.socket.destroy();
  }

  async #join(daemon: string): Promise<void> {
    this.#links.set(daemon, undefined);
    const link = await Link.open(socketPath(this.#home, daemon)).catch(() => undefined);
    if (!link || this.#isClosed) {
      link?.socket.destroy();
      this.#links.delete(daemon);
      return;
    }
    this.#links.set(daemon, link);
    link.events.on("message", (said) => {
      if (said.type === "watched") this.events.emit("message", { daemon, message: said.message as ToViewer });
    });
    link.events.on("close", () => {
      this.#links.delete(daemon);
      this.events.emit("gone", daemon);
    });
    this.send(daemon, { type: "watch", port: this.#port });
  }
}
