// The entry point of the script that runs in each document's isolated world.
import type { PageApi, PageNodeApi } from "../contract/page/api.ts";
import { STAND_INS } from "../contract/page/stand-ins.ts";
import { type Core, core } from "./core.ts";
import { adoptClosedRoot } from "./dom.ts";
import {
  beforeOpening,
  choiceOutcome,
  chooseNative,
  dropdownFor,
  filtersFor,
  nativeChoices,
  scrollChoices,
  shownChoices,
} from "./input/choices.ts";
import { paste } from "./input/editors.ts";
import {
  checkedState,
  claimField,
  field,
  fieldValue,
  fileInput,
  focused,
  releaseField,
  setPicker,
} from "./input/fields.ts";
import { takeKeyHandling } from "./input/keystroke.ts";
import { changeOnLeaving } from "./input/leaving.ts";
import { guardPointer, pointerArrived, releasePointer } from "./input/pointer-guard.ts";
import { hitTest, project, reach, reachThrough } from "./input/reach.ts";
import { bringIntoView, scroll, scroller, scrollPosition, viewport } from "./input/scroll.ts";
import { codeBoxesFrom, segmentsOf } from "./input/segments.ts";
import { adoptListener } from "./lines/controls.ts";
import { beginDescribing, describe } from "./lines/item.ts";
import { distrust, fragmentLine, isLong, linesOf, linesOnScreen, look, takeNewParts } from "./lines/look.ts";
import { property } from "./lines/property.ts";
import { query, queryIds } from "./lines/query.ts";
import { visibleBoxes } from "./lines/visible-boxes.ts";
import { elementIfPresent, elementOf, Refused } from "./nodes.ts";
import { census } from "./roots.ts";
import { standIns } from "./stand-ins.ts";
import { hasText, visibleText } from "./text.ts";
import { beginAction, lastTaskAt, work } from "./watch/action.ts";
import { sights } from "./watch/looks/appearance.ts";
import { awaitsPasskey, cancelPasskey } from "./watch/prompts.ts";
import { nextSecrets, secrets } from "./watch/secret-fields.ts";
import { activity, arm, nextChange, rest } from "./watch/settle.ts";
import { markDamaged, markExplored, watch } from "./watch/watch.ts";
import { beginWitnessing, witnessed } from "./watch/witness.ts";

type Module = Record<string, (...args: unknown[]) => unknown>;

const modules = new Map<string, Module>([[STAND_INS.name, standIns as unknown as Module]]);

const api: PageApi & PageNodeApi = {
  look(extent, arms) {
    if (arms) api.arm();
    return { ...look(extent), ...witnessed() };
  },
  sights,
  awaitsPasskey,
  cancelPasskey,
  rest,
  isLong,
  distrust,
  takeNewParts,
  linesOnScreen,
  linesOf,
  fragmentLine,
  query,
  queryIds,
  describe(id) {
    const element = elementIfPresent(id);
    return element ? describe(element) : null;
  },
  hitTest,
  property,
  visibleText: (id) => (id === undefined ? visibleText() : visibleText(elementOf(id))),
  hasText,
  secrets,
  nextSecrets,
  arm() {
    releasePointer();
    releaseField();
    arm();
  },
  activity,
  work(action) {
    beginAction(action);
    return work(lastTaskAt());
  },
  async afterInput(looks, action) {
    const released = { press: releasePointer(), hasStrayed: releaseField(), keyHandling: takeKeyHandling() };
    const observed = await activity(true, action);
    const isStill = !observed.moving && !observed.busy && !observed.grown;
    beginDescribing();
    return { ...released, activity: observed, look: looks && isStill ? api.look("changes", true) : undefined };
  },
  nextChange,
  async reach(id, options) {
    const reached = await reach(id, options);
    if (!options.guards || !("point" in reached) || reached.scrolled || window !== top) return reached;
    guardPointer(id);
    return { ...reached, isGuarded: true };
  },
  reachThrough,
  project,
  guardPointer,
  pointerArrived,
  releasePointer,
  field,
  claimField,
  changeOnLeaving,
  releaseField,
  setPicker,
  paste: (id, text) => paste(elementOf(id), text),
  fieldValue(id) {
    const element = elementIfPresent(id);
    return element ? fieldValue(element as HTMLElement) : null;
  },
  segmentsOf,
  codeBoxesFrom,
  focused,
  checkedState,
  nativeChoices,
  dropdownFor,
  chooseNative,
  beforeOpening,
  shownChoices,
  scrollChoices,
  filtersFor,
  choiceOutcome,
  fileInput,
  scroller,
  scroll,
  scrollPosition,
  bringIntoView,
  viewport,
  visibleBoxes,

  root: () => document,
  node: elementOf,
  elementCount: () => document.getElementsByTagName("*").length,
  installModule: (name, make) => void modules.set(name, (make as (given: Core) => Module)(core)),
  callModule: (name, method, ...args) => modules.get(name)?.[method]?.(...args),
  census(needle, everyRoot) {
    markExplored();
    return census(needle, everyRoot);
  },
  adopt(...nodes) {
    for (const node of nodes) {
      if (!(node instanceof Node) || node.ownerDocument !== document) continue;
      if (node instanceof ShadowRoot) adoptClosedRoot(node);
      else if (node instanceof Element) adoptListener(node);
      else continue;
      markDamaged(node instanceof ShadowRoot ? node.host : node, true);
    }
  },
};

export async function call(method: keyof typeof api, ...args: unknown[]): Promise<unknown> {
  // Not at load: watching the parser build a large page would slow it down.
  watch(document);
  beginWitnessing();
  beginDescribing();
  try {
    return await (api[method] as (...args: unknown[]) => unknown)(...args);
  } catch (error) {
    if (error instanceof Refused) return error.refusal;
    if (error instanceof RangeError) return new Refused("too-large", "The page nests too deeply for this.").refusal;
    throw error;
  }
}
