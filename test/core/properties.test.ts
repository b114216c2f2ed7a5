import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { split } from "shlex";
import { TillerError } from "../../src/base/errors.ts";
import { pageStarts } from "../../src/base/text.ts";
import { parseWords } from "../../src/clients/cli/parse.ts";
import { toUrl } from "../../src/commands/address.ts";
import { makeCatalogue } from "../../src/commands/catalogue.ts";
import { speller } from "../../src/contract/catalogue/spelling.ts";
import { encodeMessage, messageReader } from "../../src/contract/socket/framing.ts";
import { likeness } from "../../src/tab/act/read-back.ts";
import { hunksBetween } from "../../src/tab/see/changes.ts";
import { parseTarget, spellTarget } from "../../src/tab/see/target.ts";
import { openPage } from "../support/page.ts";

fc.configureGlobal({ seed: 20_270, numRuns: 300 });
const anyText = fc.string({
  unit: fc.oneof(
    fc.constantFrom('"', "\\", "\n", " ", "@e1", "=", ",", "'"),
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
  ),
});

test("a target as Tiller spells it parses back to itself", async () => {
  const value = anyText.map((text) => `x${text}x`);
  const target = fc.oneof(
    fc.nat().map((n) => ({ by: "ref", ref: `@e${n}` })),
    fc.record({ by: fc.constant("role"), role: fc.constantFrom("button", "h2", "clickable"), name: anyText }),
    fc.record({ by: fc.constant("point"), point: fc.record({ x: fc.integer(), y: fc.integer() }) }),
    fc.record({ by: fc.constantFrom("css", "xpath", "text", "label", "testid"), value }),
  );
  await fc.assert(
    fc.property(target, (one) => assert.equal(JSON.stringify(parseTarget(spellTarget(one))), JSON.stringify(one))),
  );
});

test("any text is a target or a usage error", async () => {
  await fc.assert(
    fc.property(anyText, (text) => {
      try {
        assert.ok(parseTarget(text).by);
      } catch (error) {
        assert.ok(error instanceof TillerError && error.code === "usage", String(error));
      }
    }),
  );
});

test("messages survive the socket however it cuts them", async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.record({ text: anyText })),
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
      (messages, sizes) => {
        const received = [];
        const read = messageReader((message) => received.push(message));
        const bytes = Buffer.from(messages.map(encodeMessage).join(""));
        for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length])
          read(bytes.subarray(at, at + sizes[turn % sizes.length]));
        assert.equal(JSON.stringify(received), JSON.stringify(messages));
      },
    ),
  );
});

test("the old lines plus their hunks are the new lines", async () => {
  const lines = fc.array(fc.constantFrom(..."abcdef"), { size: "+1" });
  await fc.assert(
    fc.property(lines, lines, (before, after) => {
      const rebuilt = [...before];
      for (const { at, removed, added } of hunksBetween(before, after, Object.is).toReversed())
        assert.deepEqual(rebuilt.splice(at, removed.length, ...added), removed);
      assert.deepEqual(rebuilt, after);
    }),
  );
});

test("on a large real page, the old view plus each report is the new view", async (t) => {
  const blocks = Array.from({ length: 700 }, (_, n) => `<div><p>text ${n}</p><p><b>bold ${n}</b></p></div>`).join("");
  const { run, say } = await openPage(t, `<style>.off p { display: none }</style><body>${blocks}`);
  const view = async () => (await run("snapshot", { all: true })).lines.toSorted();
  const edit = fc.tuple(fc.nat({ max: 600 }), fc.nat({ max: 600 }), fc.nat({ max: 5 })).map(([a, b, kind]) => {
    const [one, other] = [a, b].map((n) => `document.body.children[${n}]`);
    return [
      `${one}.remove()`,
      `${one}.before(${other})`,
      `${one}.classList.toggle("off")`,
      `${one}.firstChild.textContent = "new ${b}"`,
      `${one}.insertAdjacentHTML("beforeend", "<p>added ${b}</p>")`,
      `${one}.scrollIntoView()`,
    ][kind];
  });

  const lines = await view();
  for (const edits of await fc.sample(fc.array(edit, { minLength: 1, maxLength: 4 }), { numRuns: 20 })) {
    for (const line of (await say("eval", { expression: `${edits.join(";")}; 0` })).split("\n")) {
      if (line.startsWith("+ ")) lines.push(line.slice(2));
      if (line.startsWith("- ")) assert.deepEqual(lines.splice(lines.indexOf(line.slice(2)), 1), [line.slice(2)]);
    }
  }
  assert.deepEqual(lines.toSorted(), await view());
});

test("pages hold every line once, each within the budget or alone", async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 30 })), (costs) => {
      const starts = pageStarts(costs, 20, (cost) => cost);
      const pages = starts.map((start, index) => costs.slice(start, starts[index + 1]));
      assert.deepEqual(pages.flat(), costs);
      assert.ok(pages.every((page) => page.length === 1 || page.reduce((sum, cost) => sum + cost, 0) <= 20));
    }),
  );
});

test("every example, and a hint with any text in it, parses as its command", async () => {
  const catalogue = makeCatalogue();
  for (const { name, examples } of catalogue.filter((entry) => entry.name !== "help")) {
    assert.ok(examples.length > 0, name);
    for (const example of examples)
      assert.equal(parseWords(split(example.replace(/ [<>|] .*/, "")), catalogue).entry.name, name, example);
  }
  await fc.assert(
    fc.property(
      anyText.filter((text) => !text.startsWith("-")),
      (text) => {
        const input = { target: "@e1", text, submit: true };
        assert.deepEqual(parseWords(split(speller(catalogue, "cli")("fill", input)).slice(1), catalogue).input, input);
      },
    ),
  );
});

test("addresses are read as a person would type them", () => {
  const expected = {
    "localhost:3000/a?b#c": "http://localhost:3000/a?b#c",
    ":8080": "http://localhost:8080/",
    "example.com": "https://example.com/",
    "example.com/docs/a.html": "https://example.com/docs/a.html",
    "example.com:8080": "http://example.com:8080/",
    "192.168.0.7": "http://192.168.0.7/",
    "[::1]:81": "http://[::1]:81/",
    "app.localhost": "http://app.localhost/",
    "docs/a b.html#top": "file:///project/docs/a%20b.html#top",
    "index.html": "file:///project/index.html",
  };
  for (const [given, url] of Object.entries(expected)) assert.equal(toUrl(given, "/project"), url);
  assert.throws(() => toUrl("two words", "/project"), { code: "usage" });
});

test("a new format is told from a new value", () => {
  const verdicts = {
    reformatted: [
      ["1234.5", "$1,234.50"],
      ["1234.5", "1.234,50 €"],
      ["4111111111111111", "4111 1111 1111 1111"],
      ["5550101990", "+1 (555) 010-1990"],
      ["ab1 2cd", "AB1 2CD"],
      [" x ", "x"],
    ],
    truncated: [
      ["123456", "1234"],
      ["hello!", "hello"],
    ],
    different: [
      ["12.50", "1250"],
      ["1250", "12.50"],
      ["12", "120"],
      ["-5", "5"],
      ["new", "oldnew"],
      ["", "old"],
    ],
    rejected: [["abc", ""]],
  };
  for (const [verdict, pairs] of Object.entries(verdicts))
    for (const [given, kept] of pairs) assert.equal(likeness(given, kept), verdict, `${given} → ${kept}`);
});
