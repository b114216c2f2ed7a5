import type { Box, ImageFormat, NodeId, PageModule, Point } from "../api.ts";

export type Size = Pick<Box, "width" | "height">;

/** A picture is of an element's box, or of all that a scroller holds. The scroller null is the page. */
export type Subject = { element: NodeId } | { scroller: NodeId | null };

export interface Badge {
  label: string;
  box: Box;
}

/** Brings each part of a subject on screen, and writes nothing to the DOM to do so. */
export interface StageApi {
  /** Gives the pane that scrolls in place of the page, as in an application. */
  mainPane(): NodeId | null;
  /** Scrolls through the page so that lazy content loads, and gives whether scrolling changes what it draws. */
  sweep(maxHeight: number): Promise<boolean>;
  /** `at` is from the subject's corner. Gives where in the viewport that point then is. */
  scrollTo(subject: Subject, at: Point): Point;
  /** Hides fixed and sticky bars over the subject, and puts its own sticky parts in their place. */
  uncover(subject: Subject): void;
  /** Waits for what is on screen to be drawn. Both boxes are in the viewport, and `shown` is the part not clipped. */
  measure(subject: Subject): Promise<{ box: Box; shown?: Box }>;
  /** Undoes all scrolling and hiding. */
  restore(): void;
}

/** Pictures are base64. They are drawn on a canvas that is not in the page. */
export interface CanvasApi {
  begin(size: Size): void;
  /** The picture is taken to be `width` wide, whatever the density of its pixels. */
  draw(picture: string, width: number, copies: { from: Box; to: Box }[]): Promise<void>;
  drawBadges(badges: Badge[]): void;
  /** Gives one picture for each of those parts of the canvas. */
  finish(format: ImageFormat, parts: Box[]): string[];
}

export const PICTURE: PageModule<StageApi & CanvasApi> = { name: "picture" };
