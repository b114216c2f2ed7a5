import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";

export interface Place {
  cwd: string;
  env: Record<string, string>;
}

type Command = [program: string, ...args: string[]];

/** Runs the program once with the given arguments, and gives what it printed. */
export type CommandLine = (...args: string[]) => Promise<string>;

export interface McpServer {
  /** Gives the text of a tool's answer, which is what a model is shown. */
  call(name: string, input?: Record<string, unknown>): Promise<string>;
  close(): Promise<void>;
}

export function installedFile(path: string): string {
  return join(import.meta.dirname, "../node_modules", path);
}

export function commandLine([program, ...firstArgs]: Command, { cwd, env }: Place): CommandLine {
  return async (...args) => {
    const options = { cwd, env, maxBuffer: 2 ** 27, timeout: 60_000 };
    return (await promisify(execFile)(program, [...firstArgs, ...args], options)).stdout;
  };
}

export async function mcpServer([command, ...args]: Command, { cwd, env }: Place): Promise<McpServer> {
  const client = new Client({ name: "tiller-bench", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" }));
  return {
    async call(name, input = {}) {
      const { content, isError } = (await client.callTool({ name, arguments: input })) as CallToolResult;
      const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
      if (isError) throw new Error(`${name}: ${text}`);
      return text;
    },
    close: () => client.close(),
  };
}
