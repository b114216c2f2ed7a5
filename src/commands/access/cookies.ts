import * as z from "zod";
import { tillerError, usageError } from "../../base/errors.ts";
import { count, quote } from "../../base/text.ts";
import type { Caller } from "../../contract/socket/messages.ts";
import type { Cookie } from "../../drivers/site-data.ts";
import { webOrigin } from "../../policy/hosts.ts";
import type { Need } from "../../policy/permissions.ts";
import { type PageContext, pageCommand } from "../define.ts";
import { flag } from "../inputs.ts";
import { cookiesOfSite, goesTo, siteDataOf, toWebUrl } from "./shared.ts";

const SiteUrl = z.string().min(1).optional().describe("The site; by default that of the current page.");
const Which = { name: z.string().optional(), url: SiteUrl, all: flag("Of every site.") };
const onAnyPage = { uses: "own tab" as const, skipsFirstLook: true };
const UNITS: [name: string, seconds: number][] = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

interface Which {
  name?: string;
  url?: string;
  all?: boolean;
}

export type ShownCookie = Omit<Cookie, "value"> & { value?: string };

function need(purpose: string, { url, all }: Which, { cwd }: Caller): Need {
  if (url && all) throw usageError("Cookies are of one site or of all, not both.", { goal: "Leave one out" });
  return { tier: "full", reaches: "cookies", purpose, url: url && toWebUrl(url, cwd), everySite: all, anyTab: all };
}

async function chosen({ name, url, all }: Which, context: PageContext): Promise<Cookie[]> {
  const site = url ? toWebUrl(url, context.caller.cwd) : context.turn.tab.url;
  return (await cookiesOfSite(context, all ? undefined : site)).filter((one) => (name ?? one.name) === one.name);
}

export function describeCookie(cookie: ShownCookie): string {
  const { name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey } = cookie;
  const left = expires - Date.now() / 1000;
  const [unit, size] = UNITS.find(([, seconds]) => left >= seconds * 2) ?? ["second", 1];
  return [
    quote(name) + (value === undefined ? "" : ` = ${quote(value)}`),
    domain + path.replace(/[\s"]/g, encodeURIComponent),
    expires < 0 ? "session" : count(Math.round(left / size), unit),
    httpOnly && "HttpOnly",
    secure && "Secure",
    sameSite && `SameSite=${sameSite}`,
    partitionKey && "Partitioned",
  ]
    .filter(Boolean)
    .join(" ");
}

export const cookies = [
  pageCommand({
    name: "cookies",
    summary: "List the cookies of the current site, or of all when no page is open. Values only when asked for.",
    input: z.strictObject({ ...Which, values: flag("Show their values too.") }),
    positionals: ["name"],
    examples: ["cookies", "cookies session_id --values", "cookies --all"],
    ...onAnyPage,
    readOnly: true,
    printsValue: true,
    needs: (input, caller) => need(input.values ? "read cookie values" : "list cookies", input, caller),
    async run(input, context): Promise<ShownCookie[]> {
      // So that "cookies list" does what it says.
      const name = input.name === "list" ? undefined : input.name;
      const found = await chosen({ ...input, name }, context);
      return found.map(({ value, ...cookie }) => (input.values ? { ...cookie, value: context.reveal(value) } : cookie));
    },
    render: (list) => list.map(describeCookie).join("\n") || "no cookies",
  }),
  pageCommand({
    name: "cookies set",
    summary: "Set a cookie.",
    input: z.strictObject({
      name: z.string().min(1),
      value: z.string(),
      url: SiteUrl,
      domain: z.string().min(1).optional().describe("Also send it to the subdomains of this domain."),
      path: z.string().startsWith("/").default("/"),
      maxAge: z.int().positive().optional().describe("Seconds; by default it is a session cookie."),
      httpOnly: flag("Keep it from the page's scripts."),
      secure: flag("Send it over HTTPS only."),
      sameSite: z.enum(["Strict", "Lax", "None"]).optional(),
    }),
    positionals: ["name", "value"],
    stdin: "value",
    examples: ["cookies set theme dark", "cookies set sid abc123 --url localhost:3000 --http-only --max-age 3600"],
    ...onAnyPage,
    needs: ({ name, url, domain }, caller) => ({
      ...need("set cookies", { url: url ?? domain?.replace(/^\./, "") }, caller),
      details: [`Cookie: ${quote(name)}${domain ? ` for all of ${quote(domain)}` : ""}`],
    }),
    async run({ url, domain: parent, maxAge, httpOnly = false, secure, ...given }, context): Promise<ShownCookie> {
      const bare = parent?.replace(/^\./, "").toLowerCase();
      const site = url ?? bare;
      const origin = webOrigin(site ? toWebUrl(site, context.caller.cwd) : context.turn.tab.url);
      if (!origin) throw usageError("No site is open to set a cookie for.", { goal: "Name one with the url option" });
      const { hostname } = new URL(origin);
      const domain = bare ? `.${bare}` : hostname;
      if (!goesTo(domain, hostname))
        throw usageError(`${hostname} is not within the domain ${bare}.`, { goal: "Leave out one of the two" });
      if (bare && !context.permissions.allowsCookiesOf(`*${domain}`))
        context.permissions.requireHost(`https://any${domain}`, "That cookie would also go to hosts like", "full");
      const cookie = {
        ...given,
        domain,
        httpOnly,
        secure: secure ?? (given.sameSite === "None" || /^__(Secure|Host)-/.test(given.name)),
        expires: maxAge ? Date.now() / 1000 + maxAge : -1,
      };
      const wasTaken = await context.turn.wait(siteDataOf(context).setCookie(cookie));
      const [kept] = (await chosen({ name: given.name, url: origin }, context)).filter(
        ({ path, value }) => wasTaken && path === given.path && value === given.value,
      );
      if (kept) return { ...kept, value: undefined };
      throw tillerError("no-effect", `The browser refused the cookie ${quote(given.name)}.`, {
        goal: "Keep it under 4096 bytes, with no semicolon or line break, and with flags that suit its name",
      });
    },
    render: (cookie) => `set ${describeCookie(cookie)}`,
  }),
  pageCommand({
    name: "cookies clear",
    summary: "Delete one cookie, or all of the current site's.",
    input: z.strictObject(Which),
    positionals: ["name"],
    examples: ["cookies clear", "cookies clear theme", "cookies clear --all"],
    ...onAnyPage,
    needs: (input, caller) => ({
      ...need("delete cookies", input, caller),
      details: [
        input.name === undefined ? "All of them, which signs the profile out." : `Cookie: ${quote(input.name)}`,
      ],
    }),
    async run(input, context) {
      if (!input.all && !input.url && !webOrigin(context.turn.tab.url)) {
        const remedy = { goal: "Name one with the url option, or delete all", command: "cookies clear" };
        throw usageError("No site is open to delete cookies of.", { ...remedy, input: { all: true } });
      }
      const doomed = await chosen(input, context);
      await context.turn.wait(Promise.all(doomed.map((cookie) => siteDataOf(context).deleteCookie(cookie))));
      return { deleted: doomed.length };
    },
    render: ({ deleted }) => `deleted ${count(deleted, "cookie")}`,
  }),
];
