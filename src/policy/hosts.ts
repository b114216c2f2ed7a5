// The hosts of a grant: "example.com", "localhost:3000", "*.example.com" or "*".
import { usageError } from "../base/errors.ts";

export const ANY_HOST = "*";
const DEFAULT_PORTS: Record<string, string> = { "http:": "80", "https:": "443" };

/** Takes a pasted URL too, and keeps its host. */
export function parseHost(given: string): string {
  const text = given.trim();
  if (text === ANY_HOST) return text;
  const [, scheme, wildcard = "", rest = ""] = /^(https?:\/\/)?(\*\.)?(.*)$/is.exec(text) ?? [];
  // A scheme with no default port, so that "example.com:80" keeps its port.
  const port = URL.parse(`${scheme ?? "tiller://"}${rest}`)?.port;
  const name = URL.parse(`http://${rest}`)?.hostname.replace(/\.$/, "");
  if (!name || !/^([\w-]+(\.[\w-]+)*|\[.+\])$/.test(name) || /^[^/]*:\/\//.test(rest)) {
    throw usageError(`${JSON.stringify(given)} is not a host.`, {
      goal: "Write it like example.com, *.example.com, localhost:3000 or * for all, or paste an http(s) URL",
    });
  }
  return `${wildcard}${name}${port ? `:${port}` : ""}`;
}

/** Whether everything that `host` stands for is within `hosts`. */
export function covers(hosts: readonly string[], host: string): boolean {
  const [name, port] = split(host);
  return hosts.some((granted) => {
    const [grantedName, grantedPort] = split(granted);
    if (grantedPort !== undefined && grantedPort !== port) return false;
    if (grantedName === ANY_HOST || grantedName === name) return true;
    return grantedName.startsWith("*.") && `.${name}`.endsWith(grantedName.slice(1));
  });
}

export function coversUrl(hosts: readonly string[], address: string): boolean {
  if (hosts.includes(ANY_HOST)) return true;
  const url = URL.parse(webOrigin(address) ?? "");
  return url !== null && covers(hosts, `${url.hostname.replace(/\.$/, "")}:${url.port || DEFAULT_PORTS[url.protocol]}`);
}

/** Cookies know no ports. */
export function coversDomain(hosts: readonly string[], domain: string): boolean {
  return covers(
    hosts.map((host) => split(host)[0]),
    domain.replace(/^\./, ""),
  );
}

/** Undefined for a file, a blank page and the like. A blob has the origin of the page that made it. */
export function webOrigin(url: string): string | undefined {
  const origin = URL.parse(url)?.origin;
  return origin?.startsWith("http") ? origin : undefined;
}

function split(host: string): [name: string, port: string | undefined] {
  const [, name = "", port] = /^(.*?)(?::(\d+))?$/s.exec(host) ?? [];
  return [name, port];
}
