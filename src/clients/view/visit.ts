// One page that has been let in: it passes messages between that page and the daemons, and edits grants for it.
import type { WebSocket } from "ws";
import { asTillerError } from "../../base/errors.ts";
import { within } from "../../base/time.ts";
import type { Approval } from "../../contract/socket/messages.ts";
import type { ToViewer } from "../../contract/socket/watching.ts";
import { readGrants } from "../../policy/grants.ts";
import { Client } from "../client.ts";
import { Daemons } from "./daemons.ts";
import type { FromPage, ToPage } from "./messages.ts";
import { tell } from "./server.ts";

const LOOK_AROUND_MS = 250;
const GOODBYE_WAIT_MS = 1000;
const MAX_BUFFERED_BYTES = 2 ** 20;
const EXPOSED = "An agent's session came to this page, so the view has closed to keep the agent from using it.";

interface View {
  home: string;
  port: number;
  endView(reason: string): void;
}

export class Visit {
  readonly #page: WebSocket;
  readonly #view: View;
  readonly #daemons: Daemons;
  readonly #client = new Client({ dialect: "cli", agent: "live view", defaultSession: "view" });
  readonly #timer = setInterval(() => this.#lookAround(), LOOK_AROUND_MS);
  readonly #closed: Promise<unknown>;
  #toldOfGrants = "";
  #unsentFrame: ToPage | undefined;
  #onConfirmed: ((approval: Approval) => void) | undefined;
  #isOver = false;

  constructor(page: WebSocket, view: View) {
    this.#page = page;
    this.#view = view;
    this.#daemons = new Daemons(view.home, view.port);
    this.#daemons.events.on("message", ({ daemon, message }) => this.#relay(daemon, message));
    this.#daemons.events.on("gone", (daemon) => tell(page, { type: "daemon-gone", daemon }));
    this.#closed = new Promise((resolve) => page.on("close", resolve)).then(() => this.#stop());
    page.on("message", (text) => {
      this.#handle(String(text)).catch((error) => tell(page, complaint(error)));
    });
    this.#lookAround();
  }

  async end(reason: string): Promise<void> {
    this.#stop();
    tell(this.#page, { type: "ended", reason });
    this.#page.close();
    await within(GOODBYE_WAIT_MS, this.#closed);
  }

  #stop(): void {
    this.#isOver = true;
    clearInterval(this.#timer);
    this.#onConfirmed?.("no");
    this.#daemons.close();
  }

  #relay(daemon: string, message: ToViewer): void {
    if (message.type === "exposed") this.#view.endView(EXPOSED);
    else if (message.type !== "frame") tell(this.#page, { type: "daemon", daemon, message });
    else {
      this.#unsentFrame = { type: "daemon", daemon, message };
      this.#sendFrame();
    }
  }

  #sendFrame(): void {
    if (!this.#unsentFrame || this.#page.bufferedAmount > MAX_BUFFERED_BYTES) return;
    tell(this.#page, this.#unsentFrame);
    this.#unsentFrame = undefined;
  }

  #lookAround(): void {
    this.#daemons.findNew();
    this.#sendFrame();
    const message = grantsIn(this.#view.home);
    const text = JSON.stringify(message);
    if (text !== this.#toldOfGrants) tell(this.#page, message);
    this.#toldOfGrants = text;
  }

  async #handle(text: string): Promise<void> {
    if (this.#isOver) return;
    const message = JSON.parse(text) as FromPage;
    if (message.type === "daemon") this.#daemons.send(message.daemon, message.message);
    else if (message.type === "confirmed") this.#onConfirmed?.(message.isYes ? "once" : "no");
    else if (message.type === "quit") this.#view.endView("You closed the view.");
    else if (message.type === "set-grant") await this.#run("grants set", message.grant);
    else if (message.type === "remove-grant")
      await this.#run("grants remove", { agent: message.agent, approvals: message.approvalsOnly });
  }

  async #run(command: string, input: object): Promise<void> {
    const answer = await this.#client.call(command, input, {
      onApprove: (request) =>
        new Promise((resolve) => {
          this.#onConfirmed?.("no");
          this.#onConfirmed = resolve;
          tell(this.#page, { type: "confirm", request });
        }),
    });
    tell(this.#page, { type: "said", text: answer.ok ? answer.text : answer.error.message, isError: !answer.ok });
  }
}

const complaint = (error: unknown): ToPage => ({ type: "said", text: asTillerError(error).message, isError: true });

function grantsIn(home: string): ToPage {
  try {
    const { grants, approvals } = readGrants(home);
    return { type: "grants", grants: { grants, approvals } };
  } catch (error) {
    return complaint(error);
  }
}
