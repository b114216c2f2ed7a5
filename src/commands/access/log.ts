import * as z from "zod";
import { count, quote } from "../../base/text.ts";
import { type AuditEntry, readAudit } from "../../policy/audit.ts";
import { showUrl } from "../../tab/happenings.ts";
import { localCommand } from "../define.ts";
import { flag } from "../inputs.ts";

const word = (text: string): string => (/^[\w@%+=:,./?&#*-]+$/.test(text) ? text : quote(text));

function describe({ time, agent, session, command, input, page, outcome, decisions }: AuditEntry): string {
  const given = Object.entries(input).map(([key, value]) => ` ${word(key)}=${word(String(value))}`);
  const name = /^[\w -]+$/.test(command) ? command : quote(command);
  const where = page ? ` at ${showUrl(page, 100)}` : "";
  const line = `${time.slice(0, 19)}Z ${word(agent)} in ${word(session)}: ${name}${given.join("")}${where} → ${outcome}`;
  return [line, ...decisions.map((decision) => ` ${decision.replace(/\s+/g, " ")}`)].join("\n");
}

export const log = localCommand({
  name: "log",
  summary: "Show the audit log: each command, who called it and what was decided. The latest comes last.",
  input: z.strictObject({
    last: z.int().min(1).default(30).describe("How many entries."),
    agent: z.string().optional().describe("Only this agent's."),
    decisions: flag("Only refusals and approvals."),
  }),
  examples: ["log", "log --agent pi --decisions --last 100"],
  readOnly: true,
  async run({ last, agent, decisions }, { home }) {
    const entries = readAudit(home).filter(
      (entry) => (agent ?? entry.agent) === entry.agent && (!decisions || entry.decisions.length > 0),
    );
    return { entries: entries.slice(-last), total: entries.length, agent, decisions };
  },
  render({ entries, total, agent, decisions }, spell) {
    const earlier = count(total - entries.length, "earlier entry", "earlier entries");
    const more = total > entries.length ? [`… ${earlier}: ${spell("log", { last: total, agent, decisions })}`] : [];
    return [...more, ...entries.map(describe)].join("\n") || "no entries";
  },
});
