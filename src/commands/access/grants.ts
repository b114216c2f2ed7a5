import * as z from "zod";
import { type Remedy, refusal, tillerError } from "../../base/errors.ts";
import { count, quote } from "../../base/text.ts";
import { Approvals } from "../../policy/approvals.ts";
import { changeGrants, describeGrant, type Grant, grantOf, readGrants, TIERS, widens } from "../../policy/grants.ts";
import { ANY_HOST, parseHost } from "../../policy/hosts.ts";
import { type LocalContext, localCommand } from "../define.ts";
import { flag } from "../inputs.ts";
import { audited } from "./shared.ts";

const DEFAULTS = "the defaults (act on any host in Tiller's browser; read on screen in the person's own)";
const Agent = z
  .string()
  .min(1)
  .max(200)
  .describe('TILLER_AGENT, or the client\'s name; "*" for all that have no grant.');
const Hosts = {
  hosts: z.array(z.string()).optional().describe("Such as example.com, *.example.com, localhost:3000, * or a URL."),
  moreHosts: z.array(z.string()).optional().describe("More hosts, so that a list needs no commas."),
};

const describe = (grant: Grant | null | undefined): string => (grant ? describeGrant(grant) : DEFAULTS);

/** A comma in a pasted URL's path or query does not start another host. */
function hostsOf({ hosts = [], moreHosts = [] }: { hosts?: string[]; moreHosts?: string[] }): string[] | undefined {
  const words = [...hosts, ...moreHosts].flatMap((text) =>
    text.split(/\s+|,(?=https?:)/).flatMap((word) => (/[^/]\/[^/]/.test(word) ? word : word.split(","))),
  );
  return hosts.length + moreHosts.length > 0 ? [...new Set(words.filter(Boolean).map(parseHost))] : undefined;
}

/** Gives the agent that grant, or with none takes its own away. Whatever widens it goes to a person first. */
async function replace(
  { home, caller, approve }: LocalContext,
  note: (decision: string) => void,
  agent: string,
  next: Grant | undefined,
): Promise<Grant | undefined> {
  const apply = (grants: Grant[]): Grant[] => [...grants.filter((one) => one.agent !== agent), ...(next ? [next] : [])];
  const { grants } = readGrants(home);
  const [before, after] = [grantOf(grants, agent), grantOf(apply(grants), agent)];
  if (widens(after, before)) {
    const isForOwnToo = after && after.tier !== "read" && !after.ownOnly;
    const narrower = after && { ...after, ownOnly: true };
    const remedy: Remedy =
      narrower && !widens(narrower, before)
        ? {
            goal: "To narrow Tiller's own browser and no more, which needs nobody",
            command: "grants set",
            input: narrower,
          }
        : { goal: "Have a person run the command in a terminal; a narrower grant needs nobody" };
    await new Approvals({ caller: { ...caller, agent }, home, approve, note, forSession: [] }).require({
      to: `have ${describe(after)}`,
      details: [
        `Now: ${describe(before)}`,
        ...(isForOwnToo ? ["This also holds in your own browser, with your logins."] : []),
        ...(after?.tier === "full" ? ["Full includes cookie and storage values, files and the clipboard."] : []),
        "It lasts until it is changed.",
      ],
      because: `That widens what ${JSON.stringify(agent)} may do`,
      remedy,
      onceOnly: true,
    });
  }
  await changeGrants(home, (latest) => {
    if (JSON.stringify(grantOf(latest.grants, agent)) !== JSON.stringify(before))
      throw refusal("That grant was changed meanwhile.", { goal: "See it as it is now", command: "grants" });
    latest.grants = apply(latest.grants);
  });
  return after;
}

export const grants = [
  localCommand({
    name: "grants",
    summary: "List what each agent may do, and the approvals that were given for always.",
    input: z.strictObject({}),
    examples: ["grants"],
    readOnly: true,
    async run(_, { home, caller }) {
      const { grants, approvals } = readGrants(home);
      return { caller: caller.agent, grants, approvals };
    },
    render: ({ caller, grants, approvals }) =>
      [
        ...grants.map((grant) => `${quote(grant.agent)}: ${describeGrant(grant)}`),
        ...approvals.map(({ agent, to }) => `${quote(agent)} may always ${to}`),
        `you are ${quote(caller)}, with ${describe(grantOf(grants, caller))}`,
      ].join("\n"),
  }),
  localCommand({
    name: "grants set",
    summary: "Set an agent's tier and hosts, for every browser. Widening them takes a person's approval.",
    input: z.strictObject({
      agent: Agent,
      tier: z.enum(TIERS).optional().describe("By default as it is, or act."),
      ...Hosts,
      ownOnly: flag("Give nothing in the person's own browser."),
    }),
    positionals: ["agent", "moreHosts"],
    examples: ["grants set pi --tier act --hosts localhost:3000 https://github.com/login", "grants set ci --tier read"],
    run: (input, context) =>
      audited(
        context,
        "grants set",
        { ...input, hosts: [input.hosts ?? [], input.moreHosts ?? []].flat() },
        async (note) => {
          const { agent } = input;
          const now = grantOf(readGrants(context.home).grants, agent);
          const tier = input.tier ?? now?.tier ?? "act";
          const hosts = hostsOf(input) ?? now?.hosts ?? [ANY_HOST];
          const grant = { agent, tier, hosts, ownOnly: input.ownOnly || undefined };
          await replace(context, note, agent, grant);
          return grant;
        },
      ),
    render: (grant) => `${quote(grant.agent)} now has ${describeGrant(grant)}`,
  }),
  localCommand({
    name: "grants remove",
    summary: "Take away an agent's grant and standing approvals, or only some of its hosts.",
    input: z.strictObject({ agent: Agent, ...Hosts, approvals: flag("Only what was approved for always.") }),
    positionals: ["agent", "moreHosts"],
    examples: ["grants remove pi", "grants remove pi --hosts github.com", "grants remove pi --approvals"],
    run: (input, context) =>
      audited(context, "grants remove", input, async (note) => {
        const { agent } = input;
        const { grants, approvals } = readGrants(context.home);
        const own = grants.find((one) => one.agent === agent);
        const hosts = hostsOf(input);
        const forgotten = hosts && !input.approvals ? 0 : approvals.filter((one) => one.agent === agent).length;
        const missing = hosts?.find((host) => !own?.hosts.includes(host));
        if (missing || (!own && forgotten === 0)) {
          const message = `${JSON.stringify(agent)} has no grant${missing ? ` that lists ${missing}` : ""}.`;
          throw tillerError("not-found", message, { goal: "List them", command: "grants" });
        }
        const rest = own && hosts && { ...own, hosts: own.hosts.filter((host) => !hosts.includes(host)) };
        const grant = input.approvals && !hosts ? grantOf(grants, agent) : await replace(context, note, agent, rest);
        if (forgotten > 0) {
          await changeGrants(context.home, (latest) => {
            latest.approvals = latest.approvals.filter((one) => one.agent !== agent);
          });
        }
        return { agent, grant: grant ?? null, forgotten };
      }),
    render: ({ agent, grant, forgotten }) =>
      `${quote(agent)} now has ${describe(grant)}${forgotten ? `; forgot ${count(forgotten, "approval")}` : ""}`,
  }),
];
