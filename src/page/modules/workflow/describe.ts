import type { Locator, Scene, Sighting } from "../../../contract/page/modules/workflow.ts";
import type { Core } from "../../core.ts";
import { atHome, homeOf, isShown, namesakes, tidy } from "./identity.ts";
import { cssPath, lastingIdOf, rowPath, testIdOf } from "./selectors.ts";

const MARKS = ['[role="alert"], [role="status"], output', ':is(dialog, [role$="dialog"]) :is(h2, h3)', "h1"];
const MAX_MARK_LENGTH = 120;

export const framePath = (): string => (window === top ? "" : location.pathname);
export const originOf = (): string => (origin.startsWith("http") ? origin : location.href);

export function focusedIn(core: Core, root: DocumentOrShadowRoot = document): Element | null {
  const element = root.activeElement;
  const inner = element && core.shadowRootOf(element);
  return (inner && focusedIn(core, inner)) || (element === document.body ? null : element);
}

export function scene(core: Core): Scene {
  const shown = core.selectAll(MARKS.join()).filter(core.isDrawn);
  const marks = MARKS.flatMap((kind) => shown.filter((one) => one.matches(kind)))
    .map((one) => tidy((one as HTMLElement).innerText ?? ""))
    .filter((text) => text && text.length <= MAX_MARK_LENGTH);
  return { frame: framePath(), marks };
}

export function hrefOf(element: Element): string | undefined {
  const href = element.localName === "a" ? element.getAttribute("href") : null;
  return href && href !== "#" && !href.startsWith("javascript:") ? href : undefined;
}

export function fieldNameOf(element: Element): string | undefined {
  const isField = element.matches('input:not([type="radio"], [type="submit"], [type="button"]), select, textarea');
  return (isField && element.getAttribute("name")) || undefined;
}

function frameIndex(inner: Window = window): number[] {
  const { parent } = inner;
  if (parent === inner) return [];
  const index = Array.from({ length: parent.length }, (_, at) => parent[at]).indexOf(inner);
  return [...frameIndex(parent), Math.max(index, 0)];
}

export function describe(core: Core, given: Element): Sighting {
  core.beginDescribing();
  const outer = core.closest(given, core.isControl) ?? given;
  const { role, name, states } = core.describe(outer);
  const all = namesakes(core, { role, name, tag: outer.localName });
  const element = all.includes(outer) ? outer : (all.find((one) => core.contains(outer, one)) ?? outer);
  const rivals = [element, ...all.filter((one) => one !== element && isShown(core, one))];
  const { holder, row, section } = homeOf(core, element, rivals) ?? {};
  const twins = atHome(core, rivals, { row, section }).length;
  const isControl = core.isControl(element);

  const isPlainlyNamed = isControl && /^[^[\]"\\]+$/.test(name) && !states?.includes("inferred");
  const hasOwnRole = !element.matches('input:is([type="file"], [type="password"], [type="color"], [type^="date"])');
  const byName = isPlainlyNamed && hasOwnRole && core.isDrawn(element) && rivals.length === 1 && !row;
  const inRow = holder && row && rowPath(core, element, holder, row);
  const path = cssPath(element);
  // The background's name would be all the text of the page.
  const isBackground = !isControl && element.matches("html, body");
  const locator: Locator = {
    ...(isBackground ? {} : { role, name }),
    row,
    section,
    twins: twins > 1 ? twins : undefined,
    tag: element.localName,
    testid: testIdOf(element),
    field: fieldNameOf(element),
    href: hrefOf(element),
    id: lastingIdOf(element),
    frame: window === top ? undefined : { url: framePath(), index: frameIndex() },
    selectors: inRow
      ? [inRow]
      : [...(byName ? [`aria/${name}[role="${role}"]`] : []), ...(path.length > 1 ? [path] : path)],
  };
  const listed = element instanceof HTMLSelectElement ? [...element.options] : undefined;
  const options = listed?.map(({ label, value }): [string, string] => [label, value]);
  return { locator, options, scene: scene(core), isControl, isSecret: core.holdsSecret(element), origin: originOf() };
}
