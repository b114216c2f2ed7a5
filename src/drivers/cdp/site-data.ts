import type { Protocol } from "devtools-protocol";
import type { Cookie, SiteData } from "../site-data.ts";
import { CdpError } from "./connection.ts";
import { type PageParts, setPermission } from "./parts.ts";

export function cdpSiteData(parts: PageParts): SiteData {
  const { root, session, browserContextId } = parts;
  return {
    async cookies(urls) {
      const { cookies } = await (urls
        ? session.send("Network.getCookies", { urls })
        : root.send("Storage.getCookies", { browserContextId }));
      return cookies.map(fromCdp);
    },
    async setCookie(cookie) {
      const { name, value, domain, path, expires, httpOnly, secure, sameSite } = cookie;
      const lifetime = expires < 0 ? {} : { expires };
      const param = { name, value, domain, path, httpOnly, secure, sameSite, ...lifetime, ...partitionOf(cookie) };
      try {
        return (await session.send("Network.setCookie", param)).success;
      } catch (error) {
        if (error instanceof CdpError) return false;
        throw error;
      }
    },
    async deleteCookie(cookie) {
      const { name, domain, path } = cookie;
      await session.send("Network.deleteCookies", { name, domain, path, ...partitionOf(cookie) });
    },
    async allowClipboard(origin) {
      await Promise.all(
        ["clipboard-read", "clipboard-write"].map((name) => setPermission(parts, origin, name, "granted")),
      );
    },
    async bypassServiceWorkers() {
      await session.send("Network.setBypassServiceWorker", { bypass: true });
    },
  };
}

function fromCdp(cookie: Protocol.Network.Cookie): Cookie {
  const { name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey } = cookie;
  const partition = partitionKey && {
    partitionKey: partitionKey.topLevelSite,
    _crHasCrossSiteAncestor: partitionKey.hasCrossSiteAncestor,
  };
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, ...partition };
}

function partitionOf({ partitionKey: topLevelSite, _crHasCrossSiteAncestor: hasCrossSiteAncestor = true }: Cookie): {
  partitionKey?: Protocol.Network.CookiePartitionKey;
} {
  return topLevelSite ? { partitionKey: { topLevelSite, hasCrossSiteAncestor } } : {};
}
