// Tells a page's own failures from those of the pictures, fonts and trackers that it takes from other sites.
import type { NetworkRequest } from "../drivers/capture.ts";

/** Under a country's domain, these hold many sites, as in `co.uk`. */
const SHARED_LEVELS = /\.(ac|co|com|edu|go|gov|ne|net|or|org)\.[a-z]{2}$/;
const CALLS = new Set(["fetch", "xhr", "preflight", "websocket", "eventsource"]);

/** Approximates the registrable domain, since a wrong guess only changes how long a line is. */
function siteOf(url: string): string {
  const host = URL.parse(url)?.hostname ?? "";
  if (/^[\d.]+$|:/.test(host)) return host;
  return host
    .split(".")
    .slice(SHARED_LEVELS.test(host) ? -3 : -2)
    .join(".");
}

function isFromOtherSite(url: string | undefined, pageUrl: string): boolean {
  return url !== undefined && /^(http|ws)s?:/.test(url) && siteOf(url) !== siteOf(pageUrl);
}

/** A call to another site is the page's own business, such as its API, unless another site's script made it. */
export function isIncidental({ url, type, isMainDocument, detail }: NetworkRequest, pageUrl: string): boolean {
  if (isMainDocument || !isFromOtherSite(url, pageUrl)) return false;
  return !CALLS.has(type) || isFromOtherSite(detail?.initiator?.url, pageUrl);
}
