// The policy's own logic, with no browser.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { audit, flushAudit, readAudit } from "../../src/policy/audit.ts";
import { TIERS, widens } from "../../src/policy/grants.ts";
import { coversUrl, parseHost } from "../../src/policy/hosts.ts";
import { Permissions } from "../../src/policy/permissions.ts";

const SEEDED = { seed: 5, numRuns: 300 };

function verdict(situation: object, need: object, url = "https://a.test/", isOnScreen = true): string {
  const permissions = new Permissions({ agent: "bot", mode: "persistent", ...situation });
  try {
    return permissions.check("command", need, { id: "t1", url, isOnScreen }) ? "ask" : "yes";
  } catch (error) {
    assert.equal(error.code, "not-permitted");
    return "no";
  }
}

test("with no grant, each kind of browser allows what the table says", () => {
  const needs = [
    { tier: "read" },
    { tier: "act" },
    { tier: "full", reaches: "files" },
    { tier: "full", reaches: "network rules" },
    { tier: "full", reaches: "cookies" },
  ];
  const row = (situation: object) => needs.map((need) => verdict(situation, need)).join(" ");
  assert.equal(row({ browser: "own" }), "yes yes yes yes ask");
  assert.equal(row({ browser: "own", mode: "fresh" }), "yes yes yes yes yes");
  assert.equal(row({ browser: "endpoint" }), "yes yes yes yes ask");
  assert.equal(row({ browser: "person's", mode: "existing" }), "yes no no no no");
});

test("the person's browser is read on screen only, and never opens a file, data or a script", () => {
  const persons = { browser: "person's", mode: "existing" };
  assert.equal(verdict(persons, { tier: "read" }, "https://a.test/", false), "no");
  assert.equal(verdict(persons, { tier: "read" }, "file:///notes.txt"), "no");
  const all = { ...persons, grant: { tier: "full", hosts: ["*"] } };
  for (const url of ["file:///x", "data:,x", "javascript:1"]) assert.equal(verdict(all, { tier: "act", url }), "no");
  const some = { ...persons, grant: { tier: "act", hosts: ["a.test"] } };
  assert.equal(verdict(some, { tier: "act" }, "https://a.test/", false), "yes");
  assert.equal(verdict(some, { tier: "act", url: "https://a.test/" }, "https://bank.test/"), "no");
});

test("a change of grant that needs no person never allows anything new", async () => {
  const hosts = fc.subarray(["*", "a.test", "a.test:8", "*.a.test", "b.a.test", "b.test"]);
  const grant = fc.option(fc.record({ tier: fc.constantFrom(...TIERS), hosts, ownOnly: fc.boolean() }), {
    nil: undefined,
  });
  const calls = ["own", "person's"].flatMap((browser) =>
    TIERS.flatMap((tier) =>
      ["a.test", "a.test:8", "b.a.test", "c.a.test", "b.test"].flatMap((host) =>
        [true, false].map((isOnScreen) => ({ browser, tier, url: `https://${host}/`, isOnScreen })),
      ),
    ),
  );
  const property = fc.property(grant, grant, (next, previous) => {
    if (widens(next, previous)) return;
    for (const { browser, tier, url, isOnScreen } of calls) {
      const allows = (grant) => verdict({ browser, grant }, { tier }, url, isOnScreen) === "yes";
      assert.ok(!allows(next) || allows(previous), `${browser} ${tier} ${url}`);
    }
  });
  await fc.assert(property, SEEDED);
});

test("a pasted URL grants its own host and no lookalike", async () => {
  await fc.assert(
    fc.property(fc.webUrl({ authoritySettings: { withPort: true, withUserInfo: true } }), (url) => {
      fc.pre(URL.canParse(url));
      const host = parseHost(url);
      const { hostname } = new URL(url);
      assert.ok(coversUrl([host], url));
      for (const other of [`${hostname}.evil.test`, `evil${hostname}`, `${hostname}@evil.test`, `sub.${hostname}`])
        assert.ok(!coversUrl([host], `https://${other}/`));
    }),
    SEEDED,
  );
  assert.deepEqual(["Bücher.test/x", "[::1]:80", "https://*.a.test"].map(parseHost), [
    "xn--bcher-kva.test",
    "[::1]:80",
    "*.a.test",
  ]);
  assert.ok(!coversUrl(["*.a.test"], "https://evila.test/"));
});

test("the audit log is bounded, private, and keeps no free text", (t) => {
  const home = mkdtempSync(join(tmpdir(), "tiller-test-"));
  t.after(() => rmSync(home, { recursive: true }));
  for (let index = 0; index < 8000; index++) {
    const input = { target: "x".repeat(5000), text: "free text", id: String(index) };
    audit(home, { agent: "a", session: "s", command: "fill", input, outcome: "ok", decisions: [] }, String);
    if (index % 50 === 49) flushAudit();
  }
  const stats = readdirSync(join(home, "logs")).map((name) => statSync(join(home, "logs", name)));
  assert.deepEqual(
    stats.map(({ mode, size }) => [mode & 0o777, size < 1.1 * 2 ** 20]),
    Array(2).fill([0o600, true]),
  );
  assert.deepEqual(readAudit(home).at(-1).input, { target: `${"x".repeat(300)}…`, id: "7999" });
});
