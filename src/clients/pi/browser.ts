// The browser tools of one Pi session.
import { newArtifact, writeOutput } from "../../artifacts/artifacts.ts";
import { cancelled } from "../../base/errors.ts";
import { linesWithin } from "../../base/text.ts";
import { unlessAborted } from "../../base/time.ts";
import { entryOf, thisBuild } from "../../contract/catalogue/build.ts";
import type { Approval, ApprovalRequest } from "../../contract/socket/messages.ts";
import { Client } from "../client.ts";
import { piSession } from "../route.ts";
import { questionOf } from "../tools/approval.ts";
import { GUIDE, makeTools, type Tool } from "../tools/definitions.ts";
import { type Content, contentOf, type Reply, runTool } from "../tools/run.ts";
import { toolSettings } from "../tools/settings.ts";
import type { Context, Details, Execute, Pi } from "./host.ts";
import { manageBrowser } from "./manage-browser.ts";
import { manageWorkflows } from "./manage-workflows.ts";
import { Menu } from "./menu.ts";
import { freeName } from "./names.ts";
import { renderers } from "./render.ts";
import { visionTool } from "./vision.ts";

/** Under Pi's 51,200 bytes and 2,000 lines, with room for an error and the note. */
const MAX_BYTES = 46_000;
const MAX_LINES = 1900;
/** Details are kept in the session's file. */
const MAX_DATA_LENGTH = 20_000;
/** In the Bun binary, execPath is Pi itself. */
const NODE = process.versions.bun ? "node" : undefined;

export class PiBrowser {
  readonly client: Client;
  readonly #pi: Pi;
  #offer: Promise<string> | undefined;
  /** Answers report changes, which mean nothing to a model that has lost the page. */
  #hasForgottenPage: boolean;

  constructor(pi: Pi, { cwd, sessionManager }: Context) {
    this.#pi = pi;
    this.client = new Client({
      cwd,
      dialect: "tools",
      agent: "pi",
      defaultSession: piSession(sessionManager.getSessionId()),
      node: NODE,
    });
    this.#hasForgottenPage = sessionManager.getBranch().some(({ type }) => type === "compaction");
  }

  /** Once, because each change to the tools costs the provider's cache. Gives what the model should know of them. */
  offerTools(): Promise<string> {
    this.#offer ??= this.#register();
    return this.#offer;
  }

  async manage(what: "browser" | "workflows", context: Context): Promise<void> {
    if (!context.hasUI) return;
    const menu = new Menu(context, this.client, NODE);
    await (what === "browser" ? manageBrowser(menu) : manageWorkflows(menu));
  }

  forgetPage(): void {
    this.#hasForgottenPage = true;
  }

  /** Gives the page, if the model has lost it and `content` does not hold it. */
  async reminder(content: Content[], signal?: AbortSignal): Promise<string | undefined> {
    if (!this.#hasForgottenPage || !this.client.hasSession) return undefined;
    const { ok, notices, text } = await this.client.call("snapshot", {}, { signal, wanted: { text: true } });
    this.#hasForgottenPage = !ok;
    const isMissing = ok && !content.some((part) => part.type === "text" && part.text.includes(text));
    return [...notices, ...(isMissing ? ["The page now, since earlier views of it are gone:", text] : [])].join("\n");
  }

  async #register(): Promise<string> {
    const { canSearch, visionModel } = await toolSettings(process.env);
    const tools = makeTools(thisBuild().catalogue, { canSearch }).map((tool) => ({
      name: tool.name,
      description: tool.name === "browser_open" ? `${tool.description} ${GUIDE}` : tool.description,
      parameters: tool.inputSchema,
      annotations: { readOnlyHint: tool.readOnly },
      execute: this.#executor(tool),
    }));
    const names = [...tools, ...(visionModel ? [visionTool(this.client, visionModel)] : [])].map((tool) => {
      const name = freeName(this.#pi, tool.name);
      const drawing = renderers(name);
      // The calls of one turn act on one page, so their order matters.
      this.#pi.registerTool({ ...tool, ...drawing, name, label: name, executionMode: "sequential" });
      return name === tool.name ? name : `${name} (use it where a hint says ${tool.name})`;
    });
    return `These tools are on: ${names.join(", ")}. The tiller command in bash shares their browser.`;
  }

  #executor(tool: Tool): Execute {
    return async (_, args, signal = new AbortController().signal, onUpdate, { hasUI, ui }) => {
      const onApprove = async (request: ApprovalRequest): Promise<Approval> => {
        const { text, options, approvalOf } = questionOf(request);
        return approvalOf(await ui.select(text, options, { signal }));
      };
      const running = runTool(this.client, tool, args, {
        signal,
        // A page's data is its text again, only larger.
        wanted: {
          text: true,
          images: true,
          page: true,
          data: tool.name !== "browser_snapshot" && tool.name !== "browser_open",
        },
        onProgress: (text) => onUpdate?.({ content: [{ type: "text", text }], details: {} }),
        onApprove: hasUI ? onApprove : undefined,
      });
      // Pi waits for a tool after Escape, so this one does not wait for its command.
      const reply = await unlessAborted(signal, running).catch((error) => {
        throw signal.aborted ? cancelled() : error;
      });
      const details = detailsOf(reply);
      const { page } = reply.answer;
      if (page && !page.isPart) this.#hasForgottenPage = false;
      const reminder = isAction(reply) ? await this.reminder([], signal) : "";
      const body = await this.#withinLimits([reply.body, reminder].filter(Boolean).join("\n"));
      return { content: contentOf({ ...reply, body }), details, isError: !reply.answer.ok };
    };
  }

  async #withinLimits(text: string): Promise<string> {
    const lines = text.split("\n");
    if (lines.length <= MAX_LINES && Buffer.byteLength(text) <= MAX_BYTES) return text;
    const { home } = this.client;
    const { loadSettings } = await import("../../settings/settings.ts");
    const path = await newArtifact({ home, settings: loadSettings(home, process.env) }, "answer", "txt");
    await writeOutput(path, text);
    const kept = linesWithin(lines.slice(0, MAX_LINES), MAX_BYTES, (line) => Buffer.byteLength(line) + 1);
    const head = Buffer.from(lines.slice(0, kept).join("\n")).toString("utf8", 0, MAX_BYTES);
    return `${head}\n… cut at line ${kept} of ${lines.length}; the whole answer is in ${path}`;
  }
}

function isAction({ invocation }: Reply): boolean {
  return ["act", "navigate"].includes(entryOf(invocation?.command)?.family ?? "");
}

function detailsOf({ invocation, answer, images }: Reply): Details {
  const command = invocation?.command;
  const data = (JSON.stringify(answer.data)?.length ?? 0) <= MAX_DATA_LENGTH ? answer.data : undefined;
  if (!answer.ok) return { command, data, error: answer.error };
  if (images.length > 0) return { command, data, shows: "picture" };
  const { tab, isPart, rest } = answer.page ?? {};
  return { command, data, shows: rest && tab, isPart, rest };
}
