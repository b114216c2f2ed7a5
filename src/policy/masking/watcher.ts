// Learns a session's secrets from one tab: from its requests, its responses, its fields and its storage.
import { within } from "../../base/time.ts";
import { ACCESS } from "../../contract/page/modules/access.ts";
import type { NetworkRequest } from "../../drivers/capture.ts";
import type { DocumentDriver, PageDriver } from "../../drivers/driver.ts";
import type { Secrets } from "./secrets.ts";

/** A larger body is read only if an answer turns out to need it. Both are as they came over the network. */
const READ_AT_ONCE_BYTES = 100_000;
const MAX_SCRIPT_BYTES = 8000;
const MAX_PUT_OFF = 100;
const MAX_ASKED_FOR = 5000;
/** A page can act on a body a moment before the browser says that it has ended. */
const ENDING_MS = 50;
/** A token and its name can lie across two parts of a stream. */
const STREAM_OVERLAP = 2000;
const PAGE_PATIENCE_MS = 1000;
const BODY_PATIENCE_MS = 3000;
const DIALOG_PATIENCE_MS = 500;
const DATA_TYPE = /json|xml|html|urlencoded|graphql|^text\/(plain|x-component|event-stream)|^$/;
const CARRIES_DATA = /^(fetch|xhr|document|other)$/;

export class SecretWatcher {
  readonly #secrets: Secrets;
  readonly #reading = new Set<Promise<unknown>>();
  /** The responses that have begun, each with a promise of its end. */
  readonly #arriving = new Map<NetworkRequest, PromiseWithResolvers<void>>();
  readonly #followed = new WeakSet<DocumentDriver | NetworkRequest>();
  readonly #askedFor = new Set<string>();
  #putOff: NetworkRequest[] = [];
  #hasDialog = false;

  constructor(secrets: Secrets, { events }: PageDriver) {
    this.#secrets = secrets;
    events.on("headers", (headers) => secrets.addFromHeaders(headers));
    events.on("request", ({ url, detail }) => {
      secrets.addFromUrl(url);
      if (detail?.requestBody)
        this.#track(detail.requestBody().then((body) => body && secrets.addFromText(body, "request")));
    });
    events.on("requestChanged", (request) => this.#noteResponse(request));
    events.on("streamMessage", ({ message: { kind, data, direction } }) => {
      if (kind !== "binary") secrets.addFromText(data, direction === "sent" ? "request" : "response");
    });
    // The log keeps only the start of a long message.
    events.on("console", ({ text }) => secrets.addFromText(text, "page"));
    events.on("navigated", ({ url }) => {
      secrets.addFromUrl(url);
      secrets.noteNavigation();
    });
    events.on("dialog", (dialog) => {
      this.#hasDialog = dialog !== undefined;
    });
  }

  /** From now on, hears of each new value in that document's password, card and code fields. */
  follow(document: DocumentDriver): void {
    if (this.#followed.has(document)) return;
    this.#followed.add(document);
    const listen = async (): Promise<void> => {
      for (;;) this.#secrets.addFromPage(await document.call("nextSecrets"));
    };
    listen().catch(() => this.#followed.delete(document));
  }

  /**
   * Reads all that could still name a token. That includes what `document` keeps under names, unless it has been asked
   * for the sake of these `words` before. False if the browser does not hand over a body in time.
   */
  async catchUp(document?: DocumentDriver, words?: string[]): Promise<boolean> {
    for (const request of this.#putOff.splice(0)) this.#read(request);
    await this.#readArriving();
    if (document && !words?.every((word) => this.#askedFor.has(word))) {
      if (this.#askedFor.size > MAX_ASKED_FOR) this.#askedFor.clear();
      const isAnswered = await within(
        PAGE_PATIENCE_MS,
        this.#askPage(document).then(
          () => true,
          () => false,
        ),
      );
      for (const word of (isAnswered && words) || []) this.#askedFor.add(word);
    }
    const patience = this.#hasDialog ? DIALOG_PATIENCE_MS : BODY_PATIENCE_MS;
    return this.#reading.size === 0 || (await within(patience, Promise.all(this.#reading))) !== undefined;
  }

  /** A page can act on the start of a body, which may be a stream that never ends. */
  async #readArriving(): Promise<void> {
    const endings = [...this.#arriving].flatMap(([request, { promise }]) => {
      this.#followBody(request);
      return performance.now() - (request.lastHeardAt ?? 0) < ENDING_MS ? promise : [];
    });
    if (endings.length > 0) await within(ENDING_MS, Promise.all(endings));
  }

  #followBody(request: NetworkRequest): void {
    if (this.#followed.has(request)) return;
    this.#followed.add(request);
    let tail = "";
    const following = request.detail?.followBody?.((part) => {
      const text = tail + part.toString();
      this.#secrets.addFromText(text, "response");
      tail = text.slice(-STREAM_OVERLAP);
    });
    if (following) this.#track(following);
  }

  async #askPage(document: DocumentDriver): Promise<void> {
    for (const { name, value } of await document.module(ACCESS).namedValues()) this.#secrets.addFromMember(name, value);
  }

  #noteResponse(request: NetworkRequest): void {
    const { type, status, endedAt, detail } = request;
    const { mimeType = "", transferred = 0 } = detail ?? {};
    const isData = CARRIES_DATA.test(type) && DATA_TYPE.test(mimeType);
    if (status === undefined || !this.#secrets.hidesTokens) return;
    if (endedAt === undefined) {
      if (isData) this.#arriving.getOrInsertComputed(request, () => Promise.withResolvers());
      return;
    }
    // A small script may be the page's settings, with its keys.
    const isSettings = type === "script" && transferred > 0 && transferred <= MAX_SCRIPT_BYTES;
    if (isData && transferred <= READ_AT_ONCE_BYTES) this.#read(request);
    else if (isData || isSettings) this.#putOff = [...this.#putOff, request].slice(-MAX_PUT_OFF);
    this.#arriving.get(request)?.resolve();
    this.#arriving.delete(request);
  }

  #read({ detail }: NetworkRequest): void {
    const reading = detail?.responseBody?.();
    if (reading) this.#track(reading.then((body) => body && this.#secrets.addFromText(body.toString(), "response")));
  }

  #track(work: Promise<unknown>): void {
    const reading = work.catch(() => {}).finally(() => this.#reading.delete(reading));
    this.#reading.add(reading);
  }
}
