// Stands between the server and the engine for the sake of live views: it shows them each call, and lets
// a view answer an approval that no client can.
import type { Socket } from "node:net";
import { asTillerError } from "../../base/errors.ts";
import { within } from "../../base/time.ts";
import { type Answer, type Approval, type ApprovalRequest, failure } from "../../contract/socket/messages.ts";
import type { PendingApproval } from "../../contract/socket/watching.ts";
import type { ConfiguredCall } from "../../settings/call.ts";
import type { Hooks } from "../pipeline/call.ts";
import type { Engine } from "../pipeline/engine.ts";
import { Viewer, type ViewerHost } from "./viewer.ts";
import { WatchedSession } from "./watched-session.ts";

/** Tabs, titles and errors change with no call to announce it. */
const REFRESH_MS = 300;
const APPROVAL_LIMIT_MS = 300_000;
const TAKEN_OVER = "! a person has taken over this session in the live view; the next command waits for them";

export class Watching implements ViewerHost {
  readonly #engine: Engine;
  readonly #viewers = new Set<Viewer>();
  readonly #sessions = new Map<string, WatchedSession>();
  readonly #approvals = new Map<PendingApproval, (approval: Approval) => void>();
  #timer: NodeJS.Timeout | undefined;
  #lastId = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  admit(socket: Socket): Viewer {
    const viewer = new Viewer(socket, this);
    this.#viewers.add(viewer);
    this.#timer ??= setInterval(() => this.refresh(), REFRESH_MS).unref();
    socket.on("close", () => this.#dismiss(viewer));
    return viewer;
  }

  session(name: string): WatchedSession | undefined {
    return this.#sessions.get(name);
  }

  decide(id: number, approval: Approval): void {
    for (const [pending, answer] of this.#approvals) if (pending.id === id && pending.isForView) answer(approval);
  }

  async call(call: ConfiguredCall, { signal, progress, approve }: Hooks): Promise<Answer> {
    if (this.#engine.commandOf(call)?.isPassive) return this.#engine.call(call, { signal, progress, approve });
    this.#catchUp();
    const session = this.#sessionNamed(call.caller.session);
    const shown = session.commands.begin(++this.#lastId, call);
    const hooks: Hooks = {
      signal,
      progress: (message) => {
        shown.progress(message);
        this.refresh();
        progress(message);
      },
      approve: (request) => this.#ask(session.name, request, call.caller.canApprove ? approve : undefined, hooks),
    };
    const startedFree = !session.takeover;
    this.refresh();
    const caller = { ...call.caller, canApprove: call.caller.canApprove || this.#viewers.size > 0 };
    const answer = await this.#engine
      .call({ ...call, caller }, hooks)
      .catch((error) => failure(asTillerError(error).toJSON()));
    if (startedFree && session.takeover) answer.notices.push(TAKEN_OVER);
    shown.end(answer);
    this.refresh();
    return answer;
  }

  /** Sends each view the state of things, if it has changed. */
  refresh(): void {
    if (this.#viewers.size === 0) return;
    this.#catchUp();
    // Not the masked address, because an agent can choose what counts as a secret.
    const addresses = this.#engine.sessions.map(({ tabs }) => tabs.current?.url);
    for (const viewer of this.#viewers) {
      if (!addresses.some((url) => viewer.isAt(url))) continue;
      viewer.expel();
      this.#dismiss(viewer);
    }
    const open = this.#engine.sessions.filter(({ isOpen }) => isOpen);
    for (const viewer of this.#viewers) {
      const sessions = open.map((session) => this.#sessionNamed(session.name).state(session, viewer));
      viewer.update({ sessions, approvals: [...this.#approvals.keys()] });
    }
  }

  #sessionNamed(name: string): WatchedSession {
    const session = this.#sessions.get(name) ?? new WatchedSession(name);
    this.#sessions.set(name, session);
    return session;
  }

  /** With the sessions that have opened, closed or been renamed. */
  #catchUp(): void {
    const open = new Map(this.#engine.sessions.filter(({ isOpen }) => isOpen).map((one) => [one.name, one]));
    for (const [name, one] of open) this.#sessionNamed(name).open = one;
    for (const [name, session] of this.#sessions) {
      if (open.has(name)) continue;
      session.open = undefined;
      void session.takeover?.end();
      if (!session.commands.isBusy) this.#sessions.delete(name);
    }
  }

  #dismiss(viewer: Viewer): void {
    if (!this.#viewers.delete(viewer)) return;
    for (const { takeover } of this.#sessions.values()) if (takeover?.person === viewer) void takeover.end();
    if (this.#viewers.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    for (const { id } of this.#approvals.keys()) this.decide(id, "no");
  }

  async #ask(
    session: string,
    request: ApprovalRequest,
    client: Hooks["approve"] | undefined,
    hooks: Hooks,
  ): Promise<Approval> {
    const pending = { ...request, id: ++this.#lastId, session, isForView: !client };
    const inView = new Promise<Approval>((resolve) => {
      this.#approvals.set(pending, resolve);
      hooks.signal.addEventListener("abort", () => resolve("no"));
    });
    try {
      this.refresh();
      if (client) return await client(request);
      if (this.#viewers.size === 0 || hooks.signal.aborted) return "no";
      hooks.progress("waiting for the person's answer in the live view");
      return (await within(APPROVAL_LIMIT_MS, inView)) ?? "no";
    } finally {
      this.#approvals.delete(pending);
      this.refresh();
    }
  }
}
