// What the name of a member, a header or a cookie says about its value.

/**
 * - `password`: whatever a request sends under it is secret.
 * - `pin`: the same, but for a count of tests that pass or the number of a pinned item.
 * - `credential`: it can mean nothing else, as `access_token`.
 * - `token`: usually a credential, and sometimes a coin or a word of a text.
 * - `session`: a credential, or only the number of a visit.
 * - `key`: as often a sort key or an error's code, as `key` and `code`.
 * - `identifier`: it names a thing, and opens nothing.
 * - `wrapper`: it says nothing itself, as `value`, so the name around it decides.
 */
export type Meaning = (typeof MEANINGS)[number][0] | "other";

const KEY_KINDS =
  "api|access|secret|private|auth|session|licen[cs]e|signing|encryption|client|consumer|master|app|admin|subscription";
const TOKEN_KINDS = "access|refresh|id|auth|bearer|api|session|oauth|security|private|[cx]srf|authenticity|reset";
const PLAIN_KEYS =
  "public|pub|publishable|site|cache|idempotency|sort|primary|foreign|partition|row|object|file|storage|routing|dedupe?|" +
  "translation|issue|project|item|node|error|status|country|product|promo|coupon|discount|tracking|source|hash|order";
const THINGS =
  "u?uid|guid|ids?|sha\\d*|hash|digest|checksum|etag|commit|rev(ision)?|ref|version|build|release|slug|name|title|" +
  "address|ur[il]|path|file|number|no|sku|order|invoice|project|workspace|org|team|tenant|repo|doc(ument)?|board|item|" +
  "product|cart|basket|branch|fingerprint|thumbprint|kid";

/** Each is matched against the name's words, in lower case and joined by "_". The first that matches holds. */
const MEANINGS = [
  // An agent needs a cursor to ask for the next page.
  [
    "identifier",
    new RegExp(`(page|next|prev|continuation|sync|cursor|pagination)_?token$|(^|_)(${PLAIN_KEYS})_?(key|code)$`),
  ],
  [
    "password",
    /^(?!(has|is|show|use|forgot|remember|require|needs?)_).*(pass(word|wd|wort|phrase|code)\d?(_(confirm(ation)?|again|repeat|new|old))?|(?<![a-z])(pwd?\d?|t?otp(_code)?|cv[cv]2?|csc|(card|cc)_?num(ber)?|(mfa|2fa|verification|recovery|backup|one_time)_?code))$/,
  ],
  ["pin", /(^|_)(pass\d?|pin)$/],
  [
    "credential",
    new RegExp(
      `((${TOKEN_KINDS})_?token|(${KEY_KINDS})_?(key|secret)|authorization|code_verifier|(php|j)sess(ion)?id)$`,
    ),
  ],
  [
    "token",
    /(token|secret|credential|assertion|saml_?response)s?\d?$|(^|_)(jwt|[cx]srf|bearer|api_?keys|secret_key_base|password_hash|(auth|authorization|device)_code)$/,
  ],
  ["session", /(^|_)(sess(ion)?(_?id)?|s?sid|auth|authentication|ticket|sig|signature|hmac)$/],
  ["key", /(^|_)(key|code)s?$|^(access|refresh)$/],
  ["wrapper", /^(value|val|data|raw|text|string|content|current|plain(text)?|\d*)$/],
  ["identifier", new RegExp(`^(last|recent|selected|current|active|viewed)_|(^|_)(${THINGS})s?$`)],
] as const;

const MAX_REMEMBERED = 5000;
/** The same few names come with every request and in every row of a response. */
const remembered = new Map<string, Meaning>();

export function meaningOf(name: string): Meaning {
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  // A slice would keep the whole of a body alive.
  return remembered.get(name) ?? remembered.getOrInsertComputed(structuredClone(name), judge);
}

function judge(name: string): Meaning {
  const words = name
    .replace(/%5[bd]/gi, "_")
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3_$2$4")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    // In `token[value]` and `tokens[0]`, the first word is the name.
    .replace(/^_|(_(value|string|raw|v?\d+))*_?$/g, "");
  return MEANINGS.find(([, pattern]) => pattern.test(words))?.[0] ?? "other";
}
