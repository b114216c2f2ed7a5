// Decides which values of a text are secret because of where they stand.
import { captured, type Member, matchesOf, membersOf, stringsIn } from "./members.ts";
import { type Meaning, meaningOf } from "./names.ts";
import { isMadeUp, isWords, JWT, shapeOf } from "./shape.ts";
import { MASK, type Span } from "./spans.ts";
import type { Typed } from "./typed.ts";

/** Where a text is from: the body of a request or of a response, or anything else that a page shows or holds. */
export type Source = "request" | "response" | "page";

/** A `token` is then hidden everywhere, a `password` if it is hard to guess, and a value that is `local` only here. */
export type Verdict = "token" | "password" | "local";

export interface Place extends Span {
  value: string;
  verdict: Verdict;
}

/** Documentation writes `user:password@`. */
const URL_PASSWORD = /:\/\/(?!user(?:name)?:pass(?:word)?@)[\w.%+~-]{0,200}:([^\s/@"]{1,200})@(?=[\w[])/dg;
const BEARER = /\b(?:[Bb]earer +|Basic +|(?<=uthorization\W{1,6})[Tt]oken +)([\w.~+/|-]{10,}=*…?)/dg;
const JWTS = new RegExp(`(${JWT.source}…?)`, "dg");
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----\s+([A-Za-z\d+/=\s]{60,}?)\s*(?:-----END|…|$)/dg;
/** As documentation and templates write them, and what switches an option on or off. */
const NO_VALUE = /^(\$\{?[A-Z_]+\}?|\{.*\}|<.*>|[A-Z]+(_[A-Z]+)+)$/;
const SWITCH = /^(true|false|null|undefined|on|off|[01])?$/;

export class Places {
  readonly #typed: Typed;

  constructor(typed: Typed) {
    this.#typed = typed;
  }

  /** Without `withTokens`, only what was typed and the password in an address. */
  find(text: string, source: Source, withTokens: boolean): Place[] {
    const places: Place[] = [];
    const add = (found: Span & { value: string }, verdict: Verdict | undefined): void => {
      // The start of a value that was cut short must not be taken for all of it.
      if (verdict && found.value !== MASK)
        places.push({ ...found, verdict: found.value.endsWith("…") ? "local" : verdict });
    };
    const isSent = source === "request";
    if (/[:=<(,]|token\/|secret\//i.test(text)) {
      const wants = (name: string): boolean => isSent || this.#typed.hasName(name);
      for (const member of membersOf(text, wants)) {
        // A number has to become a string, for the JSON to stay valid.
        const mask =
          member.syntax === "bare" && /"\s*:\s*$/.test(text.slice(Math.max(member.start - 4, 0), member.start));
        const verdict = this.#judge(member, source, withTokens);
        const value = (verdict === "password" && member.asTyped) || member.value;
        if (verdict) add({ start: member.start, end: member.end, value, mask: mask ? `"${MASK}"` : MASK }, verdict);
      }
    }
    for (const item of isSent ? [{ start: 0, end: text.length, value: text }, ...stringsIn(text)] : [])
      if (this.#typed.has(item.value)) add(item, "password");
    if (text.includes("@")) for (const match of matchesOf(URL_PASSWORD, text)) add(captured(match, 1), "local");
    if (!withTokens || !/eyJ|earer |Basic |uthorization|PRIVATE KEY/.test(text)) return places;
    for (const match of [...matchesOf(JWTS, text), ...matchesOf(PRIVATE_KEY, text)]) add(captured(match, 1), "token");
    for (const found of matchesOf(BEARER, text).map((match) => captured(match, 1)))
      add(found, tokenVerdict("token", found.value, false));
    return places;
  }

  /** For a value in a script's result, where the name is a key and not text. */
  judgeKeyed(name: string, value: string, withTokens: boolean): Verdict | undefined {
    const member = { name, meaning: meaningOf(name), value, syntax: "quoted", start: 0, end: 0 } as const;
    return this.#judge(member, "page", withTokens);
  }

  #judge(member: Member, source: Source, withTokens: boolean): Verdict | undefined {
    const { name, meaning, within, value, asTyped = value, syntax } = member;
    const isSent = source === "request";
    const isLiteral = syntax !== "bare" || (source !== "page" && /^\d+$/.test(value));
    const isNamedSo = meaning === "password" || (meaning === "wrapper" && within === "password");
    const spellings = [value, asTyped];
    if (isLiteral && (isSent || isNamedSo) && spellings.some((one) => this.#typed.has(one))) return "password";
    if ((isLiteral || isSent) && spellings.some((one) => this.#typed.wasSentAs(name, one))) return "local";
    if (!withTokens || SWITCH.test(value)) return undefined;

    if (isSent && isLiteral && (isNamedSo || (meaning === "pin" && !(syntax === "bare" && /pass/i.test(name)))))
      return "password";
    if (isNamedSo && syntax === "parameter" && !NO_VALUE.test(value)) return "local";
    const isOnWire = source !== "page" || syntax === "parameter";
    const own = isNamedSo || meaning === "pin" ? "credential" : meaning;
    // In a sentence, "code:" and "key:" go before a voucher or a product.
    if (own === "key" && syntax === "bare") return undefined;
    // In an address, a key or a code is more often one that opens something.
    if (own === "key" && syntax === "parameter" && /^([\w-]{36}|(?=.*[a-z])\w{16,})$/.test(value))
      return tokenVerdict("session", value, true);
    // In `"secrets": { "stripe": … }` only the name around it tells, and its neighbours may be ids.
    if (own === "other" && (within === "token" || within === "credential")) return tokenVerdict("key", value, false);
    const outer = within === "credential" || within === "password" ? "token" : within;
    return tokenVerdict(own === "wrapper" ? (outer ?? own) : own, value, isOnWire && isLiteral);
  }
}

/** The surer the name, the less opaque the value has to be. */
export function tokenVerdict(meaning: Meaning, given: string, isOnWire: boolean): Verdict | undefined {
  if (!/^(credential|token|session|key)$/.test(meaning)) return undefined;
  const value = given.replace(/…$/, "");
  // Too little may be left of a value that was cut short to tell what it was.
  if (value !== given && meaning !== "key" && /^(?=\S*$).*(\d|[a-z][A-Z])/.test(value)) return "local";
  const shape = shapeOf(value);
  if (shape === "random" || shape === "digest") return "token";
  if (meaning === "key") return undefined;
  if (meaning === "session") return shape === "id" || (shape === "mixed" && isOnWire) ? "local" : undefined;
  if (shape !== "ordinary" || (meaning === "credential" && isMadeUp(value))) return "token";
  // Under the surest names, only a word such as "expired" is not a short token.
  const isTokenLike = /^(?=.*[a-z])[!-~]{3,}$/i.test(value) && !isWords(value) && !NO_VALUE.test(value);
  return meaning === "credential" && isOnWire && isTokenLike ? "local" : undefined;
}
