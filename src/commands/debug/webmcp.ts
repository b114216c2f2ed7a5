import * as z from "zod";
import { newArtifact, writeOutput } from "../../artifacts/artifacts.ts";
import { tillerError, usageError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { clip, quote } from "../../base/text.ts";
import { webMcpModule } from "../../contract/page/modules/webmcp.ts";
import { first } from "../../debug/budget.ts";
import { inspectorOf } from "../../debug/inspector.ts";
import type { PageTool } from "../../drivers/inspector.ts";
import { maskingNote } from "../../policy/masking/masker.ts";
import type { Turn } from "../../tab/turn.ts";
import { action, pageCommand, toRead } from "../define.ts";
import { All } from "./shared.ts";

const SHOWN_OUTPUT = 6000;

async function toolsOf(turn: Turn): Promise<PageTool[]> {
  turn.access.requireAll(turn.tab.journal.frameOrigins());
  const tools = await turn.wait(inspectorOf(turn.tab, "WebMCP").tools());
  const { document } = await turn.mainFrame();
  if (tools && (tools.length > 0 || (await turn.wait(document.module(webMcpModule).isAvailable())))) return tools;
  throw tillerError(
    "unsupported",
    "This page has no WebMCP, which needs https or localhost and a browser that has it switched on.",
    { goal: 'Add "--enable-features=WebMCP" to chromeArgs in config.json, and stop the daemon' },
  );
}

export const webMcpList = pageCommand({
  name: "webmcp list",
  summary: "List the tools that the page offers through WebMCP.",
  input: z.strictObject({ all: All }),
  examples: ["webmcp list"],
  readOnly: true,
  needs: toRead,
  run: async ({ all }, { turn }) => ({ tools: await toolsOf(turn), all }),
  render({ tools, all }) {
    const shown = (text: string): string => (all ? text : clip(text, 1000));
    const lines = tools.map(
      ({ name, description, readOnly, inputSchema = {} }) =>
        `${quote(name)}${readOnly ? " read-only" : ""} ${quote(shown(description))}\n input ${shown(JSON.stringify(inputSchema))}`,
    );
    return first(lines, all).join("\n") || "no tools";
  },
});

export const webMcpCall = action({
  name: "webmcp call",
  isRecorded: false,
  summary: "Call one of the page's WebMCP tools, and show its result and what changed.",
  input: {
    name: z.string().min(1).describe("The tool."),
    input: z
      .union([z.string(), z.record(z.string(), z.unknown())])
      .optional()
      .describe("A JSON object."),
  },
  positionals: ["name", "input"],
  examples: [`webmcp call add-todo '{"text":"Buy rope"}'`],
  limit: 30_000,
  async act({ name, input = {} }, { turn, operation, home, settings, fileMasker }) {
    const given = typeof input === "string" ? parseObject(input) : input;
    const names = (await toolsOf(turn)).map((tool) => tool.name);
    if (!names.includes(name)) {
      const message = `The page has no tool ${quote(name)}.${didYouMean(name, names)}`;
      throw tillerError("not-found", message, { goal: "List them", command: "webmcp list" });
    }
    const result = await turn.send(() => inspectorOf(turn.tab, "WebMCP").callTool(name, given, operation.signal));
    if ("error" in result) {
      const message = `The tool failed: ${quote(clip(result.error.split("\n    at ")[0] ?? "", 500))}.`;
      throw tillerError("script", message, { goal: "Check its input", command: "webmcp list" });
    }
    const masker = await fileMasker();
    const output = masker.text(JSON.stringify(result.output ?? null), { source: "response" });
    if (output.length <= SHOWN_OUTPUT) return { notes: [`result ${output}`], sure: true };
    const path = await newArtifact({ home, settings }, "webmcp", "json");
    await writeOutput(path, output);
    return {
      notes: [`result ${clip(output, SHOWN_OUTPUT)}`, `the whole result is in ${path}`, ...maskingNote(masker.places)],
      sure: true,
    };
  },
});

function parseObject(text: string): object {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch {
    throw usageError("The tool's input is not a JSON object.", { goal: `Write it like '{"text":"Buy rope"}'` });
  }
}
