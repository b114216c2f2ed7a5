// The secrets that one session has come across, and where in a text they stand.
import { within } from "../../base/time.ts";
import type { Secrets as PageSecrets } from "../../contract/page/api.ts";
import type { HeaderMap } from "../../drivers/capture.ts";
import type { SecretEntry } from "../grants.ts";
import { storedValue } from "../vault.ts";
import { CookieLists } from "./cookie-lists.ts";
import { type Layer, layersOf, unescaped } from "./escapes.ts";
import { placesInHeader } from "./headers.ts";
import { type Known, KnownValues } from "./known.ts";
import { type Place, Places, type Source } from "./places.ts";
import { isJwt, shapeOf } from "./shape.ts";
import { hide, MASK, type Span } from "./spans.ts";
import { isHardToGuess } from "./strength.ts";
import { Typed } from "./typed.ts";

/** Beyond this, the half that was seen longest ago is forgotten. */
const MAX_TOKENS = 10_000;
const MIN_TEXT_LENGTH = 3;
const MAX_BASE64_LENGTH = 128;
const KEYRING_PATIENCE_MS = 1000;
const PLAIN = /^[\p{L} -]+$|^[\d -]+$/u;

export interface Reading {
  source?: Source;
  /** The text is ours, with the page's in quotes and addresses. */
  isOurs?: boolean;
  /** The caller asked for this value by name, so only passwords are kept from them. */
  onlyPasswords?: boolean;
}

export class Secrets {
  /** Goes up with each value that is to be hidden everywhere. */
  version = 0;

  readonly #hidesTokens: () => boolean;
  readonly #typed = new Typed();
  readonly #places = new Places(this.#typed);
  readonly #cookieLists = new CookieLists();
  /** Each with whether it is final. One that was only seen in a field may yet be half of a password. */
  readonly #passwords = new Map<string, boolean>();
  readonly #tokens = new Set<string>();
  #known = new KnownValues();
  #stored: SecretEntry[] | undefined;
  #lastCookies = "";

  /** `hidesTokens` is the setting `redactNetworkHeaders`. */
  constructor(hidesTokens = () => true) {
    this.#hidesTokens = hidesTokens;
  }

  get hidesTokens(): boolean {
    return this.#hidesTokens();
  }

  /** For what is typed into a password, card or code field. */
  addValue(value: string): void {
    this.#typed.add(value);
    this.#addPassword(value, true);
  }

  addFromPage({ fields, cookies }: PageSecrets): void {
    for (const { name, value, replaces } of fields) {
      if (replaces && PLAIN.test(replaces) && this.#passwords.get(replaces) === false) {
        this.#passwords.delete(replaces);
        this.#typed.delete(replaces);
      }
      if (name) this.#typed.addName(name, value);
      this.#typed.add(value);
      this.#addPassword(value, false);
    }
    if (cookies !== this.#lastCookies) this.#addHeader("cookie", cookies, !cookies.includes(";"));
    this.#lastCookies = cookies;
  }

  addFromHeaders(headers: HeaderMap): void {
    for (const [name, text] of Object.entries(headers)) this.#addHeader(name, text);
  }

  /** For a request's address. What a form is about to send is a secret under whatever name it has there. */
  addFromUrl(url: string): void {
    const query = this.#typed.hasPending ? URL.parse(url)?.searchParams : undefined;
    for (const [name, value] of query ?? []) if (this.#typed.isPending(value)) this.#typed.addName(name, value);
    this.addFromText(url, "page");
  }

  addFromText(text: string, source: Source): void {
    this.#placesIn(text, { source });
  }

  /** For a value that a page keeps under a name, as in its storage. */
  addFromMember(name: string, value: string): void {
    const verdict = this.#places.judgeKeyed(name, value, this.hidesTokens);
    if (verdict === "token") this.#learn({ value, verdict });
    else this.addFromText(`${JSON.stringify(name)}:${value}`, "page");
  }

  /** A keyring may be slow or locked, so it is waited for only briefly. */
  async addStored(home: string, entries: SecretEntry[]): Promise<void> {
    if (entries === this.#stored || entries.length === 0) return;
    this.#stored = entries;
    const adding = entries.map(async (entry) => this.#addPassword(await storedValue(home, entry), true));
    await within(KEYRING_PATIENCE_MS, Promise.allSettled(adding));
  }

  noteNavigation(): void {
    this.#typed.noteNavigation();
  }

  /** Whether a field of the page that is open has held it. */
  isInField(value: string): boolean {
    return this.#typed.isPending(value);
  }

  isSecretUnder(name: string, value: string): boolean {
    return this.#places.judgeKeyed(name, value, this.hidesTokens) !== undefined;
  }

  /** Whether it holds a password that is hard to guess. */
  holdsPassword(text: string): boolean {
    return this.spansIn(text, { onlyPasswords: true }).length > 0;
  }

  /** Whether it holds a value that is hidden everywhere, and not only one that is hidden in its place. */
  holdsSecret(text: string): boolean {
    this.addFromText(text, "page");
    return this.#knownIn(layersOf(text), {}, []).length > 0;
  }

  mask(text: string, reading?: Reading): string {
    const spans = this.spansIn(text, reading);
    return spans.length > 0 ? hide(text, spans).text : text;
  }

  /** It learns from the text first, so that a token which is named once in it is hidden all through it. */
  spansIn(text: string, reading: Reading = {}): Span[] {
    if (text.length < MIN_TEXT_LENGTH) return [];
    const layers = layersOf(text);
    if (reading.onlyPasswords) return this.#knownIn(layers, reading, []);
    const placed = this.#placesIn(text, reading, layers);
    const listed = this.hidesTokens
      ? layers.flatMap((layer) => this.#cookieLists.find(layer.text).map(layer.locate))
      : [];
    return [...placed, ...listed, ...this.#knownIn(layers, reading, placed)];
  }

  spansInHeader(name: string, text: string): Span[] {
    return [...(this.hidesTokens ? placesInHeader(name, text) : []), ...this.spansIn(text)];
  }

  /** A password that is already `placed` needs no estimate of its strength. */
  #knownIn(layers: Layer[], { onlyPasswords, isOurs }: Reading, placed: Span[]): Span[] {
    const ends = new Map(placed.map(({ start, end }) => [start, end]));
    return layers.flatMap((layer) =>
      this.#known.find(layer.text).flatMap(({ known, ...hit }) => {
        const span = layer.locate(hit);
        if ((ends.get(span.start) ?? 0) >= span.end) return [];
        if (!this.#passwords.has(known.value) && (onlyPasswords || !this.hidesTokens)) return [];
        if (known.isPlain && isOurs && !isPageText(layers[0]?.text ?? "", span)) return [];
        return known.isSecret() ? span : [];
      }),
    );
  }

  #placesIn(text: string, { source = "page" }: Reading, layers = layersOf(text)): Span[] {
    const spans: Span[] = [];
    // A value is read again in each layer, where an escaped quote or "&" in it would end it early.
    const starts = new Set<number>();
    for (const layer of layers) {
      for (const place of this.#places.find(layer.text, source, this.hidesTokens)) {
        const span = layer.locate(place);
        if (starts.has(span.start)) continue;
        starts.add(span.start);
        spans.push(span);
        this.#learn(place);
      }
    }
    return spans;
  }

  #addHeader(name: string, text: string, isWholeList = false): void {
    if (!this.hidesTokens) return;
    for (const place of placesInHeader(name, text)) {
      this.#learn(place);
      if (!("name" in place)) continue;
      this.#cookieLists.add(place.name, place.value, isWholeList);
      if (place.verdict === "local") this.addFromText(place.value, "page");
    }
    if (/^(location|refresh|link)$/i.test(name)) this.addFromText(text, "page");
  }

  #learn({ value, verdict }: Pick<Place, "value" | "verdict">): void {
    if (verdict === "password") this.#addPassword(value, true);
    if (verdict !== "token") return;
    const isNew = !this.#tokens.has(value);
    this.#addToken(value);
    if (!isNew) return;
    // A signed value's own part, or its signature, also turns up alone.
    const parts = unescaped(value).split(/[.|:]/);
    for (const part of isJwt(value) ? parts.slice(2) : parts.length > 1 ? parts : [])
      if (part.length >= 16 && !/^[\da-f]+$/.test(part) && shapeOf(part) === "random") this.#addToken(part);
  }

  #addPassword(value: string, isFinal: boolean): void {
    const wasFinal = this.#passwords.get(value);
    if (value === MASK || wasFinal) return;
    this.#passwords.set(value, isFinal);
    if (wasFinal === undefined) this.#indexPassword(value);
  }

