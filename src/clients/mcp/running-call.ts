// MCP asks a person by ending the request; the client then repeats it with the reply. The call waits here meanwhile.
import { randomUUID } from "node:crypto";
import { addAbortListener } from "node:events";
import {
  acceptedContent,
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Approval, ApprovalRequest } from "../../contract/socket/messages.ts";
import type { CallOptions } from "../client.ts";
import { questionOf } from "../tools/approval.ts";

export const APPROVAL_LIMIT_MS = 600_000;

type Outcome = CallToolResult | InputRequiredResult;

export class RunningCall {
  /** A repeated request names its call by this id. */
  readonly id = randomUUID();
  readonly finished: Promise<CallToolResult>;
  readonly #controller = new AbortController();
  #request: ServerContext["mcpReq"];
  #progress = 0;
  #ask: ((question: InputRequiredResult) => void) | undefined;
  #reply: ((chosen: unknown) => void) | undefined;

  constructor(request: ServerContext["mcpReq"], run: (options: CallOptions) => Promise<CallToolResult>) {
    this.#request = request;
    this.finished = run({
      signal: this.#controller.signal,
      onProgress: (message) => this.#report(message),
      onApprove: (approval) => this.#approve(approval),
    });
  }

  readonly cancel = (): void => {
    this.#controller.abort();
    this.#reply?.(undefined);
  };

  /** Runs until the call ends or has a question. */
  async proceed(request: ServerContext["mcpReq"]): Promise<Outcome> {
    this.#request = request;
    const asked = Promise.withResolvers<Outcome>();
    this.#ask = asked.resolve;
    if (request.signal.aborted) this.cancel();
    using _listener = addAbortListener(request.signal, this.cancel);
    this.#reply?.(acceptedContent(request.inputResponses, "approval")?.answer);
    return await Promise.race([this.finished, asked.promise]);
  }

  #report(message: string): void {
    const progressToken = this.#request._meta?.progressToken;
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++this.#progress, message };
    // A client that has left needs no progress.
    this.#request.notify({ method: "notifications/progress", params }).catch(() => {});
  }

  async #approve(request: ApprovalRequest): Promise<Approval> {
    if (this.#controller.signal.aborted) return "no";
    const { text, options, approvalOf } = questionOf(request);
    const answer = { type: "string" as const, title: "Allow?", enum: options, default: options[0] };
    const approval = inputRequired.elicit({
      message: text,
      requestedSchema: { type: "object", properties: { answer }, required: ["answer"] },
    });
    using _timer = setTimeout(this.cancel, APPROVAL_LIMIT_MS).unref();
    const chosen = await new Promise((resolve) => {
      this.#reply = resolve;
      this.#ask?.(inputRequired({ inputRequests: { approval }, requestState: this.id }));
    });
    this.#reply = undefined;
    return approvalOf(chosen);
  }
}
