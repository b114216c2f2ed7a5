import { shadowRootOf } from "./dom.ts";
import { shapeVersion, watch } from "./watch/watch.ts";

export type Root = Document | ShadowRoot;

/** The document and every shadow root within reach, hidden ones included. */
export function allRoots(): Root[] {
  const roots: Root[] = [document];
  for (const root of roots) {
    for (const element of elementsIn(root)) {
      const inner = shadowRootOf(element);
      if (inner) roots.push(inner);
    }
  }
  return roots;
}

let listed = { version: -1, byRoot: new WeakMap<Root, Element[]>() };

/** Nothing announces a new shadow root, so every element must be asked. Listing them is most of that cost. */
function elementsIn(root: Root): Element[] {
  const version = shapeVersion(false);
  if (listed.version !== version) listed = { version, byRoot: new WeakMap() };
  const known = listed.byRoot.get(root);
  if (known) return known;
  watch(root);
  const elements: Element[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) elements.push(node as Element);
  listed.byRoot.set(root, elements);
  return elements;
}

export function selectAll(selector: string): Element[] {
  return allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** While `everyRoot` is false, this spares making a script object of each of the page's nodes. */
export function census(needle: string, everyRoot: boolean): number {
  const counted = `count(descendant-or-self::*) + count((descendant-or-self::text() | descendant-or-self::comment())[contains(., "${needle}")])`;
  const expression = document.createExpression(counted);
  const tops = (everyRoot ? allRoots() : [document]).flatMap((root) => [
    ...(root instanceof Document ? root.children : root.childNodes),
  ]);
  return tops.reduce((total, top) => total + expression.evaluate(top, XPathResult.NUMBER_TYPE).numberValue, 0);
}

function deepest(start: Element | null, inner: (root: ShadowRoot) => Element | null): Element | null {
  let element = start;
  while (element) {
    const root = shadowRootOf(element);
    const next = root && inner(root);
    if (!next || next === element || next.getRootNode() !== root) break;
    element = next;
  }
  return element;
}

export function elementAt(x: number, y: number): Element | null {
  return deepest(document.elementFromPoint(x, y), (root) => root.elementFromPoint(x, y));
}

export function focusedElement(): Element | null {
  const element = deepest(document.activeElement, (root) => root.activeElement);
  return element === document.body && !document.body?.isContentEditable ? null : element;
}
