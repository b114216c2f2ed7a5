// Screenshots.
import { tillerError } from "../../base/errors.ts";
import type { Box, ImageFormat, Point } from "../../contract/page/api.ts";
import { CONTENT } from "../../contract/page/modules/content.ts";
import type { Turn } from "../turn.ts";
import type { Frame, Handle } from "./frame.ts";
import { itemsOf } from "./item-index.ts";

/** Browsers cannot draw a taller picture, and WebP cannot hold one. */
const MAX_SIDE = 16_383;
const MAX_BADGES = 150;
/** Models shrink a picture to about this on its longer side, and the text of a much taller one is lost. */
const TILE_HEIGHT = 1400;

export interface CaptureOptions {
  format: ImageFormat;
  full?: boolean;
  element?: Handle;
  annotate?: boolean;
}

export interface Picture {
  base64: string;
  width: number;
  height: number;
  /** The height that did not fit. */
  cutAt?: number;
  /** Points are the viewport's, as `click X,Y` takes them. */
  legend?: { badge: number; element: string; point: Point }[];
  unbadged?: number;
}

export async function capture(turn: Turn, { format, full, element, annotate }: CaptureOptions): Promise<Picture> {
  const main = await turn.mainFrame();
  if (element) {
    await turn.call(element.frame, "bringIntoView", element.item.id);
    if (element.frame.owner) await Promise.all([turn.call(element.frame, "activity"), turn.call(main, "activity")]);
  }
  const viewport = await turn.call(main, "viewport");
  let area: Box = { ...viewport, x: 0, y: 0 };
  if (element) area = await screenBox(turn, element);
  else if (full) area = { x: -viewport.x, y: -viewport.y, width: viewport.pageWidth, height: viewport.pageHeight };
  const size = {
    width: Math.min(Math.round(area.width), MAX_SIDE),
    height: Math.min(Math.round(area.height), MAX_SIDE),
  };
  const clip = element || full ? { x: area.x + viewport.x, y: area.y + viewport.y, ...size } : undefined;
  const beyondViewport =
    area.x < 0 || area.y < 0 || area.x + area.width > viewport.width || area.y + area.height > viewport.height;

  const base64 = await turn.wait(turn.page.screenshot({ format: annotate ? "png" : format, clip, beyondViewport }));
  const picture: Picture = { base64, ...size, cutAt: area.height > MAX_SIDE ? Math.round(area.height) : undefined };
  if (!annotate) return picture;

  const inArea = (await controlBoxes(turn, beyondViewport)).filter(
    ({ box }) =>
      box.x + box.width > area.x &&
      box.x < area.x + size.width &&
      box.y + box.height > area.y &&
      box.y < area.y + size.height,
  );
  const marked = inArea.slice(0, MAX_BADGES);
  const badges = marked.map(({ box }, index) => ({
    label: String(index + 1),
    box: { ...box, x: box.x - area.x, y: box.y - area.y },
  }));
  return {
    ...picture,
    base64: await turn.call(main, "drawBadges", base64, badges, format),
    legend: marked.map(({ handle, box }, index) => ({
      badge: index + 1,
      element: turn.label(handle),
      point: { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) },
    })),
    unbadged: inArea.length - marked.length || undefined,
  };
}

/** A tall picture in parts that a model can read, from the top; none if it can be read whole. */
export async function toTiles(turn: Turn, { base64, width, height }: Picture, format: ImageFormat): Promise<string[]> {
  if (height <= Math.max(TILE_HEIGHT * 1.5, width)) return [];
  const even = Math.ceil(height / Math.ceil(height / TILE_HEIGHT));
  return turn.wait((await turn.mainFrame()).document.module(CONTENT).slice(base64, even, format));
}

async function screenBox(turn: Turn, handle: Handle): Promise<Box> {
  const [own] = (await turn.call(handle.frame, "property", [handle.item.id], "box")) as Box[];
  const [box] = await toScreen(turn, handle.frame, own ? [own] : []);
  if (box && box.width >= 1 && box.height >= 1) return box;
  throw tillerError("hidden", `${turn.label(handle)} is not visible.`, {
    goal: "Open or hover over whatever shows it first",
  });
}

/** Carries boxes in a frame out to the viewport. */
export async function toScreen(turn: Turn, frame: Frame, boxes: Box[]): Promise<Box[]> {
  if (!frame.owner) return boxes;
  const corners = boxes.flatMap(({ x, y, width, height }) =>
    [x, x + width].flatMap((across) => [y, y + height].map((down) => ({ x: across, y: down }))),
  );
  const points = await turn.call(frame.owner.frame, "project", frame.owner.id, corners);
  const outer = boxes.map((_, index) => {
    const own = points.slice(index * 4, index * 4 + 4);
    const [xs, ys] = [own.map(({ x }) => x), own.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
  });
  return toScreen(turn, frame.owner.frame, outer);
}

async function controlBoxes(turn: Turn, wholePage: boolean): Promise<{ handle: Handle; box: Box }[]> {
  const perFrame = (await turn.answeringFrames()).map(async (frame) => {
    const items = frame.lines.flatMap(itemsOf).filter(({ kind }) => kind === "control");
    const boxes = await turn.call(
      frame,
      "visibleBoxes",
      items.map(({ id }) => id),
      wholePage && !frame.owner,
    );
    const shown = items.filter((_, index) => boxes[index]);
    const onScreen = await toScreen(
      turn,
      frame,
      boxes.filter((box) => box !== null),
    );
    return shown.map((item, index) => ({ handle: { frame, item }, box: onScreen[index] as Box }));
  });
  return (await Promise.all(perFrame)).flat();
}
