import type { Box, Item, NodeId, PageModule } from "../api.ts";

/** An element, with the tag, id and classes that a developer would search the source for. */
export interface Culprit {
  item: Item;
  selector: string;
}

export type LayoutFault = { element: Culprit } & (
  | { kind: "overflow"; by: number; reason: string }
  | { kind: "clipped"; by: number; clipper?: Culprit }
  | { kind: "overlap"; other: Culprit }
  | { kind: "broken-image"; url: string }
);

export interface Layout {
  width: number;
  pageWidth: number;
  faults: LayoutFault[];
  /** Past the most that are described. */
  omitted: number;
}

export interface FrameElement {
  item: Item;
  src: string;
  visible: boolean;
}

export interface LayoutApi {
  check(): Layout;
  frames(): { url: string; children: FrameElement[] };
  /** Brings animations and the caret to a state that is the same every time, until `resume`. */
  still(): Promise<void>;
  resume(): void;
  /** In the viewport's coordinates; those that are not drawn are left out. */
  boxes(ids: NodeId[]): Box[];
  /** For each box in page coordinates, the element that fits it best. */
  fitting(boxes: Box[]): (Culprit | null)[];
}

export const layoutModule: PageModule<LayoutApi> = { name: "layout" };
