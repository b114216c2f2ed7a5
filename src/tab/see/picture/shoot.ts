import type { Box, ImageFormat } from "../../../contract/page/api.ts";
import { PICTURE, type Size } from "../../../contract/page/modules/picture.ts";
import type { Turn } from "../../turn.ts";

export const cornerBox = ({ width, height }: Size): Box => ({ x: 0, y: 0, width, height });

/** A picture is in CSS pixels on any screen, so that a point in it is a point to click. `clip` is in the page's. */
export async function shoot(
  turn: Turn,
  viewport: Box & { pixelRatio: number },
  options: { format: ImageFormat; clip?: Box; beyondViewport?: boolean },
): Promise<string> {
  const { pixelRatio } = viewport;
  if (pixelRatio === 1) return turn.wait(turn.page.screenshot(options));
  const clip = options.clip ?? viewport;
  if (turn.page.scalesPictures) return turn.wait(turn.page.screenshot({ ...options, clip, scale: 1 / pixelRatio }));
  const dense = await turn.wait(turn.page.screenshot({ ...options, format: "png" }));
  const [scaled = ""] = await redraw(turn, dense, clip, clip, options.format);
  return scaled;
}

/** Draws a picture again at another size, and gives it whole or in those parts. */
export async function redraw(
  turn: Turn,
  picture: string,
  from: Size,
  to: Size,
  format: ImageFormat,
  parts = [cornerBox(to)],
): Promise<string[]> {
  const canvas = (await turn.mainFrame()).document.module(PICTURE);
  await turn.wait(canvas.begin(cornerBox(to)));
  await turn.wait(canvas.draw(picture, from.width, [{ from: cornerBox(from), to: cornerBox(to) }]));
  return turn.wait(canvas.finish(format, parts));
}
