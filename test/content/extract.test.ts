import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bodyOf, openPage, withoutRefs } from "../support/page.ts";

test("spans and several header rows make a plain grid", async (t) => {
  const { say, run } = await openPage(
    t,
    `<table><tfoot><tr><td colspan="2">Sum<td>5</tfoot>
    <thead><tr><th rowspan="2">Port<th colspan="2">Tide<tr><th>High<th>Low</thead>
    <tr><th rowspan="9">Oban<td>4<td>-1.5<tr hidden><td>x<td>x<tr><td><b>3</b><span hidden>x</span><td></table>`,
  );

  assert.equal(
    await say("table"),
    "| Port | Tide / High | Tide / Low |\n|---|---|---|\n| Oban | 4 | -1.5 |\n| Oban | 3 |  |\n| Sum | Sum | 5 |",
  );
  assert.deepEqual(JSON.parse(await say("table", { format: "json" }))[0], {
    Port: "Oban",
    "Tide / High": "4",
    "Tide / Low": "-1.5",
  });
  assert.equal((await run("table", { target: "text=-1.5" })).rows.length, 3);
});

test("a virtual ARIA grid is put in order, and says how much is missing", async (t) => {
  const row = (index, role, cells) =>
    `<div role="row" aria-rowindex="${index}">${cells.map(([column, text]) => `<span role="${role}" aria-colindex="${column}">${text}</span>`).join("")}</div>`;
  const { say } = await openPage(
    t,
    `<div role="grid" aria-rowcount="101">${row(1, "columnheader", [
      [1, "N"],
      [2, "N"],
    ])}
    <div role="rowgroup">${row(3, "gridcell", [[2, "d"]])}${row(2, "gridcell", [[1, "a"]])}${row(2, "gridcell", [[2, "b"]])}</div></div>`,
  );

  assert.equal(
    await say("table", { format: "json" }),
    '! the page has drawn 2 of 100 rows; scroll or page it for the rest\n[{"N":"a","N 2":"b"},\n{"N":"","N 2":"d"}]',
  );
});

test("CSV holds no formula, keeps negative numbers, and is whole in a file", async (t) => {
  const cells = ["=1+1", "@SUM(A1)", "-2+3", "-1,200.50", "-5", 'say "hi"', "a;=1", ...Array(2000).fill("filler")];
  const { cli, run, tiller } = await openPage(
    t,
    `<table><tr><th>V${cells.map((cell) => `<tr><td>${cell}`).join("")}</table>`,
  );

  const { stdout, stderr } = await cli(["table", "--format", "csv"]);
  assert.deepEqual(stdout.split("\n").slice(0, 8), [
    "V",
    "'=1+1",
    "'@SUM(A1)",
    "'-2+3",
    '"-1,200.50"',
    "-5",
    '"say ""hi"""',
    '"a;=1"',
  ]);
  assert.match(stderr, /page 1 of \d+: tiller table @e\d+ --format csv --page 2/);
  const { path } = await run("table", { path: "out/values.csv" });
  assert.equal(readFileSync(path, "utf8").trimEnd().split("\n").length, cells.length + 1);
  await assert.rejects(tiller.call("table", { path: "main.ts" }), { code: "usage" });
});

test("several tables are listed with refs that work, in frames too", async (t) => {
  const { tiller, say } = await openPage(
    t,
    `<table><tr><th>A<tr><td>1</table><iframe src="{{other}}/inner"></iframe>`,
    {
      "/inner": "<table><tr><th>B<tr><td>2</table>",
    },
  );

  const { code, message } = await tiller.call("table").catch((error) => error);
  assert.equal(code, "ambiguous");
  assert.equal(await say("table", { target: /(@e\d+) 1 row "B"/.exec(message)[1], format: "csv" }), "B\n2");
});

test("links, forms and assets are listed with refs that work", async (t) => {
  const { say, run, evaluate } = await openPage(
    t,
    `<nav><a href="/a">Tides</a> <a href="/a">Tides</a> <a href="#top">Top</a> <a hidden href="/h">Hidden</a></nav>
    <a href="/chart.pdf">Chart</a><img src="/boat.svg" alt="Boat"><img hidden src="/h.svg"><audio src="/horn.mp3"></audio>
    <form id="f" method="post" action="/in" aria-label="Sign in"><input name="action" aria-label="User" required>
    <input type="password" aria-label="Password" value="hunter2-long"></form><button form="f">Go</button>
    <button>Menu</button><input type="search" aria-label="Filter">`,
    { "/boat.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>' },
  );
  const shown = async (command: string, input?) =>
    withoutRefs((await say(command, input)).replace(/^! GET.*\n/gm, "")).split("\n");

  assert.deepEqual(await shown("links"), ['"Tides" @ /a', '"Top" @ #top', '"Chart" @ /chart.pdf']);
  assert.deepEqual(await shown("links", { target: "nav", find: "TOP" }), ['"Top" @ #top']);
  assert.deepEqual(await shown("assets"), [
    'file "Chart" @ /chart.pdf',
    'image "Boat" @ 30×20 /boat.svg',
    "audio @ /horn.mp3",
  ]);
  assert.deepEqual(await shown("forms"), [
    'form "Sign in" @ POST /in',
    ' textbox "User" @ required',
    ' textbox "Password" @ password filled',
    ' button "Go" @',
    "in no form",
    ' searchbox "Filter" @',
  ]);
  await run("fill", { target: /"User" (@e\d+)/.exec(await say("forms"))[1], text: "ann" });
  assert.equal(await evaluate("document.querySelector('input').value"), "ann");
  const { path } = await run("download", { target: (await run("assets")).assets[1].ref });
  assert.match(readFileSync(path, "utf8"), /^<svg/);
});

test("a canvas shows the table that it has for screen readers, and none of its other fallback", async (t) => {
  const { opened, say } = await openPage(
    t,
    `<canvas>Get a newer browser<table role="grid"><tr><th>Port<th>Rate<tr><td>Oslo<td>3</table></canvas>
    <canvas>Get a newer browser</canvas><canvas hidden><table><tr><td>Not<td>drawn</table></canvas>`,
  );
  assert.deepEqual(bodyOf(opened), ["canvas @", " grid @", '  row "Port" | "Rate"', '  row "Oslo" | "3"', "canvas @"]);
  const table = "| Port | Rate |\n|---|---|\n| Oslo | 3 |";
  assert.equal(await say("table"), table);
  assert.ok((await say("read")).endsWith(table));
});
