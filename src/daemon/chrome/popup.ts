// The daemon's side of the popup: what it shows, and the changes that the person makes there.
import { type Remedy, usageError } from "../../base/errors.ts";
import type { GrantRow, HostApi } from "../../contract/extension/api.ts";
import type { ExtensionBrowser } from "../../drivers/extension/browser.ts";
import type { Extension } from "../../drivers/extension/native.ts";
import { audit } from "../../policy/audit.ts";
import {
  changeGrants,
  describeGrant,
  type Grant,
  grantOf,
  isBelow,
  readGrants,
  type Tier,
} from "../../policy/grants.ts";
import { parseHost } from "../../policy/hosts.ts";
import { Requests } from "./requests.ts";

const OFFER_MS = 10 * 60_000;

export class Popup {
  readonly requests = new Requests();
  readonly #home: string;
  readonly #extension: Extension;
  readonly #browser: ExtensionBrowser;
  readonly #agents = new Set<string>();
  /** By question. An offer lapses when the grant that it would widen changes. */
  readonly #offers = new Map<string, { agent: string; basis: string; lapse: AbortController }>();
  #grants: Grant[] | undefined;

  constructor(home: string, extension: Extension, browser: ExtensionBrowser) {
    this.#home = home;
    this.#extension = extension;
    this.#browser = browser;
    this.requests.events.on("changed", () => this.#show());
    browser.news.on("uses", () => this.#show());
    extension.serve<HostApi>({
      refresh: () => this.catchUp(),
      setGrant: (grant) => this.#replace(grant.agent, checked(grant)),
      removeGrant: (agent) => this.#replace(agent, undefined),
      answer: (question, approval) => this.requests.answer(question, approval),
    });
  }

  /** Before each call, because the extension holds tabs to the grants as well. */
  catchUp(agent?: string): void {
    const { grants } = readGrants(this.#home);
    if (grants === this.#grants && (agent === undefined || this.#agents.has(agent))) return;
    if (agent !== undefined) this.#agents.add(agent);
    this.#grants = grants;
    for (const offer of this.#offers.values()) if (offer.basis !== this.#grantText(offer.agent)) offer.lapse.abort();
    const hostsFor = (tier: Tier): string[] =>
      grants.flatMap((grant) => (grant.ownOnly || isBelow(grant.tier, tier) ? [] : grant.hosts));
    this.#extension.tell("granted", { act: hostsFor("act"), full: hostsFor("full") });
    this.#show();
  }

  /** A refusal names the least grant that would have allowed the call. The person can give it with one click. */
  async offer({ command, input }: Remedy): Promise<void> {
    const { agent, tier, hosts } = (input ?? {}) as Partial<GrantRow>;
    if (command !== "grants set" || !agent || !tier || !hosts || hosts.includes("HOST")) return;
    const grant = { agent, tier, hosts: hosts.flatMap((list) => list.split(",")) };
    const question = `Let the agent ${JSON.stringify(agent)} have ${describeGrant(grant)}?`;
    if (this.#offers.has(question)) return;
    const offer = { agent, basis: this.#grantText(agent), lapse: new AbortController() };
    this.#offers.set(question, offer);
    const details = ["It would work there with your logins, until you change the grant."];
    const approval = await this.requests.ask({ question, details, choices: ["once"] }, OFFER_MS, offer.lapse.signal);
    this.#offers.delete(question);
    if (approval !== "no" && this.#grantText(agent) === offer.basis) await this.#replace(agent, grant);
  }

  #grantText(agent: string): string {
    return JSON.stringify(grantOf(readGrants(this.#home).grants, agent) ?? null);
  }

  async #replace(agent: string, grant: Grant | undefined): Promise<void> {
    await changeGrants(this.#home, (latest) => {
      const at = latest.grants.findIndex((one) => one.agent === agent);
      latest.grants.splice(at === -1 ? latest.grants.length : at, 1, ...(grant ? [grant] : []));
      if (!grant) latest.approvals = latest.approvals.filter((one) => one.agent !== agent);
    });
    const command = grant ? "grants set" : "grants remove";
    const entry = { agent, session: "popup", command, input: grant ?? { agent }, outcome: "ok" };
    audit(this.#home, { ...entry, decisions: ["changed by the person in the popup"] }, (text) => text);
    this.catchUp();
  }

  #show(): void {
    const [grants, agents] = [this.#grants ?? [], [...this.#agents]];
    this.#extension.tell("overview", { grants, agents, uses: this.#browser.uses, questions: this.requests.all });
  }
}

function checked({ agent, tier, hosts }: GrantRow): Grant {
  if (agent === "" || hosts.length === 0) throw usageError("A grant needs an agent's name and a host.");
  return { agent, tier, hosts: [...new Set(hosts.map(parseHost))] };
}
