// What one caller may do in one browser. The pipeline asks before every step.

import { type Remedy, refusal } from "../base/errors.ts";
import { isLoopback } from "../base/loopback.ts";
import { clip } from "../base/text.ts";
import { type Switch, WITHHELD } from "../contract/extension/api.ts";
import type { Mode } from "../contract/socket/messages.ts";
import type { Question } from "./approvals.ts";
import type { Cage } from "./cage.ts";
import { describeGrant, type Grant, isBelow, type Tier } from "./grants.ts";
import { ANY_HOST, coversDomain, coversUrl, webOrigin } from "./hosts.ts";

export interface Need {
  tier: Tier;
  /** Where the call is going, if not where the tab is. */
  url?: string;
  /** For a call that goes to several places; each is checked like `url`. */
  urls?: string[];
  /** It neither reads nor uses the page in the current tab, so it works wherever that is. */
  anyTab?: boolean;
  /** What a `full` call reaches outside the page. With no grant, files and network rules are free in Tiller's browser. */
  reaches?: "files" | "network rules" | "cookies" | "storage" | "clipboard" | "signed-in requests";
  /** For the person who is asked, such as "read cookie values". One approval covers one purpose on one site. */
  purpose?: string;
  details?: string[];
  /** It is not about one site. */
  everySite?: boolean;
}

/** Launched by Tiller, reached at an address that the person gave, or the one that the person browses with. */
export type BrowserKind = "own" | "endpoint" | "person's";

export interface Situation {
  agent: string;
  grant?: Grant;
  browser: BrowserKind;
  mode: Mode;
  profile?: string;
  cage?: Cage;
}

export interface TabPlace {
  id: string;
  url: string;
  isOnScreen: boolean;
}

const BLANK = "about:blank";

export class Permissions {
  readonly situation: Situation;
  /** Undefined where the defaults of Tiller's own browser hold. */
  readonly #limit: Pick<Grant, "tier" | "hosts"> | undefined;

  constructor(situation: Situation) {
    const { grant, browser } = situation;
    this.situation = situation;
    const isReadOnly = browser === "person's" && (!grant || grant.ownOnly);
    this.#limit = isReadOnly ? { tier: "read", hosts: grant?.hosts ?? [ANY_HOST] } : grant;
  }

  /** This names the hosts that are allowed, and is undefined if no page or frame can be outside them. */
  get scope(): string | undefined {
    return this.situation.browser === "person's" || !this.#hosts.includes(ANY_HOST) ? this.#hosts.join() : undefined;
  }

