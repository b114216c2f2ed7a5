// The contract between the engine and the script that runs inside each document.
import type { Prompt } from "./prompts.ts";
import type { ActionTime, Work } from "./work.ts";

/** An element's number in its document. Refs are made from these only when a session is shown one. */
export type NodeId = number;

export interface Item {
  id: NodeId;
  role: string;
  name: string;
  /** What its line says after the ref, such as `checked`. Never text from the page. */
  states?: string[];
  value?: string;
  /** A native select's choices. */
  options?: string[];
  /** What sets it apart from others of its name: a link's address, or the texts of its row. */
  context?: string[];
  /** Controls can be acted on, and others only give structure. */
  kind: "control" | "region" | "heading" | "frame" | "image";
}

/** Running text, an element in place, or `0` between two cells of a row. */
export type Part = string | Item | 0;

export interface Line {
  depth: number;
  parts: Part[];
  /** A table row, a line of code, or text that the page is announcing. */
  tag?: "row" | "code" | "alert" | "status";
}

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** How to make the new lines from the last ones: pairs copy `[start, end)` of the old, and lines are new. */
export type Patch = (Line | [start: number, end: number])[];

/**
 * `changes` may reuse what is off screen and untouched; `if-active` first checks whether anything happened; `title`
 * leaves the lines for a later look.
 */
export type Extent = "whole" | "changes" | "if-active" | "title";

/** A short text that the page showed for a while. */
export interface Message {
  text: string;
  /** It was marked up as a message, or floated over the page. */
  isAnnounced: boolean;
  /** It has not gone yet, and is sent again when it has. */
  isShowing?: boolean;
  /** It only turned transparent, so the lines still hold it. */
  hasFaded?: boolean;
}

/** A change that a person sees and no line shows. */
export interface Sight {
  item?: Item;
  /** These never hold text from the page. */
  words: string;
  /** The page's text, which the words lead up to. */
  text?: string;
  /** It cannot be known whether anything changed. */
  isDoubt?: boolean;
}

/** All of this is absent in a document that runs no scripts. */
export interface Witnessed {
  /** How many events of real input the document has had. */
  inputs?: number;
  /** Whether `sights` is worth asking for. */
  mayLookDifferent?: boolean;
  /** A clock or a ticker has changed the document since the latest action began. */
  hasTicked?: boolean;
  /** The messages that have come or gone since the last look. */
  messages?: Message[];
  prompt?: Prompt;
}

export interface Look extends Witnessed {
  /** JSON of a `Patch`, which crosses the protocol much faster as one string. Absent if nothing changed. */
  patch?: string;
  title: string;
  url: string;
  /** The element with the keyboard, unless that is the page itself. */
  focused?: NodeId;
  secrets: Secrets;
  /** `rest` can stand in for looks, except that it does not hear of a value that a script gives to a control. */
  mayRest: boolean;
  hasControls: boolean;
}

export interface SecretField {
  name: string;
  value: string;
  /** What it held one key earlier. */
  replaces?: string;
}

export interface Secrets {
  /** What the password, card and code fields hold, and have held since this was last told. */
  fields: SecretField[];
  hasFields: boolean;
  cookies: string;
}

/** Why an element cannot take input now. */
export type Obstacle =
  | { problem: "gone" | "hidden" | "disabled" | "moving" | "off-screen" }
  | { problem: "covered"; cover: Item; closer?: Item; transient: boolean };

/** `control` is the one that the element is, or lies in. */
export type Reach = Obstacle | { point: Point; scrolled: boolean; isGuarded?: boolean; control?: NodeId };

export interface ReachOptions {
  /** Hovering and dragging onto something make sense even if it is disabled. */
  allowDisabled?: boolean;
  allowCovered?: boolean;
  /** Also `guardPointer`, if the point can be pressed at once. */
  guards?: boolean;
  /** From the element's top left corner, in place of its middle. */
  offset?: Point;
}

export interface Query {
  by: "css" | "xpath" | "text" | "label" | "testid";
  value: string;
}

export interface Match {
  item: Item;
  visible: boolean;
  /** False if the text or label only contains what was asked for. */
  exact: boolean;
}

export interface Hit {
  item: Item;
  /** Where the point is inside the element, if that is a frame. */
  inner?: Point;
}

