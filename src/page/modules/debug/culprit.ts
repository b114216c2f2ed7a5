import type { Culprit } from "../../../contract/page/modules/layout.ts";
import type { Core } from "../../core.ts";

export function culpritOf(core: Core, element: Element): Culprit {
  const marks = element.id
    ? [`#${CSS.escape(element.id)}`]
    : [...element.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
  return { item: core.describe(element), selector: element.localName + marks.join("") };
}
