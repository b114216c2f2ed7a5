import type { NodeId, Refusal } from "../contract/page/api.ts";

const ids = new WeakMap<Element, NodeId>();
const elements = new Map<NodeId, WeakRef<Element>>();
const collected = new FinalizationRegistry<NodeId>((id) => elements.delete(id));
/** These elements are Tiller's own, and are never put in the page. */
const own = new WeakSet<Element>();
let lastId = 0;

export function idOf(element: Element): NodeId {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

export function idOfOwn(element: Element): NodeId {
  own.add(element);
  return idOf(element);
}

export function elementIfPresent(id: NodeId): Element | undefined {
  const element = elements.get(id)?.deref();
  return element && (element.isConnected || own.has(element)) ? element : undefined;
}

export function elementOf(id: NodeId): Element {
  const element = elementIfPresent(id);
  if (!element) throw new Refused("stale", "The element was removed from the page.");
  return element;
}

export class Refused extends Error {
  readonly refusal: Refusal;

  constructor(refused: Refusal["refused"], message: string) {
    super(message);
    this.refusal = { refused, message };
  }
}
