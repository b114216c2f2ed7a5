import type { DaemonCommand } from "../../commands/define.ts";
import type { Approval, ApprovalRequest, Caller } from "../../contract/socket/messages.ts";
import type { Session } from "../sessions/session.ts";
import type { Output } from "./output.ts";

/** How a running call reaches its client. */
export interface Hooks {
  signal: AbortSignal;
  progress(message: string): void;
  approve(request: ApprovalRequest): Promise<Approval>;
}

/** One call from a client, which all of its steps share. */
export interface Call extends Hooks {
  session: Session;
  caller: Caller;
  /** The commands that it and its steps may name. */
  commands: DaemonCommand[];
  output: Output;
}
