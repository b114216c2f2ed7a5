// A browser borrowed from a Selenium Grid or any W3C WebDriver server. Queueing for a free one is that server's work.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { zipSync } from "fflate";
import { type TillerError, tillerError } from "../base/errors.ts";
import { isHere } from "../base/loopback.ts";
import { clip, quote } from "../base/text.ts";
import { BIDI_CAPABILITIES } from "../drivers/bidi/browser.ts";
import type { Settings } from "../settings/settings.ts";
import { type Address, type Reply, request, socketOf } from "./endpoint-http.ts";

/** Grid keeps a request in its queue for five minutes. */
const NEW_SESSION_LIMIT_MS = 330_000;
const UPLOAD_LIMIT_MS = 120_000;
const CALL_LIMIT_MS = 8000;
/** A server ends a session that sends it no commands, and ours go over the socket. */
const KEEP_ALIVE_MS = 30_000;

interface Granted {
  browserName?: string;
  webSocketUrl?: unknown;
  "se:cdp"?: string;
  "goog:chromeOptions"?: { debuggerAddress?: string };
  "ms:edgeOptions"?: { debuggerAddress?: string };
}

/** What the caller names is left out of these, because no key may be in both lists. */
function capabilitiesFor(given: object, { headed }: Settings): object {
  const headless = (flag: string): object => ({ args: headed ? [] : [flag] });
  const choices = [
    { browserName: "chrome", "goog:chromeOptions": headless("--headless") },
    { browserName: "MicrosoftEdge", "ms:edgeOptions": headless("--headless") },
    { browserName: "firefox", "moz:firefoxOptions": headless("-headless") },
  ];
  const { browserName } = given as Granted;
  const firstMatch = choices
    .filter((choice) => !browserName || choice.browserName === browserName)
    .map((choice) => Object.fromEntries(Object.entries(choice).filter(([key]) => !(key in given))));
  const alwaysMatch = { webSocketUrl: true, ...BIDI_CAPABILITIES, ...given };
  return { alwaysMatch, firstMatch: firstMatch.length > 0 ? firstMatch : [{}] };
}

export class WebDriverSession {
  readonly granted: Granted;
  readonly #server: Address;
  readonly #path: string;
  readonly #keepAlive: NodeJS.Timeout;

  static async create(server: Address, given: object, settings: Settings): Promise<WebDriverSession> {
    const body = { capabilities: capabilitiesFor(given, settings) };
    const reply = await request(server, "POST", "/session", NEW_SESSION_LIMIT_MS, body);
    const value = valueIn<{ sessionId?: string; capabilities?: Granted } | undefined>(server, reply);
    if (!value?.sessionId) throw refused(server, "its answer names no session");
    return new WebDriverSession(server, value.sessionId, value.capabilities ?? {});
  }

  private constructor(server: Address, id: string, granted: Granted) {
    this.granted = granted;
    this.#server = server;
    this.#path = `/session/${encodeURIComponent(id)}`;
    const ping = (): unknown => request(server, "GET", `${this.#path}/timeouts`, CALL_LIMIT_MS).catch(() => {});
    this.#keepAlive = setInterval(ping, KEEP_ALIVE_MS).unref();
  }

  /** The best way comes first. A driver's own debugging port is on its loopback, so that is of use only on this machine. */
  get ways(): { protocol: "cdp" | "bidi"; address: Address }[] {
    const { granted } = this;
    const server = this.#server;
    const port = (granted["goog:chromeOptions"] ?? granted["ms:edgeOptions"])?.debuggerAddress;
    const hasCdp = granted["se:cdp"] && granted.browserName !== "firefox";
    const ways: WebDriverSession["ways"] = [];
    if (hasCdp) ways.push({ protocol: "cdp", address: socketOf(server, granted["se:cdp"] as string) });
    else if (port && isHere(server.url))
      ways.push({ protocol: "cdp", address: { url: new URL(`http://${port}`), headers: {} } });
    if (typeof granted.webSocketUrl === "string")
      ways.push({ protocol: "bidi", address: socketOf(server, granted.webSocketUrl) });
    return ways;
  }

  /** Sends a file as a zip, and gives its path on the server. Grid has the route under `se`, and chromedriver without. */
  async upload(path: string): Promise<string> {
    const file = Buffer.from(zipSync({ [basename(path)]: await readFile(path) }, { level: 1 })).toString("base64");
    const post = (route: string): Promise<Reply> =>
      request(this.#server, "POST", this.#path + route, UPLOAD_LIMIT_MS, { file });
    const reply = await post("/se/file");
    return valueIn<string>(this.#server, reply.status === 404 ? await post("/file") : reply);
  }

  /** A server that has gone has ended the session too. */
  async release(): Promise<void> {
    clearInterval(this.#keepAlive);
    await request(this.#server, "DELETE", this.#path, CALL_LIMIT_MS).catch(() => {});
  }
}

function valueIn<Value>(server: Address, { status, json }: Reply): Value {
  const { value } = (json ?? {}) as { value?: { message?: unknown } };
  if (status === 200) return value as Value;
  const said = typeof value?.message === "string" ? ` ${quote(clip(value.message.replace(/\s+/g, " "), 300))}` : "";
  throw refused(server, `it answered ${status}${said}`);
}

export function refused({ url }: Address, why: string): TillerError {
  return tillerError("no-browser", `The WebDriver server at ${url.origin} did not do as asked: ${why}.`, {
    goal: "Check its address, its credentials, and that it has a browser with those capabilities",
  });
}
