// Learns which of a document's timers never lead to anything, such as that of a button's ripple.

/** The hash of a timer's stack, or the name of some other kind of work. */
export type Site = number | string;

const STRIKES = 2;
const REMEMBERED = 1000;

export class CallSites {
  /** How often each has been waited for in vain. One that has ever led to something is never given up. */
  readonly #strikes = new Map<Site, number>();

  isIdle(site: Site): boolean {
    return (this.#strikes.get(site) ?? 0) >= STRIKES;
  }

  noteFruitful(sites: Iterable<Site>): void {
    for (const site of sites) this.#set(site, -Infinity);
  }

  noteFruitless(sites: Iterable<Site>): void {
    for (const site of sites) this.#set(site, (this.#strikes.get(site) ?? 0) + 1);
  }

  #set(site: Site, strikes: number): void {
    if (this.#strikes.size >= REMEMBERED) this.#strikes.clear();
    this.#strikes.set(site, strikes);
  }
}
