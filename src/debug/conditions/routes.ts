// A tab's rules for its requests.
import { setTimeout as sleep } from "node:timers/promises";
import { isLoopback } from "../../base/loopback.ts";
import type { HeaderMap } from "../../drivers/capture.ts";
import type { Interceptor, Verdict } from "../../drivers/driver.ts";
import type { Access } from "../../tab/access/access.ts";
import type { Tab } from "../../tab/tab.ts";
import { matchesUrl } from "./pattern.ts";

type Request = Parameters<NonNullable<Interceptor["decide"]>>[0];

export interface Rule {
  pattern: string;
  method?: string;
  block?: boolean;
  mock?: { status: number; body: string | Buffer };
  redirect?: string;
  delay?: number;
  /** These go on a mock or a redirect, and otherwise on the request. An empty value takes a header away. */
  headers: HeaderMap;
  /** These change the response, whether the route or the server gives it. */
  responseHeaders: HeaderMap;
  times?: number;
  expiresAt: number;
}

export interface Route extends Rule {
  id: number;
  hits: number;
  /** A route holds only where its creator may go. */
  access: Access;
}

export class Routes {
  readonly #tab: Tab;
  readonly #timers = new Map<Route, NodeJS.Timeout>();
  #lastId = 0;
  #intercepting: Promise<() => Promise<void>> | undefined;
  /** Stopping the interception would let go of the requests that are being delayed. */
  #deciding = 0;

  constructor(tab: Tab) {
    this.#tab = tab;
    tab.driver.events.on("closed", () => void this.remove(this.all));
  }

  get all(): Route[] {
    return [...this.#timers.keys()];
  }

  async add(rule: Rule, access: Access): Promise<Route> {
    const route = { ...rule, access, id: ++this.#lastId, hits: 0 };
    this.#timers.set(route, setTimeout(() => void this.remove([route]), rule.expiresAt - performance.now()).unref());
    const page = this.#tab.driver;
    this.#intercepting ??= page.intercept({ prefix: "http", decide: (request) => this.#decide(request) });
    // What the page has cached is never requested, and no rule would see it.
    await Promise.all([this.#intercepting, page.inspector?.bypassCache(true)]);
    return route;
  }

  async remove(routes: Route[]): Promise<void> {
    for (const route of routes) {
      clearTimeout(this.#timers.get(route));
      this.#timers.delete(route);
    }
    const intercepting = this.#intercepting;
    if (this.#timers.size > 0 || this.#deciding > 0 || !intercepting) return;
    this.#intercepting = undefined;
    await Promise.all([this.#tab.driver.inspector?.bypassCache(false), intercepting.then((stop) => stop())]);
  }

  async #decide(request: Request): Promise<Verdict | undefined> {
    const asked = lowerCased(request.headers);
    const preflightFor = request.method === "OPTIONS" ? asked["access-control-request-method"] : undefined;
    const route = this.all.findLast(
      (one) =>
        matchesUrl(one.pattern, request.url) &&
        request.url !== one.redirect &&
        (!one.method || one.method === (preflightFor ?? request.method)) &&
        this.#mayApply(one, request, asked),
    );
    if (!route) return undefined;
    if (preflightFor)
      return route.mock || route.redirect ? permitPreflight(asked, preflightFor) : passOn(route, asked, false);
    this.#deciding++;
    if (++route.hits === route.times) await this.remove([route]);
    const address = new URL(request.url);
    // Its server's own page could reach them.
    if (request.type === "document" && isLoopback(address))
      await this.#tab.driver.inspector?.allowLoopback(address.origin);
    if (route.delay) await sleep(route.delay, undefined, { ref: false });
    // After the verdict has been sent.
    setImmediate(() => {
      this.#deciding--;
      void this.remove([]);
    });
    return verdictOf(route, asked);
  }

  /**
   * A rule that supplied another host's page or script would run its creator's code as that host, one that changed its
   * response's headers could let the creator's page read that response, and its own requests could be sent elsewhere.
   */
  #mayApply(route: Route, { url, type }: Request, { origin, referer }: HeaderMap): boolean {
    const { access, block, mock, redirect, responseHeaders } = route;
    const isCode = type === "document" || type === "script";
    const amends = !mock && !redirect && Object.keys(responseHeaders).length > 0;
    if (!block && (isCode || amends) && access.excludes(url)) {
      access.withhold(isCode ? "a rule for a page or a script" : "a rule for a response", url);
      return false;
    }
    const askers = type === "document" ? [referer ?? url] : [this.#tab.url, origin, referer];
    return !askers.some((asker) => asker?.startsWith("http") && access.excludes(asker));
  }
}

const lowerCased = (headers: HeaderMap): HeaderMap =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/** A mock of another origin's API is of no use if the page may not read it. */
function corsFor({ origin }: HeaderMap): HeaderMap {
  return origin ? { "access-control-allow-origin": origin, "access-control-allow-credentials": "true" } : {};
}

function permitPreflight(asked: HeaderMap, method: string): Verdict {
  const headers = {
    ...corsFor(asked),
    "access-control-allow-methods": method,
    "access-control-allow-headers": asked["access-control-request-headers"] ?? "",
    "access-control-max-age": "0",
  };
  return { action: "respond", status: 204, headers, body: "" };
}

const withoutEmpty = (headers: HeaderMap): HeaderMap =>
  Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== ""));

function passOn({ responseHeaders }: Route, headers: HeaderMap, isChanged: boolean): Verdict | undefined {
  if (Object.keys(responseHeaders).length > 0) return { action: "continue", headers, responseHeaders };
  return isChanged ? { action: "continue", headers } : undefined;
}

function verdictOf(route: Route, asked: HeaderMap): Verdict | undefined {
  const { block, mock, redirect, headers, responseHeaders } = route;
  const over = (base: HeaderMap): HeaderMap => withoutEmpty({ ...base, ...headers, ...responseHeaders });
  const own = { ...corsFor(asked), "cache-control": "no-store" };
  if (block) return { action: "block" };
  if (mock) return { action: "respond", ...mock, headers: over(own) };
  if (redirect) return { action: "respond", status: 307, body: "", headers: over({ ...own, location: redirect }) };
  return passOn(route, withoutEmpty({ ...asked, ...headers }), Object.keys(headers).length > 0);
}
