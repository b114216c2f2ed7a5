import { type LayoutFault, layoutModule } from "../../contract/page/modules/layout.ts";
import { relativeUrl, showUrl } from "../../tab/happenings.ts";
import type { Frame } from "../../tab/see/frame.ts";
import { type Turn, unlessGone } from "../../tab/turn.ts";
import { nameCulprit } from "../culprit.ts";

const SHOWN_PER_KIND = 5;
const NEARLY_WIDEST = 0.9;

export interface LayoutReport {
  width: number;
  pageWidth: number;
  faults: { kind: LayoutFault["kind"]; text: string }[];
  omitted: number;
}

export async function checkLayout(turn: Turn, all = false): Promise<LayoutReport> {
  const main = await turn.look("current");
  const check = (frame: Frame) => turn.wait(frame.document.module(layoutModule).check());
  const { width, pageWidth, ...own } = await check(main);
  const found = own.faults.map((fault) => ({ frame: main, fault }));
  let { omitted } = own;
  for (const frame of (await turn.answeringFrames()).filter(({ owner }) => owner)) {
    const inner = await unlessGone(check(frame));
    found.push(...(inner?.faults ?? []).map((fault) => ({ frame, fault })));
    omitted += inner?.omitted ?? 0;
  }
  // Those that stick out less are not what sets the page's width.
  const isMinor = ({ frame, fault }: (typeof found)[number]): boolean =>
    fault.kind === "overflow" &&
    frame === main &&
    fault !== own.faults[0] &&
    fault.by < (pageWidth - width) * NEARLY_WIDEST;
  const major = found.filter((one) => !isMinor(one));
  const shown = all
    ? found
    : major.filter((one) => major.filter(({ fault }) => fault.kind === one.fault.kind).indexOf(one) < SHOWN_PER_KIND);
  return {
    width,
    pageWidth,
    faults: shown.map(({ frame, fault }) => ({ kind: fault.kind, text: describe(turn, frame, fault) })),
    omitted: omitted + found.length - shown.length,
  };
}

function describe(turn: Turn, frame: Frame, fault: LayoutFault): string {
  const element = nameCulprit(turn, frame, fault.element) + (frame.owner ? " in a frame" : "");
  switch (fault.kind) {
    case "overflow":
      return `${element} by ${fault.by}px: ${fault.reason}`;
    case "clipped":
      return `${element} loses ${fault.by}px of text${fault.clipper ? ` to ${nameCulprit(turn, frame, fault.clipper)}` : ""}`;
    case "overlap":
      return `${element} and ${nameCulprit(turn, frame, fault.other)}`;
    case "broken-image":
      return `${element} ${showUrl(relativeUrl(fault.url, turn.tab.url), 100)}`;
  }
}

export const hasFaults = ({ width, pageWidth, faults }: LayoutReport): boolean =>
  pageWidth > width || faults.length > 0;

export function showLayout(report: LayoutReport): string[] {
  const { width, pageWidth, faults, omitted } = report;
  if (!hasFaults(report)) return [`at ${width}px: no faults`];
  return [
    `at ${width}px:${pageWidth > width ? ` scrolls sideways to ${pageWidth}px` : ""}`,
    ...faults.map(({ kind, text }) => ` ${kind} ${text}`),
    ...(omitted > 0 ? [` … ${omitted} more: ask for all`] : []),
  ];
}
