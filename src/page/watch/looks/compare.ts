// Compares two sketches of the screen, and puts each difference into a few words.
import type { Box } from "../../../contract/page/api.ts";
import { middle } from "../../geometry.ts";
import { allows, type Causes, POINTER_STATE } from "./causes.ts";
import { colourName } from "./pixels.ts";
import type { Facet, Sketch, Style } from "./sketch.ts";

const MOVES =
  /^(top|left|right|bottom|inset|margin|padding|transform|translate|scale|rotate|zoom|order|float|flex|grid|justify|align|place|display|font-size|text-align)|^(min-|max-)?(width|height)$/;
const SHOWS = /^(opacity|visibility|display|animation-name|clip)/;
const LEAST_PIXELS = 2;

export interface Finding {
  element: Element;
  words: string;
  /** The page's own text, which the words lead up to. */
  text?: string;
  isDoubt?: boolean;
}

export interface Evidence {
  causes: Causes;
  /** These were put into the document, or moved in it. */
  added: Set<Element>;
  retexted: Set<Element>;
  /** These were changing by themselves. */
  ticking: Set<Element>;
  /** The pointer has only moved, so that only what comes and goes is news. */
  isHover: boolean;
  isPartial: boolean;
}

const coloured = (lead: string, colour: string | undefined, otherwise: string): string => {
  const name = colourName(colour);
  return name ? `${lead} ${name}` : otherwise;
};

/** In the order in which a person would notice them. */
const WORDS: [Facet, cause: RegExp, (now: Style, before: Style) => string | undefined][] = [
  ["background-color", /^background/, (now) => coloured("turned", now["background-color"], "lost its background")],
  ["fill", /^(fill|color)/, (now) => coloured("turned", now.fill, "lost its fill")],
  ["stroke", /^(stroke|color)/, (now) => coloured("has a line that turned", now.stroke, "lost its line")],
  ["text-decoration-line", /^text-decoration/, (now) => decoration(now["text-decoration-line"])],
  ["color", /^color/, (now) => coloured("has text that turned", now.color, "hid its text")],
  ["border-bottom-width", /^border/, border],
  ["border-bottom-color", /^border/, (now) => (now["border-bottom-width"] === "0px" ? undefined : border(now))],
  ["outline-style", /^outline/, outline],
  ["outline-color", /^outline/, (now) => (now["outline-style"] === "none" ? undefined : outline(now))],
  ["font-style", /^font/, (now) => (now["font-style"] === "normal" ? "is not italic" : "turned italic")],
  ["font-weight", /^font/, (now) => (Number(now["font-weight"]) >= 600 ? "turned bold" : "is not bold")],
  ["opacity", /^opacity/, (now, before) => (Number(now.opacity) < Number(before.opacity) ? "faded" : "brightened")],
  ["background-image", /^background/, () => "has another background"],
  ["box-shadow", /^box-shadow/, (now) => (now["box-shadow"] === "none" ? "lost its shadow" : "got a ring or shadow")],
];

export const isMeasured = (property: string): boolean =>
  MOVES.test(property) ||
  SHOWS.test(property) ||
  /^(background|color$|fill$|stroke$|font-(weight|style)|text-dec)/.test(property);

function border(now: Style): string {
  const colour = now["border-bottom-width"] === "0px" ? undefined : now["border-bottom-color"];
  return coloured("has a border that turned", colour, "lost its border");
}

function outline(now: Style): string | undefined {
  // The browser's own focus ring is drawn in this style.
  if (now["outline-style"] === "auto") return undefined;
  return coloured(
    "is outlined in",
    now["outline-style"] === "none" ? undefined : now["outline-color"],
    "lost its outline",
  );
}

function decoration(lines = ""): string {
  return lines === "none" ? "lost its line" : lines.includes("through") ? "is struck through" : "is underlined";
}

