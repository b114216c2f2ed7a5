// How two pictures of a page differ, and which elements are there.
import type { PNG } from "pngjs";
import { count } from "../../base/text.ts";
import type { Box } from "../../contract/page/api.ts";
import { layoutModule } from "../../contract/page/modules/layout.ts";
import type { Turn } from "../../tab/turn.ts";
import { nameCulprit } from "../culprit.ts";
import { decode, type Shot } from "./shot.ts";

/** Changes within about this many CSS pixels of each other are one region. */
const CELL = 12;
const SHOWN_REGIONS = 8;
/** Lower than pixelmatch's own, which takes two shades of a brand colour for the same. */
const COLOUR_THRESHOLD = 0.02;
const CHANGED: [number, number, number] = [255, 0, 0];

export interface Comparison {
  pixels: number;
  percent: number;
  /** Set if the size changed. */
  sizes?: [before: string, after: string];
  regions: (Box & { element?: string })[];
  moreRegions: number;
}

/** `turn` is at the page that `after` shows. The image is absent if nothing changed. */
export async function compareShots(
  turn: Turn,
  before: Pick<Shot, "area" | "masks"> & { picture: PNG },
  after: Shot,
): Promise<Comparison & { image?: Buffer }> {
  const [{ default: pixelmatch }, { default: pngjs }, now] = await Promise.all([
    import("pixelmatch"),
    import("pngjs"),
    decode(after.png),
  ]);
  const old = before.picture;
  const [width, height] = [Math.max(old.width, now.width), Math.max(old.height, now.height)];
  const padded = (picture: PNG): Buffer => {
    const canvas = new pngjs.PNG({ width, height });
    pngjs.PNG.bitblt(picture, canvas, 0, 0, picture.width, picture.height, 0, 0);
    return canvas.data;
  };
  const scale = now.width / after.area.width;
  const ignoreMask = new Uint8Array(width * height);
  for (const box of before.masks) fill(ignoreMask, width, box, old.width / before.area.width);
  for (const box of after.masks) fill(ignoreMask, width, box, scale);
  const output = new pngjs.PNG({ width, height });
  pixelmatch(padded(old), padded(now), output.data, width, height, {
    threshold: COLOUR_THRESHOLD,
    diffColor: CHANGED,
    ignoreMask,
  });
  markUnshared(output, Math.min(old.width, now.width), Math.min(old.height, now.height));

  const { pixels, boxes } = changedRegions(output, Math.round(CELL * scale));
  const regions = boxes.slice(0, SHOWN_REGIONS).map((box) => ({
    x: Math.round(box.x / scale + after.area.x),
    y: Math.round(box.y / scale + after.area.y),
    width: Math.ceil(box.width / scale),
    height: Math.ceil(box.height / scale),
  }));
  const main = await turn.mainFrame();
  const culprits = pixels > 0 ? await turn.wait(main.document.module(layoutModule).fitting(regions)) : [];
  const [oldSize, newSize] = [`${old.width}x${old.height}`, `${now.width}x${now.height}`];
  return {
    pixels,
    percent: (100 * pixels) / (width * height),
    sizes: oldSize === newSize ? undefined : [oldSize, newSize],
    regions: regions.map((box, index) => ({
      ...box,
      element: culprits[index] ? nameCulprit(turn, main, culprits[index]) : undefined,
    })),
    moreRegions: boxes.length - regions.length,
    image: pixels > 0 ? pngjs.PNG.sync.write(output, { filterType: 0 }) : undefined,
  };
}

function fill(mask: Uint8Array, width: number, box: Box, scale: number): void {
  const left = Math.max(Math.floor(box.x * scale) - 1, 0);
  const right = Math.min(Math.ceil((box.x + box.width) * scale) + 1, width);
  const bottom = Math.min(Math.ceil((box.y + box.height) * scale) + 1, mask.length / width);
  if (right <= left) return;
  for (let y = Math.max(Math.floor(box.y * scale) - 1, 0); y < bottom; y++)
    mask.fill(1, y * width + left, y * width + right);
}

/** What only one of the pictures has is a change, whatever its colour. */
function markUnshared({ data, width, height }: PNG, sharedWidth: number, sharedHeight: number): void {
  const colour = Uint8Array.of(...CHANGED, 255);
  for (let y = 0; y < height; y++)
    data.fill(colour, (y * width + (y < sharedHeight ? sharedWidth : 0)) * 4, (y + 1) * width * 4);
}

interface Patch {
  left: number;
  top: number;
  right: number;
  bottom: number;
  pixels: number;
}

function absorb(patch: Patch, other: Patch): void {
  patch.left = Math.min(patch.left, other.left);
  patch.top = Math.min(patch.top, other.top);
  patch.right = Math.max(patch.right, other.right);
  patch.bottom = Math.max(patch.bottom, other.bottom);
  patch.pixels += other.pixels;
}

/** Joins neighbouring cells that hold changed pixels. The region with the most comes first. */
function changedRegions({ data, width, height }: PNG, cell: number): { pixels: number; boxes: Box[] } {
  // A spare column keeps one row's end from touching the next row's start.
  const columns = Math.ceil(width / cell) + 1;
  const cells = new Map<number, Patch>();
  for (let index = 0; index < width * height; index++) {
    if (data[index * 4] !== CHANGED[0] || data[index * 4 + 1] !== CHANGED[1]) continue;
    const [x, y] = [index % width, Math.floor(index / width)];
    const key = Math.floor(y / cell) * columns + Math.floor(x / cell);
    const pixel = { left: x, top: y, right: x + 1, bottom: y + 1, pixels: 1 };
    const known = cells.get(key);
    if (known) absorb(known, pixel);
    else cells.set(key, pixel);
  }
  const steps = [1, columns - 1, columns, columns + 1].flatMap((step) => [step, -step]);
  const regions: Patch[] = [];
  for (const [start, region] of cells) {
    cells.delete(start);
    const reached = [start];
    for (const key of reached) {
      for (const step of steps) {
        const neighbour = cells.get(key + step);
        if (!neighbour) continue;
        absorb(region, neighbour);
        cells.delete(key + step);
        reached.push(key + step);
      }
    }
    regions.push(region);
  }
  return {
    pixels: regions.reduce((sum, { pixels }) => sum + pixels, 0),
    boxes: regions
      .sort((a, b) => b.pixels - a.pixels)
      .map(({ left, top, right, bottom }) => ({ x: left, y: top, width: right - left, height: bottom - top })),
  };
}

export const showPercent = (percent: number): string => `${Number(percent.toPrecision(2))}%`;

export function showComparison({
  pixels,
  percent,
  sizes,
  regions,
  moreRegions,
  path,
}: Comparison & { path?: string }): string[] {
  if (pixels === 0) return ["no pixels changed"];
  return [
    `${showPercent(percent)} changed (${count(pixels, "pixel")})${sizes ? `; the size went from ${sizes.join(" to ")}` : ""}`,
    ...regions.map(
      ({ x, y, width, height, element }) => ` ${width}x${height} at ${x},${y}${element ? `: ${element}` : ""}`,
    ),
    ...(moreRegions > 0 ? [` … ${count(moreRegions, "smaller region")}`] : []),
    `diff image: ${path}`,
  ];
}
