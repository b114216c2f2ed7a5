import type { NewTabsApi } from "../../contract/page/modules/persons-tab.ts";
import type { Core } from "../core.ts";

export default function newTabs(core: Core): NewTabsApi {
  return {
    opensTab(point) {
      const link = core.closest(core.elementAt(point.x, point.y), (one) => one.matches("a[href], area[href]"));
      const target = link?.getAttribute("target") ?? document.querySelector("base[target]")?.getAttribute("target");
      // A tab that is opened in the background has no opener.
      return link !== undefined && target?.toLowerCase() === "_blank" && !link.matches('[rel~="opener"]');
    },
  };
}
