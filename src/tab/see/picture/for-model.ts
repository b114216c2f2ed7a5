// Fits a picture to what a model can take and read.
import type { ImageFormat } from "../../../contract/page/api.ts";
import type { Turn } from "../../turn.ts";
import type { Picture } from "./capture.ts";
import { redraw } from "./shoot.ts";

/** Some providers refuse a whole request that holds a larger picture. */
const MAX_SIDE = 2000;
/** Models shrink a picture to about this on its longer side, and the text of a much taller one is lost. */
const TILE_HEIGHT = 1400;

/** Gives the picture scaled down if it is too wide, and in tiles from the top if it is too tall and `mayTile`. */
export async function forModel(
  turn: Turn,
  picture: Picture,
  format: ImageFormat,
  mayTile: boolean,
): Promise<{ parts: string[]; scale: number }> {
  if (Math.max(picture.width, picture.height) <= MAX_SIDE) return { parts: [picture.base64], scale: 1 };
  const scale = Math.min(1, MAX_SIDE / Math.max(picture.width, mayTile ? 0 : picture.height));
  const [width, height] = [Math.round(picture.width * scale), Math.max(Math.round(picture.height * scale), 1)];
  const count = height > MAX_SIDE ? Math.ceil(height / TILE_HEIGHT) : 1;
  const even = Math.ceil(height / count);
  const tiles = Array.from({ length: count }, (_, index) => {
    return { x: 0, y: index * even, width, height: Math.min(even, height - index * even) };
  });
  return { parts: await redraw(turn, picture.base64, picture, { width, height }, format, tiles), scale };
}
