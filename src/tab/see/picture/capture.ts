// Screenshots of the viewport, an element or the whole page.
import { tillerError } from "../../../base/errors.ts";
import type { Box, ImageFormat, NodeId, Point } from "../../../contract/page/api.ts";
import type { Size, Subject } from "../../../contract/page/modules/picture.ts";
import { type Turn, unlessGone } from "../../turn.ts";
import type { Frame, Handle } from "../frame.ts";
import { controlBoxes } from "./controls.ts";
import { cornerBox, shoot } from "./shoot.ts";
import { drawScreen, levelsOf, MAX_SIDE, measure, pictureOf, stitch, uncover } from "./stitch.ts";

const MAX_BADGES = 150;

export interface CaptureOptions {
  format: ImageFormat;
  full?: boolean;
  element?: Handle;
  annotate?: boolean;
}

export interface Picture extends Size {
  base64: string;
  /** The whole height is given if not all of it fitted. */
  cutAt?: number;
  /** Points are the viewport's, as `click X,Y` takes them. */
  legend?: { badge: number; element: string; point: Point }[];
  unbadged?: number;
}

export async function capture(turn: Turn, options: CaptureOptions): Promise<Picture> {
  return new Capture(turn, await turn.mainFrame(), options).take();
}

const moved = (box: Box, { x, y }: Point): Box => ({ ...box, x: box.x + x, y: box.y + y });
const meets = (a: Box, b: Box): boolean =>
  a.x + a.width > b.x && a.x < b.x + b.width && a.y + a.height > b.y && a.y < b.y + b.height;

class Capture {
  readonly #turn: Turn;
  readonly #main: Frame;
  readonly #options: CaptureOptions;
  /** The controls to annotate, with their boxes in the picture. */
  readonly #controls: { handle: Handle; box: Box }[] = [];

  constructor(turn: Turn, main: Frame, options: CaptureOptions) {
    this.#turn = turn;
    this.#main = main;
    this.#options = options;
  }

