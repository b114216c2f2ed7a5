// One live view's end of the daemon: the tab that it shows, and what its person does there.
import type { Socket } from "node:net";
import { asTillerError, usageError } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import type { Box, Point } from "../../contract/page/api.ts";
import { encodeMessage } from "../../contract/socket/framing.ts";
import type { Approval, DaemonMessage } from "../../contract/socket/messages.ts";
import { type DaemonState, type FromViewer, MAX_NOTE_LENGTH, type ToViewer } from "../../contract/socket/watching.ts";
import type { ScreenFrame } from "../../drivers/screencast.ts";
import { FullAccess, placeOf } from "../../tab/access/access.ts";
import { pointers } from "../../tab/act/pointer.ts";
import { Operation } from "../../tab/operation.ts";
import type { Handle } from "../../tab/see/frame.ts";
import { labelInContext, roleAndName } from "../../tab/see/lines.ts";
import { hitTest } from "../../tab/see/locate.ts";
import { toScreen } from "../../tab/see/screen.ts";
import type { Tab } from "../../tab/tab.ts";
import { Turn } from "../../tab/turn.ts";
import type { WatchedSession } from "./watched-session.ts";

const FRAME_GAP_MS = 33;
const PICK_LIMIT_MS = 3000;

export interface ViewerHost {
  session(name: string): WatchedSession | undefined;
  decide(id: number, approval: Approval): void;
  refresh(): void;
}

export class Viewer {
  readonly #socket: Socket;
  readonly #host: ViewerHost;
  #port: string | undefined;
  #lastState = "";
  #shown: { session: WatchedSession; tab: Tab; stop(): void } | undefined;
  #unsent: ScreenFrame | undefined;
  #frameTimer: NodeJS.Timeout | undefined;
  #picked: Promise<Handle | undefined> = Promise.resolve(undefined);

  constructor(socket: Socket, host: ViewerHost) {
    this.#socket = socket;
    this.#host = host;
    socket.on("close", () => this.#show(undefined));
  }

  /** Gives whether an address is the view's own. */
  isAt(address: string | undefined): boolean {
    const url = URL.parse(address?.replace(/^(blob|view-source):/, "") ?? "");
    return url?.hostname === "127.0.0.1" && url.port === this.#port;
  }

  expel(): void {
    this.#send({ type: "exposed" });
    this.#socket.end();
  }

  update(state: DaemonState): void {
    const text = JSON.stringify(state);
    if (text !== this.#lastState) this.#send({ type: "state", state });
    this.#lastState = text;
  }

  receive(message: FromViewer): void {
    if (!this.#socket.writable) return;
    this.#handle(message).catch((error) =>
      this.#send({ type: "said", text: asTillerError(error).message, isError: true }),
    );
  }

  async #handle(message: FromViewer): Promise<void> {
    const shown = this.#shown;
    switch (message.type) {
      case "watch":
        this.#port = String(message.port);
        break;
      case "show":
        return this.#show(message.place);
      case "control": {
        const session = this.#host.session(message.session);
        if (message.isTaken) session?.takeOver(this);
        else if (session?.takeover?.person === this) await session.takeover.end();
        break;
      }
      case "input":
        if (shown?.session.takeover?.person === this) await shown.session.takeover.send(shown.tab, message.input);
        return;
      case "pick":
        this.#picked = this.#picked.then(() => this.#pick(message.point));
        return;
      case "note":
        return this.#leaveNote(message.text, message.isOnPicked);
      case "decide":
        this.#host.decide(message.id, message.approval);
    }
    this.#host.refresh();
  }

  #show(place: { session: string; tab: string } | undefined): void {
    this.#shown?.stop();
    this.#shown = this.#unsent = undefined;
    this.#picked = Promise.resolve(undefined);
    const session = place && this.#host.session(place.session);
    const tab = session?.open?.tabs.all.find(({ id }) => id === place?.tab);
    if (!session || !tab) return;
    const stops = [
      tab.driver.screencast?.watch((frame) => {
        this.#unsent = frame;
        if (!this.#frameTimer) this.#sendFrame();
      }),
      pointers.on("moved", ({ tab: where, point, isPress }) => {
        if (where === tab && session.takeover?.person !== this) this.#send({ type: "pointer", point, isPress });
      }),
    ];
    const stop = (): void => {
      for (const one of stops) one?.();
    };
    this.#shown = { session, tab, stop };
  }

  /** A slow view misses pictures, but never the last one. */
  #sendFrame(): void {
    this.#frameTimer = this.#unsent && setTimeout(() => this.#sendFrame(), FRAME_GAP_MS);
    if (!this.#unsent || this.#socket.writableNeedDrain) return;
    this.#send({ type: "frame", ...this.#unsent });
    this.#unsent = undefined;
  }

  async #pick(point: Point): Promise<Handle | undefined> {
    const tab = this.#shown?.tab;
    const found = tab && (await elementAt(tab, point).catch(() => undefined));
    const label = found && this.#shown?.session.open?.secrets.mask(roleAndName(found.handle.item, 80));
    this.#send({ type: "picked", element: label ? { label, box: found.box } : undefined });
    return found?.handle;
  }

  async #leaveNote(text: string, isOnPicked: boolean): Promise<void> {
    const tab = this.#shown?.tab;
    const picked = isOnPicked ? await this.#picked : undefined;
    if (!tab || tab.ended) throw usageError("That tab has closed, so the note was not left.");
    if (tab.initiator?.allowsTab(tab) === false)
      throw usageError("The agent may not see this tab, so the note was not left.");
    if (isOnPicked && (!picked || picked.frame.document.gone))
      throw usageError("That element has gone, so the note was not left. Point again.");
    const element = picked && labelInContext(tab.refs, picked);
    const places = [tab.url, ...(picked?.frame.owner ? [await placeOf(picked.frame.document)] : [])];
    tab.tell({ kind: "note", tab: tab.id, text: clip(text, MAX_NOTE_LENGTH), element }, places);
    this.#send({ type: "said", text: "The note goes with the agent's next answer.", isError: false });
  }

  #send(message: ToViewer): void {
    if (this.#socket.writable) this.#socket.write(encodeMessage({ type: "watched", message } satisfies DaemonMessage));
  }
}

/** It only reads, so it takes no place in the tab's queue, and works during an agent's long wait. */
async function elementAt(tab: Tab, point: Point): Promise<{ handle: Handle; box?: Box }> {
  const { signal } = new AbortController();
  using operation = new Operation({ signal, access: new FullAccess(), usualLimit: PICK_LIMIT_MS });
  const turn = new Turn(tab, operation);
  const handle = await hitTest(turn, point);
  const boxes = (await turn.call(handle.frame, "property", [handle.item.id], "box")) as Box[];
  return { handle, box: (await toScreen(turn, handle.frame, boxes))[0] };
}