  get #hosts(): string[] {
    return this.#limit?.hosts ?? [ANY_HOST];
  }

  /** Throws what is refused, and gives the question to put to a person, if there is one. */
  check(command: string, need: Need, tab: TabPlace | undefined): Question | undefined {
    const destinations = destinationsOf(need);
    this.requireTier(need.tier, command, this.#sitesOf(need, tab));
    for (const url of destinations) this.#requireDestination(url, need.tier);
    if (tab && this.usesTab(need)) this.requireTab(tab, need.tier);
    return need.tier !== "full" || this.#limit || this.#isFree(need, tab)
      ? undefined
      : this.#question(command, need, tab);
  }

  /** Whether a `full` call needs no approval where there is no grant. */
  #isFree(need: Need, tab: TabPlace | undefined): boolean {
    const { mode, browser } = this.situation;
    if (mode === "fresh" || need.reaches === "files" || need.reaches === "network rules") return true;
    // An application on this machine is the agent's own work, and `eval` reaches the same data.
    if (browser !== "own" || (need.reaches !== "storage" && need.reaches !== "signed-in requests")) return false;
    const sites = this.#sitesOf(need, tab);
    return sites.length > 0 && sites.every((origin) => isLoopback(new URL(origin)));
  }

  /** Gives the origins that a call is about, and none if it is about every site or no web page. */
  #sitesOf(need: Need, tab: TabPlace | undefined): string[] {
    const destinations = destinationsOf(need);
    const urls = destinations.length === 0 && tab && this.usesTab(need) ? [tab.url] : destinations;
    return need.everySite ? [] : [...new Set(urls.flatMap((url) => webOrigin(url) ?? []))];
  }

  /** In the person's browser, leading a tab elsewhere takes away a page of theirs, so that page counts too. */
  usesTab(need: Need): boolean {
    if (this.situation.browser === "person's" && need.tier === "act") return !need.anyTab;
    return !need.anyTab && destinationsOf(need).length === 0;
  }

  hasTier(tier: Tier): boolean {
    return !this.#limit || !isBelow(this.#limit.tier, tier);
  }

  requireTier(tier: Tier, what: string, sites: string[] = []): void {
    if (this.hasTier(tier)) return;
    throw refusal(`${what} needs the ${tier} tier, and ${this.#standing()}.`, this.widerGrant(tier, sites));
  }

  requireTab(tab: TabPlace, tier: Tier = "read"): void {
    if (this.#isOffScreen(tab)) {
      throw refusal(`${tab.id} is not the tab on screen, and ${this.#standing()}.`, this.widerGrant("act"));
    }
    if (/^https?:/.test(tab.url)) this.situation.cage?.require(tab.url);
    this.requireHost(tab.url, `${tab.id} is on`, tier);
  }

  /** `subject` starts the sentence that the host ends, as "That frame is from" does. */
  requireHost(url: string, subject: string, tier: Tier = "read"): void {
    if (this.allowsHost(url)) return;
    const remedy = webOrigin(url) ? this.widerGrant(tier, [url]) : { goal: "Open a page on a granted host" };
    throw refusal(`${subject} ${placeOf(url)}, and ${this.#standing()}.`, remedy);
  }

  allowsTab(tab: TabPlace): boolean {
    return !this.#isOffScreen(tab) && this.allowsHost(tab.url);
  }

  allowsHost(url: string): boolean {
    if (url === BLANK) return true;
    return (this.situation.browser !== "person's" || webOrigin(url) !== undefined) && coversUrl(this.#hosts, url);
  }

  allowsCookiesOf(domain: string): boolean {
    return coversDomain(this.#hosts, domain);
  }

  /** Names the narrowest grant that allows that tier on those sites. It keeps the hosts that the agent has by name. */
  widerGrant(needed: Tier, sites: string[] = []): Remedy {
    const { agent, grant, browser } = this.situation;
    const tier = grant && isBelow(needed, grant.tier) ? grant.tier : needed;
    const present = grant?.hosts ?? (browser === "person's" ? [] : [ANY_HOST]);
    const kept = sites.length > 0 && tier !== grant?.tier ? present.filter((host) => host !== ANY_HOST) : present;
    const added = sites.filter((url) => !coversUrl(kept, url)).map(placeOf);
    const ownOnly = browser !== "person's" && (!grant || grant.ownOnly);
    const input = { agent, tier, hosts: [[...kept, ...added].join() || "HOST"], ownOnly };
    const goal =
      kept.length < present.length
        ? "A person can allow it, on those hosts only and in place of all others, by approving"
        : "A person can allow it by approving";
    return { goal, command: "grants set", input };
  }

  #isOffScreen({ isOnScreen }: TabPlace): boolean {
    return this.situation.browser === "person's" && this.#limit?.tier === "read" && !isOnScreen;
  }

  #standing(): string {
    const { agent, browser } = this.situation;
    const has = describeGrant({ tier: this.#limit?.tier ?? "act", hosts: this.#hosts });
    return `the agent ${JSON.stringify(agent)} has ${has}${browser === "person's" ? " in the person's own browser" : ""}`;
  }

  #requireDestination(url: string, tier: Tier): void {
    const isPersons = this.situation.browser === "person's";
    if (url !== BLANK && !(isPersons ? /^https?:/ : /^(https?|data|file):/).test(url)) {
      throw refusal(`Tiller does not open ${url.split(":")[0]}: addresses${isPersons ? " in this browser" : ""}.`, {
        goal: `Give an http or https address${isPersons ? "" : ", or a file in the workspace"}`,
      });
    }
    this.situation.cage?.require(url);
    this.requireHost(url, "This goes to", tier);
  }

  #question(command: string, need: Need, tab: TabPlace | undefined): Question {
    const origins = this.#sitesOf(need, tab);
    const sites = origins.join(", ") || "every site";
    const { profile, browser } = this.situation;
    const purpose = need.purpose ?? `run ${command}`;
    const where = profile ? `the profile ${profile}` : `the ${browser} browser`;
    return {
      to: need.reaches === "clipboard" ? purpose : `${purpose} for ${sites} in ${where}`,
      details: [...(need.details ?? []), ...(tab ? [`Tab: ${tab.id} ${clip(tab.url, 200)}`] : [])],
      because: `${command} needs the full tier`,
      remedy: this.widerGrant("full", origins),
    };
  }
}

const SWITCH_OF: Record<NonNullable<Need["reaches"]>, Switch | undefined> = {
  files: undefined,
  "network rules": "network",
  "signed-in requests": "network",
  cookies: "cookies",
  storage: "cookies",
  clipboard: "clipboard",
};

/** What has to be on in the popup of the person's browser. */
export const switchFor = ({ reaches }: Need): Switch | undefined => reaches && SWITCH_OF[reaches];

export function destinationsOf({ url, urls = [] }: Need): string[] {
  return url === undefined ? urls : [url, ...urls];
}

/** The host alone: the rest of an address that is out of bounds is not the caller's to see. */
export function placeOf(url: string): string {
  if (url === WITHHELD) return "a host that is not granted";
  const origin = webOrigin(url);
  return origin ? new URL(origin).host : `a ${url.split(":")[0]}: page`;
}
