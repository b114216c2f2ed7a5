// A picture of a page that comes out the same every time.

import type { PNG } from "pngjs";
import { tillerError } from "../../base/errors.ts";
import type { Box } from "../../contract/page/api.ts";
import { layoutModule } from "../../contract/page/modules/layout.ts";
import { allMatches } from "../../tab/see/locate.ts";
import { shoot } from "../../tab/see/picture/shoot.ts";
import { MAX_SIDE } from "../../tab/see/picture/stitch.ts";
import { toScreen } from "../../tab/see/screen.ts";
import { parseTarget } from "../../tab/see/target.ts";
import { type Turn, unlessGone } from "../../tab/turn.ts";

/** Two pictures of this size fill 400 MB. */
const MAX_PIXELS = 50_000_000;

export interface Shot {
  png: Buffer;
  /** The area is in the page's coordinates. */
  area: Box;
  /** Masks are in CSS pixels from the picture's corner. */
  masks: Box[];
  /** The masks' targets that matched nothing. */
  unmatched: string[];
}

export async function takeShot(turn: Turn, full: boolean, maskTargets: string[]): Promise<Shot> {
  const main = await turn.look("current");
  const modules = (await turn.answeringFrames()).map(({ document }) => document.module(layoutModule));
  try {
    await turn.wait(Promise.all(modules.map((module) => unlessGone(module.still()))));
    await turn.call(main, "activity");
    const { pageWidth, pageHeight, pixelRatio, ...viewport } = await turn.call(main, "viewport");
    const area = full ? { x: 0, y: 0, width: pageWidth, height: pageHeight } : viewport;
    if (Math.max(area.width, area.height) > MAX_SIDE || area.width * area.height > MAX_PIXELS) {
      const message = `The page is ${area.width}x${area.height}, which is too large for one picture.`;
      throw tillerError("too-large", message, { goal: "Scroll, and compare the viewport" });
    }
    const found = await Promise.all(maskTargets.map((target) => boxesOf(turn, target)));
    const masks = found
      .flat()
      .map((box) => ({ ...box, x: box.x + viewport.x - area.x, y: box.y + viewport.y - area.y }));
    // Always by a clip: a phone shows less than the viewport of a page that overflows.
    const base64 = await shoot(turn, { ...viewport, pixelRatio }, { format: "png", clip: area, beyondViewport: full });
    return {
      png: Buffer.from(base64, "base64"),
      area,
      masks,
      unmatched: maskTargets.filter((_, index) => !found[index]?.length),
    };
  } finally {
    await turn.wait(Promise.all(modules.map((module) => unlessGone(module.resume()))));
  }
}

async function boxesOf(turn: Turn, target: string): Promise<Box[]> {
  const perFrame = (await allMatches(turn, parseTarget(target))).map(async ({ frame, ids }) =>
    toScreen(turn, frame, await turn.wait(frame.document.module(layoutModule).boxes(ids))),
  );
  return (await Promise.all(perFrame)).flat();
}

export async function decode(png: Buffer): Promise<PNG> {
  return (await import("pngjs")).default.PNG.sync.read(png);
}
