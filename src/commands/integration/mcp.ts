import { resolve } from "node:path";
import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { builtFile } from "../../contract/catalogue/build.ts";
import { localCommand } from "../define.ts";
import { mergeServer } from "./config-file.ts";

const Tools = z
  .string()
  .optional()
  .describe("all, or families such as tabs,debug, whose commands each get a tool beside the default ones.");

/** The command is defined here for parsing and help. The CLI hands it to the MCP client, which lies above the commands. */
export const mcp = localCommand({
  name: "mcp",
  isForTerminal: true,
  summary: "Serve the browser tools to an MCP client over stdio.",
  input: z.strictObject({ tools: Tools }),
  examples: ["mcp", "mcp --tools all", "mcp --mode fresh"],
  run: () => Promise.reject(usageError("mcp cannot be a step of another command.")),
  render: () => "",
});

export const mcpConfig = localCommand({
  name: "mcp-config",
  isForTerminal: true,
  summary: "Print the entry that makes an MCP client start this Tiller, or add it to the client's file.",
  input: z.strictObject({
    format: z.enum(["json", "python"]).default("json").describe("python is for the MCP Python SDK."),
    write: z.string().min(1).optional().describe("The JSON file to add it to. Nothing else in it changes."),
    tools: Tools,
  }),
  examples: ["mcp-config", "mcp-config --write .mcp.json", "mcp-config --format python"],
  printsValue: true,
  async run({ format, write, tools }, { caller }) {
    // The paths are whole, because desktop clients start servers without the shell's PATH.
    const args = [builtFile("tiller.cjs"), "mcp", ...(tools ? ["--tools", tools] : [])];
    const server = { command: process.execPath, args };
    if (write === undefined) return { format, server };
    if (format !== "json") throw usageError("Only JSON can be added to a file.", { goal: "Leave out --format" });
    const path = resolve(caller.cwd, write);
    return { format, server, written: { path, changed: await mergeServer(path, "tiller", server) } };
  },
  render({ format, server, written }) {
    if (written) return `${written.changed ? "added tiller to" : "tiller is already in"} ${written.path}`;
    if (format === "json") return JSON.stringify({ mcpServers: { tiller: server } }, null, 2);
    const [command, args] = [server.command, server.args].map((value) => JSON.stringify(value));
    return `from mcp import StdioServerParameters\n\ntiller = StdioServerParameters(command=${command}, args=${args})`;
  },
});
