// Plain HTTP with a debugging endpoint or a WebDriver server. An address may hold a key, so errors give only its origin.
import { unescape as decode } from "node:querystring";
import { type TillerError, tillerError } from "../base/errors.ts";
import { directIfHere, isHere } from "../base/loopback.ts";
import { clip } from "../base/text.ts";

export interface Address {
  url: URL;
  headers: Record<string, string>;
}

export interface Reply {
  status: number;
  json: unknown;
}

/** A name and a password in the address become a header. */
export function addressOf(given: string, headers: Record<string, string> = {}): Address {
  const url = new URL(given);
  if (!url.username) return { url, headers };
  const credentials = Buffer.from(`${decode(url.username)}:${decode(url.password)}`).toString("base64");
  url.username = url.password = "";
  return { url, headers: { authorization: `Basic ${credentials}`, ...headers } };
}

/** A server behind a port mapping names its socket by the address that it has for itself. Headers go to no third host. */
export function socketOf({ url, headers }: Address, advertised: string): Address {
  const socket = new URL(advertised);
  if (isHere(socket) && !isHere(url)) {
    socket.protocol = url.protocol.replace("http", "ws");
    socket.hostname = url.hostname;
    socket.port = url.port;
  }
  const isSameHost = socket.hostname === url.hostname || (isHere(socket) && isHere(url));
  return { url: socket, headers: isSameHost ? headers : {} };
}

export async function request(
  { url, headers }: Address,
  method: string,
  path: string,
  limit: number,
  body?: object,
): Promise<Reply> {
  const target = new URL(url);
  target.pathname = url.pathname.replace(/\/$/, "") + path;
  try {
    const response = await fetch(target, {
      method,
      headers: body ? { "content-type": "application/json; charset=utf-8", ...headers } : headers,
      body: body && JSON.stringify(body),
      redirect: "manual",
      dispatcher: await directIfHere(target),
      signal: AbortSignal.timeout(limit),
    });
    return { status: response.status, json: await response.json().catch(() => undefined) };
  } catch (error) {
    throw unreachable(url, error);
  }
}

export function unreachable({ origin }: URL, error: unknown): TillerError {
  const { name, message, code, cause } = error as NodeJS.ErrnoException & { cause?: NodeJS.ErrnoException };
  const why =
    name === "TimeoutError" ? "it did not answer in time" : (cause?.code ?? code ?? cause?.message ?? message);
  const goal = /\b40[13]\b/.test(why)
    ? "Give the credentials that it wants, in the address or as a header"
    : "Check the address; a browser needs --remote-debugging-port and a --user-data-dir of its own";
  return tillerError("no-browser", `Cannot attach to ${origin}: ${clip(why, 200)}.`, { goal });
}
