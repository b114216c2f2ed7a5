// Masks every secret that a session has come across, wherever in an answer it turns up.
import { within } from "../base/time.ts";
import type { Secrets as PageSecrets } from "../contract/page/api.ts";
import type { SecretEntry } from "./grants.ts";
import { credentialIn, credentialsInUrl, MASK, redactsNetwork, redactUrl } from "./redact.ts";
import { storedValue } from "./vault.ts";

/** Shorter values would match all over the page. They are still masked where they are a whole value. */
const MIN_LENGTH = 4;
/** Below this, a secret is masked only as a word of its own. */
const MIN_EMBEDDED_LENGTH = 8;
const MAX_FROM_NETWORK = 2000;
const KEYRING_PATIENCE_MS = 1000;

export class Secrets {
  readonly #typed = new Set<string>();
  readonly #fromNetwork = new Set<string>();
  /** `name=value`, for cookies whose values are too ordinary to mask alone. */
  readonly #cookiePairs = new Set<string>();
  #stored: SecretEntry[] | undefined;
  #spellings: string[] | undefined;

  addValue(value: string): void {
    this.#add(this.#typed, value);
  }

  addFromPage({ fields, cookies }: PageSecrets): void {
    for (const value of fields) this.addValue(value);
    if (redactsNetwork()) for (const pair of cookies.split(";")) this.#addCookie(pair);
  }

  addFromHeaders(headers: Record<string, string>): void {
    if (!redactsNetwork()) return;
    for (const [name, value] of Object.entries(headers)) {
      const lowered = name.toLowerCase();
      if (lowered === "cookie") for (const pair of value.split(";")) this.#addCookie(pair);
      else if (lowered === "set-cookie")
        for (const line of value.split("\n")) this.#addCookie(line.split(";")[0] ?? "");
      else {
        const credential = credentialIn(name, value) ?? "";
        if (credential.length >= MIN_EMBEDDED_LENGTH) this.#add(this.#fromNetwork, credential);
      }
    }
  }

  /** A token in an address is as secret anywhere else, such as in the page's text or its heap. */
  addFromUrl(url: string): void {
    if (!redactsNetwork()) return;
    for (const value of credentialsInUrl(url)) {
      if (value.length >= MIN_EMBEDDED_LENGTH && /\d/.test(value)) this.#add(this.#fromNetwork, value);
    }
  }

  /** A keyring may be slow or locked, so it is waited for only briefly. */
  async addStored(home: string, entries: SecretEntry[]): Promise<void> {
    if (entries === this.#stored || entries.length === 0) return;
    this.#stored = entries;
    const adding = entries.map(async (entry) => this.addValue(await storedValue(home, entry)));
    await within(KEYRING_PATIENCE_MS, Promise.allSettled(adding));
  }

  mask(text: string): string {
    let masked = text;
    if (masked.includes("=")) {
      for (const pair of this.#cookiePairs) masked = replaceWord(masked, pair, pair.replace(/=.*/s, `=${MASK}`));
    }
    this.#spellings ??= spellingsOfAll([...this.#typed, ...this.#fromNetwork]);
    return redactUrl(replaceAll(masked, this.#spellings));
  }

  /** A key that is a plain word is one of ours, which a password such as "text" must not rename. */
  maskDeep(value: unknown): unknown {
    return mapStrings(
      value,
      (text) => (this.#typed.has(text) ? MASK : this.mask(text)),
      (key) => (/^[a-z]+$/i.test(key) ? key : this.mask(key)),
    );
  }

  /** Only what was typed or stored, which stays hidden even in a cookie or storage value that was asked for. */
  maskTyped(text: string): string {
    return this.#typed.has(text) ? MASK : replaceAll(text, spellingsOfAll([...this.#typed]));
  }

  #addCookie(text: string): void {
    const pair = text.trim();
    const value = pair.slice(pair.indexOf("=") + 1);
    if (!value) return;
    if (pair.includes("=")) this.#add(this.#cookiePairs, pair);
    // A cookie may also hold a user's name, a language or a path, which the page shows for good reason.
    const isOrdinary = value.length < MIN_EMBEDDED_LENGTH || /^(\/|%2F|https?(:|%3A))|^[a-z]{1,15}$/i.test(value);
    if (!isOrdinary) this.#add(this.#fromNetwork, value);
  }

  #add(known: Set<string>, value: string): void {
    if (value === "" || known.has(value)) return;
    known.add(value);
    if (known !== this.#typed && known.size > MAX_FROM_NETWORK) known.delete(known.values().next().value as string);
    this.#spellings = undefined;
  }
}

export function mapStrings(value: unknown, change: (text: string) => string, changeKey = change): unknown {
  const inner = (item: unknown): unknown => mapStrings(item, change, changeKey);
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map(inner);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [changeKey(key), inner(item)]));
}

function replaceAll(text: string, secrets: string[]): string {
  const isClipped = text.includes("…");
  let masked = text;
  for (const secret of secrets) {
    if (secret.length < MIN_EMBEDDED_LENGTH) masked = replaceWord(masked, secret, MASK);
    else masked = masked.replaceAll(secret, MASK);
    if (isClipped && secret.length > MIN_EMBEDDED_LENGTH) masked = maskClipped(masked, secret);
  }
  return masked;
}

/** The longest first, so that a secret which holds another is masked whole. */
function spellingsOfAll(secrets: string[]): string[] {
  const spellings = secrets.filter(({ length }) => length >= MIN_LENGTH).flatMap(spellingsOf);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/** As it is, in our quotes, in a URL, in a submitted form and in HTML. */
function spellingsOf(secret: string): string[] {
  const inQuotes = JSON.stringify(secret).slice(1, -1);
  const inForm = new URLSearchParams({ s: secret }).toString().slice(2);
  const inHtml = secret
    .replaceAll("&", "&amp;")
    .replaceAll('"', "&quot;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  const wellFormed = Buffer.from(secret).toString();
  // Scripts, each part of an address, and our own answers escape different sets of characters.
  const inUrl = [/[^\w.!~*'()-]/gu, /[^!-~]|["#<>']/gu, /[^!-~]|["<>`]/gu, /[\s"]/gu].map((escaped) =>
    wellFormed.replace(escaped, (character) => (character === "'" ? "%27" : encodeURIComponent(character))),
  );
  return [secret, inQuotes, JSON.stringify(inQuotes).slice(1, -1), inForm, ...inUrl, inHtml];
}

function replaceWord(text: string, word: string, replacement: string): string {
  if (!text.includes(word)) return text;
  return text.replaceAll(word, (match, at: number) => {
    // The "n" of an escaped newline does not make a longer word.
    const isInsideWord =
      (/[\w]/.test(text[at - 1] ?? "") && text[at - 2] !== "\\") || /\w/.test(text[at + word.length] ?? "");
    return isInsideWord ? match : replacement;
  });
}

/** A value that was cut short for the budget may end in the first part of a secret. */
function maskClipped(text: string, secret: string): string {
  const head = secret.slice(0, MIN_EMBEDDED_LENGTH);
  if (!text.includes(head)) return text;
  const pieces = text.split("…");
  return pieces
    .map((piece, index) => {
      const at = index < pieces.length - 1 ? piece.lastIndexOf(head) : -1;
      return at !== -1 && secret.startsWith(piece.slice(at)) ? piece.slice(0, at) + MASK : piece;
    })
    .join("…");
}
