// What a person has allowed: each agent's grant, approvals given for always, and where each secret may be typed.
import { statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { tillerError } from "../base/errors.ts";
import { changeFile, jsonText } from "../base/locked-file.ts";
import { readJsonFile, readText } from "../settings/json-file.ts";
import { ANY_HOST, covers, parseHost } from "./hosts.ts";

export const TIERS = ["read", "act", "full"] as const;
export type Tier = (typeof TIERS)[number];
export const isBelow = (tier: Tier, other: Tier): boolean => TIERS.indexOf(tier) < TIERS.indexOf(other);

/** Its grant holds for every agent that has none of its own. */
const ANY_AGENT = "*";

const Host = z.string().transform((text, { issues }) => {
  try {
    return parseHost(text);
  } catch {
    issues.push({ code: "custom", message: `${JSON.stringify(text)} is not a host`, input: text });
    return z.NEVER;
  }
});

const Grant = z.strictObject({
  agent: z.string(),
  tier: z.enum(TIERS),
  hosts: z.array(Host),
  /** It gives nothing in the person's own browser. */
  ownOnly: z.boolean().optional(),
});

const SecretEntry = z.strictObject({
  name: z.string(),
  origin: z.string(),
  kind: z.enum(["text", "totp"]),
  store: z.enum(["keyring", "file"]),
  savedAt: z.string(),
});

const Grants = z.strictObject({
  version: z.literal(1).default(1),
  grants: z.array(Grant).default([]),
  approvals: z.array(z.strictObject({ agent: z.string(), to: z.string() })).default([]),
  secrets: z.array(SecretEntry).default([]),
});

export type Grant = z.output<typeof Grant>;
export type SecretEntry = z.output<typeof SecretEntry>;
export type Grants = z.output<typeof Grants>;

const NONE: Grants = { version: 1, grants: [], approvals: [], secrets: [] };
const grantsFile = (home: string): string => join(home, "grants.json");
let cached: { stamp: string; grants: Grants } | undefined;

/** Costs one stat while the file stays as it is, and then gives the same object. */
export function readGrants(home: string): Grants {
  const file = grantsFile(home);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return NONE;
  const stamp = [file, stats.ino, stats.ctimeMs, stats.size].join();
  if (cached?.stamp === stamp) return cached.grants;
  // A script that failed, or is still writing, leaves it empty, and the defaults may be wider than what it held.
  if (readText(file).trim() === "") {
    const remedy = { goal: "Write the grants into it, or delete it to have the defaults" };
    throw tillerError("bad-config", `${file}: It is empty.`, remedy);
  }
  cached = { stamp, grants: readJsonFile(file, Grants) };
  return cached.grants;
}

/** `change` edits the latest state, which no other process can change meanwhile. */
export async function changeGrants(home: string, change: (grants: Grants) => unknown): Promise<void> {
  const file = grantsFile(home);
  const edit = async (): Promise<string> => {
    const grants = readJsonFile(file, Grants);
    await change(grants);
    return jsonText(grants);
  };
  await changeFile(file, edit, { isPrivate: true });
}

export function grantOf(grants: readonly Grant[], agent: string): Grant | undefined {
  return grants.find((one) => one.agent === agent) ?? grants.find((one) => one.agent === ANY_AGENT);
}

/** Whether `next` allows anything, in any browser, that `previous` does not. Undefined stands for the defaults. */
export function widens(next: Grant | undefined, previous: Grant | undefined): boolean {
  if (!next) return previous !== undefined && !(previous.tier === "full" && previous.hosts.includes(ANY_HOST));
  const { tier, hosts, ownOnly } = previous ?? { tier: "act", hosts: [ANY_HOST], ownOnly: true };
  return (
    isBelow(tier, next.tier) ||
    next.hosts.some((host) => !covers(hosts, host)) ||
    (next.tier !== "read" && Boolean(ownOnly) && !next.ownOnly)
  );
}

export function describeGrant({ tier, hosts, ownOnly }: Omit<Grant, "agent">): string {
  const where = hosts.includes(ANY_HOST) ? "any host" : hosts.join(", ") || "no host";
  return `${tier} on ${where}${ownOnly ? " (not in the person's own browser)" : ""}`;
}
