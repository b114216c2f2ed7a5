// The addresses that the browser, and Tiller itself, may ask for.
import { refusal, tillerError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import type { Interceptor } from "../drivers/driver.ts";
import type { Settings } from "../settings/settings.ts";

export type CageRules = Pick<Settings, "allowedUrlPattern" | "blockedUrlPattern">;

interface Rule {
  whole: URLPattern;
  origin: URLPattern;
  /** It matches every address of each origin that it matches. */
  takesAllPaths: boolean;
}

const CAGED_SCHEME = /^(https?|wss?|file):/i;

/** For a page of Tiller's own that is answered inside the browser. The name is reserved, and never resolves. */
export const OWN_ORIGIN = "https://tiller.invalid";

export const PARTIAL_CAGE =
  "! Tiller did not launch this browser, so the URL cage holds for commands and for the requests of attached pages, " +
  "but not for WebSockets, WebRTC or speculative prefetch";

export class Cage {
  readonly #allowed: Rule[] | undefined;
  readonly #blocked: Rule[];

  /** Gives undefined if there are no rules. */
  static of({ allowedUrlPattern, blockedUrlPattern = [] }: CageRules): Cage | undefined {
    if (!allowedUrlPattern && blockedUrlPattern.length === 0) return undefined;
    const compile = (text: string): Rule => {
      try {
        const whole = new URLPattern(text);
        const { protocol, hostname, port, pathname, search } = whole;
        const takesAllPaths = /^\/?\*$/.test(pathname) && search === "*";
        return { whole, origin: new URLPattern({ protocol, hostname, port }), takesAllPaths };
      } catch {
        const message = `config.json: ${JSON.stringify(text)} is not a URL pattern.`;
        const remedy = { goal: "Write it like https://*.example.com/* or http://localhost:*/*" };
        throw tillerError("bad-config", message, remedy);
      }
    };
    return new Cage(allowedUrlPattern?.map(compile), blockedUrlPattern.map(compile));
  }

  private constructor(allowed: Rule[] | undefined, blocked: Rule[]) {
    this.#allowed = allowed;
    this.#blocked = blocked;
  }

  /** For a browser, or for each page of one that Tiller did not launch. */
  get interceptor(): Interceptor {
    const passes = (url: string): boolean => url === `${OWN_ORIGIN}/` || this.allows(url);
    return { prefix: "", inherited: true, decide: ({ url }) => (passes(url) ? undefined : { action: "block" }) };
  }

  allows(url: string): boolean {
    return this.#breach(url) === undefined;
  }

  require(url: string): void {
    const breach = this.#breach(url);
    if (!breach) return;
    throw refusal(`${clip(url, 200)} is outside the URL cage: it ${breach}.`, {
      goal: "A person can change that in config.json, and then restart Tiller",
      command: "daemon stop",
    });
  }

  /** For an encrypted connection, which shows no path: whether anything at that origin is allowed. */
  allowsSomeOf(origin: string): boolean {
    const matches = (rule: Rule): boolean => spellingsOf(origin).some((url) => rule.origin.test(url));
    return !this.#blocked.some((rule) => rule.takesAllPaths && matches(rule)) && (this.#allowed?.some(matches) ?? true);
  }

  #breach(url: string): string | undefined {
    if (!CAGED_SCHEME.test(url)) return undefined;
    const spellings = spellingsOf(url);
    const matches = ({ whole }: Rule): boolean => spellings.some((one) => whole.test(one));
    if (spellings.length === 0) return "is not a valid address";
    if (this.#blocked.some(matches)) return "matches blockedUrlPattern";
    return !this.#allowed || this.#allowed.some(matches) ? undefined : "matches nothing in allowedUrlPattern";
  }
}

/** The address as a server will understand it. A site's WebSockets go by the rules for its pages too. */
function spellingsOf(address: string): string[] {
  const url = URL.parse(address);
  if (!url) return [];
  url.hostname = url.hostname.replace(/\.$/, "");
  url.pathname = url.pathname
    .replace(/%[2-7][\da-f]/gi, (code) => (/[\w.~-]/.test(unescape(code)) ? unescape(code) : code))
    .replace(/\/{2,}/g, "/");
  return [...new Set([url.href, url.href.replace(/^ws/, "http")])];
}
