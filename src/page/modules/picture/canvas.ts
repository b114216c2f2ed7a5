import type { Badge, CanvasApi, Size } from "../../../contract/page/modules/picture.ts";
import { fromBase64 } from "../content/files.ts";

const BADGE_COLOUR = "#d6145a";
const BADGE_HEIGHT = 15;

function blank({ width, height }: Size): CanvasRenderingContext2D {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas") as HTMLCanvasElement;
  const options = { willReadFrequently: true };
  return Object.assign(element, { width, height }).getContext("2d", options) as CanvasRenderingContext2D;
}

function drawBadges(pen: CanvasRenderingContext2D, badges: Badge[]): void {
  pen.font = "bold 11px sans-serif";
  pen.strokeStyle = BADGE_COLOUR;
  for (const { box } of badges) pen.strokeRect(Math.round(box.x) + 0.5, Math.round(box.y) + 0.5, box.width, box.height);
  for (const { label, box } of badges) {
    const width = pen.measureText(label).width + 6;
    // At the corner and mostly outside, a badge hides the least of the control's own text.
    const x = Math.max(box.x - width + 3, 0);
    const y = Math.max(box.y - BADGE_HEIGHT / 2, 0);
    pen.fillStyle = BADGE_COLOUR;
    pen.fillRect(x, y, width, BADGE_HEIGHT);
    pen.fillStyle = "white";
    pen.fillText(label, x + 3, y + 11.5);
  }
}

export function canvas(): CanvasApi {
  let pen = blank({ width: 0, height: 0 });
  return {
    begin(size) {
      pen = blank(size);
      pen.imageSmoothingQuality = "high";
    },
    async draw(picture, width, copies) {
      const bitmap = await createImageBitmap(new Blob([fromBase64(picture)]));
      const density = bitmap.width / width;
      for (const { from, to } of copies) {
        const source = [from.x * density, from.y * density, from.width * density, from.height * density] as const;
        pen.drawImage(bitmap, ...source, to.x, to.y, to.width, to.height);
      }
      bitmap.close();
    },
    drawBadges: (badges) => drawBadges(pen, badges),
    finish(format, parts) {
      const whole = pen.canvas;
      pen = blank({ width: 0, height: 0 });
      return parts.map((part) => {
        const copy = blank(part);
        copy.drawImage(whole, -part.x, -part.y);
        return copy.canvas.toDataURL(`image/${format}`).split(",")[1] ?? "";
      });
    },
  };
}
