// Why a request failed, in words that say what to mend.
import { clip, quote } from "../../base/text.ts";
import type { NetworkRequest } from "../../drivers/capture.ts";

const CAUSES: [failure: RegExp, cause: string][] = [
  [/PreflightMissingAllowOrigin/, "the answer to its OPTIONS preflight has no Access-Control-Allow-Origin header"],
  [/MissingAllowOrigin/, "the response has no Access-Control-Allow-Origin header"],
  [/WildcardOrigin/, "Access-Control-Allow-Origin cannot be * for a request with credentials"],
  [/AllowOrigin/, "Access-Control-Allow-Origin does not name the page's origin"],
  [/AllowCredentials/, "Access-Control-Allow-Credentials is not true"],
  [/PreflightInvalidStatus/, "its OPTIONS preflight did not get a 2xx status"],
  [/MethodDisallowed/, "Access-Control-Allow-Methods leaves out its method"],
  [/HeaderDisallowed/, "Access-Control-Allow-Headers leaves out one of its headers"],
  [/csp/, "the page's Content-Security-Policy forbids it"],
  [/mixed-content/, "an https page may not load it over http"],
  [/inspector|BLOCKED_BY_CLIENT/, "a route, Tiller's policy or an extension blocked it"],
  [/BLOCKED_BY_ORB/, "a cross-origin response has the wrong content type for its use"],
  [/CONNECTION_REFUSED/, "nothing is listening there"],
  [/NAME_NOT_RESOLVED/, "the host name does not resolve"],
  [/INTERNET_DISCONNECTED/, "the browser is offline"],
  [/EMPTY_RESPONSE|CONNECTION_(RESET|CLOSED)/, "the server closed the connection without an answer"],
  [/CONTENT_LENGTH_MISMATCH|INCOMPLETE_CHUNKED/, "the body was cut short"],
  [/TOO_MANY_REDIRECTS/, "it redirects in a loop"],
  [/SSL_PROTOCOL/, "the server does not speak TLS on that port"],
  [/CERT_/, "the server's certificate is not trusted"],
  [/UNSAFE_PORT/, "browsers refuse that port"],
];

export function causeOf({ failure = "", detail }: NetworkRequest): string | undefined {
  const cause = CAUSES.find(([pattern]) => pattern.test(failure))?.[1];
  return cause && detail?.corsParameter ? `${cause} (${quote(clip(detail.corsParameter, 80))})` : cause;
}