export function compare(before: Sketch, after: Sketch, evidence: Evidence): Finding[] {
  const { causes, added, retexted, ticking, isHover, isPartial } = evidence;
  const findings: Finding[] = [];
  const withCauses = (inherited: Set<string>, element: Element): Set<string> => {
    const own = [...causes.at(element)];
    return own.length > 0 ? new Set([...inherited, ...own]) : inherited;
  };

  function visit(old: Sketch, now: Sketch, inherited: Set<string>, shift: { x: number; y: number }): void {
    const { element } = now;
    if (ticking.has(element)) return;
    const isTwin = old.element !== element;
    if (isTwin) {
      for (const name of new Set([...old.element.getAttributeNames(), ...element.getAttributeNames()]))
        causes.noteAttribute(element, name, old.element.getAttribute(name));
    }
    const properties = withCauses(inherited, element);
    const mayMove = allows(properties, MOVES) || (added.has(element) && !isTwin);
    const hasNewText = (isTwin || retexted.has(element)) && now.text?.trim() && now.text !== old.text;
    const changes = isHover ? [] : [...(mayMove ? motion(old, now, shift) : []), ...restyling(old, now, properties)];
    if (causes.redrawn.has(element)) changes.push("shows another picture");
    if (hasNewText) findings.push({ element, words: "now shows", text: now.text });
    else if (changes.length > 0) findings.push({ element, words: changes.slice(0, 2).join(" and ") });
    else {
      const foundBefore = findings.length;
      visitChildren(old, now, properties);
      if (findings.length === foundBefore && causes.restyled.has(element) && !isHover)
        findings.push({ element, words: "changed its look" });
    }
  }

  function visitChildren(old: Sketch, now: Sketch, properties: Set<string>): void {
    const shift = { x: now.box.x - old.box.x, y: now.box.y - old.box.y };
    const left = new Map(old.children.map((child) => [child.element, child]));
    const replaced = old.children.filter(({ element }) => !element.isConnected);
    const isShownOrHidden = (element: Element): boolean => {
      const all = withCauses(properties, element);
      return !isPartial && (allows(all, SHOWS) || allows(all, MOVES));
    };
    for (const child of now.children) {
      const { element } = child;
      const isNew = !left.has(element) && (added.has(element) || old.element !== now.element);
      // A page that renders again puts twins in the places of its elements.
      const twin = isNew ? replaced.findIndex((one) => one.element.localName === element.localName) : -1;
      const earlier = twin >= 0 ? replaced.splice(twin, 1)[0] : left.get(element);
      if (earlier) {
        left.delete(earlier.element);
        visit(earlier, child, properties, shift);
      } else if (isNew || isShownOrHidden(element)) noteSight(child, "appeared");
    }
    for (const child of left.values()) {
      const hasLeft = !child.element.isConnected || added.has(child.element);
      const isTold = findings.some(({ element }) => element === child.element);
      if (!isTold && (hasLeft || isShownOrHidden(child.element))) noteSight(child, "disappeared");
    }
  }

  function noteSight(sketch: Sketch, verb: "appeared" | "disappeared"): void {
    const shown = ticking.has(sketch.element) ? undefined : firstPainted(sketch);
    if (!shown) return;
    const { element, box, style } = shown;
    const colour = colourName(style["background-color"]) ?? colourName(style.fill) ?? colourName(style.stroke);
    const place = placeWords(box);
    const words =
      verb === "appeared" ? `appeared at ${place}${colour ? `, ${colour}` : ""}` : `disappeared from ${place}`;
    const told = findings.findIndex((finding) => finding.element === element);
    if (told < 0) findings.push({ element, words });
    else findings[told] = { element, words: `moved to ${place}` };
  }

  visit(before, after, new Set(), { x: 0, y: 0 });
  return findings;
}

function restyling(old: Sketch, now: Sketch, properties: Set<string>): string[] {
  // A theme may come with a whole new style sheet, and no pointer colours the page itself.
  const isPage = now.element === document.body || now.element === document.documentElement;
  const words = WORDS.flatMap(([facet, cause, say]) =>
    old.style[facet] !== now.style[facet] && (isPage || allows(properties, cause))
      ? (say(now.style, old.style) ?? [])
      : [],
  );
  // A new background brings a new colour of text and border with it.
  return words.slice(0, 1);
}

/** `shift` is how far the element's parent has moved. */
function motion(old: Sketch, now: Sketch, shift: { x: number; y: number }): string[] {
  const [before, after] = [old, now].map(({ style }) => new DOMMatrix(style.transform)) as [DOMMatrix, DOMMatrix];
  const turn = ((Math.atan2(after.b, after.a) - Math.atan2(before.b, before.a)) * 180) / Math.PI;
  if (Math.abs(turn) >= 1) return [`rotated ${Math.abs(Math.round(turn))}°`];
  const { width, height } = now.box;
  if (Math.abs(width - old.box.width) >= LEAST_PIXELS || Math.abs(height - old.box.height) >= LEAST_PIXELS)
    return [`is now ${Math.round(width)}×${Math.round(height)} px`];
  if (Math.abs(after.a - before.a) > 0.01) return [after.a > before.a ? "zoomed in" : "zoomed out"];
  const distance = distanceWords(now.box.x - old.box.x - shift.x, now.box.y - old.box.y - shift.y);
  const hasBox = old.box.x !== now.box.x || old.box.y !== now.box.y;
  return distance && hasBox ? [`moved ${distance}`] : [];
}

export function placeWords(box: Box): string {
  const { x, y } = middle(box);
  return `${Math.round(x)},${Math.round(y)}`;
}

export function distanceWords(across: number, down: number): string {
  const along = (distance: number, back: string, forth: string): string[] =>
    Math.abs(distance) < LEAST_PIXELS ? [] : [`${Math.abs(Math.round(distance))} px ${distance < 0 ? back : forth}`];
  return [...along(across, "left", "right"), ...along(down, "up", "down")].join(", ");
}

/** An empty wrapper, a ripple or text for screen readers alone is nothing that a person sees come or go. */
function firstPainted(sketch: Sketch): Sketch | undefined {
  const { element, box, style, children } = sketch;
  if (POINTER_STATE.test(element.getAttribute("class")?.replace(/\S+:\S+/g, "") ?? "")) return undefined;
  const isPicture = element.matches("img, canvas, video, iframe, i, svg > :not(g), g > :not(g)");
  const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim() !== "");
  const hasPaint =
    style["background-image"] !== "none" ||
    style["border-bottom-width"] !== "0px" ||
    style["box-shadow"] !== "none" ||
    colourName(style["background-color"]) !== undefined;
  if (box.width + box.height > 4 && (isPicture || hasText || hasPaint)) return sketch;
  for (const child of children) {
    const painted = firstPainted(child);
    if (painted) return painted;
  }
  return undefined;
}
