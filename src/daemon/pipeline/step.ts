// One command, whether it is the whole call or a step of it.

import { asTillerError, TillerError } from "../../base/errors.ts";
import { unlessAborted } from "../../base/time.ts";
import type { PageCommand, SessionCommand, SessionContext } from "../../commands/define.ts";
import { daemonFamilies } from "../../commands/index.ts";
import { findCommand, type Valid, validate } from "../../commands/validate.ts";
import { thisBuild } from "../../contract/catalogue/build.ts";
import { type Spell, speller } from "../../contract/catalogue/spelling.ts";
import type { Answer, Approval, ApprovalRequest, Caller, Image } from "../../contract/socket/messages.ts";
import { DocumentGone } from "../../drivers/driver.ts";
import { audit } from "../../policy/audit.ts";
import type { Revealed } from "../../policy/revealed.ts";
import { describeHappening } from "../../tab/happenings.ts";
import { Operation } from "../../tab/operation.ts";
import { whenFree } from "../../tab/queue.ts";
import { lateChanges } from "../../tab/settle/report.ts";
import type { Tab } from "../../tab/tab.ts";
import { Turn } from "../../tab/turn.ts";
import { recordCommand } from "../../workflows/by-agent.ts";
import { recordingOf } from "../../workflows/recording.ts";
import type { Session } from "../sessions/session.ts";
import { Guard } from "./call-access.ts";

export const COMMANDS: (PageCommand | SessionCommand)[] = Object.values(daemonFamilies).flat();

/** One call from a client. */
export interface Call {
  session: Session;
  caller: Caller;
  signal: AbortSignal;
  progress(message: string): void;
  approve(request: ApprovalRequest): Promise<Approval>;
}

/** With what all of its steps add to. */
interface RunningCall extends Call {
  images: Image[];
  revealed: Revealed;
}

export class Run {
  readonly #call: RunningCall;
  readonly #outer: Run | undefined;
  readonly #spell: Spell;
  readonly #notices: string[] = [];
  readonly #decisions: string[] = [];
  #guard: Guard | undefined;
  #operation: Operation | undefined;

  constructor(call: RunningCall, outer?: Run) {
    this.#call = call;
    this.#outer = outer;
    this.#spell = speller(thisBuild().catalogue, call.caller.dialect);
  }

  async answer(command: string, input: unknown): Promise<Answer> {
    const { session, caller } = this.#call;
    const page = session.tabs.current?.url.split(/[?#]/)[0];
    const answer = await this.#attempt(command, input);
    const outcome = answer.ok ? "ok" : answer.error.code;
    const decisions = this.#decisions;
    if (!answer.ok && outcome === "not-permitted" && decisions.length === 0) decisions.push(answer.error.message);
    const entry = { agent: caller.agent, session: session.name, command, input, page, outcome, decisions };
    audit(session.home, entry, (text) => session.secrets.mask(text));
    return answer;
  }

  async #attempt(name: string, input: unknown): Promise<Answer> {
    const { session, caller } = this.#call;
    const notices = this.#notices;
    try {
      const command = findCommand(COMMANDS, name);
      const valid = validate(command, input, caller.dialect);
      const guard = await this.#admit(command, valid);
      const data = await (command.scope === "page"
        ? this.#onPage(command, valid, guard)
        : this.#onSession(command, valid, guard));
      const error = command.failure?.(data);
      const shown = command.printsValue ? session.secrets.maskDeep(data) : data;
      const text = command.render(shown, this.#spell);
      return error ? { ok: false, error, data, text, notices } : { ok: true, data, text, notices, images: [] };
    } catch (thrown) {
      const error = explain(thrown).toJSON();
      // The error already says what the dialog is.
      if (error.code !== "usage") this.#tellNews(error.code === "dialog");
      return {
        ok: false,
        error: { ...error, inputSent: error.inputSent || (this.#operation?.inputSent ?? false) },
        text: "",
        notices,
      };
    } finally {
      this.#operation?.end();
    }
  }

  async #admit(command: PageCommand | SessionCommand, { input }: Valid): Promise<Guard> {
    const { session, caller } = this.#call;
    this.#guard = await Guard.create({
      session,
      caller,
      command: command.name,
      need: command.needs(input, caller),
      outer: this.#outer ? this.#outer.#guard : undefined,
      approve: (request) => this.#approve(request),
      note: (decision) => this.#decisions.push(decision),
      notify: (line) => this.#notices.includes(line) || this.#notices.push(line),
    });
    await this.#guard.admit();
    return this.#guard;
  }

  /** No deadline runs while a person thinks, neither this command's nor those of the commands around it. */
  #approve(request: ApprovalRequest): Promise<Approval> {
    const asking = this.#outer ? this.#outer.#approve(request) : this.#call.approve(request);
    return this.#operation?.hold(asking) ?? asking;
  }

  async #onSession(command: SessionCommand, valid: Valid, guard: Guard): Promise<unknown> {
    const { session } = this.#call;
    const loss = command.name === "batch" ? undefined : session.takeLoss();
    if (loss) this.#notices.push(`! ${loss.message}`);
    if (command.showsFaults) session.tabs.current?.journal.takeNews("");
    guard.takeOver(session.tabs.current);
    this.#tellNews();
    const context = this.#contextFor(command, valid, guard);
    // A batch has a deadline for each step, and `timeout` is theirs.
    return command.limit
      ? command.run(valid.input, context)
      : unlessAborted(context.operation.signal, command.run(valid.input, context));
  }

