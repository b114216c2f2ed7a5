// One flow, replayed by Tiller and by @puppeteer/replay, each in a browser that is already running.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createRunner, PuppeteerRunnerExtension, parse } from "@puppeteer/replay";
import puppeteer from "puppeteer-core";
import { type Options, rounds } from "./options.ts";
import { table, whole } from "./report.ts";
import { startTool, stopTools } from "./running.ts";
import type { Scratch } from "./scratch.ts";
import { medians, rotated, type Sample } from "./statistics.ts";
import { tillerLibrary, tillerPlace } from "./tiller.ts";

export const REPLAY_ROW = "replay";

const product = (index: number) =>
  `<tr><td>Product ${index}<td><button type="button" id="add-${index}" onclick="cart.value += ' ${index}'">Add</button>`;
const PAGES: Record<string, string> = {
  "/": `<h1>Sign in</h1><form action="/shop"><label>Email <input id="email" name="email"></label>
    <label>Company <input id="company" name="company"></label><button id="go">Continue</button></form>`,
  "/shop": `<h1>Shop</h1><form action="/done"><label>Cart <input id="cart" name="cart" readonly></label>
    <table>${Array.from({ length: 50 }, (_, index) => product(index)).join("")}</table>
    <label>Street <input id="street" name="street"></label>
    <label>Country <select id="country" name="country"><option>France<option>Norway</select></label>
    <label><input type="checkbox" id="gift" name="gift"> Gift</label><button id="order">Order</button></form>`,
  "/done": "<h1>Thank you</h1>",
};
const EXPECTED = [
  "/shop?email=ada%40example.com&company=Analytical+Engines",
  "/done?cart=+3+40&street=12+Storgata&country=Norway&gift=on",
];

/** As the Recorder would write it, with the quickest kind of selector. */
function flowAt(url: string) {
  const click = (selector: string, more?: object) => ({
    type: "click",
    selectors: [[selector]],
    offsetX: 5,
    offsetY: 5,
    ...more,
  });
  const change = (selector: string, value: string) => ({ type: "change", selectors: [[selector]], value });
  const leadsTo = (path: string) => ({ assertedEvents: [{ type: "navigation", url: url + path }] });
  const steps = [
    { type: "navigate", url, ...leadsTo("/") },
    change("#email", "ada@example.com"),
    change("#company", "Analytical Engines"),
    click("#go", leadsTo("/shop")),
    click("#add-3"),
    click("#add-40"),
    change("#street", "12 Storgata"),
    change("#country", "Norway"),
    click("#gift"),
    click("#order", leadsTo("/done")),
  ];
  return { title: "order", steps };
}

interface Player {
  name: string;
  replay(): Promise<unknown>;
  stop(): Promise<unknown>;
}

async function startTiller(scratch: Scratch, flow: object): Promise<Player> {
  const { call, stop } = tillerLibrary(tillerPlace(scratch));
  // It is measured on a recording of its own, with the rows and outcomes that one checks.
  writeFileSync(join(scratch.cwd, "imported.json"), JSON.stringify(flow));
  await call("workflow import", { path: "imported.json" });
  await call("workflow record", { name: "order" });
  await call("workflow replay", { name: "imported" });
  await call("workflow stop");
  return { name: "Tiller", replay: () => call("workflow replay", { name: "order" }), stop };
}

async function startPeer({ env, browser: executablePath }: Scratch, flow: object): Promise<Player> {
  const browser = await puppeteer.launch({ executablePath, env, defaultViewport: { width: 1280, height: 720 } });
  const extension = new PuppeteerRunnerExtension(browser, await browser.newPage());
  return {
    name: "@puppeteer/replay",
    replay: async () => (await createRunner(parse(flow), extension)).run(),
    stop: () => browser.close(),
  };
}

/** Gives the results as Markdown. */
export async function replayReport({ repeats }: Options): Promise<string> {
  const submitted: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    if (url.includes("?")) submitted.push(url);
    response
      .writeHead(200, { "content-type": "text/html" })
      .end(`<!doctype html>${PAGES[url.replace(/\?.*/, "")] ?? ""}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const flow = flowAt(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const samples: Sample[] = [];
  try {
    const running = await Array.fromAsync([startTiller, startPeer], (start) =>
      startTool((scratch) => start(scratch, flow)),
    );
    for (const round of rounds(REPLAY_ROW, repeats)) {
      for (const { driver } of rotated(running, round)) {
        submitted.length = 0;
        const started = performance.now();
        await driver.replay();
        const ms = performance.now() - started;
        if (submitted.join() !== EXPECTED.join()) throw new Error(`${driver.name} submitted ${submitted.join(" ")}`);
        if (round > 0) samples.push({ row: REPLAY_ROW, tool: driver.name, ms, tokens: 0 });
      }
    }
  } finally {
    await stopTools();
    server.close().closeAllConnections();
  }
  const rows = medians(samples).map(({ tool, ms }) => [tool, whole(ms)]);
  return table([`Replaying ${flow.steps.length} steps over 3 pages`, "ms"], rows.sort());
}
