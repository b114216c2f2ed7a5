// The pointer and its clicks as a transparent picture for ffmpeg to lay over the page, so that the page is not touched.
import type { Point } from "../contract/page/api.ts";
import type { PointerState } from "./pointer-track.ts";

export interface Size {
  width: number;
  height: number;
}

const ARROW = `
#
##
#.#
#..#
#...#
#....#
#.....#
#......#
#.......#
#........#
#.........#
#..........#
#...........#
#.......######
#....#..#
#...##...#
#..#  #..#
#.#   #...#
##     #..#
        ##`
  .trim()
  .split("\n");

const [OUTLINE, FILL, RIPPLE] = [1, 2, 3];
const RIPPLE_RADII = { first: 10, last: 28 };
const PALETTE_BYTES = 256 * 4;

/** Draws one frame in ffmpeg's pal8: a byte a pixel, and then the palette as BGRA. */
export function drawPointer({ width, height }: Size, pointer: PointerState | undefined): Buffer {
  const layer = Buffer.alloc(width * height + PALETTE_BYTES);
  if (!pointer) return layer;
  const plot = (origin: Point, across: number, down: number, colour: number): void => {
    const [x, y] = [Math.round(origin.x) + across, Math.round(origin.y) + down];
    if (x >= 0 && x < width && y >= 0 && y < height) layer[y * width + x] = colour;
  };
  const { ripple } = pointer;
  if (ripple) {
    const radius = Math.round(RIPPLE_RADII.first + (RIPPLE_RADII.last - RIPPLE_RADII.first) * ripple.age);
    for (let down = -radius; down <= radius; down++)
      for (let across = -radius; across <= radius; across++)
        if (Math.hypot(across, down) < radius) plot(ripple, across, down, RIPPLE);
  }
  for (const [down, row] of ARROW.entries())
    for (const [across, mark] of [...row].entries())
      if (mark !== " ") plot(pointer, across, down, mark === "#" ? OUTLINE : FILL);

  const opacity = Math.round(200 * (1 - (ripple?.age ?? 1)));
  layer.set([255, 255, 255, 255, 0, 0, 0, 255, 30, 90, 255, opacity], width * height + OUTLINE * 4);
  return layer;
}

/** Carries a point of the viewport to where ffmpeg puts it, when it fits that viewport into the video. */
export function fitted<Place extends Point>(place: Place, viewport: Size, video: Size): Place {
  const scale = Math.min(video.width / viewport.width, video.height / viewport.height);
  return {
    ...place,
    x: video.width / 2 + (place.x - viewport.width / 2) * scale,
    y: video.height / 2 + (place.y - viewport.height / 2) * scale,
  };
}
