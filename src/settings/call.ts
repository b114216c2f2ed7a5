import type { Control } from "../contract/socket/control.ts";
import type { CallMessage } from "../contract/socket/messages.ts";
import type { SettingSources } from "./sources.ts";

/** A call with what decides its settings. One daemon serves callers from many projects, so each call says. */
export interface ConfiguredCall extends CallMessage {
  sources?: SettingSources;
  /** The caller asked for the profile by name. */
  namesProfile?: boolean;
  /** In place of the command. */
  control?: Control;
}

export type Request = Pick<ConfiguredCall, "command" | "input" | "control">;

/** By default the caller's own session. */
export interface Target {
  daemon: string;
  session?: string;
}
