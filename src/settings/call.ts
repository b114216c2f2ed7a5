import type { CallMessage } from "../contract/socket/messages.ts";
import type { SettingSources } from "./sources.ts";

/** A call with what decides its settings. One daemon serves callers from many projects, so each call says. */
export interface ConfiguredCall extends CallMessage {
  sources?: SettingSources;
  /** The caller asked for the profile by name. */
  namesProfile?: boolean;
  /** A local command sent it, and so it may name a control. */
  isInternal?: boolean;
}

export type Request = Pick<ConfiguredCall, "command" | "input" | "isInternal">;

/** Where a call is sent. Without `session`, it goes to the caller's own. */
export interface Target {
  daemon: string;
  session?: string;
}
