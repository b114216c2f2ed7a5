// The page as it is drawn: shadow roots in place of their hosts' children, and slots filled.

const closedRoots = new WeakMap<Element, ShadowRoot>();
const closedSlots = new WeakMap<Node, HTMLSlotElement>();

/** A closed root is out of reach until the driver hands it over. */
export function adoptClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
  for (const slot of root.querySelectorAll("slot")) {
    for (const node of slot.assignedNodes()) closedSlots.set(node, slot);
  }
}

export function shadowRootOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function drawnChildren(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let child = (shadowRootOf(element) ?? element).firstChild; child; child = child.nextSibling)
    children.push(child);
  return children;
}

/** The table by which a canvas tells screen readers what it draws, as a data grid or a chart does. */
export function tableInCanvas(element: Element): Element | undefined {
  return (element.localName === "canvas" && element.querySelector('table, [role="table"], [role="grid"]')) || undefined;
}

/** Not `children`: on a form, that is its field of that name if it has one. */
export function childElements(parent: ParentNode): Element[] {
  const children: Element[] = [];
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) children.push(child);
  return children;
}

export function drawnParent(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? closedSlots.get(node) ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** The nearest of `start` and its drawn ancestors that passes `test`. */
export function closest(start: Element | null, test: (element: Element) => boolean): Element | undefined {
  for (let element = start; element; element = drawnParent(element)) if (test(element)) return element;
  return undefined;
}

export function contains(ancestor: Element, node: Node): boolean {
  return ancestor.contains(node) || closest(drawnParent(node), (element) => element === ancestor) !== undefined;
}

export function collapseSpace(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

const UNDRAWN = new Set("style template noscript head title desc defs symbol metadata annotation datalist".split(" "));

/** A script holds no elements, unless a page displays it to host them, as the error overlay of Next.js does. */
export function isUndrawn(element: Element, tag: string): boolean {
  return UNDRAWN.has(tag) || (tag === "script" && !element.firstElementChild);
}
