// What a session holds for each site beyond its tabs: where it has been, and HTTP credentials, in memory only.
import { tillerError } from "../base/errors.ts";
import { unlessAborted } from "../base/time.ts";
import { type DocumentDriver, type Interceptor, type PageDriver, supported } from "../drivers/driver.ts";
import type { PersonalBrowser } from "../drivers/personal-browser.ts";
import type { SiteData } from "../drivers/site-data.ts";
import { webOrigin } from "./hosts.ts";

export type Credentials = NonNullable<Interceptor["credentials"]>;

/** Goes to an empty page of that origin without asking its server. */
export type Visit = (origin: string) => Promise<DocumentDriver>;

export class Sites {
  /** A browser cannot list the origins that have stored something, so these are the ones to look at. */
  readonly visited = new Set<string>();
  readonly #newPage: () => Promise<PageDriver>;
  readonly #credentials = new Map<string, Credentials>();
  /** For each page, the function that takes an origin's credentials off it. */
  readonly #pages = new Map<PageDriver, Map<string, () => Promise<void>>>();
  #personal: PersonalBrowser | undefined;

  constructor(newPage: () => Promise<PageDriver>) {
    this.#newPage = newPage;
  }

  get personal(): PersonalBrowser | undefined {
    return this.#personal;
  }

  setPersonalBrowser(personal: PersonalBrowser): void {
    // The tab on screen is taken before the session's first command is admitted.
    if (!this.#personal) for (const page of this.#pages.keys()) void personal.hold(page);
    this.#personal = personal;
  }

  async watch(page: PageDriver): Promise<void> {
    this.#pages.set(page, new Map());
    page.events.on("closed", () => this.#pages.delete(page));
    page.events.on("navigated", ({ url, sameDocument, unreachable }) => {
      const origin = sameDocument || unreachable ? undefined : webOrigin(url);
      if (origin) this.visited.add(origin);
    });
    await Promise.all([
      this.#personal?.hold(page),
      ...[...this.#credentials.keys()].map((origin) => this.#apply(page, origin)),
    ]);
  }

  credentialsFor(origin: string): Credentials | undefined {
    return this.#credentials.get(origin);
  }

  /** For every tab, now and later. Undefined takes them away. */
  async setCredentials(origin: string, credentials: Credentials | undefined): Promise<void> {
    if (credentials) this.#credentials.set(origin, credentials);
    else this.#credentials.delete(origin);
    await Promise.all([...this.#pages.keys()].map((page) => this.#apply(page, origin)));
  }

  forget(): void {
    this.visited.clear();
    this.#credentials.clear();
  }

  /** Works in a page that is no tab and runs no site's scripts. It is closed afterwards, or when the signal comes. */
  async offstage<Result>(
    signal: AbortSignal,
    work: (visit: Visit, siteData: SiteData) => Promise<Result>,
  ): Promise<Result> {
    const page = await this.#newPage();
    const visit: Visit = async (origin) => {
      const committed = page.events.next("navigated");
      const { error } = await page.navigate(`${origin}/`);
      if (error) throw tillerError("navigation", `Cannot reach the data of ${origin}: ${error}.`);
      await committed;
      return page.mainDocument();
    };
    try {
      const siteData = supported(page.siteData, "cookies, storage and the clipboard");
      const empty = { action: "respond", status: 200, headers: { "content-type": "text/html" }, body: " " } as const;
      await Promise.all([
        this.#personal?.hold(page),
        page.intercept({ prefix: "http", decide: () => empty }),
        siteData.bypassServiceWorkers(),
      ]);
      return await unlessAborted(signal, work(visit, siteData));
    } finally {
      await page.close();
    }
  }

  async #apply(page: PageDriver, origin: string): Promise<void> {
    const removers = this.#pages.get(page);
    const removeEarlier = removers?.get(origin);
    const credentials = this.#credentials.get(origin);
    if (credentials) removers?.set(origin, await page.intercept({ prefix: `${origin}/`, credentials }));
    else removers?.delete(origin);
    await removeEarlier?.();
  }
}
