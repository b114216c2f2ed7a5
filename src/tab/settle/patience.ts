// Decides how much longer to wait for an action, once the page itself is still.
import type { ViewLine } from "../see/view.ts";
import type { Turn } from "../turn.ts";
import type { Site } from "./call-sites.ts";
import { type Lead, leadsOf, type Situation } from "./leads.ts";
import type { Acted } from "./progress.ts";

/** No wait begins later than this into a chain. */
const CHAIN_CAP_MS = 3000;
/** The same for a new page that has its content, since many keep setting timers for as long as they live. */
const LOAD_CAP_MS = 1000;

/** One action's waiting, in one document. */
export class Patience {
  readonly #turn: Turn;
  readonly #acted: Acted;
  readonly #began = performance.now();
  /** A timer that was once worth waiting for stays so, whatever shows meanwhile. */
  readonly #chosen = new Set<string>();
  /** The sites that have been waited for since anything last came of waiting. */
  readonly #waitedFor = new Set<Site>();
  #last: { lines: ViewLine[]; starts: number; hasEffect: boolean } | undefined;
  #changedAt: number | undefined;
  #fruitAt = this.#began;

  constructor(turn: Turn, acted: Acted) {
    this.#turn = turn;
    this.#acted = acted;
  }

  /** Either when to look again, or what to name as still going. */
  next(situation: Situation): { until: number } | { unfinished: string[] } {
    const { tab, operation } = this.#turn;
    this.#noteFruit(situation);
    const now = performance.now();
    const history = { began: this.#began, changedAt: this.#changedAt, silence: now - this.#fruitAt };
    const leads = leadsOf(this.#turn, this.#acted, { ...situation, ...history }).filter(({ until }) => until > now);
    for (const { id, isAwaited } of leads) if (id && isAwaited) this.#chosen.add(id);

    const hasLoaded = situation.isNewPage && situation.stage === "shown";
    const isInTime = ({ cap = hasLoaded ? LOAD_CAP_MS : CHAIN_CAP_MS }: Lead): boolean =>
      now < operation.deadline && now - this.#began < cap;
    const awaited = leads.filter((lead) => (lead.isAwaited || this.#chosen.has(lead.id ?? "")) && isInTime(lead));
    for (const { site } of awaited) if (site !== undefined) this.#waitedFor.add(site);
    if (awaited.length > 0) return { until: Math.min(...awaited.map(({ until }) => until), operation.deadline) };

    tab.activity.sites.noteFruitless(this.#waitedFor);
    const [first] = leads.filter(({ name }) => name && !hasLoaded).sort((a, b) => a.until - b.until);
    if (first) tab.activity.namedDueAt = first.until;
    return { unfinished: first?.name ? [first.name] : [] };
  }

  /** Waiting has borne fruit if the page has changed or made a request since the last look. */
  #noteFruit({ hasEffect }: Situation): void {
    const { view, activity } = this.#turn.tab;
    const last = this.#last;
    this.#last = { lines: view.lines, starts: activity.starts, hasEffect };
    if (!last) return;
    const hasChanged = last.lines !== view.lines || last.hasEffect !== hasEffect;
    if (!hasChanged && last.starts === activity.starts) return;
    this.#fruitAt = performance.now();
    if (hasChanged) this.#changedAt = this.#fruitAt;
    activity.sites.noteFruitful(this.#waitedFor);
    this.#waitedFor.clear();
  }
}
