// Applies the policy to one command: before it starts, again just before it acts, and to wherever it leads the tab.
import { refusal } from "../../base/errors.ts";
import { profileOfDaemon } from "../../base/session-record.ts";
import { Approvals, type Asking, type Question } from "../../policy/approvals.ts";
import { PARTIAL_CAGE } from "../../policy/cage.ts";
import { FileAccess } from "../../policy/files.ts";
import { type Grant, grantOf, readGrants } from "../../policy/grants.ts";
import { destinationsOf, type Need, Permissions, placeOf, type TabPlace } from "../../policy/permissions.ts";
import { Access, type PlacedTab } from "../../tab/access/access.ts";
import type { Session } from "../sessions/session.ts";

interface Subject extends Pick<Asking, "caller" | "approve" | "note"> {
  session: Session;
  command: string;
  need: Need;
  /** A step gets the approvals of the command around it. */
  outer?: CallAccess;
  notify(line: string): void;
}

/** A session's host that has a say of its own before each command, as the person's browser does. */
export interface Supervisor {
  supervise(session: Session, need: Need, permissions: Permissions): Promise<void>;
}

export class CallAccess extends Access implements Disposable {
  readonly files: FileAccess;
  readonly #subject: Subject;
  readonly #approvals: Approvals;
  #permissions: Permissions;
  #isAnswered = false;

  static async create(subject: Subject): Promise<CallAccess> {
    const { host, home, mode, secrets } = subject.session;
    const { agent } = subject.caller;
    const stored = readGrants(home);
    await secrets.addStored(home, stored.secrets);
    const where = { browser: host.browserKind, mode, profile: profileOfDaemon(host.name), cage: host.cage() };
    return new CallAccess(subject, new Permissions({ agent, grant: grantOf(stored.grants, agent), ...where }));
  }

  private constructor(subject: Subject, permissions: Permissions) {
    super();
    const { session, caller, outer, note } = subject;
    const approve: Asking["approve"] = async (request) => {
      const approval = await subject.approve(request);
      this.#requireSameGrant();
      return approval;
    };
    const asking = { caller, note, approve, home: session.home, forSession: session.approved };
    this.#subject = subject;
    this.#approvals = new Approvals(asking, outer ? outer.#approvals : undefined);
    this.#permissions = permissions;
    this.files = new FileAccess(caller, session.host, {
      permissions,
      approvals: this.#approvals,
      opened: session.openedFiles,
    });
  }

  /** What the command left behind, such as a route, follows its agent's grant as that changes. */
  get permissions(): Permissions {
    if (!this.#isAnswered) return this.#permissions;
    try {
      this.#permissions = new Permissions({ ...this.#permissions.situation, grant: this.#grantNow() });
    } catch {
      // The agent's next command says what is wrong with the file, and the last grant holds until then.
    }
    return this.#permissions;
  }

  get scope(): string | undefined {
    return this.permissions.scope;
  }

  [Symbol.dispose](): void {
    this.#isAnswered = true;
  }

  /** Throws unless the command may start, and asks a person where that takes one. */
  async admit(): Promise<void> {
    const { session, need } = this.#subject;
    await (session.host as Partial<Supervisor>).supervise?.(session, need, this.permissions);
    const { cage, browser } = this.permissions.situation;
    if (cage && browser !== "own") session.tellOnce(PARTIAL_CAGE);
    const question = this.#check(session.tabs.current);
    if (question) await this.#approvals.require(question);
    for (const url of destinationsOf(need)) if (url.startsWith("file:")) await this.files.forOpening(url);
  }

  /** The tab may have moved while a person was asked, or while the command waited for its turn. */
  recheck(tab: PlacedTab | undefined): void {
    const question = this.#check(tab);
    if (question && !this.#approvals.has(question)) {
      throw refusal("The tab went to another site before the command could start, so nothing was done.", {
        goal: "See where it is now",
        command: "tabs",
      });
    }
  }

  requireApproval(question: Question): Promise<void> {
    return this.#approvals.require(question);
  }

  requireTab(tab: PlacedTab): void {
    this.permissions.requireTab(this.#placeOf(tab), this.#subject.need.tier);
  }

  allowsFile(url: string): boolean {
    return this.files.allowsUrl(url);
  }

  allowsHost(url: string): boolean {
    return this.permissions.allowsHost(url);
  }

  requireHost(url: string, subject: string): void {
    this.permissions.requireHost(url, subject);
  }

  withhold(what: string, url: string): void {
    const { session, caller, notify } = this.#subject;
    const line = `! ${what} from ${placeOf(url)} is left out: that host is not granted`;
    if (this.#isAnswered) session.tell(line, caller.agent);
    else notify(line);
  }

  allowsTab(tab: PlacedTab): boolean {
    return this.permissions.allowsTab(this.#placeOf(tab));
  }

  #check(tab: PlacedTab | undefined): Question | undefined {
    const { command, need } = this.#subject;
    return this.permissions.check(command, need, tab && this.#placeOf(tab));
  }

  #placeOf({ id, url, driver }: PlacedTab): TabPlace {
    return { id, url, isOnScreen: this.#subject.session.host.isOnScreen(driver) };
  }

  #grantNow(): Grant | undefined {
    return grantOf(readGrants(this.#subject.session.home).grants, this.#subject.caller.agent);
  }

  #requireSameGrant(): void {
    if (JSON.stringify(this.#grantNow()) === JSON.stringify(this.permissions.situation.grant)) return;
    throw refusal("The agent's grant changed while the person was being asked.", { goal: "Repeat the command" });
  }
}
