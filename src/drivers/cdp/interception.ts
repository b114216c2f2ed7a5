// A session has one set of Fetch patterns, so everything that intercepts requests goes through here.
import type { Protocol } from "devtools-protocol";
import type { Amendment, Interceptor } from "../driver.ts";
import { amended, changesTo, matching, verdictOn } from "../verdict.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";

const NO_URL = "none:";
const POLICY_HEADER = /policy|^x-frame-options$|^content-type$/;

const headerList = (headers: Record<string, string>): Protocol.Fetch.HeaderEntry[] =>
  Object.entries(headers).map(([name, value]) => ({ name, value }));

export class Interception {
  readonly #interceptors = new Set<Interceptor>();
  readonly #sessions = new Set<CdpSession>();
  readonly #challenged = new Set<string>();
  /** The changes that await each request's response. */
  readonly #amendments = new Map<string, Amendment>();

  /** The interceptors that a page passes on to the pages that it opens. */
  get inherited(): Interceptor[] {
    return [...this.#interceptors].filter(({ inherited }) => inherited);
  }

  async watch(session: CdpSession): Promise<void> {
    this.#sessions.add(session);
    session.on("detached", () => this.#sessions.delete(session));
    session.on("Fetch.requestPaused", async (event) => {
      const isResponse = event.responseStatusCode !== undefined || event.responseErrorReason !== undefined;
      await (isResponse ? this.#amend(session, event) : this.#decide(session, event)).catch(ignoreCdpError);
      if (isResponse && this.#interceptors.size === 0) await this.#apply(session);
    });
    session.on("Fetch.authRequired", (event) => this.#authenticate(session, event).catch(ignoreCdpError));
    if (this.#interceptors.size > 0) await this.#apply(session);
  }

  async add(interceptor: Interceptor): Promise<() => Promise<void>> {
    const applyToAll = async (): Promise<void> => {
      await Promise.all([...this.#sessions].map((session) => this.#apply(session)));
    };
    this.#interceptors.add(interceptor);
    await applyToAll();
    return () => {
      this.#interceptors.delete(interceptor);
      return applyToAll();
    };
  }

  async #apply(session: CdpSession): Promise<void> {
    const interceptors = [...this.#interceptors];
    const patterns = interceptors.map(({ prefix }) => ({ urlPattern: `${prefix.replace(/[*?\\]/g, "\\$&")}*` }));
    const handleAuthRequests = interceptors.some(({ credentials }) => credentials);
    // Disabling would let a response through unchanged whose route has just ended.
    if (patterns.length === 0 && this.#amendments.size > 0) patterns.push({ urlPattern: NO_URL });
    const applied =
      patterns.length > 0
        ? session.send("Fetch.enable", { patterns, handleAuthRequests })
        : session.send("Fetch.disable");
    await applied.catch(ignoreCdpError);
  }

  async #decide(
    session: CdpSession,
    { requestId, request, resourceType }: Protocol.Fetch.RequestPausedEvent,
  ): Promise<unknown> {
    const { url, method, headers } = request;
    const verdict = await verdictOn({ url, method, headers, type: resourceType.toLowerCase() }, this.#interceptors);
    if (verdict?.action === "block") {
      return session.send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
    }
    if (verdict?.action !== "respond") {
      if (verdict?.responseHeaders) this.#amendments.set(requestId, verdict.responseHeaders);
      return session.send("Fetch.continueRequest", {
        requestId,
        headers: verdict && headerList(verdict.headers),
        interceptResponse: verdict?.responseHeaders && true,
      });
    }
    const body = Buffer.from(verdict.body).toString("base64");
    return session.send("Fetch.fulfillRequest", {
      requestId,
      responseCode: verdict.status,
      responseHeaders: headerList(verdict.headers),
      body,
    });
  }

  async #amend(session: CdpSession, event: Protocol.Fetch.RequestPausedEvent): Promise<unknown> {
    const { requestId, responseStatusCode: responseCode, responseStatusText, responseHeaders: real = [] } = event;
    const changes = changesTo(real, this.#amendments.get(requestId) ?? {});
    this.#amendments.delete(requestId);
    if (Object.keys(changes).length === 0 || responseCode === undefined)
      return session.send("Fetch.continueRequest", { requestId });
    const responseHeaders = amended(real, changes, headerList);
    const response = { requestId, responseCode, responsePhrase: responseStatusText || undefined, responseHeaders };
    const isPage = real.some(({ name, value }) => /^content-type$/i.test(name) && value.includes("html"));
    const isRedirect = responseCode >= 300 && responseCode < 400;
    const changesPolicy = Object.keys(changes).some((name) => POLICY_HEADER.test(name));
    // A page's policies are parsed before we are asked, and again only for a response that comes with its body.
    const held =
      event.resourceType === "Document" && isPage && changesPolicy && !isRedirect
        ? await session.send("Fetch.getResponseBody", { requestId }).catch(ignoreCdpError)
        : undefined;
    if (!held) return session.send("Fetch.continueResponse", response);
    const body = held.base64Encoded ? held.body : Buffer.from(held.body).toString("base64");
    return session.send("Fetch.fulfillRequest", { ...response, body });
  }

  async #authenticate(
    session: CdpSession,
    { requestId, request, authChallenge }: Protocol.Fetch.AuthRequiredEvent,
  ): Promise<void> {
    // Wrong credentials would otherwise be offered for ever.
    const isRepeat = this.#challenged.delete(requestId);
    const offered =
      isRepeat || authChallenge.source === "Proxy"
        ? []
        : matching(this.#interceptors, request.url).map(({ credentials }) => credentials);
    const credentials = offered.findLast(Boolean);
    if (credentials) this.#challenged.add(requestId);
    await session.send("Fetch.continueWithAuth", {
      requestId,
      authChallengeResponse: credentials
        ? { response: "ProvideCredentials", ...credentials }
        : { response: "CancelAuth" },
    });
  }
}
