import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import type { Cookie } from "../../drivers/site-data.ts";
import { webOrigin } from "../../policy/hosts.ts";
import { reload } from "../../tab/act/navigate.ts";
import { observe } from "../../tab/settle/observe.ts";
import { type PageContext, pageCommand } from "../define.ts";
import { flag } from "../inputs.ts";
import { describeCookie } from "./cookies.ts";
import { cookiesFor, goesTo, siteDataOf } from "./shared.ts";

const YEAR_SECONDS = 366 * 86_400;
const SIGN_IN_NAME = /sess|auth|token|jwt|login|(^|[^a-z])sid($|[^a-z])/i;

export const cookiesAudit = pageCommand({
  name: "cookies audit",
  summary: "Check the cookies of the page and of the hosts that it loads from: flags, lifetimes and third parties.",
  input: z.strictObject({
    clear: flag("Delete them and reload first, to see what a first visit sets. Asks a person."),
  }),
  examples: ["cookies audit", "cookies audit --clear"],
  printsValue: true,
  needs: () => ({ tier: "full", reaches: "cookies", purpose: "list cookies" }),
  async run({ clear }, context) {
    const site = webOrigin(context.turn.tab.url);
    if (!site) throw usageError("The tab is on no site.", { goal: "Open one", command: "open", input: { url: "URL" } });
    if (clear) await startAfresh(site, context);
    const { getDomain } = await import("tldts");
    const ownerOf = (host: string): string => getDomain(host, { allowPrivateDomains: true }) ?? host;
    const firstParty = ownerOf(new URL(site).hostname);
    const cookies = (await cookiesOfPage(context)).map(({ value: _, ...cookie }) => ({
      ...cookie,
      thirdParty: ownerOf(cookie.domain.replace(/^\./, "")) !== firstParty,
      findings: findingsFor(cookie),
    }));
    return { site, cookies };
  },
  render({ site, cookies }) {
    const [thirdParty, faulty] = [
      cookies.filter((one) => one.thirdParty),
      cookies.filter((one) => one.findings.length),
    ];
    const lines = cookies.map(
      (one) =>
        `${describeCookie(one)}${one.thirdParty ? " third-party" : ""}${one.findings.length ? ` ! ${one.findings.join("; ")}` : ""}`,
    );
    const tally = `${count(cookies.length, "cookie")}, ${thirdParty.length} third-party, ${faulty.length} with findings`;
    return [`${site}: ${tally}`, ...lines].join("\n");
  },
});

function findingsFor({ name, secure, httpOnly, sameSite, expires }: Omit<Cookie, "value">): string[] {
  const isForSigningIn = SIGN_IN_NAME.test(name) && !/[cx]srf/i.test(name);
  return [
    !secure && "not Secure",
    isForSigningIn && !httpOnly && "named like a sign-in cookie, but scripts can read it",
    !sameSite && "no SameSite",
    expires - Date.now() / 1000 > YEAR_SECONDS && "lasts over a year",
  ].filter((finding) => finding !== false);
}

async function cookiesOfPage(context: PageContext): Promise<Cookie[]> {
  const { url, journal } = context.turn.tab;
  const urls = [
    url,
    ...journal
      .visibleTo(context.access)
      .network.since(journal.page)
      .entries.map(({ value }) => value.url),
  ];
  const hosts = [...new Set(urls.flatMap((one) => URL.parse(one)?.hostname || []))];
  const [own = ""] = hosts;
  return (await cookiesFor(context)).filter(
    ({ domain }) =>
      goesTo(domain, own) ||
      (hosts.some((host) => goesTo(domain, host)) && context.permissions.allowsCookiesOf(domain)),
  );
}

async function startAfresh(site: string, context: PageContext): Promise<void> {
  const { turn, permissions } = context;
  const doomed = await cookiesOfPage(context);
  await context.requireApproval({
    to: `delete ${count(doomed.length, "cookie")} and reload ${site}`,
    details: [
      `Of: ${[...new Set(doomed.map(({ domain }) => domain))].join(", ") || "no host"}`,
      `Profile: ${permissions.situation.profile ?? "none"}`,
      "This signs the profile out there.",
    ],
    because: "Clearing cookies first signs the profile out",
    remedy: { goal: "Audit them as they are, or open the page in a new fresh session", command: "cookies audit" },
    onceOnly: true,
  });
  await turn.wait(Promise.all(doomed.map((cookie) => siteDataOf(context).deleteCookie(cookie))));
  await observe(turn, { quiet: true }, () => reload(turn));
}
