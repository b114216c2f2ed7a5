// `tiller mcp`: the tools over stdio, for clients of either generation of the protocol.
import { randomBytes } from "node:crypto";
import { sep } from "node:path";
import {
  type CallToolRequest,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  isInputRequiredResult,
  type Tool as ListedTool,
  ProtocolError,
  ProtocolErrorCode,
  type Root,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { asTillerError } from "../../base/errors.ts";
import { localPathOf } from "../../base/file-url.ts";
import { thisBuild } from "../../contract/catalogue/build.ts";
import { type Failure, failure } from "../../contract/socket/messages.ts";
import { type CallOptions, Client } from "../client.ts";
import { PI_EXTENSION_MARK } from "../pi/mark.ts";
import type { RouteOptions } from "../route.ts";
import { GUIDE, makeTools, type Tool } from "../tools/definitions.ts";
import { contentOf, runTool } from "../tools/run.ts";
import { toolSettings } from "../tools/settings.ts";
import { APPROVAL_LIMIT_MS, RunningCall } from "./running-call.ts";

const ROOTS_LIMIT_MS = 5000;
/** A batch may ask at each of its steps. */
const MAX_QUESTIONS = 1000;

/** Gives a failure as data, since the CLI's bundle has a TillerError class of its own. */
export function serveMcp(route: RouteOptions, more: string | undefined): Promise<Failure | undefined> {
  return serveUntilLeft(route, more).catch((error) => failure(asTillerError(error).toJSON()));
}

async function serveUntilLeft(route: RouteOptions, more: string | undefined): Promise<undefined> {
  const tools = makeTools(thisBuild().catalogue, { ...(await toolSettings(process.env)), more });
  const defaultSession = `mcp-${randomBytes(4).toString("hex")}`;
  const client = new Client({ ...route, defaultSession, dialect: "tools", agent: "mcp" });
  const calls = new Map<string, RunningCall>();
  const handle = serveStdio(() => new Connection(client, tools, calls).server);

  await new Promise((resolve) => {
    process.stdin.on("end", resolve).on("close", resolve);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  for (const call of calls.values()) call.cancel();
  await Promise.allSettled([...calls.values()].map(({ finished }) => finished));
  await client.leave();
  await handle.close();
}

class Connection {
  readonly server: Server;
  readonly #client: Client;
  readonly #tools: Tool[];
  readonly #calls: Map<string, RunningCall>;
  #roots: Promise<Root[]> | undefined;

  constructor(client: Client, tools: Tool[], calls: Map<string, RunningCall>) {
    this.#client = client;
    this.#tools = tools;
    this.#calls = calls;
    // McpServer is not used, because it would check the input a second time, and refuse it with no remedy.
    this.server = new Server(
      { name: "tiller", version: thisBuild().version },
      {
        capabilities: { tools: {} },
        instructions: GUIDE,
        inputRequired: { maxRounds: MAX_QUESTIONS, roundTimeoutMs: APPROVAL_LIMIT_MS },
      },
    );
    this.server.setRequestHandler("tools/list", (_, { mcpReq }) => ({
      tools: this.#hasToolsAlready(mcpReq) ? [] : tools.map(listed),
    }));
    this.server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => this.#call(params, mcpReq));
    this.server.setNotificationHandler("notifications/roots/list_changed", () => {
      this.#roots = undefined;
    });
  }

  /** A newer client says who it is on each request, and an older one said it once. */
  #peer({ envelope }: ServerContext["mcpReq"]): { name?: string; can: ClientCapabilities; isNewer: boolean } {
    const said: Record<string, unknown> = envelope ?? {};
    const can = said[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
    const info = (said[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? this.server.getClientVersion();
    return { name: info?.name, can: can ?? this.server.getClientCapabilities() ?? {}, isNewer: can !== undefined };
  }

  #hasToolsAlready(request: ServerContext["mcpReq"]): boolean {
    return Boolean(process.env[PI_EXTENSION_MARK]) && /^pi\b/.test(this.#peer(request).name ?? "");
  }

  async #call(
    { name, arguments: args = {} }: CallToolRequest["params"],
    request: ServerContext["mcpReq"],
  ): Promise<CallToolResult | InputRequiredResult> {
    const state = request.requestState<string>();
    if (state !== undefined) {
      const waiting = this.#calls.get(state);
      if (!waiting) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "No call is waiting for that reply.");
      return this.#proceed(waiting, request);
    }
    const tool = this.#tools.find((one) => one.name === name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${JSON.stringify(name)}.`);

    const { name: agent, can, isNewer } = this.#peer(request);
    let roots: Root[] = [];
    if (can.roots && isNewer) {
      // Such a client never says that they changed, so each call asks.
      const response = inputResponse(request.inputResponses, "roots");
      if (response.kind === "roots") roots = response.roots;
      else if (!request.inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    } else if (can.roots) roots = await this.#olderRoots();

    const canAsk = can.elicitation && (can.elicitation.form || !can.elicitation.url);
    const call = new RunningCall(request, async ({ onApprove, ...options }) => {
      const reply = await runTool(this.#client, tool, args, {
        ...options,
        agent,
        place: placeOf(roots),
        onApprove: canAsk ? onApprove : undefined,
        wanted: { text: true, images: true },
      });
      return { content: contentOf(reply), ...(!reply.answer.ok && { isError: true }) };
    });
    this.#calls.set(call.id, call);
    return this.#proceed(call, request);
  }

  async #proceed(call: RunningCall, request: ServerContext["mcpReq"]): Promise<CallToolResult | InputRequiredResult> {
    const outcome = await call.proceed(request);
    if (!isInputRequiredResult(outcome)) this.#calls.delete(call.id);
    return outcome;
  }

  #olderRoots(): Promise<Root[]> {
    this.#roots ??= this.server.listRoots(undefined, { timeout: ROOTS_LIMIT_MS }).then(
      ({ roots }) => roots,
      // Some clients declare roots and then do not serve them.
      () => [],
    );
    return this.#roots;
  }
}

function listed({ name, description, inputSchema, readOnly }: Tool): ListedTool {
  // The hints that are left out default to destructive and open-world, which a web page can be.
  return { name, description, inputSchema, annotations: { readOnlyHint: readOnly } } as ListedTool;
}

/**
 * A root may be on another machine, as one in WSL is. A server's own working directory is often not the project's, so
 * it counts only if it lies in a root.
 */
function placeOf(roots: Root[]): CallOptions["place"] {
  const workspace = roots.flatMap(({ uri }) => localPathOf(uri)?.replace(/(.)[\\/]$/, "$1") ?? []);
  const [first] = workspace;
  if (first === undefined) return undefined;
  const cwd = process.cwd();
  return { workspace, cwd: workspace.some((root) => `${cwd}${sep}`.startsWith(`${root}${sep}`)) ? cwd : first };
}