  #addToken(value: string): void {
    const isNew = !this.#tokens.delete(value);
    // A slice would keep the whole of a body alive.
    const own = structuredClone(value);
    this.#tokens.add(own);
    if (isNew) this.#indexToken(own);
    if (this.#tokens.size <= MAX_TOKENS) return;
    for (const old of [...this.#tokens].slice(0, MAX_TOKENS / 2)) this.#tokens.delete(old);
    this.#known = new KnownValues();
    for (const password of this.#passwords.keys()) this.#indexPassword(password);
    for (const token of this.#tokens) this.#indexToken(token);
  }

  #indexPassword(value: string): void {
    let isHard: boolean | undefined;
    const isSecret = (): boolean => {
      if (!this.#passwords.has(value)) return false;
      isHard ??= isHardToGuess(value);
      return isHard;
    };
    this.#index({ value, isPlain: PLAIN.test(value), isSecret });
  }

  #indexToken(value: string): void {
    this.#index({ value, isPlain: false, isSecret: () => true });
  }

  #index(known: Known): void {
    const { value } = known;
    const spellings = [...layersOf(value).map(({ text }) => text), value.normalize("NFC"), value.normalize("NFD")];
    // A capital can be longer than its letter, and a browser replaces what a file's name may not hold.
    if (/[^ -~]/.test(value)) spellings.push(value.toUpperCase());
    spellings.push(value.replace(/[\\/:*?"<>|~]/g, "_"));
    // The boxes of a code may be sent as a list.
    if (/^\d+$/.test(value)) spellings.push([...value].join());
    for (const spelling of new Set(spellings)) this.#known.add(spelling, known);
    for (const spelling of base64Of(value)) this.#known.add(spelling, { ...known, isPlain: false });
    this.version++;
  }
}

/** The characters that a value decides by itself, at each of the three offsets that it can have in encoded text. */
function base64Of(value: string): string[] {
  const bytes = Buffer.from(value);
  if (bytes.length < 8 || bytes.length > MAX_BASE64_LENGTH) return [];
  const spellings = [0, 1, 2].flatMap((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
    const own = encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
    return [own, own.replaceAll("+", "-").replaceAll("/", "_")];
  });
  return [...new Set(spellings)];
}

/** In a line of ours, all that a page wrote is in quotes or in an address. */
function isPageText(text: string, { start }: Span): boolean {
  const before = text.slice(text.lastIndexOf("\n", start) + 1, start).replace(/\\./g, "");
  return before.split('"').length % 2 === 0 || /\/\S*$/.test(before);
}
