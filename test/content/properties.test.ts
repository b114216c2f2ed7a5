import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { isAddress } from "../../src/commands/content/target-or-url.ts";
import { toCsv } from "../../src/reading/csv.ts";
import { toMarkdown, toPieces } from "../../src/reading/pieces.ts";

const SEEDED = { seed: 9, numRuns: 100 };

test("cutting a block into pieces loses nothing and splits no character", async () => {
  const run = fc.tuple(fc.constantFrom("a", "word ", "\n", "😀", "`"), fc.nat(3000));
  const text = fc
    .array(run, { maxLength: 6 })
    .map((runs) => `${runs.map(([unit, times]) => unit.repeat(times)).join("")}.`);
  await fc.assert(
    fc.property(text, fc.constantFrom(undefined, "code", "table"), (whole, kind) => {
      const pieces = toPieces([{ text: whole, kind }]);
      assert.ok(pieces.every((piece) => piece.text.isWellFormed() && piece.text.length < 13_000));
      assert.ok(toMarkdown(pieces).includes(whole));
    }),
    SEEDED,
  );
});

test("in CSV a number stays as it is, and a formula never does", async () => {
  await fc.assert(
    fc.property(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.constantFrom(..."=+-@"),
      fc.string(),
      (number, sign, rest) => {
        assert.equal(toCsv([[String(number)]]), String(number));
        assert.match(toCsv([[`${sign}A1${rest}`]]), /^"?'/);
      },
    ),
    SEEDED,
  );
});

test("an address and a target can share a place on the command line", () => {
  const addresses = [
    "https://a.example",
    "example.com",
    "docs.python.org/3/",
    "localhost:3000",
    ":3000/x",
    "127.0.0.1",
    "./a.html",
    "docs/a.pdf",
    "index.html",
    "code.org",
    "article.html",
  ];
  const targets = [
    "@e5",
    "main",
    "div.app",
    "a.link",
    "#top",
    ".post.wide",
    "li:first-child",
    "text=example.com",
    '//a[@href="x/y.pdf"]',
    'link "a/b.pdf"',
    "10,20",
    "css=my-app.dark",
  ];
  assert.deepEqual([...addresses, ...targets].filter(isAddress), addresses);
});