  async take(): Promise<Picture> {
    const { element, full } = this.#options;
    if (!element && !full) return this.#inOneShot();
    try {
      return await (element ? this.#ofElement(element) : this.#ofPage());
    } finally {
      // The page is asked first and waited for after, so that it is put back even after a time-out.
      const levels = levelsOf(element?.frame ?? this.#main, { scroller: null });
      const restoring = Promise.all(levels.map(({ frame }) => unlessGone(pictureOf(frame).restore())));
      await this.#turn.wait(restoring);
    }
  }

  async #ofElement(handle: Handle): Promise<Picture> {
    const turn = this.#turn;
    const { frame, item } = handle;
    const subject = { element: item.id };
    await turn.call(frame, "bringIntoView", item.id);
    if (frame.owner) await Promise.all([turn.call(frame, "activity"), turn.call(this.#main, "activity")]);
    await uncover(turn, frame, subject);
    const { box, shown } = (await measure(turn, frame, subject)) ?? {};
    if (!box || !shown || box.width < 1 || box.height < 1) {
      const remedy = { goal: "Open or hover over whatever shows it first" };
      throw tillerError("hidden", `${turn.label(handle)} is not visible.`, remedy);
    }
    if (shown.width >= box.width && shown.height >= box.height) return this.#inOneShot(box);
    await this.#begin(box);
    const drawn = await this.#stitch(frame, subject, { x: 0, y: 0 });
    return this.#finish({ ...drawn, x: box.x, y: box.y }, drawn.fullHeight);
  }

  async #ofPage(): Promise<Picture> {
    const turn = this.#turn;
    const stage = pictureOf(this.#main);
    const pane = await turn.wait(stage.mainPane());
    if (pane !== null) return this.#ofApplication(pane);
    const subject = { scroller: null };
    const reacts = await turn.wait(stage.sweep(MAX_SIDE));
    await turn.wait(stage.restore());
    const viewport = await turn.call(this.#main, "viewport");
    const area = { x: -viewport.x, y: -viewport.y, width: viewport.pageWidth, height: viewport.pageHeight };
    if (!reacts || area.height <= viewport.height) return this.#inOneShot(area);
    // What a page shows only while it is on screen would be blank in a single picture.
    await this.#begin(area);
    const drawn = await this.#stitch(this.#main, subject, { x: 0, y: 0 });
    return this.#finish({ ...area, ...drawn }, drawn.fullHeight);
  }

  /** The picture is the viewport with the pane drawn out to its whole length, and what is under the pane moved down. */
  async #ofApplication(pane: NodeId): Promise<Picture> {
    const turn = this.#turn;
    const subject = { scroller: pane };
    const { width, height } = await turn.call(this.#main, "viewport");
    const { box, shown } = (await measure(turn, this.#main, subject)) ?? {};
    if (!box || !shown) return this.#inOneShot();
    const edge = shown.y + shown.height;
    const [upper, footer] = [cornerBox({ width, height: edge }), { x: 0, y: edge, width, height: height - edge }];
    await this.#begin({ width, height: box.height + height });
    await drawScreen(turn, [
      { from: upper, to: upper },
      // Side bars go on in the colour that they end in.
      { from: { ...footer, y: edge - 1, height: 1 }, to: { ...footer, height: MAX_SIDE } },
    ]);
    await this.#noteControls((one) => one.y < edge && !meets(one, shown), { x: 0, y: 0 });
    const drawn = await this.#stitch(this.#main, subject, shown);
    const end = Math.min(shown.y + drawn.height, MAX_SIDE - footer.height);
    if (footer.height > 0) await drawScreen(turn, [{ from: footer, to: { ...footer, y: end } }]);
    await this.#noteControls((one) => one.y >= edge, { x: 0, y: end - edge });
    const area = cornerBox({ width, height: end + footer.height });
    return this.#finish(area, height - shown.height + drawn.fullHeight);
  }

  /** `given` is in the viewport, and may reach beyond it. */
  async #inOneShot(given?: Box): Promise<Picture> {
    const turn = this.#turn;
    const { format, annotate } = this.#options;
    const viewport = await turn.call(this.#main, "viewport");
    const whole = given ?? cornerBox(viewport);
    const size = { width: Math.min(whole.width, MAX_SIDE), height: Math.min(whole.height, MAX_SIDE) };
    const area = { ...whole, ...size };
    const beyondViewport =
      area.x < 0 || area.y < 0 || area.x + area.width > viewport.width || area.y + area.height > viewport.height;
    const clip = given && moved(area, viewport);
    const base64 = await shoot(turn, viewport, { format: annotate ? "png" : format, clip, beyondViewport });
    if (!annotate) return { base64, ...size, cutAt: whole.height > size.height ? whole.height : undefined };
    await this.#noteControls((one) => meets(one, area), { x: -area.x, y: -area.y }, beyondViewport);
    await turn.wait(pictureOf(this.#main).begin(size));
    await turn.wait(pictureOf(this.#main).draw(base64, size.width, [{ from: cornerBox(size), to: cornerBox(size) }]));
    return this.#finish(area, whole.height);
  }

  /** The canvas leaves room for a subject that grows as its content loads. */
  #begin({ width, height }: Size): Promise<void> {
    const size = { width: Math.min(width, MAX_SIDE), height: Math.min(height * 2, MAX_SIDE) };
    return this.#turn.wait(pictureOf(this.#main).begin(size));
  }

  #stitch(frame: Frame, subject: Subject, offset: Point): ReturnType<typeof stitch> {
    const onPart = async (shift: Point, shown: Box): Promise<void> => {
      if (this.#options.annotate) await this.#turn.look("additions");
      await this.#noteControls((one) => meets(one, shown), shift);
    };
    return stitch(this.#turn, { frame, subject, offset, onPart });
  }

  async #noteControls(isWanted: (box: Box) => boolean, shift: Point, wholePage = false): Promise<void> {
    if (!this.#options.annotate) return;
    for (const { handle, box } of await controlBoxes(this.#turn, wholePage)) {
      const isKnown = this.#controls.some(
        (one) => one.handle.frame === handle.frame && one.handle.item.id === handle.item.id,
      );
      if (isWanted(box) && !isKnown) this.#controls.push({ handle, box: moved(box, shift) });
    }
  }

  /** `area` is where the picture lies in the viewport. */
  async #finish(area: Box, fullHeight: number): Promise<Picture> {
    const turn = this.#turn;
    const { format, annotate } = this.#options;
    const canvas = pictureOf(this.#main);
    const marked = this.#controls.slice(0, MAX_BADGES);
    await turn.wait(canvas.drawBadges(marked.map(({ box }, index) => ({ label: String(index + 1), box }))));
    const [base64 = ""] = await turn.wait(canvas.finish(format, [cornerBox(area)]));
    const { width, height } = area;
    const picture = { base64, width, height, cutAt: fullHeight > height ? fullHeight : undefined };
    if (!annotate) return picture;
    const legend = marked.map(({ handle, box }, index) => ({
      badge: index + 1,
      element: turn.label(handle),
      point: { x: Math.round(area.x + box.x + box.width / 2), y: Math.round(area.y + box.y + box.height / 2) },
    }));
    return { ...picture, legend, unbadged: this.#controls.length - marked.length || undefined };
  }
}
