import { asTillerError, usageError } from "../../base/errors.ts";
import { supported } from "../../drivers/driver.ts";
import { type Cookie, goesTo, type SiteData } from "../../drivers/site-data.ts";
import { audit, flushAudit } from "../../policy/audit.ts";
import { webOrigin } from "../../policy/hosts.ts";
import { maskByPlace } from "../../policy/masking/by-place.ts";
import { toUrl } from "../address.ts";
import type { LocalContext, PageContext } from "../define.ts";

export function toWebUrl(given: string, cwd: string): string {
  const url = toUrl(given, cwd);
  if (/^https?:/.test(url)) return url;
  throw usageError(`${JSON.stringify(given)} is not an http or https address.`, {
    goal: "Write it like https://example.com or localhost:3000",
  });
}

export const toOrigin = (given: string, cwd: string): string => new URL(toWebUrl(given, cwd)).origin;

export const siteDataOf = ({ turn }: PageContext): SiteData => supported(turn.page.siteData, "cookies");

/** Those that would be sent to the addresses, or all. */
export async function cookiesFor(context: PageContext, urls?: string[]): Promise<Cookie[]> {
  const found = await context.turn.wait(siteDataOf(context).cookies(urls));
  return found.sort((a, b) => a.domain.localeCompare(b.domain) || a.name.localeCompare(b.name));
}

/** The cookies of a site whatever their paths, its parent domains' included; with no site, all that are granted. */
export async function cookiesOfSite(context: PageContext, url: string | undefined): Promise<Cookie[]> {
  const origin = url && webOrigin(url);
  const all = await cookiesFor(context);
  if (!origin) return all.filter(({ domain }) => context.permissions.allowsCookiesOf(domain));
  return all.filter(({ domain }) => goesTo(domain, new URL(origin).hostname));
}

export { goesTo };

/** A local command passes no daemon, so one that changes what is allowed records itself. */
export async function audited<Result>(
  { home, caller: { agent, session } }: LocalContext,
  command: string,
  input: object,
  work: (note: (decision: string) => void) => Promise<Result>,
): Promise<Result> {
  const decisions: string[] = [];
  let outcome = "ok";
  try {
    return await work((decision) => decisions.push(decision));
  } catch (error) {
    outcome = asTillerError(error).code;
    throw error;
  } finally {
    audit(home, { agent, session, command, input, outcome, decisions }, maskByPlace);
    flushAudit();
  }
}
