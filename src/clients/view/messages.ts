// What the view's page and its server say to each other.
import type { ApprovalRequest } from "../../contract/socket/messages.ts";
import type { FromViewer, ToViewer } from "../../contract/socket/watching.ts";
import type { Grant, Grants } from "../../policy/grants.ts";

export type ShownGrants = Pick<Grants, "grants" | "approvals">;

export type FromPage =
  | { type: "enter"; token: string }
  | { type: "daemon"; daemon: string; message: FromViewer }
  | { type: "set-grant"; grant: Grant }
  | { type: "remove-grant"; agent: string; approvalsOnly: boolean }
  | { type: "confirmed"; isYes: boolean }
  | { type: "quit" };

export type ToPage =
  /** This token takes the place of the one just used, so that the page can be reloaded. */
  | { type: "welcome"; token: string }
  | { type: "daemon"; daemon: string; message: ToViewer }
  | { type: "daemon-gone"; daemon: string }
  | { type: "grants"; grants: ShownGrants }
  | { type: "confirm"; request: ApprovalRequest }
  | { type: "said"; text: string; isError: boolean }
  | { type: "ended"; reason: string };
