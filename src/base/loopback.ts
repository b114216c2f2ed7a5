// Browsers take every name under localhost for this machine, and not every system does.
import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";

export const isUnderLocalhost = (hostname: string): boolean => hostname.endsWith(".localhost");

export const isLoopback = ({ hostname }: URL): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname) || isUnderLocalhost(hostname);

export const lookupAsBrowser: LookupFunction = (name, options, callback) =>
  lookup(isUnderLocalhost(name) ? "localhost" : name, options, callback);
