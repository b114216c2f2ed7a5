import type * as Bidi from "webdriver-bidi-protocol";
import { isLoopback } from "../../base/loopback.ts";
import { supported } from "../driver.ts";
import { type Cookie, goesTo, type SiteData } from "../site-data.ts";
import { BidiError } from "./connection.ts";
import { bytesOf } from "./network.ts";
import type { PageParts } from "./parts.ts";

const SAME_SITE: Record<string, Cookie["sameSite"]> = { strict: "Strict", lax: "Lax", none: "None" };

export function bidiSiteData({ connection, id, userContext }: PageParts): SiteData {
  const partition = { type: "storageKey", userContext } as const;
  return {
    async cookies(urls) {
      const { cookies } = await connection.send("storage.getCookies", { partition });
      return cookies.map(fromBidi).filter((cookie) => urls?.some((url) => isSentTo(cookie, new URL(url))) ?? true);
    },
    async setCookie({ name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey }) {
      // Kept for every site, it would go to more than it was meant for.
      if (partitionKey) return false;
      const cookie = {
        ...{ name, domain, path, httpOnly, secure },
        value: { type: "string", value } as const,
        sameSite: sameSite?.toLowerCase() as Bidi.Network.SameSite | undefined,
        expiry: expires < 0 ? undefined : Math.round(expires),
      };
      try {
        await connection.send("storage.setCookie", { cookie, partition });
        return true;
      } catch (error) {
        if (error instanceof BidiError) return false;
        throw error;
      }
    },
    async deleteCookie({ name, domain, path }) {
      await connection.send("storage.deleteCookies", { filter: { name, domain, path }, partition });
    },
    allowClipboard: async () => supported<never>(undefined, "the clipboard"),
    // The cache is all that the protocol can go around: a service worker still gets the request.
    async bypassServiceWorkers() {
      await connection.send("network.setCacheBehavior", { cacheBehavior: "bypass", contexts: [id] });
    },
  };
}

function fromBidi({ name, value, domain, path, expiry = -1, httpOnly, secure, sameSite }: Bidi.Network.Cookie): Cookie {
  const text = bytesOf(value).toString();
  return { name, value: text, domain, path, expires: expiry, httpOnly, secure, sameSite: SAME_SITE[sameSite] };
}

function isSentTo({ domain, path, secure }: Cookie, url: URL): boolean {
  const { hostname, pathname, protocol } = url;
  const isSecure = protocol === "https:" || isLoopback(url);
  const isInPath = pathname === path || pathname.startsWith(path.endsWith("/") ? path : `${path}/`);
  return goesTo(domain, hostname) && isInPath && (isSecure || !secure);
}
