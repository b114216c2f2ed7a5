import { tillerError } from "../../base/errors.ts";
import { type Dispatcher, directIfHere, isHere, lookupAsBrowser } from "../../base/loopback.ts";
import { planProxy } from "../../browsers/plan.ts";
import type { Settings } from "../../settings/settings.ts";

/** Sends a request the way that the browser would: through its proxy, and with its trust in certificates. */
export async function dispatcherFor(url: URL, { proxy: given, acceptInsecureCerts }: Settings): Promise<Dispatcher> {
  const proxy = isHere(url) ? undefined : planProxy(given, undefined);
  if (!proxy && !acceptInsecureCerts) return directIfHere(url);
  if (proxy?.server.protocol === "socks4:") {
    const remedy = { goal: "Use a socks5 or http proxy, or fetch it in the page with eval" };
    throw tillerError("unsupported", "request cannot go through a SOCKS 4 proxy.", remedy);
  }
  const { EnvHttpProxyAgent } = await import("../../base/undici.ts");
  const server = proxy?.server.href ?? "";
  const agent = new EnvHttpProxyAgent({
    httpProxy: server,
    httpsProxy: server,
    noProxy: proxy?.bypass.join() ?? "",
    // As with a browser, only https is tunnelled: many proxies refuse a tunnel to port 80.
    proxyTunnel: false,
    connect: { rejectUnauthorized: !acceptInsecureCerts, lookup: lookupAsBrowser },
  });
  // Node's types describe the older copy of this library that it holds.
  return agent as unknown as Dispatcher;
}
