import { type Block, type ContentApi, proseLength, type Walked } from "../../../contract/page/modules/content.ts";
import type { Core } from "../../core.ts";
import { toBlocks } from "./markdown.ts";

/** With less running text than this, a page is an application, and all of it counts. */
const MIN_ARTICLE_LENGTH = 400;
/** Past this the extractor takes seconds, and what surrounds the content is a small share of it anyway. */
const MAX_EXTRACTED_BLOCKS = 3000;
const MAIN = 'main, [role="main"]';
const URGENT = 'dialog, [role="dialog"], [role="alertdialog"], [role="alert"]';
const NAVIGATION = 'nav, [role="navigation"]';

export function walkDocument(
  core: Core,
  scope: Element,
  { links, findMain }: Parameters<ContentApi["walk"]>[1],
): Walked {
  const { title, contentType: type } = document;
  const hasSecrets = core.selectAll("input, textarea").some((field) => core.holdsSecret(field));
  const walked = (blocks: Block[]): Walked => ({ title, type, hasSecrets, blocks: JSON.stringify(blocks) });
  if (!/html|svg/.test(type)) return walked(sourceOf(type));
  const { blocks, owners } = toBlocks(core, scope, { links });
  if (!findMain || proseLength(blocks) < MIN_ARTICLE_LENGTH) return walked(blocks);

  const mains = [...document.querySelectorAll(MAIN)].filter(core.isDrawn);
  const isBlog = mains.length === 1 && mains[0]?.querySelectorAll("article").length === 1;
  if ((mains.length === 0 || isBlog) && blocks.length <= MAX_EXTRACTED_BLOCKS && document.body) {
    return { ...walked(blocks), owners: owners.map(core.idOf) };
  }
  const verdicts = new Map<Element, boolean>();
  for (const region of document.querySelectorAll(`${MAIN}, ${URGENT}, ${NAVIGATION}`))
    verdicts.set(region, region.matches(NAVIGATION));
  const isAside = (element: Element | null): boolean => {
    if (!element) return mains.length > 0;
    const verdict = verdicts.get(element) ?? isAside(core.drawnParent(element));
    verdicts.set(element, verdict);
    return verdict;
  };
  const marked = blocks.map((block, index) => (isAside(owners[index] ?? null) ? { ...block, aside: true } : block));
  return walked(proseLength(marked.filter(({ aside }) => !aside)) > 0 ? marked : blocks);
}

/** The text of a file that the browser shows in a page of its own making. */
function sourceOf(type: string): Block[] {
  const xml = document.getElementById("webkit-xml-viewer-source-xml") ?? document;
  const text = type.endsWith("xml")
    ? [...xml.children].map((root) => new XMLSerializer().serializeToString(root)).join("\n")
    : document.querySelector("body > pre")?.textContent;
  return text ? [{ kind: "code", text: text.trimEnd(), language: /(json|xml)$/.exec(type)?.[0] }] : [];
}
