// Asking a person, and remembering the answer for as long as they said.
import type { Remedy } from "../base/errors.ts";
import { refusal } from "../base/errors.ts";
import type { Approval, ApprovalRequest, Caller } from "../contract/socket/messages.ts";
import { changeGrants, type Grants, readGrants } from "./grants.ts";

export interface Question {
  /** Ends "Let the agent …". An answer is remembered under these words, so they name all that it covers. */
  to: string;
  details: string[];
  /** Why it takes a person. */
  because: string;
  /** What to do where nobody can be asked. */
  remedy: Remedy;
  /** An answer that must not be remembered. */
  onceOnly?: boolean;
}

export interface Asking {
  caller: Caller;
  home: string;
  /** What the session's person has allowed until it closes. */
  forSession: Grants["approvals"];
  approve(request: ApprovalRequest): Promise<Approval>;
  /** Notes a decision for the audit log. */
  note(decision: string): void;
}

export class Approvals {
  readonly #asking: Asking;
  readonly #once: Set<string>;

  /** A command that hands its work to another passes on what it was allowed. */
  constructor(asking: Asking, outer?: Approvals) {
    this.#asking = asking;
    this.#once = new Set(outer ? outer.#once : []);
  }

  has({ to }: Pick<Question, "to">): boolean {
    return this.#given().includes(to);
  }

  /** For a question of which only the start is known yet: refuses now what is sure to be refused then. */
  requireChance(question: Omit<Question, "details">): void {
    if (!this.#given().some((to) => to.startsWith(question.to))) this.#requireSomebody(question);
  }

  /** Returns only if a person has said yes, now or earlier. */
  async require(question: Question): Promise<void> {
    const { caller, home, forSession, approve, note } = this.#asking;
    const { to, details, onceOnly } = question;
    if (!onceOnly && this.has(question)) return note(`allowed earlier: ${to}`);
    this.#requireSomebody(question);
    const choices: ApprovalRequest["choices"] = onceOnly ? ["once"] : ["once", "session", "always"];
    const given = await approve({ question: `Let the agent ${JSON.stringify(caller.agent)} ${to}?`, details, choices });
    const approval = choices.find((choice) => choice === given);
    note(`${approval ? `approved (${approval})` : "declined"}: ${to}`);
    if (!approval) throw refusal(`The person did not agree to ${to}.`, { goal: "Go on without it, or ask them why" });
    this.#once.add(to);
    if (approval === "session") forSession.push({ agent: caller.agent, to });
    if (approval === "always") await changeGrants(home, ({ approvals }) => approvals.push({ agent: caller.agent, to }));
  }

  #given(): string[] {
    const { caller, home, forSession } = this.#asking;
    const standing = [...forSession, ...readGrants(home).approvals].filter(({ agent }) => agent === caller.agent);
    return [...this.#once, ...standing.map(({ to }) => to)];
  }

  #requireSomebody({ to, because, remedy }: Omit<Question, "details">): void {
    if (this.#asking.caller.canApprove) return;
    this.#asking.note(`nobody to ask: ${to}`);
    throw refusal(`${because}: a person has to approve it, and this client has nobody to ask.`, remedy);
  }
}
