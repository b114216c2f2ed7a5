// What the view's page and its server say to each other.
import type { ApprovalRequest } from "../../contract/socket/messages.ts";
import type { FromViewer, ToViewer } from "../../contract/socket/watching.ts";

export interface ShownGrant {
  agent: string;
  tier: string;
  hosts: string[];
  ownOnly?: boolean;
}

export interface ShownGrants {
  grants: ShownGrant[];
  approvals: { agent: string; to: string }[];
}

export type FromPage =
  | { type: "enter"; token: string }
  | { type: "daemon"; daemon: string; message: FromViewer }
  | { type: "set-grant"; grant: ShownGrant }
  | { type: "remove-grant"; agent: string; approvalsOnly: boolean }
  | { type: "confirmed"; isYes: boolean }
  | { type: "quit" };

export type ToPage =
  /** The token that takes the place of the one just used, so that the page can be reloaded. */
  | { type: "welcome"; token: string }
  | { type: "daemon"; daemon: string; message: ToViewer }
  | { type: "daemon-gone"; daemon: string }
  | { type: "grants"; grants: ShownGrants }
  | { type: "confirm"; request: ApprovalRequest }
  | { type: "said"; text: string; isError: boolean }
  | { type: "ended"; reason: string };
