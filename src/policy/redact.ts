// Hides credentials by where they stand (a header's or a parameter's name), whether or not their values are known.

export const MASK = "***";

const CREDENTIAL_HEADER = /^(proxy-)?authorization$|api[-_]?key|token|secret|password|session|^x-auth|[cx]srf/i;
const URL_HEADER = /^(location|referer|content-location|link|refresh|:path)$/i;
const AUTH_SCHEME = /^(bearer|basic|token|digest|negotiate)\s+/i;

/** Matched against a name's words, lower case and joined by "_". */
const SECRET_NAME =
  /(token|secret|password|passwd|passphrase|passcode|credentials?|signature|authorization|assertion|api_?key)\d?$|(^|_)(pwd|pass|pin|jwt|t?otp|cvv|cvc|[cx]srf|(access|private|secret)_key|(php|j)?sess(ion)?_?id|(card|cc)_?number|code_verifier|password_confirm(ation)?|saml_?response)$/;
/** An agent needs these to ask for the next page, and they open nothing. */
const CURSOR_NAME = /(page|next|continuation|sync)_?token$/;
/** These are as often a sort key or a country code, so the value decides. */
const DOUBTFUL_NAME = /(^|_)(key|code|sig|auth|session|sid|ticket)$/;
const OPAQUE = /^(?=.*\d)(?=.*[a-z])[\w.~+/=%-]{16,}$/i;
const JWT = /^eyJ[\w-]{8,}\.[\w-]{8,}\./;
/** As documentation writes them: YOUR_API_KEY, $TOKEN, {token}. */
const PLACEHOLDER = /^([A-Z]+(_[A-Z]+)+$|\$[A-Z{]|\{)/;

const URL_PASSWORD = /(\b[a-z][a-z+]{1,10}:\/\/[^\s/:@"]{0,200}:)[^\s/@"]{1,200}@/gi;
const URL_PARAMETER = /([?&#;])([\w.%[\]-]{1,80})=([^\s&#"'<>\\)?]+)/g;
const FORM_BODY = /^[\w.%[\]-]{1,80}=\S*$/;
const JSON_MEMBER = /"([\w.-]{1,80})"(\s*:\s*)(?:"([^"\\]*(?:\\.[^"\\]*)*)("|$)|(\d{3,}))/g;
const MULTIPART_FIELD = /(; name="([^"\r\n]{1,80})"\r?\n\r?\n)([^\r\n]+)/g;

let isRedacting = true;

/** From `redactNetworkHeaders`. It is one switch for the process, so that no command has a way to pass its own. */
export function setRedaction(isOn: boolean): void {
  isRedacting = isOn;
}

export const redactsNetwork = (): boolean => isRedacting;

/** The secret part of a credential header's value. */
export function credentialIn(name: string, value: string): string | undefined {
  return CREDENTIAL_HEADER.test(name) ? value.replace(AUTH_SCHEME, "") : undefined;
}

/** The values that `redactUrl` hides in an address's parameters. */
export function credentialsInUrl(url: string): string[] {
  return [...url.matchAll(URL_PARAMETER)].flatMap(([, , name = "", value = ""]) =>
    isSecretParameter(name, value) ? value : [],
  );
}

const isSecretParameter = (name: string, value: string): boolean => isSecret(name, value) && !PLACEHOLDER.test(value);

/** Cookie names and attributes, and the scheme of an authorization, stay: they are what debugging needs. */
export function redactHeaders(headers: Record<string, string>): Record<string, string> {
  if (!isRedacting) return headers;
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, redactHeader(name, value)]));
}

/** Also for text with addresses anywhere in it. */
export function redactUrl(url: string): string {
  const text = url.includes("@") ? url.replace(URL_PASSWORD, `$1${MASK}@`) : url;
  if (!isRedacting || !text.includes("=")) return text;
  return text.replace(URL_PARAMETER, (whole, mark: string, name: string, value: string) =>
    isSecretParameter(name, value) ? `${mark}${name}=${MASK}` : whole,
  );
}

/** For JSON, form and multipart bodies, whole or cut short. The layout stays as it was. */
export function redactBody(text: string): string {
  if (!isRedacting) return text;
  if (FORM_BODY.test(text)) return redactUrl(`?${text}`).slice(1);
  return redactUrl(text)
    .replace(JSON_MEMBER, (whole, name: string, colon: string, value?: string, end = '"', digits = "") =>
      isSecret(name, value ?? digits) ? `"${name}"${colon}"${MASK}${end}` : whole,
    )
    .replace(MULTIPART_FIELD, (whole, head: string, name: string, value: string) =>
      isSecret(name, value) ? head + MASK : whole,
    );
}

function isSecret(name: string, value: string): boolean {
  if (value === "") return false;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/(%5[bd]|[^a-z\d])+/g, "_")
    .replace(/_$/, "");
  if (SECRET_NAME.test(words)) return !CURSOR_NAME.test(words);
  return JWT.test(value) || (DOUBTFUL_NAME.test(words) && OPAQUE.test(value));
}

function redactHeader(name: string, value: string): string {
  const lowered = name.toLowerCase();
  if (lowered === "cookie") return value.replace(/(^|;\s*)([^=;]*=)?[^;]+/g, `$1$2${MASK}`);
  if (lowered === "set-cookie") return value.replace(/^([^=;\n]*=)?[^;\n]*/gm, `$1${MASK}`);
  // It lists names, such as "x-csrf-token", and holds no values.
  if (lowered.startsWith("access-control-")) return value;
  if (CREDENTIAL_HEADER.test(name)) return (AUTH_SCHEME.exec(value)?.[0] ?? "") + MASK;
  return URL_HEADER.test(name) ? redactUrl(value) : value;
}
