import { once } from "node:events";
import { createInterface } from "node:readline/promises";
import { harmless } from "../../base/text.ts";
import type { Approval, ApprovalRequest } from "../../contract/socket/messages.ts";

/** Anything but a clear yes is a no. */
export async function askAtTerminal({
  question,
  details,
  choices = ["once", "session", "always"],
}: ApprovalRequest): Promise<Approval> {
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines = [question, ...details.map((detail) => `  ${detail}`)].map((line) =>
    harmless(line).replaceAll("\n", "\\n"),
  );
  const offered = choices.map((choice) => `[${choice[0]}]${choice.slice(1)}`).join(", ");
  const reply = await Promise.race([
    terminal.question(`${lines.join("\n")}\nAllow? [N]o, ${offered}: `).catch(() => ""),
    once(terminal, "close").then(() => ""),
  ]);
  const word = /^\s*y(es)?\s*$/i.test(reply) ? "once" : reply.trim().toLowerCase();
  return choices.find((choice) => word === choice || word === choice[0]) ?? "no";
}
