// Real MCP clients of both SDK generations, connected to `tiller mcp`.
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { BIN } from "./sandbox.ts";

export const GENERATIONS = [1, 2];

export async function connectMcp(t, sandbox, options = {}) {
  const { generation = 1, args = [], env, roots, onElicit, name = "test-client", cwd = sandbox.workspace } = options;
  const isFirst = generation === 1;
  const capabilities = {
    ...(roots && { roots: { listChanged: true } }),
    ...(onElicit && { elicitation: { form: {} } }),
  };
  const info = { name, version: "1.0.0" };
  const client = isFirst
    ? new FirstClient(info, { capabilities })
    : new Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
  if (roots) {
    client.setRequestHandler(isFirst ? ListRootsRequestSchema : "roots/list", () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  }
  if (onElicit)
    client.setRequestHandler(isFirst ? ElicitRequestSchema : "elicitation/create", ({ params }) => onElicit(params));
  const server = options.server ?? { command: process.execPath, args: [BIN, "mcp", ...args] };
  await client.connect(
    new (isFirst ? FirstTransport : StdioClientTransport)({ ...server, cwd, env: { ...sandbox.env, ...env } }),
  );
  t.after(() => client.close());

  async function call(name, args = {}, requestOptions = undefined) {
    const { content, isError } = await client.callTool(
      { name, arguments: args },
      ...(isFirst ? [undefined, requestOptions] : [requestOptions]),
    );
    return {
      isError: isError ?? false,
      text: content.flatMap((part) => part.text ?? []).join("\n"),
      images: content.flatMap((part) => part.data ?? []),
    };
  }
  return { client, call };
}
