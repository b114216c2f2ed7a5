// Takes a picture of what never shows whole, one screenful at a time.
import type { Box, Point } from "../../../contract/page/api.ts";
import { PICTURE, type Size, type Subject } from "../../../contract/page/modules/picture.ts";
import type { Turn } from "../../turn.ts";
import type { Frame } from "../frame.ts";
import { toScreen } from "../screen.ts";

/** Browsers cannot draw a taller picture, and WebP cannot hold one. */
export const MAX_SIDE = 16_383;
/** Scroll positions are rounded, so each part starts a little before the last one ended. */
const SEAM = 2;
const REQUEST_PATIENCE_MS = 1500;

export interface Part {
  /** These boxes are in the viewport: that of the whole subject, and that of what shows of it. */
  box: Box;
  shown: Box;
}

export const pictureOf = ({ document }: Frame) => document.module(PICTURE);

/** Gives the frame with the subject, and each frame around it with the element that holds the last. */
export function levelsOf(frame: Frame, subject: Subject): { frame: Frame; subject: Subject }[] {
  return [{ frame, subject }, ...(frame.owner ? levelsOf(frame.owner.frame, { element: frame.owner.id }) : [])];
}

export async function uncover(turn: Turn, frame: Frame, subject: Subject): Promise<void> {
  await turn.wait(Promise.all(levelsOf(frame, subject).map((level) => pictureOf(level.frame).uncover(level.subject))));
}

/** Gives undefined if nothing of the subject is on screen. */
export async function measure(turn: Turn, frame: Frame, subject: Subject): Promise<Part | undefined> {
  const { box, shown } = await turn.wait(pictureOf(frame).measure(subject));
  const [whole, part] = await toScreen(turn, frame, shown ? [box, shown] : []);
  return whole && part && { box: rounded(whole), shown: rounded(part) };
}

function rounded({ x, y, width, height }: Box): Box {
  const [left, top] = [Math.round(x), Math.round(y)];
  return { x: left, y: top, width: Math.round(x + width) - left, height: Math.round(y + height) - top };
}

interface Plan {
  frame: Frame;
  subject: Subject;
  /** The subject's corner goes to this point of the canvas. */
  offset: Point;
  /** Called while each part is on screen, with how far the viewport's corner is from the canvas's. */
  onPart(shift: Point, shown: Box): Promise<void>;
}

/** Draws the subject on the main frame's canvas. Gives how much of it was drawn, and its whole height. */
export async function stitch(turn: Turn, plan: Plan): Promise<Size & { fullHeight: number }> {
  const { subject, offset } = plan;
  const drawn = { width: 0, height: 0, fullHeight: 0 };
  let limit: Size | undefined;
  for (let at = { x: 0, y: 0 }; ; ) {
    // The page's bars are in its first screenful, as a person sees it, and in no other.
    const part = await bringOnScreen(turn, plan, at, "element" in subject || at.x + at.y > 0);
    if (!part) return drawn;
    const { box, shown } = part;
    const [right, bottom] = [shown.x + shown.width - box.x, shown.y + shown.height - box.y];
    if (right <= at.x || bottom <= at.y) return drawn;
    // Content that loads makes a page longer, but a feed must not be followed for ever.
    limit ??= { width: MAX_SIDE - offset.x, height: Math.min(box.height * 2, MAX_SIDE - offset.y) };
    const shift = { x: offset.x - box.x, y: offset.y - box.y };
    const fresh = below(shown, box.y + at.y);
    await drawScreen(turn, [{ from: fresh, to: { ...fresh, x: fresh.x + shift.x, y: fresh.y + shift.y } }]);
    await plan.onPart(shift, shown);
    drawn.width = Math.min(Math.max(drawn.width, right), limit.width);
    drawn.height = Math.min(bottom, limit.height);
    drawn.fullHeight = box.height;
    if (right < Math.min(box.width, limit.width)) at = { x: right, y: at.y };
    else if (bottom < Math.min(box.height, limit.height)) at = { x: 0, y: bottom };
    else return drawn;
  }
}

async function bringOnScreen(
  turn: Turn,
  { frame, subject }: Plan,
  at: Point,
  uncovers: boolean,
): Promise<Part | undefined> {
  const since = performance.now();
  let point = { x: at.x - SEAM, y: at.y - SEAM };
  for (const level of levelsOf(frame, subject))
    point = await turn.wait(pictureOf(level.frame).scrollTo(level.subject, point));
  await measure(turn, frame, subject);
  const { activity, url } = turn.tab;
  await turn.until(turn.operation.soon(REQUEST_PATIENCE_MS), () => activity.unfinished(since, url).length === 0);
  if (uncovers) await uncover(turn, frame, subject);
  return measure(turn, frame, subject);
}

/** The last screenful overlaps the one before, whose bars it must not paint over. */
function below(box: Box, y: number): Box {
  const top = Math.max(box.y, y);
  return { ...box, y: top, height: box.y + box.height - top };
}

/** Copies parts of the viewport, as it is now, to the canvas. */
export async function drawScreen(turn: Turn, copies: { from: Box; to: Box }[]): Promise<void> {
  const main = await turn.mainFrame();
  const viewport = await turn.call(main, "viewport");
  const screen = await turn.wait(turn.page.screenshot({ format: "png" }));
  await turn.wait(pictureOf(main).draw(screen, viewport.width, copies));
}
