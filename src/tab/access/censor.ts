// Takes out of a tab's journal what came from pages and frames that the caller may not use.

import type { Happening } from "../happenings.ts";
import type { Entry } from "../journal.ts";
import type { Tab } from "../tab.ts";
import { isOutside } from "./checked-page.ts";

const KEPT_PAGES = 1000;
const originOf = (url: string | undefined): string => URL.parse(url ?? "")?.origin ?? "";

export class Censor {
  readonly #tab: Tab;
  /** By the journal's page number. */
  readonly #pageUrls = new Map<number, string>([[0, "about:blank"]]);
  readonly #frameOrigins = new Map<number, Set<string>>();
  /** The texts and addresses that were taken out since the last news. */
  readonly #struck = new Set<string>();

  /** After the journal, so that it has counted a new page by the time that this hears of it. */
  constructor(tab: Tab) {
    this.#tab = tab;
    const { journal, page } = tab;
    page.events.on("navigated", ({ url, sameDocument }) => {
      if (!sameDocument) this.#pageUrls.set(journal.page, url);
      for (const known of [this.#pageUrls, this.#frameOrigins]) known.delete(journal.page - KEPT_PAGES);
    });
    page.events.on("request", ({ type, isMainDocument, url }) => {
      if (type !== "document" || isMainDocument) return;
      this.#frameOrigins.set(journal.page, (this.#frameOrigins.get(journal.page) ?? new Set()).add(originOf(url)));
    });
  }

  /** Shown or not. */
  foreignFrames(page = this.#tab.journal.page): string[] {
    const gate = this.#tab.services.gate();
    return [...(this.#frameOrigins.get(page) ?? [])].filter((origin) => isOutside(gate, origin));
  }

  strike(): void {
    const { journal, services } = this.#tab;
    const gate = services.gate();
    if (!gate?.limitsHosts) return;
    const strikeFrom = <Value>(
      ring: { entries: Entry<Value>[] },
      read: (value: Value) => { from?: string; told?: string },
    ): void => {
      ring.entries = ring.entries.filter(({ page, value }) => {
        const { from, told = from } = read(value);
        const pageUrl = this.#pageUrls.get(page) ?? from ?? "";
        const isForeign = isOutside(gate, pageUrl) || this.foreignFrames(page).includes(originOf(from));
        if (isForeign && told) this.#struck.add(told);
        return !isForeign;
      });
    };
    strikeFrom(journal.console, ({ location, text }) => ({ from: location?.url, told: text }));
    strikeFrom(journal.network, ({ url }) => ({ from: url }));
    strikeFrom(journal.streams, ({ request }) => ({ from: request.url }));
    strikeFrom(journal.milestones, () => ({}));
  }

  /** The journal's news without what has been struck. */
  filter(news: Happening[]): Happening[] {
    this.strike();
    const kept = news.filter((one) => !this.#struck.has("text" in one ? one.text : "url" in one ? one.url : ""));
    this.#struck.clear();
    return kept;
  }
}
