// Connects to a browser that Tiller did not launch. Closing ends the connection, and only a borrowed browser with it.

import { refusal, tillerError, usageError } from "../base/errors.ts";
import { isHere } from "../base/loopback.ts";
import { unlessAborted } from "../base/time.ts";
import type { Endpoint } from "../contract/socket/control.ts";
import { BidiBrowser } from "../drivers/bidi/browser.ts";
import { AttachedCdpBrowser } from "../drivers/cdp/attached.ts";
import type { BrowserDriver, BrowserOptions } from "../drivers/driver.ts";
import { carryingFiles } from "../drivers/file-carrier.ts";
import { webSocketTransport } from "../drivers/websocket.ts";
import type { Settings } from "../settings/settings.ts";
import { Courier } from "./courier.ts";
import { type Address, addressOf, request, socketOf, unreachable } from "./endpoint-http.ts";
import type { RunningBrowser } from "./launch.ts";
import { browserOptions } from "./plan.ts";
import { advertisedSockets } from "./running.ts";
import { refused, WebDriverSession } from "./webdriver.ts";

/** A hosted browser starts when it is connected to. */
const CONNECT_LIMIT_MS = 30_000;
const DISCOVERY_LIMIT_MS = 8000;
/** The browser asks the person first. */
const CONSENT_LIMIT_MS = 120_000;

type Attached = RunningBrowser & { label: string };

export async function attachBrowser(
  home: string,
  endpoint: Endpoint,
  settings: Settings,
  abandoned?: AbortSignal,
): Promise<Attached> {
  const options = browserOptions(home, settings);
  if (endpoint.kind === "running") return attachRunning(endpoint.folder, options, abandoned);
  const address = addressOf(endpoint.url, endpoint.headers);
  if (endpoint.kind === "webdriver")
    return borrow(address, endpoint.capabilities ?? {}, settings, { ...options, viewport: settings.viewport });
  await refusePersonsBrowser(address.url);
  const courier = new Courier(isHere(address.url) ? "maybe here" : "elsewhere");
  const browser = await connect("cdp", await debuggingSocket(address), options, courier, CONNECT_LIMIT_MS, abandoned);
  return { ...browser, label: `the browser at ${address.url.origin}` };
}

async function connect(
  protocol: "cdp" | "bidi",
  { url, headers }: Address,
  options: BrowserOptions,
  courier: Courier,
  limit = CONNECT_LIMIT_MS,
  abandoned = new AbortController().signal,
): Promise<RunningBrowser> {
  const expiry = AbortSignal.timeout(limit);
  const signal = AbortSignal.any([expiry, abandoned]);
  // Without a listener, a signal that only `any` refers to can be collected before it fires.
  expiry.addEventListener("abort", () => {});
  const socket = await webSocketTransport(url.href, { headers, signal }).catch((error) =>
    Promise.reject(unreachable(url, error)),
  );
  try {
    const transport = carryingFiles(socket, courier, options.downloadFolder);
    const connecting =
      protocol === "cdp"
        ? AttachedCdpBrowser.connect(transport, options, courier)
        : BidiBrowser.connect(transport, options);
    courier.browser = await unlessAborted<BrowserDriver>(signal, connecting);
    return { driver: courier.browser, close: async () => socket.close() };
  } catch (error) {
    socket.close();
    throw unreachable(url, error);
  }
}

async function debuggingSocket(address: Address): Promise<Address> {
  const { url } = address;
  if (url.protocol.startsWith("ws")) {
    if (!url.pathname.startsWith("/devtools/page/")) return address;
    const message = "That is the socket of one page, and Tiller needs the browser's.";
    throw usageError(message, { goal: `Give only the host and port, ${url.host}` });
  }
  const base = new URL(url);
  base.pathname = url.pathname.replace(/\/json(\/version|\/list)?\/?$/, "");
  const { status, json } = await request({ ...address, url: base }, "GET", "/json/version", DISCOVERY_LIMIT_MS);
  const advertised = (json as { webSocketDebuggerUrl?: unknown } | undefined)?.webSocketDebuggerUrl;
  if (typeof advertised === "string" && URL.canParse(advertised)) return socketOf(address, advertised);
  throw unreachable(url, new Error(`it answered ${status}, and not as a browser's debugging port does`));
}

/** The person's rules hold in their own browser, by whichever address it is reached. Its port serves no discovery. */
async function refusePersonsBrowser(url: URL): Promise<void> {
  if (!isHere(url) || !advertisedSockets(process.env).some((socket) => new URL(socket).port === url.port)) return;
  const { status } = await request(addressOf(`http://${url.host}`), "GET", "/json/version", DISCOVERY_LIMIT_MS);
  if (status !== 404) return;
  const remedy = { goal: "Attach to it as that", command: "attach", input: { running: true } };
  throw refusal(`${url.host} is the person's own browser.`, remedy);
}

async function attachRunning(
  folder: string | undefined,
  options: BrowserOptions,
  abandoned?: AbortSignal,
): Promise<Attached> {
  for (const socket of advertisedSockets(process.env, folder)) {
    try {
      const browser = await connect(
        "cdp",
        addressOf(socket),
        options,
        new Courier("here"),
        CONSENT_LIMIT_MS,
        abandoned,
      );
      return { ...browser, label: "the person's own browser" };
    } catch (error) {
      // Any other failure is that of a file which an ended browser left.
      if (!/\b403\b|in time/.test((error as Error).message)) continue;
      const remedy = { goal: "Ask them to choose Allow when it asks, and attach again" };
      throw refusal("The person did not allow debugging in their browser.", remedy);
    }
  }
  throw tillerError(
    "no-browser",
    `No running browser${folder ? ` with its data in ${folder}` : ""} has remote debugging turned on.`,
    { goal: "Ask the person to turn it on at chrome://inspect/#remote-debugging (Chrome 144 or later)" },
  );
}

async function borrow(
  server: Address,
  capabilities: object,
  settings: Settings,
  options: BrowserOptions,
): Promise<Attached> {
  const session = await WebDriverSession.create(server, capabilities, settings);
  let failure: unknown = refused(server, "its session has neither a CDP nor a BiDi socket");
  for (const { protocol, address } of session.ways) {
    try {
      const courier = new Courier("elsewhere", (path) => session.upload(path));
      const socket = protocol === "cdp" ? await debuggingSocket(address) : address;
      const { driver, close } = await connect(protocol, socket, options, courier);
      const label = `a browser from the WebDriver server at ${server.url.origin}`;
      return { driver, label, close: () => close().then(() => session.release()) };
    } catch (error) {
      failure = error;
    }
  }
  await session.release();
  throw failure;
}
