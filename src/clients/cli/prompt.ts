import { createInterface } from "node:readline/promises";
import { harmless } from "../../base/text.ts";
import type { Approval, ApprovalRequest } from "../../contract/socket/messages.ts";

const ANSWERS: Record<string, Approval> = {
  o: "once",
  once: "once",
  y: "once",
  yes: "once",
  s: "session",
  session: "session",
  a: "always",
  always: "always",
};

/** Anything but a clear yes is a no. */
export async function askAtTerminal({
  question,
  details,
  choices = ["once", "session", "always"],
}: ApprovalRequest): Promise<Approval> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines = [question, ...details.map((detail) => `  ${detail}`)].map((line) =>
    harmless(line).replaceAll("\n", "\\n"),
  );
  const offered = choices.map((choice) => `[${choice[0]}]${choice.slice(1)}`).join(", ");
  const closed = new Promise<string>((resolve) => terminal.on("close", () => resolve("")));
  const reply = await Promise.race([
    terminal.question(`${lines.join("\n")}\nAllow? [N]o, ${offered}: `).catch(() => ""),
    closed,
  ]);
  terminal.close();
  const approval = ANSWERS[reply.trim().toLowerCase()];
  return choices.find((choice) => choice === approval) ?? "no";
}
