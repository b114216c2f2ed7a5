// The last stages of the pipeline: what a call's steps gave is masked, and its text is kept within a budget.

import { newArtifact, writeOutput } from "../../artifacts/artifacts.ts";
import { clip, harmless } from "../../base/text.ts";
import type { DaemonCommand, Showing } from "../../commands/define.ts";
import type { Answer, Image, ShownPage, Wanted } from "../../contract/socket/messages.ts";
import { Revealed } from "../../policy/masking/revealed.ts";
import type { Session } from "../sessions/session.ts";
import { MaskStage } from "./mask.ts";

/** Text stops at these lengths, and the whole of it goes to a file. Data is never cut. */
const MAX_VALUE_LENGTH = 20_000;
const MAX_ANSWER_LENGTH = 44_000;

export class Output {
  readonly images: Image[] = [];
  readonly revealed = new Revealed();
  readonly mask: MaskStage;
  readonly #session: Session;
  readonly #wanted: Wanted;
  #page: Pick<ShownPage, "tab" | "isPart"> | undefined;
  /** What the steps said besides the page, until one has given something that a later look would not replace. */
  #rest: Set<string> | undefined = new Set();
  #isBudgetLifted = false;

  constructor(session: Session, wanted: Wanted) {
    this.#session = session;
    this.#wanted = wanted;
    this.mask = new MaskStage(session);
  }

  noteStep(notices: string[], showing: Showing | undefined): void {
    if (showing?.tab) this.#page = { tab: showing.tab, isPart: showing.isPart };
    if (!showing) this.#rest = undefined;
    else if (this.#wanted.page) {
      const masked = notices.map((line) => this.#session.secrets.mask(line, { isOurs: true }));
      for (const line of [...masked, showing.rest ?? ""]) this.#rest?.add(line);
    }
  }

  /** Each step has a budget, and so has the command around them unless a step lifted its own. */
  async withinBudget(text: string, command: DaemonCommand | undefined, input: unknown): Promise<string> {
    const isLifted = (input as { all?: unknown } | undefined)?.all === true;
    this.#isBudgetLifted ||= isLifted;
    const limit = command?.printsValue ? MAX_VALUE_LENGTH : this.#isBudgetLifted ? Infinity : MAX_ANSWER_LENGTH;
    if (isLifted || !this.#wanted.text || this.revealed.inText(text).length <= limit) return text;
    const whole = this.#safe(text);
    const path = await newArtifact(this.#session.host, "answer", command?.printsValue ? "json" : "txt");
    await writeOutput(path, whole);
    const note = `… all ${whole.length} characters are in ${path}`;
    if (command?.printsValue) return `${clip(whole, limit)}\n${note}`;
    // The end of a batch's answer tells where it left the page.
    return `${clip(whole, limit / 2)}\n${note}\n${whole.slice(-limit / 2).toWellFormed()}`;
  }

  finish(answer: Answer): Answer {
    const wanted = this.#wanted;
    const rest = wanted.page && this.#rest && this.#safe([...this.#rest].filter(Boolean).join("\n"));
    const remarks = {
      text: wanted.text ? this.#safe(answer.text) : "",
      notices: answer.notices.map((line) => this.#safe(line)),
      data: wanted.data ? this.revealed.inData(answer.data) : undefined,
      ...(wanted.page && this.#page && { page: { ...this.#page, rest: rest || undefined } }),
    };
    if (answer.ok) return { ...remarks, ok: true, images: wanted.images ? this.images : [] };
    return { ...remarks, ok: false, error: { ...answer.error, message: harmless(answer.error.message) } };
  }

  #safe(text: string): string {
    return harmless(this.revealed.inText(text));
  }
}
