// The lists that a control says it has opened.
import { isDrawn } from "../geometry.ts";

export function controlledBy(owner: Element): Element[] {
  const ids = `${owner.getAttribute("aria-controls") ?? ""} ${owner.getAttribute("aria-owns") ?? ""}`.split(/\s+/);
  return ids.flatMap((id) => (owner.getRootNode() as Document).getElementById(id) ?? []);
}

/** Ant Design gives screen readers a listbox of no size, and draws options with no roles beside it. */
export function rolelessPopupsOf(owner: Element): Element[] {
  if (owner.ariaExpanded !== "true") return [];
  return controlledBy(owner)
    .filter((list) => list.firstElementChild && list.checkVisibility() && !isDrawn(list))
    .flatMap((list) => list.parentElement ?? []);
}
