// The credentials in HTTP headers and cookies.
import { unescaped } from "./escapes.ts";
import { captured, matchesOf } from "./members.ts";
import { meaningOf } from "./names.ts";
import { type Place, tokenVerdict } from "./places.ts";
import { isJwt, isMadeUp, shapeOf } from "./shape.ts";

const SCHEME = /^(bearer|basic|token|digest|negotiate|ntlm|dpop)\s+/i;
/** What follows one of these schemes opens an account, even if a developer made it up of words and a number. */
const SURE_AUTHORIZATION = /^basic |^(bearer|token) +(?=.*\d)(?=.*[a-z])\S{12,}$/i;
const COOKIE = /(?=[^;\s])(?:([^=;]*)=)?([^;]*)/dg;
const SET_COOKIE = /^(?=.)(?:([^=;\n]*)=)?([^;\n]*).*/dgm;
const PROTOCOL = /([^\s,]+)/dg;
const SIGN_IN_COOKIE =
  /(?<!as|pos)sess|auth(?!or(?!iz))|token|login|logged|remember|[cx]srf|jwt|secret|identity|(?<![a-z])sso/i;
/** An id of the visitor is what many a site signs them in by. */
const VISITOR_ID = /^(__\w+-)?(u|(user|device|client|visitor|browser)[-_]?)?id$/i;

export interface Cookie extends Place {
  name: string;
}

/** A cookie's name and attributes, and the scheme of an authorization, stay: they are what debugging needs. */
export function placesInHeader(header: string, text: string): (Place | Cookie)[] {
  const name = header.toLowerCase();
  if (name === "cookie") return cookiesIn(COOKIE, text);
  if (name === "set-cookie") return cookiesIn(SET_COOKIE, text);
  if (name === "sec-websocket-protocol") return tokensAmongProtocols(text);
  // These list names, count something, or hold the handshake's own random numbers.
  if (/^(access-control-|sec-|www-authenticate|proxy-authenticate)|tokens$/.test(name) || text === "") return [];
  const meaning = meaningOf(name);
  const start = SCHEME.exec(text)?.[0].length ?? 0;
  const value = text.slice(start);
  const isCredential = /^(password|credential|token|session)$/.test(meaning) || /^x-(auth|api)-key/.test(name);
  const isOpaque = tokenVerdict(isCredential ? "credential" : meaning, value, true) === "token";
  // The number of a visit is hidden in its header, and may well be on the page.
  const isToken = (isOpaque && !(meaning === "session" && shapeOf(value) === "id")) || SURE_AUTHORIZATION.test(text);
  return isCredential || isToken ? [{ start, end: text.length, value, verdict: isToken ? "token" : "local" }] : [];
}

function cookiesIn(pattern: RegExp, text: string): Cookie[] {
  return matchesOf(pattern, text).flatMap((match) => {
    const [name, found] = [match[1]?.trim() ?? "", captured(match, 2)];
    const value = found.value.trim().replace(/^"(.*)"$/, "$1");
    if (value === "") return [];
    const isToken = holdsToken(name, unescaped(value), /;\s*httponly/i.test(match[0]));
    return { ...found, name, value, verdict: isToken ? "token" : "local" };
  });
}

/** A cookie may also hold the id of the last order or the open project, which the page shows for good reason. */
function holdsToken(name: string, value: string, isHttpOnly: boolean): boolean {
  const shape = shapeOf(value);
  const meaning = meaningOf(name);
  if (shape === "ordinary") return /^(credential|token|session)$/.test(meaning) && isMadeUp(value);
  if (VISITOR_ID.test(name) && shape === "random" && !/^[a-z]+_/.test(value)) return true;
  if (/^(__\w+-)?id$/i.test(name) && isHttpOnly) return true;
  if (meaning === "identifier") {
    // No id is this long unless it is signed.
    return isJwt(value) || (shape === "random" && value.length > (isHttpOnly ? 40 : 64));
  }
  if (/^(password|credential|token|session)$/.test(meaning) || SIGN_IN_COOKIE.test(name)) return true;
  return shape === "random" || (isHttpOnly && shape !== "mixed");
}

/** A browser cannot give a WebSocket an Authorization header, so pages send their token as a subprotocol. */
function tokensAmongProtocols(text: string): Place[] {
  const protocols = matchesOf(PROTOCOL, text).map((match) => captured(match, 1));
  return protocols.flatMap((protocol, index) => {
    const named = /^(.*(?:bearer|token|auth\w*|key)(?:\.k8s\.io)?[._-])(.{10,})$/i.exec(protocol.value);
    const [, prefix = "", value = protocol.value] = named ?? [];
    const isNamed = named || /^(credential|token|session)$/.test(meaningOf(protocols[index - 1]?.value ?? ""));
    const verdict = tokenVerdict(isNamed ? "credential" : "session", value, Boolean(isNamed));
    return verdict ? { start: protocol.start + prefix.length, end: protocol.end, value, verdict } : [];
  });
}
