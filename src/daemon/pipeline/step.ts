// The way of every command, whether it is the whole call or a step of one: validate, permit, queue, deadline, run.
import { asTillerError, type TillerError } from "../../base/errors.ts";
import { unlessAborted } from "../../base/time.ts";
import type { DaemonCommand, PageCommand, SessionContext } from "../../commands/define.ts";
import { findCommand, type Valid, validate } from "../../commands/validate.ts";
import { thisBuild } from "../../contract/catalogue/build.ts";
import { type Spell, speller } from "../../contract/catalogue/spelling.ts";
import { type Answer, type Approval, type ApprovalRequest, failure } from "../../contract/socket/messages.ts";
import { audit } from "../../policy/audit.ts";
import { describeHappening } from "../../tab/happenings.ts";
import { Operation } from "../../tab/operation.ts";
import { lateChanges } from "../../tab/settle/report.ts";
import { Turn } from "../../tab/turn.ts";
import { recordCommand } from "../../workflows/by-agent.ts";
import type { Call } from "./call.ts";
import { CallAccess } from "./call-access.ts";

export class Step {
  readonly #call: Call;
  readonly #outer: Step | undefined;
  readonly #spell: Spell;
  readonly #notices: string[] = [];
  readonly #decisions: string[] = [];
  #command: DaemonCommand | undefined;
  #access: CallAccess | undefined;
  #tellsNews = false;
  #operation: Operation | undefined;

  constructor(call: Call, outer?: Step) {
    this.#call = call;
    this.#outer = outer;
    this.#spell = speller(thisBuild().catalogue, call.caller.dialect);
  }

