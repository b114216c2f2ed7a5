// Finds the article in a page that does not mark it. Apart from `content`, because the extractor is large.
import Defuddle from "defuddle";
import type { ArticleApi } from "../../contract/page/modules/content.ts";
import type { Core } from "../core.ts";
import { ifShown } from "./content/visibility.ts";

const TELLING_ATTRIBUTES = ["id", "class", "role", "href", "rel", "itemprop", "aria-label", "data-testid"];

export default function article(core: Core): ArticleApi {
  return {
    holds(ids) {
      // The extractor changes what it reads, so it gets an inert copy of what is drawn.
      const inert = document.implementation.createHTMLDocument(document.title);
      const numbers = new Map(ids.map((id) => [core.elementOf(id), id]));
      const copyInto = (parent: Element, original: Element): void => {
        for (const child of core.drawnChildren(original)) {
          if (child instanceof Text) parent.append(child.data);
          if (!(child instanceof Element) || !ifShown(child)) continue;
          const copy = parent.appendChild(
            inert.createElement(/^[a-z]+\d?$/.test(child.localName) ? child.localName : "div"),
          );
          for (const name of TELLING_ATTRIBUTES) {
            const value = child.getAttribute(name);
            if (value) copy.setAttribute(name, value);
          }
          if (numbers.has(child)) copy.setAttribute("data-block", String(numbers.get(child)));
          copyInto(copy, child);
        }
      };
      copyInto(inert.body, document.body);
      const options = { useAsync: false, standardize: false, removeHiddenElements: false, removeSmallImages: false };
      const { content } = new Defuddle(inert, options).parse();
      const kept = new Set([...content.matchAll(/ data-block="(\d+)"/g)].map(([, id]) => Number(id)));
      return ids.map((id) => kept.has(id));
    },
  };
}