export interface PageActivity {
  /** The document changed, moved or scrolled during the last frame. */
  moving: boolean;
  /** Something that the action brought up says that it is still working. */
  busy: boolean;
  /** Elements were added that may hold closed shadow roots or listeners. */
  grown: boolean;
  /** What the action has set going, if the call named one. */
  work?: Work;
}

/** All that the engine asks once input has been sent. */
export interface Aftermath {
  press: Press;
  /** Text was kept from another field. */
  hasStrayed: boolean;
  keyHandling?: KeyHandling;
  activity: PageActivity;
  /** If it was asked for, and the document is still. The document is then armed again. */
  look?: Look;
}

/** The page has `blocked` a key as it went down, `taken` its character, or `deferred` a look at the field to a timer. */
export type KeyHandling = "blocked" | "taken" | "deferred";

/** A press `in-frame` went into a frame that came between, where it could not be swallowed. */
export type Press = "hit" | "missed" | "in-frame" | "unseen";

export type Property = "text" | "value" | "html" | "name" | "attr" | "box" | "state";

export interface ScrollPosition {
  x: number;
  y: number;
  maxX: number;
  maxY: number;
}

export type Direction = "up" | "down" | "left" | "right" | "top" | "bottom";

/** How a field takes text: as typed text, as a picker's value, by keys alone, or pasted into an editor's model. */
export type FieldKind = "text" | "picker" | "slider" | "segment" | "rich" | "code";

export interface Field {
  id: NodeId;
  kind: FieldKind;
  type: string;
  secret: boolean;
  maxLength?: number;
  /** False in a sandbox, where nobody hears keys. */
  isScripted: boolean;
  /** A slider's least and greatest values, if it states them. */
  span?: [number, number];
}

export interface ValueChange {
  before: string;
  after: string;
}

export interface Choice {
  id: NodeId;
  label: string;
  value?: string;
  disabled: boolean;
  selected: boolean;
  /** A menu's command, which leaves no choice to be shown. */
  isAction?: boolean;
}

export type ImageFormat = "png" | "jpeg" | "webp";

/** A call that failed for a reason that the caller can mend. */
export interface Refusal {
  refused: "usage" | "too-large" | "stale";
  message: string;
}

export interface PageApi {
  look(extent: Extent, arms?: boolean): Look;
  /** How the screen differs from when the latest action's first input arrived. */
  sights(): Sight[];
  awaitsPasskey(): Promise<boolean>;
  cancelPasskey(): Promise<void>;
  /** Answers when a look might find something new. */
  rest(): Promise<void>;
  /** Whether it is many screens long, which neither a blank shell nor a wall is. */
  isLong(): boolean;
  /** The next look goes through all of this element again. */
  distrust(id: NodeId): void;
  /** What was added since the last discovery; null if it is quicker to go through the whole document. */
  takeNewParts(): NodeId[] | null;
  /** The indexes of the lines of the last look that are in the viewport. */
  linesOnScreen(): number[];
  linesOf(id: NodeId): number[];
  /** The line that the URL's fragment points at. */
  fragmentLine(): number | null;
  query(query: Query): Match[];
  /** The same matches, without the cost of naming them. */
  queryIds(query: Query): NodeId[];
  describe(id: NodeId): Item | null;
  hitTest(point: Point): Hit | null;
  property(ids: NodeId[], property: Property, attribute?: string): unknown[];
  visibleText(id?: NodeId): string;
  hasText(text: string): boolean;
  secrets(): Secrets;
  /** Answers as soon as a password, card or code field holds something new. */
  nextSecrets(): Promise<Secrets>;

  /** Starts watching for the effects of an action. */
  arm(): void;
  /** Answers after the next frame; with `onlyIfNeeded`, sooner if nothing since arming can lead to more in a frame. */
  activity(onlyIfNeeded?: boolean, action?: ActionTime): Promise<PageActivity>;
  /** What an action has set going here, with no wait for a frame. */
  work(action: ActionTime): Work;
  /** `releasePointer`, `releaseField`, `activity` and `look` in one call. */
  afterInput(looks: boolean, action: ActionTime): Promise<Aftermath>;
  /** Answers when the document next changes, or when the time is up. */
  nextChange(milliseconds: number): Promise<boolean>;