  async answer(name: string, input: unknown): Promise<Answer> {
    const { session, caller, output } = this.#call;
    const page = session.tabs.current?.url.split(/[?#]/)[0];
    const answer = await output.mask.remarks(await this.#attempt(name, input).catch((thrown) => this.#failure(thrown)));
    const outcome = answer.ok ? "ok" : answer.error.code;
    const decisions = this.#decisions;
    if (!answer.ok && outcome === "not-permitted" && decisions.length === 0) decisions.push(answer.error.message);
    const entry = { agent: caller.agent, session: session.name, command: name, input, page, outcome, decisions };
    if (!this.#command?.isPassive) audit(session.home, entry, (text) => session.secrets.mask(text));
    return answer.text === ""
      ? answer
      : { ...answer, text: await output.withinBudget(answer.text, this.#command, input) };
  }

  async #attempt(name: string, given: unknown): Promise<Answer> {
    const { session, caller, signal, commands, output } = this.#call;
    const notices = this.#notices;
    const command = findCommand(commands, name);
    this.#command = command;
    const valid = validate(command, given, caller.dialect);
    const { input, timeout } = valid;
    if (!command.isPassive) await session.untilHandedBack(this.#call, timeout);
    using access = await CallAccess.create({
      session,
      caller,
      command: command.name,
      need: command.needs(input, caller),
      outer: this.#outer ? this.#outer.#access : undefined,
      approve: (request) => this.#approve(request),
      note: (decision) => this.#decisions.push(decision),
      notify: (line) => notices.includes(line) || notices.push(line),
    });
    const uses = typeof command.uses === "function" ? command.uses(input) : command.uses;
    await unlessAborted(signal, session.prepare(uses, access));
    this.#access = access;
    // A command that only runs steps leaves the news to the first of them.
    this.#tellsNews = uses !== "session" && !command.isPassive;
    if (!command.isPassive) await access.admit();

    const loss = this.#tellsNews ? session.takeLoss() : undefined;
    if (loss && command.scope === "page" && uses === "current tab") throw loss;
    if (loss) notices.push(`! ${loss.message}`);
    const usualLimit = session.host.settings.timeouts.command;
    using operation = new Operation({ signal, access, timeout, usualLimit }, command.limit);
    this.#operation = operation;
    const context = this.#contextFor(valid, access, operation);
    let data: unknown;
    if (command.scope === "page") {
      const opening = uses === "current tab" ? undefined : unlessAborted(signal, session.tabs.currentOrNew());
      const tab = opening ? await operation.hold(opening) : session.tabs.requireCurrent();
      using _place = await operation.hold(tab.queue.enter(signal));
      access.recheck(tab);
      tab.showTo(access);
      data = await this.#runOnPage(command, input, context, new Turn(tab, operation));
    } else {
      if (command.showsFaults) session.tabs.current?.journal.takeNews("", access);
      if (!command.isPassive) access.recheck(session.tabs.current);
      this.#tellNews();
      const running = command.run(input, context);
      // A long command watches the signal itself, so that it can say how far it came.
      data = await (command.limit ? running : unlessAborted(operation.signal, running));
    }
    data = await output.mask.data(data, command);
    const error = command.failure?.(data);
    const text = command.render(data, this.#spell);
    output.noteStep(notices, command.shows?.(data, input, this.#spell));
    return error ? { ok: false, error, data, text, notices } : { ok: true, data, text, notices, images: [] };
  }

  #failure(thrown: unknown): Answer {
    const error = explain(thrown).toJSON();
    // The error already says what the dialog is.
    if (error.code !== "usage") this.#tellNews(error.code === "dialog");
    const inputSent = error.inputSent || (this.#operation?.inputSent ?? false);
    return { ...failure({ ...error, inputSent }), notices: this.#notices };
  }

  /** No deadline runs while a person thinks, neither this command's nor those of the commands around it. */
  #approve(request: ApprovalRequest): Promise<Approval> {
    const asking = this.#outer ? this.#outer.#approve(request) : this.#call.approve(request);
    return this.#operation?.hold(asking) ?? asking;
  }

  async #runOnPage(command: PageCommand, input: Valid["input"], context: SessionContext, turn: Turn): Promise<unknown> {
    const { tab, access } = turn;
    const { caller, quiet, state } = context;
    if (!this.#outer) tab.view.freshness.expire();
    if (!command.skipsFirstLook && access.allowsTab(tab))
      this.#notices.push(...(await lateChanges(turn, this.#spell, quiet)));
    this.#tellNews(tab.dialog !== undefined);
    const work = () => this.#withinHosts(turn, () => command.run(input, { ...context, turn }));
    return state.recording ? recordCommand(state.recording, { command, input, turn, caller, work }) : work();
  }

  async #takeTurn<Result>(
    whole: Operation,
    work: (turn: Turn) => Promise<Result>,
    limit: number | undefined,
  ): Promise<Result> {
    const { session } = this.#call;
    await whole.hold(session.untilHandedBack(this.#call, whole.timeout));
    const tab = session.tabs.requireCurrent();
    using _place = await tab.queue.enter(whole.signal, whole.timeLeft);
    whole.access.requireTab(tab);
    tab.showTo(whole.access);
    using operation = whole.part(limit);
    const turn = new Turn(tab, operation);
    return await this.#withinHosts(turn, () => work(turn)).finally(() => {
      whole.inputSent ||= operation.inputSent;
    });
  }

  /** If the tab ends up on a host that is not granted, that refusal takes the place of all that was learned there. */
  async #withinHosts<Result>({ tab, access }: Turn, work: () => Promise<Result>): Promise<Result> {
    const { images } = this.#call.output;
    const [url, noticesBefore, imagesBefore] = [tab.url, this.#notices.length, images.length];
    const [outcome] = await Promise.allSettled([work()]);
    try {
      if (tab.url !== url) access.requireTab(tab);
    } catch (refusal) {
      this.#notices.length = noticesBefore;
      images.length = imagesBefore;
      throw refusal;
    }
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }

  #tellNews(skipsDialog = false): void {
    const news = this.#tellsNews && this.#access ? this.#call.session.tabs.takeNews(this.#access) : [];
    const told = news.filter(({ kind }) => !skipsDialog || kind !== "dialog");
    this.#notices.push(...told.map((happening) => describeHappening(happening, this.#spell)));
  }

  #contextFor({ quiet }: Valid, access: CallAccess, operation: Operation): SessionContext {
    const { session, caller, signal, progress, commands, output } = this.#call;
    const { secrets } = session;
    return {
      caller,
      quiet,
      progress,
      access,
      operation,
      home: session.home,
      settings: session.host.settings,
      tabs: session.tabs,
      sites: session.sites,
      state: session.state,
      files: access.files,
      permissions: access.permissions,
      spell: this.#spell,
      approve: (request) => this.#approve(request),
      requireApproval: (question) => access.requireApproval(question),
      secrets,
      reveal: (value) => output.revealed.add(secrets.mask(value, { onlyPasswords: true })),
      fileMasker: () => output.mask.forFile(),
      notify: (...lines) => this.#notices.push(...lines),
      attach: (image) => output.images.push(image),
      takeTurn: (work, limit) => this.#takeTurn(operation, work, limit),
      prepare: (uses) => unlessAborted(signal, session.prepare(uses, access)),
      step: (name, input) => new Step(this.#call, this).answer(name, input),
      validate: (name, input) => void validate(findCommand(commands, name), input, caller.dialect),
      closeSession: () => session.close(),
    };
  }
}

function explain(thrown: unknown): TillerError {
  const error = asTillerError(thrown);
  if (error.code === "internal") console.error(thrown);
  return error;
}
