// The masking engine alone, measured both ways: every planted secret goes, and nothing else changes.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import * as fc from "fast-check";
import { clip } from "../../src/base/text.ts";
import { Masker } from "../../src/policy/masking/masker.ts";
import type { Source } from "../../src/policy/masking/places.ts";
import { Secrets } from "../../src/policy/masking/secrets.ts";

const SEEDED = { seed: 16, numRuns: Number(process.env.MASKING_RUNS ?? 1500) };

// fast-check's own strings lean towards "aaaa", which no token looks like.
const bytes = fc.nat().map((seed) => createHash("sha512").update(String(seed)).digest());
const drawn = (alphabet: string, length: number) =>
  bytes.map((all) => Array.from(all.subarray(0, length), (byte) => alphabet[byte % alphabet.length]).join(""));
const [LOWER, UPPER, DIGITS] = ["abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"];
const hex = (length: number) => drawn(`${DIGITS}abcdef`, length);
const uuid = hex(32).map((digits) => digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"));

const token = fc.oneof(
  drawn(LOWER + UPPER + DIGITS, 20),
  drawn(LOWER + DIGITS, 32),
  drawn(`${UPPER}234567`, 32),
  hex(32),
  hex(64),
  drawn(LOWER + UPPER + DIGITS, 24).map((rest) => `sk_live_${rest}`),
  bytes.map((all) => all.toString("base64", 0, 32)),
  bytes.map((all) => all.toString("base64url", 0, 24)),
  bytes.map(
    (all) => `eyJhbGciOiJIUzI1NiJ9.eyJzdWIi${all.toString("base64url", 0, 18)}.${all.toString("base64url", 32)}`,
  ),
);
const password = fc
  .tuple(
    drawn(LOWER + UPPER + DIGITS, 12),
    fc.array(fc.constantFrom(..."&\"'<>|\\/%+=#?;,*_[]`äß€😀 ", "  ", "%41", "\\n", "&lt;"), {
      minLength: 3,
      maxLength: 3,
    }),
  )
  .map(([plain, marks]) =>
    marks.reduce((text, mark, index) => text + mark + plain.slice(index * 3 + 3, index * 3 + 6), plain.slice(0, 3)),
  );

const word = fc.constantFrom(
  ..."admin web frontend order report summary London checkout release invoice error protocol Zahlung".split(" "),
);
const readable = fc.oneof(
  uuid.map((id) => `/orders/${id}`),
  hex(32).map((digest) => `avatars/${digest}`),
  word,
  fc
    .array(word, { minLength: 2, maxLength: 5 })
    .chain((words) =>
      fc.constantFrom(words.join("-"), words.join("_").toUpperCase(), words.join("/"), words.join(" ")),
    ),
  fc.tuple(word, fc.nat(99_999_999)).map(([prefix, number]) => `${prefix.slice(0, 3).toUpperCase()}-${number}`),
  fc.tuple(word, word, fc.nat(9)).map(([folder, name, quarter]) => `${folder}s/2027/q${quarter}-${name}.pdf`),
  fc.tuple(word, fc.nat(99)).map(([name, number]) => `${name}${number}@example.com`),
  fc.date({ min: new Date(0), max: new Date(2e12), noInvalidDate: true }).map((date) => date.toISOString()),
  fc.constantFrom(
    "ERR_HTTP2_PROTOCOL_ERROR",
    "ETH",
    "4.12.0-rc1",
    "1299.00",
    "Europe/London",
    "sha256WithRSAEncryption",
    "x86_64-unknown-linux-gnu",
    "InvalidAccessKeyId",
  ),
);
const identifier = fc.oneof(
  uuid,
  hex(40),
  hex(24),
  hex(7),
  drawn(LOWER + UPPER + DIGITS, 14).map((rest) => `cus_${rest}`),
);

const inHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (mark) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" })[mark] ?? "&#x27;");
const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const SPELLINGS: ((text: string) => string)[] = [
  (text) => text,
  inJson,
  inHtml,
  encodeURIComponent,
  (text) => text.replace(/\s+/g, " "),
  (text) => inJson(text).replace(/[^ -~]|[<>&]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  (text) => inJson(text).replaceAll("/", "\\/"),
  (text) => new URLSearchParams({ s: text }).toString().slice(2),
  (text) => text.replace(/[|[\]*_`\\]/g, "\\$&"),
  (text) => text.replaceAll('"', '""'),
  (text) => text.replace(/[^\w*+./@-]/g, (unit) => `%${unit > "\xff" ? "u" : ""}${unit.charCodeAt(0).toString(16)}`),
];
const OUTER_SPELLINGS = SPELLINGS.slice(0, 4);

const PLACES: ((name: string, value: string) => string)[] = [
  (name, value) => JSON.stringify({ data: [{ page: 2, [name]: value }] }),
  (name, value) => JSON.stringify({ data: { [name]: value } }, null, 2),
  (name, value) => JSON.stringify({ body: JSON.stringify({ [name]: value }) }),
  (name, value) => JSON.stringify({ [name]: { expires: 3600, value } }),
  (name, value) => JSON.stringify({ [name]: [value] }),
  (name, value) => JSON.stringify([{ name, value }]),
  (name, value) => JSON.stringify([{ value, name }]),
  (name, value) => JSON.stringify({ query: `mutation { renew(${name}: "${value}") { ok } }` }),
  (name, value) => `page=2&${name}=${encodeURIComponent(value)}&sort=date`,
  (name, value) => `https://shop.example/back#${name}=${encodeURIComponent(value)}`,
  (name, value) => `/in?next=${encodeURIComponent(`/back?${name}=${encodeURIComponent(value)}`)}&page=2`,
  (name, value) => `<r xmlns:a="b"><a:${name} kind="x">${value}</a:${name}></r>`,
  (name, value) => `<r><${name}><Value><![CDATA[${value}]]></Value></${name}></r>`,
  (name, value) => `<meta content="${value}" name="${name}">`,
  (name, value) => `<input type=hidden name='${name}' value='${value}'>`,
  (name, value) => `<div data-page="${inHtml(JSON.stringify({ [name]: value }))}"></div>`,
  (name, value) => `<script>window.app = { ${name}: '${value}', page: 2 };</script>`,
  (name, value) => `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n--b--`,
];
const secretName = fc.constantFrom(
  "token",
  "key",
  "secret",
  "accessToken",
  "refresh_token",
  "apiKey",
  "_csrf",
  "SessionToken",
  "client_secret",
  "Code",
);
const source = fc.constantFrom<Source>("page", "request", "response");

test("a token goes from wherever it is named, and then from everywhere, and the text around it stays", async () => {
  await fc.assert(
    fc.property(
      token,
      secretName,
      fc.constantFrom(...PLACES),
      fc.constantFrom(...SPELLINGS),
      source,
      (value, name, place, spell, source) => {
        const secrets = new Secrets();
        assert.equal(secrets.mask(place(name, value), { source }), place(name, "***"));
        assert.equal(secrets.mask(`sent ${spell(value)}, twice`), "sent ***, twice");
      },
    ),
    SEEDED,
  );
});

test("a strong password goes in any two spellings, one inside the other", async () => {
  await fc.assert(
    fc.property(password, fc.constantFrom(...SPELLINGS), fc.constantFrom(...OUTER_SPELLINGS), (value, inner, outer) => {
      const secrets = new Secrets();
      secrets.addValue(value);
      assert.equal(
        secrets.mask(outer(inner(`is [${value}] right?`))),
        outer(inner("is [@] right?")).replace(outer(inner("@")), "***"),
      );
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns / 3 },
  );
});

test("no more than three characters are left of a secret that is cut short", async () => {
  await fc.assert(
    fc.property(token, fc.nat(19), (value, kept) => {
      const secrets = new Secrets();
      secrets.addFromHeaders({ authorization: `Bearer ${value}` });
      const shown = secrets.mask(clip(`${"word ".repeat(12)}${value}`, 60 + kept));
      assert.match(shown.replaceAll("+", ""), /^(word ){12}.{0,3}…$/);
    }),
    SEEDED,
  );
});

test("a cut is known after a line break too, and a page's own ellipsis is not taken for one", () => {
  const secrets = new Secrets();
  secrets.addValue("Search-me-Zq81-Hk27");
  assert.equal(secrets.mask(`${"word ".repeat(12)}\nSearch-m…`), `${"word ".repeat(12)}\n***…`);
  const lines = `${'link "Home" @e1\n'.repeat(4)}textbox "Search…" @e2`;
  assert.equal(secrets.mask(lines), lines);
});

test("what people and counters write stays under any name, and ids stay under theirs", async () => {
  const named = fc.oneof(
    fc.tuple(fc.constantFrom("token", "key", "code", "secret", "session", "page"), readable),
    fc.tuple(
      fc.constantFrom("userId", "order_id", "commit", "sha", "last_order", "project", "cacheKey", "nextPageToken"),
      identifier,
    ),
  );
  await fc.assert(
    fc.property(named, fc.constantFrom(...PLACES), source, ([name, value], place, source) => {
      const secrets = new Secrets();
      secrets.addValue("hunter2");
      secrets.addFromHeaders({ "set-cookie": `${name}=${encodeURIComponent(value)}; HttpOnly` });
      secrets.addFromPage({ fields: [], hasFields: false, cookies: `${name}=${value}` });
      for (const text of [place(name, value), `Open /a/${value}?${name}=${encodeURIComponent(value)} for ${value}.`])
        assert.equal(secrets.mask(text, { source }), text);
    }),
    SEEDED,
  );
});

test("a weak password is hidden where a request sends it, and nowhere else", () => {
  for (const weak of ["admin", "password", "postgres", "admin123", "development", "1234", "123456", "2027-01-05"]) {
    const secrets = new Secrets();
    secrets.addValue(weak);
    const text = `${weak}@example.com is ${weak}: /${weak}/users?role=${weak} {"role":"${weak}"}`;
    assert.equal(secrets.mask(text), text);
    for (const body of [`p=${weak}&page=2`, `{"a":["${weak}"],"b":"an ${weak}"}`, `<a><b>${weak}</b></a>`])
      assert.equal(secrets.mask(body, { source: "request" }), body.replace(weak, "***"));
  }
});

test("a member that is named like a password is hidden in a request, and a message about one is not", () => {
  const secrets = new Secrets();
  const sent = (body: string): string => secrets.mask(body, { source: "request" });
  assert.equal(sent('{"user":{"newPassword":"a \\"b\\" c","pin":4821}}'), '{"user":{"newPassword":"***","pin":"***"}}');
  assert.equal(sent("user%5Bpassword%5D=a%26b&next=%2F"), "user%5Bpassword%5D=***&next=%2F");
  for (const body of [
    '{"tests":{"pass":1204},"password":null,"showPassword":"yes"}',
    "mutation($password: String!) { in(password: $password) }",
  ])
    assert.equal(sent(body), body);
  const answered =
    '{"errors":{"password":"This field is required.","api_key":"expired"},"token":{"address":"0x52908400098527886e0f7030069857d2e4169ee7"}}';
  assert.equal(secrets.mask(answered, { source: "response" }), answered);
});

test("a request's JSON is still JSON without its password, with nothing else changed", async () => {
  const plain = fc.string().filter((text) => !/[=@:]/.test(text));
  const property = fc.property(fc.string({ minLength: 6 }), plain, (password, note) => {
    fc.pre(!note.includes(password.trim()));
    const masked = new Secrets().mask(JSON.stringify({ note, list: [{ password }] }), { source: "request" });
    assert.deepEqual(JSON.parse(masked), { note, list: [{ password: "***" }] });
  });
  await fc.assert(property, { ...SEEDED, numRuns: 300 });
});

test("headers keep their names, schemes and attributes", () => {
  const masked = new Masker(new Secrets()).headers({
    authorization: "Bearer dev",
    cookie: "page=2; empty=; sid=k9",
    "set-cookie": "a=1; Path=/\nb=2; HttpOnly",
    "sec-websocket-protocol": "graphql-ws, v1.kernel.websocket.jupyter.org, bearer.Zx9Lm4Tt8Vb1Nc7Kq2",
    "x-ratelimit-remaining-tokens": "3999",
    "x-request-id": "1b4e28ba-2fa1-41d2-883f-0016d3cca427",
  });
  assert.deepEqual(Object.values(masked), [
    "Bearer ***",
    "page=***; empty=; sid=***",
    "a=***; Path=/\nb=***; HttpOnly",
    "graphql-ws, v1.kernel.websocket.jupyter.org, bearer.***",
    "3999",
    "1b4e28ba-2fa1-41d2-883f-0016d3cca427",
  ]);
});

test("text that only begins names, containers and tokens takes no more than linear time", () => {
  const cpuFor = (text: string): number => {
    const before = process.threadCpuUsage();
    new Secrets().mask(text, { source: "request" });
    return process.threadCpuUsage(before).user;
  };
  const usual = cpuFor('"token":"none",'.repeat(7000));
  for (const unit of ["a:", "://a", "token:{", "key:[", "<token>", "eyJ-", "%25", "\\"])
    assert.ok(cpuFor(unit.repeat(100_000 / unit.length)) < usual * 20 + 200_000, unit);
});

test("a password outlasts any number of tokens, and so does a token that is still in use", () => {
  const secrets = new Secrets();
  const nth = (number: number): string => createHash("md5").update(String(number)).digest("hex");
  secrets.addValue("Kept-by-page-71");
  for (let number = 0; number < 10_500; number++)
    secrets.addFromHeaders({ "x-api-key": nth(number % 500 === 0 ? 0 : number) });
  assert.equal(secrets.mask(`Kept-by-page-71 ${nth(0)} ${nth(10_499)}`), "*** *** ***");
});
