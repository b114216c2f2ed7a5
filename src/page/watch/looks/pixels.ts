// Reads colours and canvases, through a canvas of our own that is in no document.

const MAX_SIDE = 400;
/** Each name holds up to that hue, in degrees. */
const HUES: [upTo: number, name: string][] = [
  [14, "red"],
  [42, "orange"],
  [68, "yellow"],
  [165, "green"],
  [188, "teal"],
  [255, "blue"],
  [300, "purple"],
  [338, "pink"],
  [360, "red"],
];

function painted(width: number, height: number, paint: (pen: OffscreenCanvasRenderingContext2D) => void): ImageData {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!pen) return new ImageData(width, height);
  paint(pen);
  return pen.getImageData(0, 0, width, height);
}

/** Undefined for no colour at all. */
export function colourName(colour = "none"): string | undefined {
  const { data } = painted(1, 1, (pen) => {
    pen.fillStyle = "transparent";
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
  });
  const [red = 0, green = 0, blue = 0, alpha = 0] = Array.from({ length: 4 }, (_, at) => (data[at] ?? 0) / 255);
  if (alpha === 0) return undefined;
  const [least, most] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  const lightness = 1 - (1 - (least + most) / 2) * alpha;
  const shade = lightness > 0.8 ? "light " : lightness < 0.22 ? "dark " : "";
  if (most - least < (least > 0.8 ? 0.06 : 0.14))
    return lightness > 0.98 ? "white" : lightness < 0.1 ? "black" : `${shade}grey`;
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  return shade + HUES.find(([upTo]) => hue <= upTo)?.[1];
}

/** Undefined where the pixels tell nothing: they are another origin's, or all alike, as WebGL's read once drawn. */
export function digestOf(canvas: HTMLCanvasElement): number | undefined {
  const [width, height] = [Math.min(canvas.width, MAX_SIDE), Math.min(canvas.height, MAX_SIDE)];
  try {
    const { data } = painted(width, height, (pen) => {
      pen.imageSmoothingQuality = "medium";
      pen.drawImage(canvas, 0, 0, width, height);
    });
    // In Firefox the data belongs to the page's world, and only a copy can be read in another form.
    const bytes = new Uint8Array(data.length);
    bytes.set(data);
    const pixels = new Int32Array(bytes.buffer);
    let digest = 0;
    for (let at = 0; at < pixels.length; at++)
      digest = (Math.imul(digest, 16_777_619) + (pixels[at] as number)) ^ (digest >>> 15);
    return pixels.every((pixel) => pixel === pixels[0]) ? undefined : digest;
  } catch {
    return undefined;
  }
}
