// Applies the policy to one command: before it starts, again just before it acts, and to wherever it leads the tab.

import { profileOfDaemon } from "../../base/session-record.ts";
import { Approvals, type Asking, type Question } from "../../policy/approvals.ts";
import { type Cage, PARTIAL_CAGE } from "../../policy/cage.ts";
import { FileAccess } from "../../policy/files.ts";
import { type Grant, grantOf, readGrants } from "../../policy/grants.ts";
import { destinationsOf, type Need, Permissions, placeOf, refusal, type TabPlace } from "../../policy/permissions.ts";
import type { Gate } from "../../tab/access/checked-page.ts";
import type { Tab } from "../../tab/tab.ts";
import type { Session } from "../sessions/session.ts";

interface Subject extends Pick<Asking, "caller" | "approve" | "note"> {
  session: Session;
  command: string;
  need: Need;
  /** That of the command which this one is a step of. */
  outer?: Guard;
  notify(line: string): void;
}

/** A session's host that has a say of its own before each command, as the person's browser does. */
export interface Supervisor {
  supervise(session: Session, need: Need, permissions: Permissions): Promise<void>;
}

const toldOfPartialCage = new WeakSet<Session>();

export class Guard implements Gate {
  readonly permissions: Permissions;
  readonly files: FileAccess;
  readonly #subject: Subject;
  readonly #approvals: Approvals;

  static async create(subject: Subject): Promise<Guard> {
    const { session, caller } = subject;
    const { grants, secrets } = readGrants(session.home);
    await session.secrets.addStored(session.home, secrets);
    return new Guard(subject, permissionsFor(session, caller.agent, grants, await session.host.cage()));
  }

  private constructor(subject: Subject, permissions: Permissions) {
    const { session, caller, outer, note } = subject;
    const approve: Asking["approve"] = async (request) => {
      const approval = await subject.approve(request);
      this.#requireSameGrant();
      return approval;
    };
    const asking = { caller, note, approve, home: session.home, forSession: session.approved };
    this.#subject = subject;
    this.#approvals = new Approvals(asking, outer ? outer.#approvals : undefined);
    this.permissions = permissions;
    this.files = new FileAccess(caller, session.home, {
      permissions,
      approvals: this.#approvals,
      opened: session.openedFiles,
    });
  }

  /** Throws unless the command may start, and asks a person where that takes one. */
  async admit(): Promise<void> {
    const { session, need } = this.#subject;
    session.guard = this;
    await (session.host as Partial<Supervisor>).supervise?.(session, need, this.permissions);
    this.#tellOfPartialCage();
    const question = this.#check(session.tabs.current);
    if (question) await this.#approvals.require(question);
    for (const url of destinationsOf(need)) if (url.startsWith("file:")) await this.files.forOpening(url);
  }

  /** The tab may have moved while a person was asked, or while the command waited for its turn. */
  takeOver(tab: Tab | undefined): void {
    const question = this.#check(tab);
    if (question && !this.#approvals.has(question)) {
      throw refusal("The tab went to another site before the command could start, so nothing was done.", {
        goal: "See where it is now",
        command: "tabs",
      });
    }
    this.#subject.session.guard = this;
    tab?.censor.strike();
  }

  requireApproval(question: Question): Promise<void> {
    return this.#approvals.require(question);
  }

  requireTab(tab: Tab): void {
    this.permissions.requireTab(this.#placeOf(tab), this.#subject.need.tier);
  }

  get limitsHosts(): boolean {
    return this.permissions.limitsHosts;
  }

  allowsHost(url: string): boolean {
    return this.permissions.allowsHost(url);
  }

  requireHost(url: string, subject: string): void {
    this.permissions.requireHost(url, subject);
  }

  withhold(what: string, url: string): void {
    this.#subject.notify(`! ${what} from ${placeOf(url)} is left out: that host is not granted`);
  }

  allowsTab(tab: Tab): boolean {
    return this.permissions.allowsTab(this.#placeOf(tab));
  }

  /** Where a rule cannot be fully enforced, each session is told once. */
  #tellOfPartialCage(): void {
    const { session, notify } = this.#subject;
    const { cage, browser } = this.permissions.situation;
    if (!cage || browser === "own" || toldOfPartialCage.has(session)) return;
    toldOfPartialCage.add(session);
    notify(PARTIAL_CAGE);
  }

  #check(tab: Tab | undefined): Question | undefined {
    const { command, need } = this.#subject;
    return this.permissions.check(command, need, tab && this.#placeOf(tab));
  }

  #placeOf({ id, url, driver }: Tab): TabPlace {
    return { id, url, isOnScreen: this.#subject.session.host.isOnScreen(driver) };
  }

  #requireSameGrant(): void {
    const { session, caller } = this.#subject;
    const now = grantOf(readGrants(session.home).grants, caller.agent);
    if (JSON.stringify(now) === JSON.stringify(this.permissions.situation.grant)) return;
    throw refusal("The agent's grant changed while the person was being asked.", { goal: "Repeat the command" });
  }
}

function permissionsFor({ host, mode }: Session, agent: string, grants: Grant[], cage: Cage | undefined): Permissions {
  const profile = profileOfDaemon(host.name);
  return new Permissions({ agent, grant: grantOf(grants, agent), browser: host.browserKind, mode, profile, cage });
}
