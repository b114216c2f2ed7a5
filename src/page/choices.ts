// The options of native selects and of custom dropdowns.
import type { Choice, NodeId } from "../protocol/page.ts";
import { isDisabled, standsFor } from "./controls.ts";
import { contains, drawnParent } from "./dom.ts";
import { announceChange } from "./fields.ts";
import { isDrawn } from "./geometry.ts";
import { nameFor, ownValue, shortText } from "./item.ts";
import { elementIfPresent, elementOf, idOf } from "./nodes.ts";
import { focusedElement, selectAll } from "./roots.ts";
import { comparable } from "./text.ts";

const OPTIONS = '[role="option"], [role^="menuitem"], [role="treeitem"]';
/** What dropdowns with no roles make their options from. */
const PLAIN_OPTIONS = 'li, [data-value], [class*="option" i], [class*="item" i]';
const MAX_LABEL = 200;
const MAX_WRAPPERS = 4;

let drawnBeforeOpening = new WeakSet<Element>();

export function nativeChoices(id: NodeId): { id: NodeId; multiple: boolean; choices: Choice[] } | null {
  const element = elementOf(id).closest("select") ?? elementOf(id);
  const isSelect = (one: Element): boolean => one instanceof HTMLSelectElement && (one === element || isDrawn(one));
  const select = standsFor(element, "select", isSelect);
  if (!(select instanceof HTMLSelectElement)) return null;
  const choices = [...select.options].map((option) => ({
    id: idOf(option),
    label: option.label,
    value: option.value,
    disabled: option.matches(":disabled"),
    selected: option.selected,
  }));
  return { id: idOf(select), multiple: select.multiple, choices };
}

export function chooseNative(id: NodeId, choices: NodeId[]): void {
  const select = elementOf(id) as HTMLSelectElement;
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = choices.includes(idOf(option));
  announceChange(select);
}

/** Options that appear after this are the dropdown's, wherever the page puts them. */
export function beforeOpening(): void {
  drawnBeforeOpening = new WeakSet(selectAll(`${OPTIONS}, ${PLAIN_OPTIONS}, input`).filter(isDrawn));
}

export function filtersFor(dropdown: NodeId, field: NodeId): boolean {
  return contains(elementOf(dropdown), elementOf(field)) || !drawnBeforeOpening.has(elementOf(field));
}

export function shownChoices(id: NodeId, opened: boolean): Choice[] {
  const dropdown = elementOf(id);
  const focused = opened ? focusedElement() : null;
  const owners = [
    dropdown,
    ...dropdown.querySelectorAll("[aria-controls], [aria-owns]"),
    ...(focused ? [focused] : []),
  ];
  const lists = [dropdown, ...owners.flatMap(controlledBy)];
  const inLists = (selector: string) => (): Element[] => lists.flatMap((list) => [...list.querySelectorAll(selector)]);
  const appeared = (selector: string) => (): Element[] =>
    opened ? selectAll(selector).filter((one) => !drawnBeforeOpening.has(one)) : [];
  for (const candidates of [inLists(OPTIONS), appeared(OPTIONS), appeared(PLAIN_OPTIONS)]) {
    const options = innermost(
      [...new Set(candidates())].filter((one) => isDrawn(one) && one.textContent.trim() !== ""),
    );
    if (options.length > 0) return options.map(asChoice);
  }
  return [];
}

export function choiceOutcome(id: NodeId, choice: Choice): "shown" | "closed" | "offered" {
  const [dropdown, option] = [elementIfPresent(id), elementIfPresent(choice.id)];
  const isOffered = option !== undefined && isDrawn(option);
  if (option?.matches('[aria-selected="true"], [aria-checked="true"], .selected, :has(:checked)')) return "shown";
  const mentions = (text: string): number => comparable(text).split(comparable(choice.label)).length - 1;
  // The choice is often drawn beside the search box that has the role, not inside it.
  let around = dropdown;
  for (
    let climbed = 0;
    around instanceof HTMLElement && around !== document.body && climbed < MAX_WRAPPERS;
    climbed++
  ) {
    if (mentions(around.innerText) > (isOffered && around.contains(option) ? 1 : 0)) return "shown";
    around = drawnParent(around) ?? undefined;
  }
  if (isOffered) return "offered";
  return dropdown && mentions(ownValue(dropdown) ?? "") === 0 ? "closed" : "shown";
}

function controlledBy(owner: Element): Element[] {
  const ids = `${owner.getAttribute("aria-controls") ?? ""} ${owner.getAttribute("aria-owns") ?? ""}`.split(/\s+/);
  return ids.flatMap((id) => (owner.getRootNode() as Document).getElementById(id) ?? []);
}

/** A list's own class often has "options" in it too: drop whatever holds several candidates, and parts of one. */
function innermost(candidates: Element[]): Element[] {
  const all = new Set(candidates);
  const parents = new Map<Element, Element>();
  const held = new Map<Element, number>();
  for (const candidate of candidates) {
    let above = drawnParent(candidate);
    while (above && !all.has(above)) above = drawnParent(above);
    if (!above) continue;
    parents.set(candidate, above);
    held.set(above, (held.get(above) ?? 0) + 1);
  }
  const isWrapper = (one: Element): boolean => !one.matches(`${OPTIONS}, [data-value]`) && held.has(one);
  return candidates.filter((one) => {
    const parent = parents.get(one);
    return !isWrapper(one) && (!parent || isWrapper(parent) || one.matches(OPTIONS));
  });
}

function asChoice(option: Element): Choice {
  return {
    id: idOf(option),
    label: nameFor(option, "option").slice(0, MAX_LABEL) || shortText(option, MAX_LABEL),
    value: option.getAttribute("data-value") ?? undefined,
    disabled: isDisabled(option) || option.classList.contains("disabled"),
    selected: option.ariaSelected === "true" || option.ariaChecked === "true",
  };
}
