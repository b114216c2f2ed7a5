// What a module gets from the main script. It is bundled apart, so it must not import anything that holds state.
import { nameOf } from "./aria/name.ts";
import { roleOf } from "./aria/role.ts";
import { holdsSecret, markSecret } from "./aria/secret.ts";
import { closest, contains, drawnChildren, drawnParent, shadowRootOf, tableInCanvas } from "./dom.ts";
import { boxesOf, isDrawn } from "./geometry.ts";
import { isControl } from "./lines/controls.ts";
import { beginDescribing, describe, shownName } from "./lines/item.ts";
import { elementOf, idOf, idOfOwn, Refused } from "./nodes.ts";
import { allRoots, elementAt, selectAll } from "./roots.ts";
import { visibleText } from "./text.ts";

export const core = {
  allRoots,
  beginDescribing,
  boxesOf,
  closest,
  contains,
  describe,
  drawnChildren,
  drawnParent,
  elementAt,
  elementOf,
  holdsSecret,
  idOf,
  idOfOwn,
  isControl,
  isDrawn,
  markSecret,
  nameOf,
  Refused,
  roleOf,
  selectAll,
  shadowRootOf,
  shownName,
  tableInCanvas,
  visibleText,
};

export type Core = typeof core;
