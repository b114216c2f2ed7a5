import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { openPage } from "../support/page.ts";

const gap = (height: number) => `<div style="height: ${height}px"></div>`;
const block = (colour: string, height: number, more = "") =>
  `<div ${more} style="height: ${height}px; width: 200px; background: #${colour}; flex: none"></div>`;
const BARE = "<style>body { margin: 0 }</style>";

/** The picture, with the rows at which a column has a colour, as "first-last" runs. */
async function pictureOf({ run }, input: object) {
  const data = await run("screenshot", input);
  const { width, height, data: pixels } = PNG.sync.read(readFileSync(data.path));
  const colourAt = (x: number, y: number) => pixels.toString("hex", (y * width + x) * 4, (y * width + x) * 4 + 3);
  function rowsOf(colour: string, x = 100): string {
    const column = Array.from({ length: height }, (_, y) => (colourAt(x, y) === colour ? "x" : " ")).join("");
    return [...column.matchAll(/x+/g)].map(({ index, 0: run }) => `${index}-${index + run.length}`).join();
  }
  assert.deepEqual([data.width, data.height], [width, height]);
  return { ...data, colourAt, rowsOf };
}

test("a full picture holds a lazy image, and leaves the page where it was", async (t) => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="50"><path d="M0 0h200v50H0z" fill="#0f0"/></svg>`;
  const image = `<img loading="lazy" width="200" height="50" style="display: block" src="/late.svg">`;
  const page = await openPage(t, `${BARE}${gap(6000)}${image}${gap(900)}`, {
    "/late.svg": (_, response) =>
      setTimeout(() => response.writeHead(200, { "content-type": "image/svg+xml" }).end(svg), 150),
  });
  await page.evaluate("scrollTo(0, 300)");
  assert.equal((await pictureOf(page, { full: true })).rowsOf("00ff00"), "6000-6050");
  assert.equal(await page.evaluate("scrollY"), 300);
});

test("a full picture holds what shows only while it is on screen, and each bar once", async (t) => {
  const page = await openPage(
    t,
    `${BARE}<style>#shy { opacity: 0; transition: opacity 5s } #shy.in { opacity: 1 }</style>
    <header style="position: sticky; top: 0">${block("ff0000", 60)}</header>
    <div style="position: fixed; left: 300px; top: 100px">${block("ff00ff", 40)}</div>
    ${gap(1540)}${block("0000ff", 900, 'id="shy"')}<button style="margin-left: 600px; height: 30px; display: block">Far</button>${gap(470)}
    <script>new IntersectionObserver(([seen]) => shy.className = seen.isIntersecting ? "in" : "").observe(shy)</script>`,
  );
  const { rowsOf, height } = await pictureOf(page, { full: true });
  assert.deepEqual(
    [height, rowsOf("ff0000"), rowsOf("ff00ff", 400), rowsOf("0000ff")],
    [3000, "0-60", "100-140", "1600-2500"],
  );
  assert.equal((await pictureOf(page, { full: true, annotate: true })).legend[0].point.y, 2515);
  assert.equal((await pictureOf(page, {})).rowsOf("ff00ff", 400), "100-140");
});

for (const direction of ["column", "column-reverse"]) {
  test(`a full picture of an application draws its pane out, between its bars: ${direction}`, async (t) => {
    const page = await openPage(
      t,
      `<body style="margin: 0; height: 100vh; display: grid; grid-template: 50px 1fr 30px / 200px 1fr">
      <header style="grid-column: 1 / 3; background: #f00"></header><nav style="background: #00f"></nav>
      <main style="overflow: auto; display: flex; flex-direction: ${direction}">${block("00ff00", 100)}${block("ffff00", 1800)}${block("00ff00", 100)}</main>
      <footer style="grid-column: 1 / 3; background: #f0f"></footer>`,
    );
    const { rowsOf } = await pictureOf(page, { full: true });
    assert.deepEqual(
      [rowsOf("ff0000"), rowsOf("0000ff"), rowsOf("00ff00", 300), rowsOf("ffff00", 300), rowsOf("ff00ff")],
      ["0-50", "50-2050", "50-150,1950-2050", "150-1950", "2050-2080"],
    );
  });
}

const STRIPED = `<div id="it" style="width: 500px"><div style="position: sticky; top: 0; height: 40px; background: #00f"></div>
  <div style="height: 900px; background: #0f0"></div><div style="height: 60px; background: #ff0"></div></div>`;
const PLACES = {
  "under a fixed bar": `<div style="position: fixed; z-index: 9; inset: 0 0 auto; height: 90px; background: red"></div>${gap(900)}${STRIPED}${gap(900)}`,
  "in a small scroller": `${gap(900)}<div dir="rtl" style="width: 300px; height: 400px; overflow: auto; border: 3px solid">${gap(70)}${STRIPED}</div>`,
  "in another site's frame": `${gap(900)}<iframe src="{{other}}/framed" style="width: 600px; height: 450px"></iframe>${gap(900)}`,
};
for (const [place, html] of Object.entries(PLACES)) {
  test(`an element's picture is all of it and nothing else, ${place}`, async (t) => {
    const page = await openPage(t, html, { "/framed": gap(200) + STRIPED });
    const { rowsOf, width } = await pictureOf(page, { target: "#it" });
    assert.equal(width, 500);
    for (const x of [0, 499])
      assert.deepEqual([rowsOf("0000ff", x), rowsOf("00ff00", x), rowsOf("ffff00", x)], ["0-40", "40-940", "940-1000"]);
  });
}

test("no picture for a model is over 2,000 pixels a side, and a scaled one says how to click", async (t) => {
  const page = await openPage(t, `${BARE}<div style="width: 2500px">${gap(3000)}</div>`);
  const { images, notices, data } = await page.tiller.call("screenshot", { full: true });
  const sizes = images
    .map((image) => PNG.sync.read(Buffer.from(image.data, "base64")))
    .map(({ width, height }) => `${width}x${height}`);
  assert.deepEqual([data.width, sizes], [2500, ["2000x1200", "2000x1200"]]);
  assert.match(notices.join(), /multiply its points by 1\.25 to click/);
});
