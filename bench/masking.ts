// node bench/masking.ts: the CPU time that the mask stage takes for one step, by the number of values that are known.
import { randomBytes } from "node:crypto";
import { Masker } from "../src/policy/masking/masker.ts";
import { Secrets } from "../src/policy/masking/secrets.ts";
import { opaqueWordsIn } from "../src/policy/masking/shape.ts";
import { median } from "./lib/statistics.ts";

const ROUNDS = 9;
const STEPS_PER_ROUND = 300;
const random = (bytes: number, encoding: "hex" | "base64url"): string => randomBytes(bytes).toString(encoding);
const TOKEN_KINDS = [
  () => random(16, "hex"),
  () => random(24, "base64url"),
  () => `sk_live_${random(18, "base64url")}`,
  () => `eyJhbGciOiJIUzI1NiJ9.eyJzdWIi${random(150, "base64url")}.${random(32, "base64url")}`,
];

function sessionWith(values: number): Secrets {
  const secrets = new Secrets();
  secrets.addFromPage({
    fields: [{ name: "password", value: "Reef-the-main-42" }],
    hasFields: true,
    cookies: "page=2",
  });
  for (let index = 0; index < values; index++)
    secrets.addFromHeaders({ "set-cookie": `session${index}=${TOKEN_KINDS[index % TOKEN_KINDS.length]?.()}` });
  return secrets;
}

const rows = (count: number): string[] =>
  Array.from({ length: count }, (_, index) =>
    index % 2 === 0
      ? `row "ORD-${10_442 + index}" | "Ada Lovelace" | "2027-01-05 14:30" | link "${random(5, "hex")}" @e${index}`
      : ` "Status: sent, with the note \\"leave it at the door\\"" button "Edit" @e${index}`,
  );
const page = { tab: "t1", title: "Orders", url: "https://shop.example/orders?page=2&sort=date" };
const ANSWERS = {
  "a click that changes 4 lines": { notes: [], warnings: [], changes: { lines: rows(4) }, happenings: [] },
  "a page that fills the budget": { notes: [], warnings: [], snapshot: { ...page, lines: rows(110) }, happenings: [] },
};

function millisecondsPerStep(secrets: Secrets, data: object): number {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const before = process.threadCpuUsage();
    for (let step = 0; step < STEPS_PER_ROUND; step++) {
      opaqueWordsIn(JSON.stringify(data));
      new Masker(secrets).data(data);
      // The audit log masks the command, its target and the page's address.
      for (const text of ["click", "@e12", page.url]) secrets.mask(text);
    }
    const { user, system } = process.threadCpuUsage(before);
    return (user + system) / 1000 / STEPS_PER_ROUND;
  });
  return median(rounds);
}

const sessions = [0, 2000, 10_000].map((values) => [`${values} values`, sessionWith(values)] as const);
const table = Object.entries(ANSWERS).map(([answer, data]) => ({
  answer,
  characters: JSON.stringify(data).length,
  ...Object.fromEntries(
    sessions.map(([name, secrets]) => [name, `${millisecondsPerStep(secrets, data).toFixed(3)} ms`]),
  ),
}));
console.table(table);
