// What the CLI, the library, MCP and Pi share: send a command to the right daemon, starting it if need be.
import { existsSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { chromeOfDaemon } from "../base/chrome-profiles.ts";
import { asTillerError, cancelled, TillerError, tillerError } from "../base/errors.ts";
import { type Environment, gitWorkTree, socketPath, tillerHome } from "../base/paths.ts";
import { readSessionRecord, sessionFile } from "../base/session-record.ts";
import type { LocalContext } from "../commands/define.ts";
import { entryOf, thisBuild } from "../contract/catalogue/build.ts";
import { type Spell, speller } from "../contract/catalogue/spelling.ts";
import { Link } from "../contract/socket/link.ts";
import {
  type Answer,
  type Approval,
  type ApprovalRequest,
  type Caller,
  type CallMessage,
  type Dialect,
  failure,
  PROTOCOL_VERSION,
  type Wanted,
} from "../contract/socket/messages.ts";
import type { Request, Target } from "../settings/call.ts";
import { type SettingSources, settingSources, siteModesFile } from "../settings/sources.ts";
import type { Preferences } from "./preferences.ts";
import { type Route, type RouteOptions, route } from "./route.ts";

/** A daemon with nothing to do leaves at once, so a call can meet several that are on their way out. */
const MAX_ATTEMPTS = 20;

export interface ClientOptions extends RouteOptions {
  dialect: Dialect;
  /** Who is calling, unless TILLER_AGENT says. */
  agent: string;
  cwd?: string;
  /** By default the git work tree, else the working directory. */
  workspace?: string[];
  env?: Environment;
  /** The Node that runs the daemon, if this process is not Node. */
  node?: string;
}

export interface CallOptions {
  wanted?: Wanted;
  signal?: AbortSignal;
  onProgress?(message: string): void;
  /** Must ask a person. */
  onApprove?(request: ApprovalRequest): Promise<Approval>;
  /** For a client that learns who is calling only with the call. */
  agent?: string;
  /** For a client whose folders change between calls. */
  place?: Pick<Caller, "cwd" | "workspace">;
}

interface Channel {
  link: Link;
  calls: number;
  isClosing: boolean;
}

export class Client {
  readonly spell: Spell;
  readonly home: string;
  readonly #env: Environment;
  readonly #node: string;
  readonly #route: Route;
  readonly #caller: Omit<Caller, "canApprove">;
  readonly #channels = new Map<string, Promise<Channel>>();
  #lastId = 0;

  constructor(options: ClientOptions) {
    const { dialect, env = process.env } = options;
    const cwd = resolve(options.cwd ?? ".");
    const workTree = gitWorkTree(cwd);
    this.#env = env;
    this.#node = options.node ?? process.execPath;
    this.home = tillerHome(env);
    this.spell = speller(thisBuild().catalogue, dialect);
    this.#route = route(options, env, this.home, workTree);
    this.#caller = {
      dialect,
      cwd,
      agent: options.agent,
      workspace: options.workspace ?? [workTree ?? cwd],
      tempFolder: tmpdir(),
      session: this.#route.session,
    };
  }

  get session(): string {
    return this.#route.session;
  }

  /** Whichever client opened it. Asking starts nothing. */
  get hasSession(): boolean {
    return readSessionRecord(this.home, this.session) !== undefined;
  }

  /** Never rejects: a failure is an answer too. */
  async call(command: string, input: unknown, options: CallOptions = {}): Promise<Answer> {
    try {
      if (!entryOf(command)?.local) return await this.#send({ command, input }, options);
      const { runLocal } = await import("./run-local.ts");
      return await runLocal(command, input, await this.#localContext(options), this.spell);
    } catch (error) {
      return failure(asTillerError(error).toJSON());
    }
  }

  #callerFor({ agent, place, onApprove }: CallOptions): Caller {
    const name = this.#env.TILLER_AGENT || agent || this.#caller.agent;
    return { ...this.#caller, ...place, agent: name, canApprove: onApprove !== undefined };
  }

  async #preferences(sources: SettingSources, cwd: string, address?: unknown): Promise<Preferences> {
    const site = typeof address === "string" && existsSync(siteModesFile(this.home)) ? address : undefined;
    if (sources.files.length === 0 && site === undefined) return {};
    return (await import("./preferences.ts")).readPreferences(this.home, sources, cwd, site);
  }

  async #localContext(options: CallOptions): Promise<Omit<LocalContext, "notify">> {
    const caller = this.#callerFor(options);
    const preferences = await this.#preferences(settingSources(this.home, this.#env, caller.cwd), caller.cwd);
    const inner = { ...options, wanted: undefined };
    return {
      home: this.home,
      env: this.#env,
      caller,
      signal: options.signal ?? new AbortController().signal,
      progress: options.onProgress ?? (() => {}),
      approve: options.onApprove ?? (async () => "no"),
      step: (name, given) => this.call(name, given, inner),
      daemons: {
        current: () => this.#route.daemon(async () => preferences),
        forMode: (mode) => this.#route.daemonIn(mode, preferences),
        send: (target, request) => this.#send({ ...request, isInternal: true }, inner, target),
        follow: () => this.#route.follow(),
      },
    };
  }

  async #send(request: Request, options: CallOptions, target?: Target): Promise<Answer> {
    const { wanted = { text: true, data: true, images: true }, signal } = options;
    const caller = { ...this.#callerFor(options), session: target?.session ?? this.session };
    const sources = settingSources(this.home, this.#env, caller.cwd);
    const navigates = entryOf(request.command)?.family === "navigate";
    const address = navigates ? (request.input as { url?: unknown } | undefined)?.url : undefined;
    const call = { type: "call", ...request, caller, wanted, sources, namesProfile: this.#route.namesProfile } as const;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const daemon =
        target?.daemon ?? (await this.#route.daemon(() => this.#preferences(sources, caller.cwd, address)));
      const channel = await this.#channelTo(daemon);
      if (signal?.aborted) throw cancelled();
      const answer = await exchange(channel, { ...call, id: ++this.#lastId }, options);
      if (answer) return answer;
    }
    throw keepsClosing();
  }

  /** Closes the session if it is the client's own. One that a person named may be in use elsewhere. */
  async leave(): Promise<void> {
    if (!this.#route.isNamed && this.hasSession) await this.call("close", {});
    this.disconnect();
  }

  /** Leaves the session open. */
  disconnect(): void {
    for (const channel of this.#channels.values()) channel.then(({ link }) => link.socket.destroy()).catch(() => {});
    this.#channels.clear();
  }

  #channelTo(daemon: string): Promise<Channel> {
    const known = this.#channels.get(daemon);
    if (known) return known;
    const forget = (): void => {
      if (this.#channels.get(daemon) === opening) this.#channels.delete(daemon);
    };
    const opening = this.#link(daemon).then((link) => {
      const channel = { link, calls: 0, isClosing: false };
      link.events.on("close", forget);
      link.events.on("message", ({ type }) => {
        if (type === "incompatible") link.socket.end();
        channel.isClosing ||= type === "closing";
      });
      link.send({ type: "hello", protocol: PROTOCOL_VERSION, build: thisBuild().id });
      link.socket.unref();
      return channel;
    });
    opening.catch(forget);
    this.#channels.set(daemon, opening);
    return opening;
  }

  async #link(daemon: string): Promise<Link> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const link = await Link.open(socketPath(this.home, daemon));
      if (link) return link;
      if (chromeOfDaemon(daemon)) throw this.#browserLeft(daemon);
      const { startDaemon } = await import("./start-daemon.ts");
      await startDaemon(this.home, daemon, this.#env, this.#node);
    }
    throw keepsClosing();
  }

  /** Only the person's browser starts its daemon, so a session there ends with it. */
  #browserLeft(daemon: string): TillerError {
    if (readSessionRecord(this.home, this.session)?.daemon === daemon)
      rmSync(sessionFile(this.home, this.session), { force: true });
    return tillerError("browser-lost", "The person's browser is no longer connected, so this session is closed.", {
      goal: "Ask them to start it, and then give the mode existing again",
    });
  }
}

function keepsClosing(): TillerError {
  return tillerError("daemon", "The daemon keeps closing as it starts.", {
    goal: "See the logs folder in TILLER_HOME",
  });
}

/** Undefined if the daemon left without running the call, so that sending it again is safe. */
function exchange(
  channel: Channel,
  call: CallMessage,
  { signal, onProgress, onApprove }: CallOptions,
): Promise<Answer | undefined> {
  const { link } = channel;
  const { id } = call;
  const cancel = (): void => link.send({ type: "cancel", id });
  const subscriptions: (() => void)[] = [];
  // An idle connection must not keep its process alive, and a waiting call must.
  channel.calls++;
  link.socket.ref();
  signal?.addEventListener("abort", cancel);

  return new Promise<Answer | undefined>((resolve, reject) => {
    let wasWritten = link.socket.writable && !channel.isClosing;
    subscriptions.push(
      link.events.on("close", () =>
        channel.isClosing || !wasWritten ? resolve(undefined) : reject(daemonDied(call.command)),
      ),
      link.events.on("message", (message) => {
        if (message.type === "incompatible") return reject(incompatible(message.protocol));
        if (!("id" in message) || message.id !== id) return;
        if (message.type === "answer") resolve(message.answer);
        else if (message.type === "progress") onProgress?.(message.message);
        else
          onApprove?.(message.request)
            .catch((): Approval => "no")
            .then((approval) => link.send({ type: "approval", id, approval }));
      }),
    );
    if (wasWritten) {
      link.send(call, () => {
        wasWritten = false;
      });
    } else if (link.isClosed) resolve(undefined);
  }).finally(() => {
    for (const unsubscribe of subscriptions) unsubscribe();
    signal?.removeEventListener("abort", cancel);
    if (--channel.calls === 0) link.socket.unref();
  });
}

function daemonDied(command: string): TillerError {
  return new TillerError({
    code: "daemon",
    message: `The daemon ended during ${command}, and this session's tabs went with it.`,
    inputSent: !entryOf(command)?.readOnly,
    remedy: { goal: "Open the page again", command: "open", input: { url: "URL" } },
  });
}

function incompatible(protocol: number): TillerError {
  return tillerError(
    "daemon",
    `A daemon from another version of Tiller (protocol ${protocol}, not ${PROTOCOL_VERSION}) still has sessions open.`,
    { goal: "When they can be closed", command: "daemon stop" },
  );
}