  reach(id: NodeId, options: ReachOptions): Promise<Reach>;
  /** Carries a point inside a frame out into this document, scrolling the frame into view if need be. */
  reachThrough(frame: NodeId, inner: Point): Promise<Reach>;
  /** Carries points inside a frame out into this document as they are. */
  project(frame: NodeId, points: Point[]): Point[];
  /** Until `releasePointer`, a press on anything but this element is swallowed. */
  guardPointer(id: NodeId): void;
  pointerArrived(): Promise<boolean>;
  releasePointer(): Press;

  field(id: NodeId): Field | "not-a-field" | "read-only";
  /** Focuses the field, and until `releaseField` swallows text that is bound for any other, and that of `mutedKey`. */
  claimField(id: NodeId, mutedKey?: string): boolean;
  /** Answers when the field loses the focus, with what the page then did to its value. A later call ends this one. */
  changeOnLeaving(id: NodeId): Promise<ValueChange | null>;
  /** Whether text was kept from another field. */
  releaseField(): boolean;
  setPicker(id: NodeId, value: string): boolean;
  paste(id: NodeId, text: string): Promise<boolean>;
  /** Null if the field has gone. */
  fieldValue(id: NodeId): string | null;
  /** The parts of a split field, such as a date's. */
  segmentsOf(id: NodeId): NodeId[];
  /** The boxes of a code, if this is the first. */
  codeBoxesFrom(id: NodeId): NodeId[];
  focused(): { item: Item; editable: boolean; secret: boolean } | null;
  checkedState(id: NodeId): { checked: boolean | "mixed"; radio: boolean } | null;
  /** A native select's options, or null for any other element. */
  nativeChoices(id: NodeId): { id: NodeId; multiple: boolean; choices: Choice[] } | null;
  /** The dropdown that a page shows in place of a native select that it has hidden. */
  dropdownFor(id: NodeId): Item | null;
  chooseNative(id: NodeId, choices: NodeId[]): void;
  beforeOpening(): void;
  /** The options that a custom dropdown is showing. Once `opened`, also those that came since `beforeOpening`. */
  shownChoices(id: NodeId, opened: boolean): Choice[];
  /** Scrolls the list that an option is in to its top, or a screen on. False if it does not move. */
  scrollChoices(dropdown: NodeId, option: NodeId, toTop: boolean): boolean;
  /** Whether a field is the search box of an opened dropdown, and not some other that has the focus. */
  filtersFor(dropdown: NodeId, field: NodeId): boolean;
  /** After a click on an option: the dropdown shows it, or the list has closed, or it is still just offered. */
  choiceOutcome(dropdown: NodeId, choice: Choice): "shown" | "closed" | "offered";
  fileInput(id: NodeId): { id: NodeId; multiple: boolean; disabled: boolean } | null;
  /** The thing that scrolls for an element, or for the page; null stands for the page itself. */
  scroller(id: NodeId | null, direction: Direction): Item | null;
  scroll(scroller: NodeId | null, direction: Direction, amount?: number): void;
  scrollPosition(scroller: NodeId | null): ScrollPosition;
  bringIntoView(id: NodeId): void;
  viewport(): Box & { pageWidth: number; pageHeight: number; pixelRatio: number };
  /** Boxes of those elements that a picture would show; null for the rest. */
  visibleBoxes(ids: NodeId[], wholePage: boolean): (Box | null)[];
}

/** For drivers: these take or give nodes, which only a protocol can carry. */
export interface PageNodeApi {
  root(): unknown;
  node(id: NodeId): unknown;
  /** Outside shadow roots. */
  elementCount(): number;
  /** How many elements, and texts or comments with the needle, the script can reach; in shadow roots too if asked. */
  census(needle: string, everyRoot: boolean): number;
  /** Closed shadow roots, and elements that listen for clicks. */
  adopt(...nodes: unknown[]): void;
  installModule(name: string, make: unknown): void;
  callModule(name: string, method: string, ...args: unknown[]): unknown;
}

/** Names `src/page/modules/NAME.ts`, whose default export makes an `Api` from the main script's `Core`. */
export interface PageModule<Api> {
  name: string;
  /** Only carries the type. */
  api?: Api;
}

/** A longer value is refused in the page, because the daemon would have to hold it several times over. */
export const MAX_VALUE_CHARACTERS = 50_000_000;
