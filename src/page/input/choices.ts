// The options of native selects and of custom dropdowns.
import type { Choice, Item, NodeId } from "../../contract/page/api.ts";
import { closest, collapseSpace, contains, drawnParent } from "../dom.ts";
import { isDrawn } from "../geometry.ts";
import { isDisabled, standsFor } from "../lines/controls.ts";
import { describe, nameFor, ownValue, shortText } from "../lines/item.ts";
import { elementIfPresent, elementOf, idOf } from "../nodes.ts";
import { focusedElement, selectAll } from "../roots.ts";
import { comparable } from "../text.ts";
import { announceChange } from "./fields.ts";
import { controlledBy, rolelessPopupsOf } from "./popups.ts";
import { skinOf } from "./skin.ts";

const OPTIONS = '[role="option"], [role^="menuitem"], [role="treeitem"]';
/** What dropdowns with no roles make their options from. */
const PLAIN_OPTIONS = 'li, [data-value], [class*="option" i], [class*="item" i]';
const OWN_DROPDOWN = '[role="combobox"]:not(select), [role="listbox"]:not(select)';
/** With no class to go by either, an option is any text that comes when the dropdown is opened. */
const BARE_OPTIONS = ":is(div, span, a, button, label, p):not(:has(> :not(b, i, em, strong, img, svg, input)))";
const SELECTED =
  '[aria-selected="true"], [aria-checked="true"], .selected, :has(:checked), [class*="option-selected"] > *';
/** A wrapper with two of these holds more than one dropdown, and its text may be another's. */
const NEIGHBOURS = '[role="combobox"]:not([role="combobox"] *), table, [role="grid"]';
const MAX_LABEL = 200;
const MAX_WRAPPERS = 4;

let drawnBeforeOpening = new WeakSet<Element>();

export function nativeChoices(id: NodeId): { id: NodeId; multiple: boolean; choices: Choice[] } | null {
  const element = elementOf(id).closest("select") ?? elementOf(id);
  const isSelect = (one: Element): boolean =>
    one instanceof HTMLSelectElement && (one === element || isDrawn(one)) && !skinOf(one);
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

export function dropdownFor(id: NodeId): Item | null {
  const element = elementOf(id);
  const select = element.matches(OWN_DROPDOWN)
    ? undefined
    : standsFor(element, "select", (one) => one.matches("select"));
  const skin = select && skinOf(select);
  return skin ? describe(skin) : null;
}

export function chooseNative(id: NodeId, choices: NodeId[]): void {
  const select = elementOf(id) as HTMLSelectElement;
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = choices.includes(idOf(option));
  announceChange(select);
}

/** Options that appear after this are the dropdown's, wherever the page puts them. */
export function beforeOpening(): void {
  drawnBeforeOpening = new WeakSet(
    selectAll(`${OPTIONS}, ${PLAIN_OPTIONS}, input`).filter((one) => isDrawn(one) && isOpaque(one)),
  );
  for (const bare of selectAll(BARE_OPTIONS)) if (isOpaque(bare)) drawnBeforeOpening.add(bare);
}

/** Some lists are closed by no more than being transparent. */
function isOpaque(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

export function filtersFor(dropdown: NodeId, field: NodeId): boolean {
  return contains(elementOf(dropdown), elementOf(field)) || !drawnBeforeOpening.has(elementOf(field));
}

export function shownChoices(id: NodeId, opened: boolean): Choice[] {
  const given = elementOf(id);
  const dropdown = given.role === "combobox" ? given : (given.closest('[role="combobox"]') ?? given);
  // A closed one may mark up its current choice as an option.
  if (!opened && dropdown.role === "combobox" && dropdown.ariaExpanded === "false") return [];
  const focused = opened ? focusedElement() : null;
  const owners = [
    dropdown,
    ...dropdown.querySelectorAll("[aria-controls], [aria-owns]"),
    ...(focused ? [focused] : []),
  ];
  const lists = [dropdown, ...owners.flatMap(controlledBy)];
  const within = (parents: Element[], selector: string) => (): Element[] =>
    parents.flatMap((parent) => [...parent.querySelectorAll(selector)]);
  const appeared = (selector: string) => (): Element[] =>
    opened ? selectAll(selector).filter((one) => !drawnBeforeOpening.has(one)) : [];
  const roleless = within(owners.flatMap(rolelessPopupsOf), PLAIN_OPTIONS);
  const bare = (): Element[] => appeared(BARE_OPTIONS)().filter(hasTwinBeside);
  for (const candidates of [within(lists, OPTIONS), roleless, appeared(OPTIONS), appeared(PLAIN_OPTIONS), bare]) {
    const options = innermost([...new Set(candidates())].filter(isOnOffer));
    if (options.length > 0) return options.map(asChoice);
  }
  return [];
}

/** This tells options from a lone message, such as "Loading". */
function hasTwinBeside(one: Element): boolean {
  return [one.previousElementSibling, one.nextElementSibling].some((other) => other?.localName === one.localName);
}

function isOnOffer(option: Element): boolean {
  const list = option.closest('[role="listbox"]');
  return isDrawn(option) && option.textContent.trim() !== "" && (!list || isDrawn(list));
}

export function scrollChoices(dropdown: NodeId, option: NodeId, toTop: boolean): boolean {
  const owner = elementOf(dropdown);
  const overflows = (one: Element): boolean =>
    one.scrollHeight > one.clientHeight + 1 && getComputedStyle(one).overflowY !== "visible";
  const list = closest(elementIfPresent(option)?.parentElement ?? null, overflows);
  // What also holds the dropdown is the page around it.
  if (!list || (list !== owner && contains(list, owner))) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: toTop ? 0 : before + list.clientHeight, behavior: "instant" });
  return list.scrollTop !== before;
}

export function choiceOutcome(id: NodeId, choice: Choice): "shown" | "closed" | "offered" {
  const [dropdown, option] = [elementIfPresent(id), elementIfPresent(choice.id)];
  const isOffered = option !== undefined && isDrawn(option);
  if (option?.matches(SELECTED)) return "shown";
  if (isOffered && choice.selected) return "offered";
  const mentions = (text: string): number => comparable(text).split(comparable(choice.label)).length - 1;
  // The choice is often drawn beside the search box that has the role, not inside it.
  let around = dropdown;
  for (
    let climbed = 0;
    around instanceof HTMLElement && around !== document.body && climbed < MAX_WRAPPERS;
    climbed++
  ) {
    if (around !== dropdown && around.querySelectorAll(NEIGHBOURS).length > 1) break;
    if (mentions(around.innerText) > (isOffered && around.contains(option) ? 1 : 0)) return "shown";
    around = drawnParent(around) ?? undefined;
  }
  if (isOffered) return "offered";
  return dropdown && mentions(ownValue(dropdown) ?? "") === 0 ? "closed" : "shown";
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
    // An icon's name can be part of the label, and is not of the text.
    value: option.getAttribute("data-value") ?? collapseSpace(option.textContent).slice(0, MAX_LABEL),
    disabled: isDisabled(option) || option.classList.contains("disabled"),
    selected: option.matches(SELECTED),
    isAction: option.role === "menuitem" && !option.ariaHasPopup,
  };
}
