import type { Box, Point } from "../contract/page/api.ts";
import { drawnChildren, drawnParent } from "./dom.ts";
import { boxOfArea, boxOfStroke, imageOf } from "./shapes.ts";

export function viewportBox(): Box {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

export function overlap(a: Box, b: Box): Box | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function middle({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** Where an element is drawn; one with no area of its own is drawn where its children are. */
export function boxesOf(element: Element): DOMRect[] {
  const own = [...element.getClientRects()].filter(({ width, height }) => width > 0 && height > 0);
  if (own.length > 0) return own;
  if (element instanceof HTMLAreaElement) return [boxOfArea(element) ?? []].flat();
  if (element instanceof SVGGeometryElement) return [boxOfStroke(element) ?? []].flat();
  const { display, overflow } = getComputedStyle(element);
  if (display === "none" || overflow !== "visible") return [];
  return drawnChildren(element).flatMap((child) => (child instanceof Element ? boxesOf(child) : textBoxes(child)));
}

function textBoxes(node: Node): DOMRect[] {
  const range = new Range();
  range.selectNode(node);
  return [...range.getClientRects()].filter(({ width }) => width > 0);
}

export function isDrawn(element: Element): boolean {
  const drawn = (element instanceof HTMLAreaElement && imageOf(element)) || element;
  const shown = drawn.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === "contents";
  return shown && boxesOf(element).length > 0;
}

/** The rotation, scale and skew that an element gets from itself and its ancestors. */
function linearTransform(element: Element): DOMMatrix {
  let total = new DOMMatrix();
  for (let at: Element | null = element; at; at = drawnParent(at)) {
    const { rotate, scale, transform, zoom } = getComputedStyle(at);
    const steps = [
      `scale(${Number(zoom) || 1})`,
      /^\S+(deg|rad|turn)$/.test(rotate) ? `rotate(${rotate})` : "",
      scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2).join(",")})`,
      transform === "none" ? "" : transform,
    ];
    total = new DOMMatrix(steps.join(" ")).multiply(total);
  }
  return new DOMMatrix([total.a, total.b, total.c, total.d, 0, 0]);
}

/** Maps a frame's own coordinates to this document's. An affine map keeps the middle of a box in the middle. */
export function frameMatrix(frame: HTMLElement): DOMMatrix {
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const centre = middle(frame.getBoundingClientRect());
  return new DOMMatrix()
    .translate(centre.x, centre.y)
    .multiply(linearTransform(frame))
    .translate(
      frame.clientLeft + Number.parseFloat(paddingLeft) - frame.offsetWidth / 2,
      frame.clientTop + Number.parseFloat(paddingTop) - frame.offsetHeight / 2,
    );
}

export function mapPoint(matrix: DOMMatrix, point: Point): Point {
  const { x, y } = matrix.transformPoint(point);
  return { x, y };
}
