import type { Protocol } from "devtools-protocol";
import { unlessAborted } from "../../../base/time.ts";
import type { PageTool } from "../../inspector.ts";
import { CdpError, type CdpSession, ignoreCdpError } from "../connection.ts";

type Response = Protocol.WebMCP.ToolRespondedEvent;

/** Starting the domain announces the tools that are there. */
async function toolsIn(session: CdpSession): Promise<Protocol.WebMCP.Tool[] | undefined> {
  const tools: Protocol.WebMCP.Tool[] = [];
  await session.send("WebMCP.disable").catch(ignoreCdpError);
  using _listening = session.on("WebMCP.toolsAdded", (added) => tools.push(...added.tools));
  return await session.send("WebMCP.enable").then(() => tools, ignoreCdpError);
}

export async function listTools(sessions: CdpSession[]): Promise<PageTool[] | undefined> {
  const found = await Promise.all(sessions.map(toolsIn));
  if (!found.some(Boolean)) return undefined;
  return found
    .flatMap((tools) => tools ?? [])
    .map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      inputSchema,
      readOnly: annotations?.readOnly,
    }));
}

export async function callTool(
  sessions: CdpSession[],
  name: string,
  input: object,
  signal: AbortSignal,
): Promise<{ output: unknown } | { error: string }> {
  for (const session of sessions) {
    const tool = (await toolsIn(session))?.find((one) => one.name === name);
    if (!tool) continue;
    try {
      const { status, output, errorText, exception } = await invoke(session, tool, input, signal);
      if (status === "Completed") return { output };
      return { error: exception?.description ?? (errorText || status) };
    } catch (error) {
      if (error instanceof CdpError) return { error: error.message };
      throw error;
    }
  }
  return { error: "The page has withdrawn it." };
}

async function invoke(
  session: CdpSession,
  tool: Protocol.WebMCP.Tool,
  input: object,
  signal: AbortSignal,
): Promise<Response> {
  const started = session.send("WebMCP.invokeTool", { frameId: tool.frameId, toolName: tool.name, input });
  const { promise: responded, resolve, reject } = Promise.withResolvers<Response>();
  started.catch(reject);
  using _listening = session.on("WebMCP.toolResponded", (response) =>
    started.then(({ invocationId }) => invocationId === response.invocationId && resolve(response), reject),
  );
  try {
    return await unlessAborted(signal, responded);
  } finally {
    if (signal.aborted) started.then((call) => session.send("WebMCP.cancelInvocation", call)).catch(ignoreCdpError);
  }
}