  async #onPage(command: PageCommand, valid: Valid, guard: Guard): Promise<unknown> {
    const { session, signal, caller } = this.#call;
    const loss = session.takeLoss();
    if (loss && !command.opensTab) throw loss;
    if (loss) this.#notices.push(`! ${loss.message}`);
    const tab = command.opensTab
      ? await unlessAborted(signal, session.tabs.currentOrNew())
      : session.tabs.requireCurrent();

    return whenFree(tab, signal, async () => {
      guard.takeOver(tab);
      if (!this.#outer) tab.view.freshness.expire();
      const context = this.#contextFor(command, valid, guard);
      const turn = new Turn(tab, context.operation);
      if (!command.skipsFirstLook && guard.allowsTab(tab))
        this.#notices.push(...(await lateChanges(turn, this.#spell, valid.quiet)));
      this.#tellNews(command.name === "dialog" || tab.dialog !== undefined);
      const work = () => this.#withinBounds(tab, guard, () => command.run(valid.input, { ...context, turn }));
      const recording = recordingOf(session.tabs);
      if (!recording) return work();
      const hasFailed = (data: unknown): boolean => command.failure?.(data) !== undefined;
      return recordCommand(recording, { name: command.name, input: valid.input, turn, caller, work, hasFailed });
    });
  }

  /** If the tab ends up out of bounds, that refusal takes the place of all that the command learned there. */
  async #withinBounds(tab: Tab, guard: Guard, work: () => Promise<unknown>): Promise<unknown> {
    const { images } = this.#call;
    const [url, noticesBefore, imagesBefore] = [tab.url, this.#notices.length, images.length];
    const [outcome] = await Promise.allSettled([work()]);
    try {
      if (tab.url !== url) guard.requireTab(tab);
    } catch (refusal) {
      this.#notices.length = noticesBefore;
      images.length = imagesBefore;
      throw refusal;
    }
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }

  #tellNews(skipDialog = false): void {
    const { tabs } = this.#call.session;
    // What may be told depends on who asks, which is not known until the guard is.
    if (!this.#guard) return;
    const news = tabs.takeNews().filter(({ kind }) => !skipDialog || kind !== "dialog");
    this.#notices.push(...news.map((happening) => describeHappening(happening, this.#spell)));
  }

  #contextFor({ limit }: PageCommand | SessionCommand, { quiet, timeout }: Valid, guard: Guard): SessionContext {
    const call = this.#call;
    const { session, caller, signal, progress } = call;
    const { secrets } = session;
    this.#operation = new Operation(signal, timeout, limit);
    return {
      caller,
      quiet,
      progress,
      home: session.home,
      settings: session.host.settings,
      tabs: session.tabs,
      sites: session.sites,
      files: guard.files,
      permissions: guard.permissions,
      spell: this.#spell,
      operation: this.#operation,
      approve: (request) => this.#approve(request),
      requireApproval: (question) => guard.requireApproval(question),
      maySee: (tab) => guard.allowsTab(tab),
      conceal: (value) => secrets.addValue(value),
      reveal: (value) => call.revealed.add(secrets.maskTyped(value)),
      mask: (text) => secrets.mask(text),
      notify: (...lines) => this.#notices.push(...lines),
      attach: (image) => call.images.push(image),
      step: (name, input) => new Run(call, this).answer(name, input),
      validate: (name, input) => void validate(findCommand(COMMANDS, name), input, caller.dialect),
      closeSession: () => session.close(),
    };
  }
}

function explain(thrown: unknown): TillerError {
  if (thrown instanceof DocumentGone) {
    return new TillerError({
      code: "stale",
      message: "The page was replaced during the command.",
      remedy: { goal: "See what is there now", command: "snapshot" },
    });
  }
  const error = asTillerError(thrown);
  if (error.code === "internal") console.error(thrown);
  return error;
}
