// What a live view and a daemon say to each other. It uses nothing of Node, because the view's page reads it too.
import type { Box, Point } from "../page/api.ts";
import type { Approval, ApprovalRequest, SessionSummary } from "./messages.ts";

export type HeldKey = "Alt" | "Control" | "Meta" | "Shift";

export type PersonInput =
  | { kind: "move"; point: Point; modifiers: HeldKey[] }
  | { kind: "down" | "up"; point: Point; modifiers: HeldKey[]; button: "left" | "middle" | "right"; clickCount: number }
  | { kind: "wheel"; point: Point; modifiers: HeldKey[]; delta: Point }
  | { kind: "key"; isDown: boolean; key: string; code: string; keyCode: number; text?: string; modifiers: HeldKey[] }
  | { kind: "text"; text: string }
  | { kind: "dialog"; accept: boolean; text?: string }
  | { kind: "go"; url: string }
  | { kind: "back" | "reload" };

export const MAX_NOTE_LENGTH = 2000;

/** Input, picks and notes are for the tab that is shown. */
export type FromViewer =
  | { type: "watch"; port: number }
  | { type: "show"; place?: { session: string; tab: string } }
  | { type: "control"; session: string; isTaken: boolean }
  | { type: "input"; input: PersonInput }
  | { type: "pick"; point: Point }
  | { type: "note"; text: string; isOnPicked: boolean }
  | { type: "decide"; id: number; approval: Approval };

export type ToViewer =
  | { type: "state"; state: DaemonState }
  | { type: "frame"; jpeg: string; width: number; height: number }
  | { type: "pointer"; point: Point; isPress: boolean }
  | { type: "picked"; element?: { label: string; box?: Box } }
  | { type: "said"; text: string; isError: boolean }
  /** A session has the view's own page before it, so the view must end. */
  | { type: "exposed" };

export interface DaemonState {
  sessions: SessionState[];
  approvals: PendingApproval[];
}

export interface SessionState extends Omit<SessionSummary, "tabs"> {
  tabs: TabState[];
  commands: CommandState[];
  control: "agent" | "you" | "another person";
}

export interface TabState {
  id: string;
  title: string;
  url: string;
  isCurrent: boolean;
  hasPicture: boolean;
  dialog?: { type: string; message: string; defaultText?: string };
  /** The latest console errors and failed requests. */
  errors: string[];
}

export interface CommandState {
  id: number;
  agent: string;
  name: string;
  /** This names the command's target, and never holds text that it types. */
  subject: string;
  startedAt: number;
  state: "running" | "ok" | "failed";
  milliseconds?: number;
  /** Its progress, and then the start of its answer. */
  detail: string;
}

export interface PendingApproval extends ApprovalRequest {
  id: number;
  session: string;
  /** Otherwise the agent's own client is asking. */
  isForView: boolean;
}
