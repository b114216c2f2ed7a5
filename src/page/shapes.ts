// Where a drawn line and an image map's area are, as neither has a box that says so.
import type { Point } from "../contract/page/api.ts";

const ALONG = [0.5, 0.3, 0.7, 0.15, 0.85];

const coordinatesOf = ({ coords }: HTMLAreaElement): number[] => coords.match(/-?[\d.]+/g)?.map(Number) ?? [];

export function imageOf(area: HTMLAreaElement): Element | undefined {
  const map = area.closest("map");
  const images = (area.getRootNode() as Document | ShadowRoot).querySelectorAll<HTMLImageElement>("img[usemap]");
  return [...images].find(({ useMap }) => useMap === `#${map?.name || map?.id}`);
}

export function boxOfArea(area: HTMLAreaElement): DOMRect | undefined {
  const image = imageOf(area)?.getClientRects()[0];
  const numbers = coordinatesOf(area);
  if (!image || /^default$/i.test(area.shape)) return image;
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return undefined;
  const [xs, ys] = [corners.filter((_, at) => at % 2 === 0), corners.filter((_, at) => at % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/** Firefox finds only the image at a point, so the shape has to be tested here. */
export function isInArea(area: HTMLAreaElement, point: Point): boolean {
  const { x = 0, y = 0 } = imageOf(area)?.getBoundingClientRect() ?? {};
  const [left = 0, top = 0, radius = 0] = coordinatesOf(area);
  if (/^circ/i.test(area.shape)) return Math.hypot(point.x - x - left, point.y - y - top) < radius - 1;
  if (!/^poly/i.test(area.shape)) return true;
  const outline = new Path2D(`M${coordinatesOf(area).join(" ")}z`);
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const [across, down] = [point.x - x, point.y - y];
  return Boolean(pen?.isPointInPath(outline, across, down) && !pen.isPointInStroke(outline, across, down));
}

/** A level or upright line has only the area of its stroke. */
export function boxOfStroke(shape: SVGGeometryElement): DOMRect | undefined {
  const { stroke, strokeWidth } = getComputedStyle(shape);
  const { x, y, width, height } = shape.getBoundingClientRect();
  if (stroke === "none" || width + height === 0) return undefined;
  const half = Math.max(Number.parseFloat(strokeWidth), 1) / 2;
  return new DOMRect(x - half, y - half, width + 2 * half, height + 2 * half);
}

/** A curve passes through few of the points of its box. */
export function pointsAlong(element: Element): Point[] {
  const shapes = element instanceof SVGGElement ? [...element.children] : [element];
  const shape = shapes.find((one) => one instanceof SVGGeometryElement);
  const matrix = shape?.getScreenCTM();
  if (!shape || !matrix || getComputedStyle(shape).stroke === "none") return [];
  return ALONG.map((share) => {
    const { x, y } = shape.getPointAtLength(shape.getTotalLength() * share).matrixTransform(matrix);
    return { x, y };
  });
}
