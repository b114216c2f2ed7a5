// How a request for approval is put to a person in a dialog.
import { harmless } from "../../base/text.ts";
import type { Approval, ApprovalRequest } from "../../contract/socket/messages.ts";

const LABELS: Record<Approval, string> = {
  no: "No",
  once: "Allow once",
  session: "Allow for this session",
  always: "Always allow",
};

interface Question {
  text: string;
  /** The refusal is first, so that a stray Enter allows nothing. */
  options: string[];
  /** Anything but one of the options is a no. */
  approvalOf(chosen: unknown): Approval;
}

export function questionOf({ question, details, choices = ["once", "session", "always"] }: ApprovalRequest): Question {
  return {
    text: [question, ...details].map((line) => harmless(line).replaceAll("\n", "\\n")).join("\n"),
    options: [LABELS.no, ...choices.map((choice) => LABELS[choice])],
    approvalOf: (chosen) => choices.find((choice) => LABELS[choice] === chosen) ?? "no",
  };
}
