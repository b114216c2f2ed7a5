// Browsers take every name under localhost for this machine, and not every system does.
import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";

const isUnderLocalhost = (hostname: string): boolean => hostname.endsWith(".localhost");

export const isLoopback = ({ hostname }: URL): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname) || isUnderLocalhost(hostname);

export const lookupAsBrowser: LookupFunction = (name, options, callback) =>
  lookup(isUnderLocalhost(name) ? "localhost" : name, options, callback);

export type Dispatcher = RequestInit["dispatcher"];

/** A server that listens on every interface gives 0.0.0.0 as its own address. */
export const isHere = (url: URL): boolean => isLoopback(url) || url.hostname === "0.0.0.0";

/** Node's `fetch` can be set to use the environment's proxy, and does so for this machine too unless it is given this. */
export async function directIfHere(url: URL): Promise<Dispatcher> {
  if (!isHere(url)) return undefined;
  const { Agent } = await import("./undici.ts");
  // Without keep-alive, it holds nothing open that would have to be closed.
  return new Agent({ pipelining: 0, connect: { lookup: lookupAsBrowser } }) as unknown as Dispatcher;
}
