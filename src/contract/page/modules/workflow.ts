import type { NodeId, PageModule } from "../api.ts";

/** The ways to find an element again on another day. */
export interface Locator {
  /** Absent from an imported one, which has only its selectors. */
  role?: string;
  name?: string;
  /** All the other texts of its row, card or dialog. `*` stands for any one text. */
  row?: string[];
  /** The title of the part of the page that sets it apart from others of its name. */
  section?: string;
  /** How many elements all of the above fitted, if more than one. */
  twins?: number;
  tag?: string;
  testid?: string;
  /** A form field's `name` attribute. */
  field?: string;
  href?: string;
  id?: string;
  /** The label and the value of the option that was chosen from a native list; other tools go by the value. */
  chosen?: [label: string, value: string];
  /** The path of its frame's address, and the frame's place among its parent's at each level. */
  frame?: { url: string; index?: number[] };
  /** As Chrome's Recorder writes them; a list goes down through shadow roots. */
  selectors?: (string | string[])[];
}

/** What a document shows that tells whether a step has worked. */
export interface Scene {
  /** The main frame's name is empty. */
  frame: string;
  /** Its alerts, status lines and main headings. */
  marks: string[];
}

export interface Sighting {
  locator: Locator;
  scene: Scene;
  isControl: boolean;
  isSecret: boolean;
  /** A native list's options. */
  options?: [label: string, value: string][];
  origin: string;
}

export interface Found {
  ids: NodeId[];
  /** Set if role and name were not enough. */
  by?: string;
  /** The one match is hidden, and may show while the pointer is on this. */
  reveal?: NodeId;
  /** How many have its role and name, but in other rows. */
  elsewhere: number;
}

/** How far a search may go: to the weaker ways too, or for a scroll, which harms nothing, to any selector. */
export type Latitude = "exact" | "fallbacks" | "any";

export type Gesture =
  | { do: "click" | "dblclick"; button?: "right" | "middle"; modifiers?: string[]; offset?: string }
  | { do: "check" | "uncheck" }
  | { do: "fill"; text: string }
  | { do: "select"; options: string[] }
  | { do: "upload"; files: string[] }
  | { do: "press"; key: string }
  | { do: "drag"; to?: Locator; by?: string; fromOffset?: string }
  | { do: "scroll"; direction: "up" | "down" | "left" | "right"; amount: number };

/** Something that a person did. */
export interface Heard {
  gesture: Gesture;
  on?: Sighting;
  /** The same for the same element, and for no other in any document. */
  element: string;
  scene: Scene;
  origin: string;
}

export interface WorkflowApi {
  describe(id: NodeId): Sighting;
  describeFocused(): Sighting | null;
  scene(): Scene;
  find(locator: Locator, latitude: Latitude): Found;
  hasFocus(id: NodeId): boolean;
  /** Sends each `Heard` as JSON to the global function of that name. */
  listen(channel: string): void;
  stopListening(): void;
}

export const WORKFLOW: PageModule<WorkflowApi> = { name: "workflow" };
