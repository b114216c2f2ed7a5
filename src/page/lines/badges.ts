// Badges are drawn on a copy of the picture, so the page is never touched.
import type { Badge, Box, ImageFormat, NodeId } from "../../contract/page/api.ts";
import { boxesOf, middle, overlap, viewportBox } from "../geometry.ts";
import { landsOn } from "../input/reach.ts";
import { elementIfPresent } from "../nodes.ts";
import { elementAt } from "../roots.ts";
import { labelsOf } from "./controls.ts";

const COLOUR = "#d6145a";
const HEIGHT = 15;

export function visibleBoxes(ids: NodeId[], wholePage: boolean): (Box | null)[] {
  return ids.map((id) => {
    const element = elementIfPresent(id);
    const box = element && [element, ...labelsOf(element)].flatMap(boxesOf).find(({ width }) => width > 2);
    if (!element || !box) return null;
    const shown = overlap(box, viewportBox());
    if (!shown) return wholePage ? { x: box.x, y: box.y, width: box.width, height: box.height } : null;
    const { x, y } = middle(shown);
    const hit = elementAt(x, y);
    return hit && landsOn(element, hit) ? shown : null;
  });
}

export async function drawBadges(png: string, badges: Badge[], format: ImageFormat): Promise<string> {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.drawImage(picture, 0, 0);
  pen.font = "bold 11px sans-serif";
  pen.strokeStyle = COLOUR;
  for (const { box } of badges) pen.strokeRect(Math.round(box.x) + 0.5, Math.round(box.y) + 0.5, box.width, box.height);
  for (const { label, box } of badges) {
    const width = pen.measureText(label).width + 6;
    // At the corner and mostly outside, where it hides the least of the control's own text.
    const x = Math.max(box.x - width + 3, 0);
    const y = Math.max(box.y - HEIGHT / 2, 0);
    pen.fillStyle = COLOUR;
    pen.fillRect(x, y, width, HEIGHT);
    pen.fillStyle = "white";
    pen.fillText(label, x + 3, y + 11.5);
  }
  const reader = new FileReader();
  reader.readAsDataURL(await canvas.convertToBlob({ type: `image/${format}` }));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return String(reader.result).replace(/^.*?,/, "");
}
