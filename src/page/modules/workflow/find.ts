// Finds a recorded element. No way of finding it overrules its row.
import { fitsPattern } from "../../../contract/page/modules/pattern.ts";
import type { Found, Latitude, Locator } from "../../../contract/page/modules/workflow.ts";
import type { Core } from "../../core.ts";
import { fieldNameOf, framePath, hrefOf } from "./describe.ts";
import { ancestorsOf, atHome, isShown, MAY_BE_CONTROL, namesakes, ROWS } from "./identity.ts";
import { lastingIdOf, select, testIdOf } from "./selectors.ts";

const ATTRIBUTES = [
  ["testid", "its test id", testIdOf],
  ["field", "its field name", fieldNameOf],
  ["href", "its address", hrefOf],
  ["id", "its id", lastingIdOf],
] as const;
const PRESSABLE = /^(button|link|menuitem|tab)$/;

type Way = [by: string | undefined, elements: Element[]];

export function find(core: Core, locator: Locator, latitude: Latitude): Found {
  const path = framePath();
  if (locator.frame ? !path || !fitsPattern(locator.frame.url, path) : path) return { ids: [], elsewhere: 0 };
  // A file input is used where it is, and is as a rule hidden.
  const usable = (one: Element): boolean => isShown(core, one) || one.matches('input[type="file"]');
  const all = locator.role === undefined ? [] : namesakes(core, locator);
  const shown = all.filter(usable);
  const named = atHome(core, shown, locator);
  const answer = ([by, elements]: Way): Found => ({
    ids: elements.map(core.idOf),
    by,
    elsewhere: shown.length - named.length,
  });
  // Of several alike, the one that is left may not be the one that was meant.
  if (named.length === 1 && !locator.twins) return answer([undefined, named]);
  if (named.length > 0) return answer(tellApart(core, named, locator) ?? [undefined, named.length > 1 ? named : []]);

  if (locator.role === undefined || latitude === "any") {
    const ways = (locator.selectors ?? []).map(
      (selector, index): Way => [
        index > 0 || locator.role ? `selector ${index + 1}` : undefined,
        select(core, selector).filter(usable),
      ],
    );
    const tried = latitude === "exact" && !ways[0]?.[1].length ? [] : ways.filter(([, found]) => found.length > 0);
    return answer(tried.find(([, found]) => found.length === 1) ?? tried[0] ?? [undefined, []]);
  }
  if (latitude === "exact") return answer([undefined, []]);

  const [hidden, ...more] = atHome(core, all, locator);
  const reveal = hidden && more.length === 0 && ancestorsOf(core, hidden).find(core.isDrawn);
  if (reveal) return { ...answer([undefined, []]), reveal: core.idOf(reveal) };
  const ways = shown.length > 0 ? [] : renamed(core, locator);
  const fitting = ways.map(([by, found]): Way => [by, atHome(core, found.filter(usable), locator)]);
  return answer(fitting.find(([, found]) => found.length > 0) ?? [undefined, []]);
}

function tellApart(core: Core, alike: Element[], locator: Locator): Way | undefined {
  // A row that has been doubled is a new question, and its ids may be mere positions.
  if (locator.row && alike.length !== locator.twins) return undefined;
  const isAsRecorded = alike.length === locator.twins;
  const ways = ATTRIBUTES.flatMap(([key, by, read]): Way[] => {
    const value = locator[key];
    return value && (isAsRecorded || !/\d/.test(value)) ? [[by, alike.filter((one) => read(one) === value)]] : [];
  });
  const path = isAsRecorded && locator.selectors?.at(-1);
  if (path) ways.push(["its position", select(core, path).filter((one) => alike.includes(one))]);
  return ways.find(([, found]) => found.length === 1 && (alike.length > 1 || !locator.twins));
}

/** For an element whose role or name is not what it was. */
function renamed(core: Core, locator: Locator): Way[] {
  const { role = "", name = "", tag } = locator;
  const pool = core.selectAll(tag ? `${MAY_BE_CONTROL}, ${CSS.escape(tag)}` : MAY_BE_CONTROL);
  const wordsOf = (text: string): string =>
    ` ${text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ")} `;
  const meansTheSame = (element: Element): boolean => {
    const now = core.describe(element);
    // In a list, another name is another entry.
    if (now.role !== role || (!locator.row && core.closest(element, (one) => one.matches(ROWS)))) return false;
    if (now.states?.includes("inferred") || /^(textbox|searchbox|spinbutton|combobox)$/.test(role)) return true;
    // "Save" may become "Save changes", but "Follow" under the same test id also becomes "Unfollow".
    return wordsOf(now.name).startsWith(wordsOf(name)) || wordsOf(name).startsWith(wordsOf(now.name));
  };
  const ways = ATTRIBUTES.flatMap(([key, by, read]): Way[] => {
    const value = locator[key];
    return value && !/\d/.test(value) ? [[by, pool.filter((one) => read(one) === value && meansTheSame(one))]] : [];
  });
  // A checkbox with no label goes by the text beside it, and a wrapper can come between the two.
  const isBare = (one: Element): boolean => core.roleOf(one) === role && core.describe(one).name === "";
  if (locator.row?.includes(name) && /^(checkbox|radio|switch)$/.test(role))
    ways.push(["its row", pool.filter(isBare)]);
  const hasText = (one: Element): boolean => PRESSABLE.test(core.roleOf(one)) && core.describe(one).name === name;
  return name && PRESSABLE.test(role) ? [...ways, ["its text", pool.filter(hasText)]] : ways;
}
