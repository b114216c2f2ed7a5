// A popup starts loading before it is announced, so while any page intercepts, the requests of all are held up.

import type * as Bidi from "webdriver-bidi-protocol";
import type { Amendment, Interceptor } from "../driver.ts";
import { amended, changesTo, matching, verdictOn } from "../verdict.ts";
import { type BidiConnection, ignoreBidiError } from "./connection.ts";
import { headerMap, typeOf } from "./network.ts";

const BEFORE_REQUEST = "beforeRequestSent" as Bidi.Network.InterceptPhase;
const RESPONSE_STARTED = "responseStarted" as Bidi.Network.InterceptPhase;
const AUTH_REQUIRED = "authRequired" as Bidi.Network.InterceptPhase;

const headerList = (headers: Record<string, string>): Bidi.Network.Header[] =>
  Object.entries(headers).map(([name, value]) => ({ name, value: { type: "string", value } }));

/** Firefox joins repeated Set-Cookie headers with line breaks, and refuses them in that form. */
const oneForEachLine = (header: Bidi.Network.Header): Bidi.Network.Header[] =>
  header.value.type === "string"
    ? header.value.value.split("\n").flatMap((line) => headerList({ [header.name]: line }))
    : [header];

export class Interception {
  readonly #connection: BidiConnection;
  readonly #ofFrame: (frame: string | null) => Iterable<Interceptor>;
  readonly #forAll = new Set<Interceptor>();
  readonly #challenged = new Set<string>();
  /** The changes that await each request's response. Responses are held up only while there are any. */
  readonly #amendments = new Map<string, { url: string; changes: Amendment }>();
  #responseIntercept: Promise<Bidi.Network.AddInterceptResult> | undefined;
  #users = 0;
  #intercept: Promise<Bidi.Network.AddInterceptResult> | undefined;

  constructor(connection: BidiConnection, ofFrame: (frame: string | null) => Iterable<Interceptor>) {
    this.#connection = connection;
    this.#ofFrame = ofFrame;
    connection.on(
      "network.beforeRequestSent",
      (event) => event.isBlocked && this.#decide(event).catch(ignoreBidiError),
    );
    connection.on("network.responseStarted", (event) => event.isBlocked && this.#amend(event).catch(ignoreBidiError));
    connection.on("network.fetchError", ({ request }) => this.#amendments.delete(request.request) && this.#release());
    connection.on(
      "network.authRequired",
      (event) => event.isBlocked && this.#authenticate(event).catch(ignoreBidiError),
    );
  }

  /** A challenge that we do not answer opens a prompt that no command can close. */
  async start(): Promise<void> {
    await this.#connection.send("network.addIntercept", { phases: [AUTH_REQUIRED] });
  }

  addForAll(interceptor: Interceptor): Promise<void> {
    return this.add(this.#forAll, interceptor);
  }

  async add(owner: Set<Interceptor>, interceptor: Interceptor): Promise<void> {
    if (!owner.has(interceptor)) this.#users++;
    owner.add(interceptor);
    this.#intercept ??= this.#connection.send("network.addIntercept", { phases: [BEFORE_REQUEST] });
    await this.#intercept;
  }

  async remove(owner: Set<Interceptor>, interceptor: Interceptor): Promise<void> {
    if (!owner.delete(interceptor) || --this.#users > 0) return;
    const added = this.#intercept;
    this.#intercept = undefined;
    await this.#removeIntercept(added);
  }

  async #removeIntercept(added: Promise<Bidi.Network.AddInterceptResult> | undefined): Promise<void> {
    await added
      ?.then((intercept) => this.#connection.send("network.removeIntercept", intercept))
      .catch(ignoreBidiError);
  }

  #interceptorsOf({ context }: Bidi.Network.BaseParameters): Interceptor[] {
    return [...this.#forAll, ...this.#ofFrame(context)];
  }

  async #decide(event: Bidi.Network.BeforeRequestSentParameters): Promise<unknown> {
    const { request, url, method } = event.request;
    const headers = headerMap(event.request.headers);
    const verdict = await verdictOn({ url, method, headers, type: typeOf(event) }, this.#interceptorsOf(event));
    if (verdict?.action === "block") return this.#connection.send("network.failRequest", { request });
    if (verdict?.action !== "respond") {
      if (verdict?.responseHeaders) {
        this.#amendments.set(request, { url, changes: verdict.responseHeaders });
        this.#responseIntercept ??= this.#connection.send("network.addIntercept", { phases: [RESPONSE_STARTED] });
        await this.#responseIntercept;
      }
      return this.#connection.send("network.continueRequest", {
        request,
        headers: verdict && headerList(verdict.headers),
      });
    }
    return this.#connection.send("network.provideResponse", {
      request,
      statusCode: verdict.status,
      headers: headerList(verdict.headers),
      body: { type: "base64", value: Buffer.from(verdict.body).toString("base64") },
    });
  }

  async #amend(event: Bidi.Network.ResponseStartedParameters): Promise<void> {
    const { request, url, method } = event.request;
    // Firefox sends a preflight only after its request was decided, and the rule may have been used up by that.
    const prepared = method === "OPTIONS" ? [...this.#amendments.values()].find((one) => one.url === url) : undefined;
    const real = event.response.headers.flatMap(oneForEachLine);
    const texts = real.map(({ name, value }) => ({ name, value: value.value }));
    const changes = changesTo(texts, (this.#amendments.get(request) ?? prepared)?.changes ?? {});
    this.#amendments.delete(request);
    const headers = Object.keys(changes).length > 0 ? amended(real, changes, headerList) : undefined;
    await this.#connection.send("network.continueResponse", { request, headers }).finally(() => this.#release());
  }

  async #release(): Promise<void> {
    if (this.#amendments.size > 0) return;
    const added = this.#responseIntercept;
    this.#responseIntercept = undefined;
    await this.#removeIntercept(added);
  }

  async #authenticate(event: Bidi.Network.AuthRequiredParameters): Promise<void> {
    const { request, url } = event.request;
    // Wrong credentials would otherwise be offered for ever, and a site's must not go to a proxy.
    const isAnswered = !this.#challenged.delete(request) && event.response.status !== 407;
    const offered = isAnswered ? matching(this.#interceptorsOf(event), url) : [];
    const credentials = offered.findLast((one) => one.credentials)?.credentials;
    if (credentials) this.#challenged.add(request);
    await this.#connection.send(
      "network.continueWithAuth",
      credentials
        ? { request, action: "provideCredentials", credentials: { type: "password", ...credentials } }
        : { request, action: "cancel" },
    );
  }
}
